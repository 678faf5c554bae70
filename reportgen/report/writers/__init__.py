"""A writer is a function from the page to the bytes of one file."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from reportgen.report.content.page import Page
from reportgen.report.document import Document

# The module of each format's `write`, imported only when it is asked for. The PDF's is its engine.
MODULES = {"html": "html", "docx": "word.writer", "typst": "typst", "weasyprint": "weasyprint"}


def writer(kind: str, page: Page) -> Callable[[Page], bytes]:
    name = pdf_engine(page.document, page.own.templates) if kind == "pdf" else kind
    write: Callable[[Page], bytes] = import_module(f"{__package__}.{MODULES[name]}").write
    return write


def pdf_engine(document: Document, templates: Path | None) -> str:
    return document.presentation.pdf_engine or ("weasyprint" if has_css(document, templates) else "typst")


def has_css(document: Document, templates: Path | None) -> bool:
    """Whether the user's templates hold a stylesheet, as a file or as an element."""
    return templates is not None and any(
        name.endswith(".css") or (name.endswith(".j2") and b"<style" in (templates / name).read_bytes())
        for name in document.own_templates
    )
