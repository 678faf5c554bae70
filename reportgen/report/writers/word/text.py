"""The page as HTML from which pandoc writes Word's text, with marks where fields must go."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lxml.html import HtmlElement, fragment_fromstring

from reportgen.report import tree
from reportgen.report.content.outline import KINDS
from reportgen.report.content.page import Page
from reportgen.report.formulas.convert import as_script
from reportgen.report.formulas.markup import source_of
from reportgen.report.writers import columns, paper
from reportgen.report.writers.word.ooxml import END_FIELD, TAB, begin_field, field, run
from reportgen.report.writers.word.pictures import for_word, stand_in

MARK = re.compile("\U0001fffe(\\d+)\U0001ffff")
STYLED = {
    "header .kind": "Report Kind",
    "header h1": "Title",
    "header .draft": "Subtitle",
    "nav.contents > h2": "TOC Heading",
    "nav.contents a.level1": "toc 1",
    "nav.contents a.level2": "toc 2",
    "p.work": "Bibliography",
    "p.continued": "Continued",
    "p.centred": "Centred",
    "figure > div": "Figure",
    "figcaption": "Image Caption",
    "div.caption": "Table Caption",
}


@dataclass(frozen=True)
class Planned:
    """A table, in the order of the document."""

    role: str  # data, fields or equation
    source: HtmlElement
    fit: columns.Fit | None
    form: bool  # a Chinese cover has a line under every field


class Text:
    def __init__(self, page: Page, room: float, table_size: float) -> None:
        """`room` is the width of the text, and `table_size` that of a table's type, in points."""
        self.page, self.root, self._room = page, paper.body(page), room
        self.pictures: dict[bytes, bytes] = {}  # by their stand-ins
        self.marks: list[str] = []  # WordprocessingML, or an order for the paragraph
        self.bookmarks = {
            element.attrib["id"]: at for at, element in enumerate(tree.find(self.root, "[id]"), 1)
        }
        self.numbered = {
            element.get("id")
            for element in tree.find(self.root, paper.HEADINGS)
            if tree.find(element, ".number")
        }
        fits = {
            table: columns.fit(table, room / table_size, page)
            for table in tree.find(self.root, "table:not(.fields)")
        }
        steps: dict[str, Callable[[HtmlElement], None]] = {
            "nav.contents": self._contents,
            "header.cover": self._new_page_after,
            "a[href^='#']": self._reference,
            "figcaption, div.caption": self._caption,
            "div.equation": self._equation,
            "p.work": self._work,
            f":is({paper.HEADINGS})[id]": self._heading,
            "[id]": self._anchor,
            "span[data-tex]": lambda span: tree.replace(
                span, fragment_fromstring(as_script(*source_of(span)))
            ),
            "pre": self._listing,
            "em": self._emphasis,
        }
        for selector, step in steps.items():
            for element in tree.find(self.root, selector):
                step(element)
        self._pictures(fits)
        form = page.document.presentation.lang == "zh"
        self.tables = [
            Planned(
                "data" if table in fits else "fields" if "fields" in table.classes else "equation",
                table,
                fits.get(table),
                form,
            )
            for table in tree.find(self.root, "table")
            if columns.rows_of(table)
        ]
        self._style()

    @property
    def html(self) -> str:
        return tree.serialise(self.root)

    def _mark(self, markup: str) -> HtmlElement:
        """In a run of its own."""
        self.marks.append(markup)
        return tree.new(
            "span", f"\U0001fffe{len(self.marks) - 1}\U0001ffff", data_custom_style="Verbatim Char"
        )

    def _name(self, anchor: str) -> str:
        return f"{'_Toc' if anchor.startswith('sec-') else '_Ref'}{900_000 + self.bookmarks[anchor]}"

    def _bookmark(self, element: HtmlElement) -> tuple[str, str]:
        """Its start and its end, if the element has an id."""
        if not (anchor := element.attrib.pop("id", "")):
            return "", ""
        number = self.bookmarks[anchor]
        return (
            f'<w:bookmarkStart w:id="{number}" w:name="{self._name(anchor)}"/>',
            f'<w:bookmarkEnd w:id="{number}"/>',
        )

    def _counted(self, label: str, holder: HtmlElement, sequence: str | None = None) -> HtmlElement:
        """A label whose number Word counts again when the student adds a figure, table or equation."""
        start, end = self._bookmark(holder)
        parts = re.fullmatch(r"(\D*)(\d+)(\D*)", label)
        if not parts or sequence == "":
            return self._mark(start + run(label) + end)
        counter = field(rf"SEQ {sequence or ''.join(parts[1].split()) or 'Item'} \* ARABIC", parts[2])
        return self._mark(start + run(parts[1]) + counter + run(parts[3]) + end)

    def _contents(self, nav: HtmlElement) -> None:
        entries = tree.find(nav, "a[href^='#']")
        for entry in entries:
            number, title = paper.split_label(entry, "span.number")
            name = self._name(entry.attrib.pop("href")[1:])
            tree.content_of(entry, take=True)
            opening = (
                begin_field(r'TOC \o "1-2" \h \z \u') * (entry is entries[0])
                + run(number)
                + TAB * bool(number)
            )
            closing = TAB + field(rf"PAGEREF {name} \h", "?") + END_FIELD * (entry is entries[-1])
            tree.extend(entry, [self._mark(opening), *title, self._mark(closing)])
        self._new_page_after(nav)

    def _new_page_after(self, element: HtmlElement) -> None:
        element.append(tree.new("p", self._mark("new page")))

    def _reference(self, link: HtmlElement) -> None:
        anchor, shown = link.attrib["href"][1:], link.text_content()
        if set(KINDS) & set(link.classes):
            instruction = rf"REF {self._name(anchor)} \h" + r" \r" * (anchor in self.numbered)
        else:
            instruction = rf'HYPERLINK \l "{self._name(anchor)}"'
        tree.replace(link, self._mark(field(instruction, shown)))

    def _caption(self, caption: HtmlElement) -> None:
        label, words = paper.split_label(caption, "b")
        tree.content_of(caption, take=True)
        tree.extend(caption, [self._counted(label, next(caption.iterancestors())), "\u2002", *words])

    def _equation(self, equation: HtmlElement) -> None:
        """A borderless table holds the number: Word sets a formula that shares its line as inline."""
        numbers = tree.find(equation, "div.equation > span:not(.math)")
        if not numbers:
            equation.set("data-custom-style", "Equation")
            return
        shown = tree.text_of(numbers[0])
        label = self._counted(shown, equation, "" if "tag" in numbers[0].classes else "Equation")
        cells = (
            tree.new("td"),
            tree.new("td", *tree.find(equation, "span.math")),
            tree.new("td", label, align="right"),
        )
        tree.replace(
            equation, tree.new("table", tree.new("tr", *cells), data_number=shown, **{"class": "equation"})
        )

    def _work(self, work: HtmlElement) -> None:
        (number, rest), (start, end) = paper.split_label(work, "span"), self._bookmark(work)
        tree.content_of(work, take=True)
        tree.extend(work, [self._mark(start + run(number) + end + TAB), *rest])

    def _heading(self, heading: HtmlElement) -> None:
        (number, title), (start, end) = paper.split_label(heading, "span.number"), self._bookmark(heading)
        tree.content_of(heading, take=True)
        orders = [] if number else [self._mark("unnumbered")]
        tree.extend(heading, [*orders, self._mark(start), *title, self._mark(end)])

    def _anchor(self, element: HtmlElement) -> None:
        mark = self._mark("".join(self._bookmark(element)))
        holder = next(element.iter("p", "td", "th", "li", "span"), element)
        tree.extend(holder, [mark, *tree.content_of(holder, take=True)])

    def _emphasis(self, emphasis: HtmlElement) -> None:
        if re.search(f"[{columns.HAN}]", emphasis.text_content()):  # Chinese has no italic
            emphasis.tag = "strong"

    def _listing(self, listing: HtmlElement) -> None:
        code = tree.new(
            "code", listing.text_content().strip("\n"), **{"class": listing.get("data-language", "")}
        )
        tree.replace(listing, tree.new("pre", code))

    def _pictures(self, fits: dict[HtmlElement, columns.Fit]) -> None:
        images = tree.find(self.root, "img")
        pictures = [paper.picture_of(image, self.page) for image in images]
        widths = [min(self._room, paper.width_of(*pair)) for pair in zip(images, pictures, strict=True)]
        for at, image in enumerate(images):
            if fit := fits.get(next(image.iterancestors("table"), image)):
                widths[at] = min(widths[at], 0.9 * self._room * max(fit.widths) / sum(fit.widths))
        ready = for_word(pictures, widths, self.page)
        for at, (image, picture, width) in enumerate(zip(images, ready, widths, strict=True)):
            small = stand_in(picture, at)
            self.pictures[small.data] = picture.data
            size = {
                "width": f"{width / 72:.3f}in",
                "height": f"{width / 72 * picture.size[1] / picture.size[0]:.3f}in",
            }
            shown = tree.new("img", src=small.uri, alt=image.get("alt", ""), **size)
            tree.replace(
                image,
                tree.new("div", shown, data_custom_style="Figure") if "logo" in image.classes else shown,
            )

    def _style(self) -> None:
        for selector, style in STYLED.items():
            for element in tree.find(self.root, selector):
                element.set("data-custom-style", style)
        for element in tree.find(self.root, "[data-custom-style]:not(span)"):
            element.tag = "div"
            tree.extend(element, [tree.new("p", *tree.content_of(element, take=True))])
        for heading in tree.find(self.root, paper.HEADINGS):
            heading.tag = f"h{paper.level(heading)}"
        paper.flatten(self.root, "div:not([data-custom-style]), section, header, nav, main, figure")
        for element in tree.find(self.root, "[lang]"):
            del element.attrib["lang"]
