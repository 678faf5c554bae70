"""One HTML file that needs nothing else: MathML formulas, with pictures and fonts inside."""

from copy import deepcopy

from lxml.html import HtmlElement, fragment_fromstring

from reportgen.report import tree
from reportgen.report.content.page import Page
from reportgen.report.fonts import font_faces
from reportgen.report.formulas.markup import source_of, spans
from reportgen.report.pictures import data_uri


def write(page: Page) -> bytes:
    root = deepcopy(page.root)
    for span in spans(root):
        span.text = None
        span.append(fragment_fromstring(page.formulas[source_of(span)].mathml))
    for image in tree.find(root, "img[src^='figures/']"):
        if image.get("src") in page.drawings:
            image.set("src", data_uri("image/svg+xml", page.files[image.attrib["src"]]))
    return finished(root, page).encode()


def finished(root: HtmlElement, page: Page) -> str:
    """With the fonts, and without what only writers need."""
    for style in tree.find(root, "style#fonts"):
        style.text = font_faces(page.characters, page.own.font)
    for element in tree.find(root, "[data-tex], [data-place], [data-typed]"):
        for name in ("data-tex", "data-place", "data-typed"):
            element.attrib.pop(name, "")
    return f"<!DOCTYPE html>\n{tree.serialise(root)}\n"
