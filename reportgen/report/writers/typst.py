"""The PDF, set by Typst. Pandoc writes the text; our own elements call functions of `styles/report.typ`."""

import datetime
import re
import string as ascii_sets
from collections.abc import Callable
from functools import partial
from hashlib import sha256

import typst
from lxml.html import HtmlElement

from reportgen.errors import InputError, ReportError
from reportgen.report import pandoc, tree, typesetter
from reportgen.report.content.listing import tokens_of
from reportgen.report.content.page import Page
from reportgen.report.formulas.markup import source_of
from reportgen.report.typesetter import string
from reportgen.report.writers import columns, paper
from reportgen.wording import tr

STYLES = ("report.typ", "own.typ")
TABLE_ROOM = 48.0  # ems of table text across the page
SHORT_ROWS = 16  # so many rows that do not wrap are well under half a page
LONG_FORMULA = 45  # characters, from which one in a line is checked for its width
# Elements that become a function of the style around their content.
WRAPPED = {
    "header .kind": "cover-kind",
    "header h1": "cover-title",
    "header .draft": "cover-draft",
    "header.cover": "cover",
    "header.masthead": "masthead",
    "nav.contents": "contents",
    "p.caution": "caution",
    "p.centred": "centred",
    "p.continued": "continued",
    ", ".join(f"{heading} + p:not([class])" for heading in paper.HEADINGS.split(", ")): "opening",
    "th.group": "column-group",
    "section.statement": "together",
}
# Pandoc leaves some text unescaped, such as "- 1" in a cell. So it sees no punctuation, and no code of ours:
# both pass through it as noncharacters, which the page cannot hold.
_HIDE = {ord(sign): 0xFDD0 + at for at, sign in enumerate(ascii_sets.punctuation)}
_ESCAPE = {hidden: f"\\{chr(sign)}" for sign, hidden in _HIDE.items()}
_CODE = re.compile("\U0001fffe(\\d+)\U0001ffff")


def write(page: Page) -> bytes:
    source, files = to_source(page)
    day = datetime.datetime.combine(page.document.day, datetime.time(), datetime.UTC)
    try:
        with typesetter.compiler(source, files, page.own.font) as compiler:
            pdf, warnings = compiler.compile_with_warnings(format="pdf", timestamp=day)
    except typst.TypstError as error:
        raise _explained(error, source, page) from None
    for warning in warnings:  # Typst only warns of what it leaves out
        if "ignored" in warning.message:
            raise ReportError(tr("the PDF would be incomplete: {}.", warning.message))
    return typesetter.pages(pdf)[0]


def to_source(page: Page) -> tuple[str, dict[str, bytes]]:
    """Typst markup, and the pictures that it names."""
    shown = page.document.presentation
    values = {"title": page.title, "lang": shown.lang, "paper": shown.paper}
    values |= {name: page.meta(name) for name in ("author", "description")}
    parts = [f"#let report = ({', '.join(f'{key}: {string(value)}' for key, value in values.items())})"]
    for name in STYLES:
        style = page.style(name)
        if re.search(r'(import|include)\s*"@', style):
            raise InputError(
                tr("styles/{} imports a package, which needs the network. Copy its code in.", name)
            )
        parts += [f"//: styles/{name}", style]
    body = _Body(page)
    return "\n".join([*parts, "//: the text", body.markup()]), body.files


def _explained(error: typst.TypstError, source: str, page: Page) -> ReportError:
    at = re.search(r"main\.typ:(\d+)", error.diagnostic)
    before = source.split("\n")[: int(at[1]) if at else 0]
    start = max((line for line, text in enumerate(before) if text.startswith("//: ")), default=0)
    name = before[start].removeprefix("//: ") if before else ""
    if page.own.templates and name in page.document.own_templates:
        return InputError(f"{page.own.templates / name}, line {len(before) - start - 1}: {error.message}")
    if page.own.templates:
        return InputError(tr("with the templates in {}: Typst says: {}", page.own.templates, error.message))
    return ReportError(tr("Typst cannot set the report: {}. Try --pdf-engine weasyprint.", error.message))


class _Body:
    def __init__(self, page: Page) -> None:
        self.page, self.root = page, paper.body(page)
        self.files: dict[str, bytes] = {}
        self._codes: list[str] = []
        self._fits = {table: columns.fit(table, TABLE_ROOM, page) for table in tree.find(self.root, "table")}

    def markup(self) -> str:
        steps: dict[str, Callable[[HtmlElement], None]] = {
            "table:not(.fields)": self._table,
            "span[data-tex]": self._formula,
            "pre, code:not(pre code)": self._listing,
            "br": lambda line_end: tree.replace(line_end, self._code("#linebreak();")),
            "img": self._image,
            "nav.contents a[href]": self._entry,
            "a[href]": self._link,
            **{selector: partial(self._wrap, function=function) for selector, function in WRAPPED.items()},
            "p.work": self._work,
            "[lang]": self._language,
            "table.fields": self._fields,
            "div.equation": self._equation,
            "figure, div.table": self._figure,
            "h1, " + paper.HEADINGS: self._heading,
            "[id]": self._anchor,
        }
        self._allow_breaks()
        for selector, step in steps.items():
            for element in tree.find(self.root, selector):
                step(element)
        paper.flatten(self.root, "div, section, header, nav, main")
        for element in self.root.iter():
            element.text, element.tail = (
                text and text.translate(_HIDE) for text in (element.text, element.tail)
            )
        written = pandoc.from_html(tree.serialise(self.root), "typst-smart").decode()
        written = written.replace("table.hline(),", "")  # the style draws a rule that repeats with the header
        return _CODE.sub(lambda mark: self._codes[int(mark[1])], written.translate(_ESCAPE))

    def _code(self, code: str) -> str:
        self._codes.append(code)
        return f"\U0001fffe{len(self._codes) - 1}\U0001ffff"

    def _call(self, function: str, *bodies: list[tree.Content], **arguments: str) -> list[tree.Content]:
        """`#function(arguments)[body][body]`."""
        listed = ", ".join(f"{name}: {value}" for name, value in arguments.items())
        call: list[tree.Content] = [self._code(f"#{function}({listed})")]
        for body in bodies:
            call[-1:] = [self._code(self._codes.pop() + "["), *body, self._code("]")]
        call[-1] = self._code(self._codes.pop() + ";")
        return call

    def _wrap(self, element: HtmlElement, function: str, **arguments: str) -> None:
        tree.extend(element, self._call(function, tree.content_of(element, take=True), **arguments))
        element.tag = "p" if element.tag == "h1" else element.tag

    @staticmethod
    def _label(element: HtmlElement) -> str:
        anchor = element.attrib.pop("id", "")
        return f"label({string(anchor)})" if anchor else "none"

    def _allow_breaks(self) -> None:
        """Inside words too long for a line, or for a column."""
        gap, whole = self._code("#box();"), set(tree.find(self.root, "pre, pre *, code, [data-tex], td.n"))
        for selector, longest in (("td, th", columns.LONGEST_WORD), ("h1", 24), ("body", 40)):
            long_word = re.compile(f"[^\\s{columns.HAN}]{{{longest + 1},}}")
            broken = partial(long_word.sub, lambda word: gap.join(word[0]))
            for element in (inner for outer in tree.find(self.root, selector) for inner in outer.iter()):
                if element not in whole:
                    whole.add(element)
                    element.text = broken(element.text or "")
                    for child in element:
                        child.tail = broken(child.tail or "")

    def _language(self, element: HtmlElement) -> None:
        if re.fullmatch("[a-z]{2,3}", code := element.attrib.pop("lang").partition("-")[0]):
            self._wrap(element, "in-language", lang=string(code))

    def _table(self, table: HtmlElement) -> None:
        fit, rows = self._fits[table], columns.rows_of(table)
        for cell, _, _ in columns.cells_of(table):
            if room := columns.padding(cell):
                tree.extend(cell, [self._code(f"#box(width: {room}em);")])
        if fit.squeezed:
            shares = (f"{100 * width / sum(fit.widths):.2f}%" for width in fit.widths)
            table.insert(0, tree.new("colgroup", *(tree.new("col", width=share) for share in shares)))
        table.set("class", "typst:no-figure")
        spaced = "".join(f"{at}," for at, row in enumerate(rows) if row.get("class"))
        head = len(tree.find(table, "thead > tr"))
        holder = tree.new("div")
        table.addprevious(holder)
        holder.tail = table.tail
        tree.extend(
            holder,
            self._call("ruled", [table], head=str(head), spaced=f"({spaced})", scale=f"{fit.scale:.3f}"),
        )

    def _formula(self, span: HtmlElement) -> None:
        formula, display = self.page.formulas[source_of(span)], source_of(span)[1]
        code = f"$ {formula.typst} $" if display else f"${formula.typst}$"
        if display or len(formula.text) > LONG_FORMULA:
            code = f"#fitted({code});"
        tree.replace(span, self._code(code))

    def _listing(self, element: HtmlElement) -> None:
        if element.tag == "code":
            tree.replace(element, self._code(f"#raw({string(element.text_content().strip(chr(10)))});"))
            return
        lines = (
            "".join(f"({string(kind)}, {string(text)})," for kind, text in line)
            for line in tokens_of(element)
        )
        tree.replace(element, tree.new("p", self._code(f"#listing(({'), ('.join(lines)}));")))

    def _image(self, image: HtmlElement) -> None:
        picture = paper.picture_of(image, self.page)
        name = sha256(picture.data).hexdigest()[:16] + picture.suffix
        self.files[name] = picture.data
        function = "cover-logo" if "logo" in image.classes else "picture"
        size, alt = f"{paper.width_of(image, picture)}pt", string(image.get("alt", ""))
        tree.replace(image, *self._call(function, file=string(name), width=size, alt=alt))

    def _entry(self, link: HtmlElement) -> None:
        number, title = paper.split_label(link, "span.number")
        level = "2" if "level2" in link.classes else "1"
        target = f"label({string(link.attrib['href'][1:])})"
        tree.replace(
            link, tree.new("p", *self._call("contents-entry", [number], title, level=level, target=target))
        )

    def _link(self, link: HtmlElement) -> None:
        href = link.attrib["href"]
        target = f"label({string(href[1:])})" if href.startswith("#") else string(href)
        tree.replace(link, *self._call("linked", tree.content_of(link), target=target))

    def _work(self, work: HtmlElement) -> None:
        number, rest = paper.split_label(work, "span")
        call = self._call(
            "work", [number], rest, lang=string(work.get("lang", "en")[:2]), name=self._label(work)
        )
        tree.replace(work, tree.new("p", *call))

    def _fields(self, table: HtmlElement) -> None:
        cells = [tree.content_of(cell) for cell, _, _ in columns.cells_of(table)]
        tree.replace(table, tree.new("p", *self._call("cover-fields", *cells)))

    def _equation(self, equation: HtmlElement) -> None:
        numbers = tree.find(equation, "div.equation > span")
        number = "".join(span.text_content() for span in numbers)
        for span in numbers:
            span.drop_tree()
        call = self._call("displayed", [number], tree.content_of(equation), name=self._label(equation))
        tree.replace(equation, tree.new("p", *call))

    def _figure(self, figure: HtmlElement) -> None:
        label, words = "", list[tree.Content]()
        for caption in tree.find(figure, "figcaption, div.caption")[:1]:
            label, words = paper.split_label(caption, "b")
            words = [tree.new("span", *words)]
            caption.drop_tree()
        kind = "table" if figure.tag == "div" else "image"
        # A student's "as shown below" must stay true, so what stands in a note does not float.
        floats = "false" if any("note" in up.classes for up in figure.iterancestors()) else "true"
        short = "true" if floats == "true" and self._is_short(figure) else "false"
        settings = {"kind": kind, "floats": floats, "short": short, "name": self._label(figure)}
        call = self._call("captioned", [label], words, tree.content_of(figure), **settings)
        tree.replace(figure, tree.new("div", *call))

    def _is_short(self, figure: HtmlElement) -> bool:
        wraps = any(self._fits[table].squeezed for table in tree.find(figure, "table"))
        return not wraps and len(tree.find(figure, "tr, p, li")) <= SHORT_ROWS

    def _heading(self, heading: HtmlElement) -> None:
        number, title = paper.split_label(heading, "span.number")
        level, name = str(paper.level(heading)), self._label(heading)
        tree.replace(
            heading,
            tree.new("p", *self._call("titled", title, level=level, number=string(number), name=name)),
        )

    def _anchor(self, element: HtmlElement) -> None:
        mark = self._code(f"#named(metadata(none), {self._label(element)});")
        if element.tag in ("table", "ul", "ol"):
            element.addprevious(tree.new("p", mark))
        else:
            element.text = mark + (element.text or "")
