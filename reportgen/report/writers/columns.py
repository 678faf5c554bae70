"""How wide a table's columns must be to stay on the page. Lengths are ems of the table's text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.html import HtmlElement

from reportgen.report import fonts, tree
from reportgen.report.content.page import Page
from reportgen.report.formulas.markup import source_of

PADDING = 1.1  # both sides of a cell, and a little for what the estimate misses
LONGEST_WORD = 14  # characters; a longer one may be broken anywhere
SHORT = 4.5  # a cell no wider stays on one line
HAN = "\u2e80-\u9fff\uff00-\uffef"


@dataclass(frozen=True)
class Fit:
    widths: list[float]
    scale: float = 1  # of the text, below 1 where even wrapped columns are too wide
    squeezed: bool = False


def cells_of(table: HtmlElement) -> Iterator[tuple[HtmlElement, int, int]]:
    """Each cell, its first column, and how many it spans."""
    for row in rows_of(table):
        at = 0
        for cell in row.iterchildren("td", "th"):
            span = int(cell.get("colspan") or 1)
            yield cell, at, span
            at += span


def rows_of(table: HtmlElement) -> list[HtmlElement]:
    return [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]


def alignment(cell: HtmlElement) -> str:
    stated = re.search(r"text-align:\s*(left|center|right)", cell.get("style", ""))
    by_class = "right" if "n" in cell.classes else "center" if "group" in cell.classes else "left"
    return stated[1] if stated else cell.get("align", by_class)


def padding(cell: HtmlElement) -> float:
    """The room for the decimals that a number lacks, so that the points line up."""
    digits = re.search(r"\bpad(\d+)", cell.get("class", ""))
    return 0.5 * int(digits[1]) + 0.25 * ("whole" in cell.classes) if digits else 0


def fit(table: HtmlElement, room: float, page: Page) -> Fit:
    """As browsers do: each column gets its longest word, and a share of what is left."""
    cells = sorted(cells_of(table), key=lambda entry: entry[2])
    count = max((at + span for _, at, span in cells), default=1)
    least, most = [PADDING] * count, [PADDING] * count
    for cell, at, span in cells:
        for widths, needed in zip((least, most), _extent(cell, page), strict=True):
            lacking = max(0, needed + PADDING + padding(cell) - sum(widths[at : at + span]))
            widths[at : at + span] = [width + lacking / span for width in widths[at : at + span]]
    most = list(map(max, least, most))
    if sum(most) <= room:
        return Fit(most)
    if sum(least) >= room:
        return Fit(least, room / sum(least), squeezed=True)
    share = (room - sum(least)) / (sum(most) - sum(least))
    return Fit([low + share * (high - low) for low, high in zip(least, most, strict=True)], squeezed=True)


def _extent(cell: HtmlElement, page: Page) -> tuple[float, float]:
    """Wrapped as far as it can be, and not at all."""
    solid: list[float] = []  # formulas and pictures

    def text_in(element: HtmlElement) -> str:
        if element.get("data-tex"):
            solid.append(1.25 * fonts.width(page.formulas[source_of(element)].text))
        elif element.tag == "img":
            solid.append(min(page.picture(element).printed_width(element.get("style", "")) / 9, 40))
        elif element.tag != "br":
            return "".join(
                item if isinstance(item, str) else text_in(item) for item in tree.content_of(element)
            )
        return "\n" * (element.tag == "br")

    text, weight = text_in(cell).strip(), 1.2 if tree.find(cell, "code, b, strong") else 1
    whole = weight * max(map(fonts.width, text.split("\n"))) + sum(solid)
    if whole <= SHORT or (cell.tag == "td" and {"n", "word"} & set(cell.classes)):
        return whole, whole
    words = re.findall(rf"[{HAN}]{{1,5}}|[^ \n{HAN}]+", text)
    widths = [weight * fonts.width(word if len(word) <= LONGEST_WORD else word[:7]) for word in words]
    return max([0, *widths, *(min(width, 12 if tree.find(cell, "img") else 25) for width in solid)]), whole
