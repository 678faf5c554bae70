"""Prints the HTML page as a PDF."""

import contextlib
import io
import logging
import re
import sys
from logging.handlers import BufferingHandler
from types import ModuleType

from reportgen.errors import InputError, ReportError

INSTALL_PANGO = {
    "win32": "install MSYS2, then run in its UCRT64 shell: pacman -S mingw-w64-ucrt-x86_64-pango",
    "darwin": "run: brew install pango",
    "linux": "run: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 "
    "(Fedora: sudo dnf install pango)",
}
# When only a run's last space overflows the line, WeasyPrint breaks after the run's first word.
_LAST_SPACE = re.compile(r'(?<=[^\s>]) (?=<(?:a |span class="math|svg|em>|strong>|code>))')


class NoPangoError(ReportError):
    pass


def load_weasyprint() -> ModuleType:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints advice of its own
            import weasyprint
    except OSError:
        raise NoPangoError(
            "the HTML was written, but the PDF needs the Pango library, which is missing. To install it, "
            f"{INSTALL_PANGO.get(sys.platform, INSTALL_PANGO['linux'])}. Or open the HTML in Chrome or Edge, "
            "press Ctrl+P and choose Save as PDF; --format html then avoids this message."
        ) from None
    module: ModuleType = weasyprint
    return module


def to_pdf(html: str) -> bytes:
    weasyprint, html = load_weasyprint(), _LAST_SPACE.sub("<span> </span>", html)
    # WeasyPrint only logs a lost picture or glyph, and prints on without it.
    log, logger = BufferingHandler(sys.maxsize), logging.getLogger("weasyprint")
    logger.addHandler(log)
    fetcher = weasyprint.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    try:
        pdf: bytes = weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf(pdf_tags=True)
    except weasyprint.urls.FatalURLFetchingError as error:
        raise InputError(
            f"a template loads something from outside the report ({error}). Use a data: URI."
        ) from None
    finally:
        logger.removeHandler(log)
    for record in log.buffer:
        if record.levelno >= logging.ERROR or ".notdef" in record.getMessage():
            raise ReportError(f"the PDF would be incomplete: {record.getMessage()[:300]}")
    return pdf
