"""What the PDF and the Word file both need of the page before pandoc reads it."""

import re
from html import escape, unescape
from xml.etree import ElementTree

from lxml.html import HtmlElement

from reportgen.report import fonts, tree
from reportgen.report.content.page import Page
from reportgen.report.pictures import Picture
from reportgen.report.writers.columns import HAN, alignment, cells_of

HEADINGS = "h2, h3, h4, h5, h6"
_BLOCKS = "p, div, section, table, figure, ul, ol, dl, pre, blockquote, header, nav, hr, h1, " + HEADINGS
_LABEL = re.compile("<text ([^>]*)>([^<]*)</text>")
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


def picture_of(image: HtmlElement, page: Page) -> Picture:
    picture = page.picture(image)
    if image.get("src") not in page.drawings:
        return picture
    return Picture(_LABEL.sub(_by_script, picture.data.decode()).encode(), picture.kind)


def _by_script(label: re.Match[str]) -> str:
    """Typst sets each stretch of an SVG's text in one font, so Chinese and Latin are placed apart."""
    attributes, text = label[1], unescape(label[2])
    if not re.search(f"[{HAN}]", text):
        return label[0]
    size, at = (
        float(found[1]) if found else 0
        for found in map(re.search, (r"([\d.]+)px", r' x="(.*?)"'), [attributes] * 2)
    )
    at -= size * fonts.width(text) * (0.5 if "anchor: middle" in attributes else "anchor: end" in attributes)
    stretches = []
    for stretch in re.finditer(f"([{HAN}]+)|[^ {HAN}]+", text):
        font = f' font-family="{fonts.family(fonts.SONG)}"' if stretch[1] else ""
        x = at + size * fonts.width(text[: stretch.start()])
        stretches.append(f'<tspan x="{x:.3f}" text-anchor="start"{font}>{escape(stretch[0])}</tspan>')
    return f"<text {attributes}>{''.join(stretches)}</text>"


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
