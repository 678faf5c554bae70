"""What the PDF and the Word file both need of the page before pandoc reads it."""

import re
from xml.etree import ElementTree

from lxml.html import HtmlElement

from reportgen.report import tree
from reportgen.report.content.page import Page
from reportgen.report.pictures import Picture
from reportgen.report.writers.columns import alignment, cells_of

HEADINGS = "h2, h3, h4, h5, h6"
_BLOCKS = "p, div, section, table, figure, ul, ol, dl, pre, blockquote, header, nav, hr, h1, " + HEADINGS
LOGO_HEIGHT, LOGO_WIDTH = 85.0, 270.0


def body(page: Page) -> HtmlElement:
    """A copy in which what the stylesheet would say stands in attributes."""
    root = tree.body_of(page.root)
    for drawing in tree.find(root, "svg:not(svg svg)"):
        tree.replace(drawing, tree.new("img", src=_as_file(drawing).uri))
    anchors = {element.get("id") for element in tree.find(root, "[id]")}
    for link in tree.find(root, "a"):
        target = link.get("href", "")
        if not re.match("(?i)https?://|mailto:", target) and target.removeprefix("#") not in anchors:
            link.tag = "span"
    for table in tree.find(root, "table"):
        for cell, _, _ in cells_of(table):
            cell.set("align", alignment(cell))
            cell.attrib.pop("style", "")
            if cell.tag == "th" and not len(cell) and "\n" in (cell.text or "").strip():
                first, *others = (cell.text or "").strip().split("\n")
                cell.text = first
                tree.extend(cell, [item for line in others for item in (tree.new("br"), line)])
        for block in tree.find(table, "th > div"):
            block.drop_tag()
    return root


def width_of(image: HtmlElement, picture: Picture) -> float:
    if "logo" in image.classes:
        return min(LOGO_WIDTH, picture.printed_width(tallest=LOGO_HEIGHT))
    style = f"{image.get('style', '')} width={image.get('width', '')}"
    return picture.printed_width(style, tallest=620)


def level(heading: HtmlElement) -> int:
    """From 1 for a chapter. The page's `h1` is its title."""
    return max(1, int(str(heading.tag)[1]) - 1)


def split_label(holder: HtmlElement, selector: str) -> tuple[str, list[tree.Content]]:
    """The label that leads a heading or a caption, such as "2.1" or "Figure 3", and the rest."""
    leading = holder[0] if len(holder) and not (holder.text or "").strip() else None
    label = (
        leading.text_content().strip()
        if leading in tree.find(holder, selector) and leading is not None
        else ""
    )
    return label, tree.content_of(holder)[2 if label else 0 :]


def flatten(root: HtmlElement, selector: str) -> None:
    """Unwraps containers. One that holds only words is a paragraph."""
    for container in tree.find(root, selector):
        if len(tree.find(container, _BLOCKS)) > 1 - (container.tag == "main") or not tree.text_of(container):
            container.drop_tag()
        else:
            container.tag = "p"


def _as_file(drawing: HtmlElement) -> Picture:
    """An HTML parser lowers the case of SVG's names, and this one restores it."""
    import tinyhtml5

    (svg,) = tinyhtml5.parse(tree.serialise(drawing)).iterfind("{*}body/{*}svg")
    return Picture(ElementTree.tostring(svg), "svg+xml")
