"""The PDF, printed by WeasyPrint from the HTML and its stylesheets."""

import contextlib
import io
import json
import logging
import re
import sys
import tempfile
from collections.abc import Iterator
from copy import deepcopy
from logging.handlers import BufferingHandler
from pathlib import Path
from types import ModuleType

from lxml.html import HtmlElement

from reportgen.errors import InputError, NoPangoError, ReportError
from reportgen.report import tree, typesetter
from reportgen.report.content.page import Page
from reportgen.report.formulas.markup import source_of, spans
from reportgen.report.pictures import data_uri
from reportgen.report.writers import columns
from reportgen.report.writers.html import finished
from reportgen.wording import later, tr

INSTALL_PANGO = {
    "win32": later("install MSYS2, then run in its UCRT64 shell: pacman -S mingw-w64-ucrt-x86_64-pango"),
    "darwin": later('run: brew install pango; export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib"'),
    "linux": later(
        "run: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (Fedora: "
        "sudo dnf install pango)"
    ),
}
TABLE_ROOM, TABLE_TEXT = 49.5, 0.86  # ems of table text across the page, and its size
# When only a run's last space overflows the line, WeasyPrint breaks after the run's first word.
_LAST_SPACE = re.compile(r'(?<=[^\s>]) (?=<(?:a |span class="math|em>|strong>|code>))')
# A page for each formula, cut to its ink. The marks give its size, and how far down its baseline is.
_FORMULA = """#set text(size: 10pt, top-edge: "bounds", bottom-edge: "bounds")
#let cut(body) = page(margin: 0.3pt, context {
  let (width, height) = measure(body)
  box(context metadata((width.pt(), height.pt(), here().position().y.pt()))) + box(body)
})
"""


def write(page: Page) -> bytes:
    weasyprint, root = load_weasyprint(), deepcopy(page.root)
    for table in tree.find(root, "table:not(.fields)"):
        _fit(table, page)
    for image in tree.find(root, "img"):
        image.set("src", page.picture(image).uri)  # figures share the fonts of the page
        image.set("alt", image.get("alt") or " ")  # a tagged PDF needs one
    _draw_formulas(root, page)
    return to_pdf(weasyprint, finished(root, page))


def load_weasyprint() -> ModuleType:
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint  # it prints advice of its own
    except OSError:
        raise NoPangoError(
            tr(
                "the HTML was written, but WeasyPrint needs the Pango library, which is missing. "
                "To install it, {}. Or give --pdf-engine typst, which needs nothing, but reads no CSS.",
                tr(INSTALL_PANGO.get(sys.platform, INSTALL_PANGO["linux"])),
            )
        ) from None
    module: ModuleType = weasyprint
    return module


def to_pdf(weasyprint: ModuleType, html: str) -> bytes:
    # WeasyPrint only logs a lost picture or glyph, and prints on without it.
    log, logger = BufferingHandler(sys.maxsize), logging.getLogger("weasyprint")
    logger.addHandler(log)
    fetcher = weasyprint.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    try:
        with _ascii_temp_folder():
            document = weasyprint.HTML(string=_LAST_SPACE.sub("<span> </span>", html), url_fetcher=fetcher)
            pdf: bytes = document.write_pdf(pdf_tags=True)
    except weasyprint.urls.FatalURLFetchingError as error:
        raise InputError(
            tr("a template loads something from outside the report ({}). Use a data: URI.", error)
        ) from None
    finally:
        logger.removeHandler(log)
    for record in log.buffer:
        if record.levelno >= logging.ERROR or ".notdef" in record.getMessage():
            raise ReportError(tr("the PDF would be incomplete: {}", record.getMessage()[:300]))
    return pdf


@contextlib.contextmanager
def _ascii_temp_folder() -> Iterator[None]:
    """WeasyPrint unpacks fonts in the temp folder, and can lose them if that path is not ASCII.

    It also leaves them there for longer than we need.
    """
    usual, shared = (
        tempfile.gettempdir(),
        ("C:/Users/Public", "C:/Windows/Temp") if sys.platform == "win32" else ("/tmp",),
    )
    place = next((one for one in (usual, *shared) if one.isascii() and Path(one).is_dir()), usual)
    with tempfile.TemporaryDirectory(dir=place, ignore_cleanup_errors=True) as folder:
        before, tempfile.tempdir = tempfile.tempdir, folder
        try:
            yield
        finally:
            tempfile.tempdir = before


def _fit(table: HtmlElement, page: Page) -> None:
    fit = columns.fit(table, TABLE_ROOM, page)
    if fit.scale < 1:
        table.set("style", f"font-size:{TABLE_TEXT * fit.scale:.3f}em;{table.get('style', '')}")


def _draw_formulas(root: HtmlElement, page: Page) -> None:
    """WeasyPrint cannot set MathML, so Typst draws each formula."""
    sources = list(dict.fromkeys(map(source_of, spans(root))))
    if not sources:
        return
    calls = (
        f"#cut(${'display' if source[1] else 'inline'}({page.formulas[source].typst})$)" for source in sources
    )
    with typesetter.compiler(typesetter.PLAIN + _FORMULA + "\n".join(calls), {}, page.own.font) as compiler:
        drawings = typesetter.pages(compiler.compile(format="svg"))
        sizes = json.loads(compiler.query("metadata", field="value"))
    drawn = dict(zip(sources, zip(drawings, sizes, strict=True), strict=True))
    for span in spans(root):
        svg, (width, height, baseline) = drawn[source_of(span)]
        style = f"width:{(width + 0.6) / 10:.3f}em;vertical-align:{(baseline - height - 0.6) / 10:.3f}em"
        alt, span.text = span.text or "", None
        span.append(tree.new("img", src=data_uri("image/svg+xml", svg), alt=alt, style=style))
