"""Estimates the page of each heading, for the contents. Word counts them again when it opens the file."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

from docx.document import Document
from docx.oxml.ns import qn

from reportgen.report import fonts
from reportgen.report.writers.word.ooxml import TWIPS, value

NARROWER = 0.96  # Times New Roman, against the font that measures
EMU = 12700  # in a point


class Ruler:
    """Lengths are points."""

    def __init__(self, document: Document) -> None:
        section = document.sections[-1]
        page = [
            int(length or 0) / EMU
            for length in (section.page_width, section.left_margin, section.right_margin)
        ]
        self.width = page[0] - page[1] - page[2]
        page = [
            int(length or 0) / EMU
            for length in (section.page_height, section.top_margin, section.bottom_margin)
        ]
        self.height = page[0] - abs(page[1]) - abs(page[2])
        self._styles = document.styles.element
        self._inherited = cache(self._from_style)

    def type_size(self, style: str) -> float:
        return float(self._inherited(style, "w:rPr/w:sz/@w:val") or 20) / 2

    def pages(self, body: Any) -> dict[str, int]:
        """The page of each bookmark."""
        found, page, used, held = dict[str, int](), 1, 0.0, 0.0
        waiting: list[str] = []  # the bookmarks of what is kept with the next paragraph
        for element, height, first_line in self._blocks(body):
            waiting += element.xpath(".//w:bookmarkStart/@w:name")
            if element.xpath("w:pPr/w:pageBreakBefore") or used + held + first_line > self.height:
                page, used = page + 1, 0
            if self._is_kept(element) and held + height < self.height:
                held += height
                continue
            found |= dict.fromkeys(waiting, page)
            turned, used = divmod(used + held + height, self.height)
            page, held, waiting = page + int(turned), 0, []
        return found | dict.fromkeys(waiting, page)

    def _blocks(self, body: Any) -> Iterator[tuple[Any, float, float]]:
        """Each paragraph and table row, its height, and how much of that cannot be split."""
        for element in body.xpath("w:p | w:tbl/w:tr"):
            if element.tag == qn("w:p"):
                height = self._paragraph(element, self.width)
                yield element, height, height if element.xpath(".//w:drawing") else min(height, 36)
            else:
                cells = ((cell.p_lst, max(20, int(cell.width or 0) / EMU - 4)) for cell in element.tc_lst)
                height = max(
                    (sum(self._paragraph(one, room) for one in own) for own, room in cells), default=0
                )
                yield element, height, min(height, 200)

    def _is_kept(self, element: Any) -> bool:
        first = element if element.tag == qn("w:p") else value(element, ".//w:p")
        return first is not None and self._property(first, "w:pPr/w:keepNext") is not None

    def _paragraph(self, paragraph: Any, room: float) -> float:
        size = self.type_size(paragraph.style or "")
        before, after, line = (
            float(self._property(paragraph, f"w:pPr/w:spacing/@w:{name}") or usual) / TWIPS
            for name, usual in (("before", 0), ("after", 0), ("line", 240))
        )
        fixed = self._property(paragraph, "w:pPr/w:spacing/@w:lineRule") in ("atLeast", "exact")
        pitch = max(line, 1.15 * size) if fixed else line / 12 * 1.15 * size
        pieces = paragraph.xpath(".//w:t | .//m:t | .//w:br")
        text = "".join("\n" if piece.tag == qn("w:br") else piece.text or "" for piece in pieces)
        indent = float(self._property(paragraph, "w:pPr/w:ind/@w:firstLine") or 0) / TWIPS
        lines = sum(max(1, math.ceil((indent + size * _width(one)) / room)) for one in text.split("\n"))
        tallest = max(map(float, paragraph.xpath(".//wp:extent/@cy")), default=0) / EMU
        if paragraph.xpath(".//m:oMathPara"):
            stacked = 2.3 if paragraph.xpath(".//m:f | .//m:nary | .//m:limLow") else 1.3
            lines, tallest = 1, size * stacked * max(1, len(paragraph.xpath(".//m:mr | .//m:eqArr/m:e")))
        return before + after + max(lines * pitch, tallest)

    def _property(self, paragraph: Any, path: str) -> Any:
        own = value(paragraph, path)
        return self._inherited(paragraph.style or "", path) if own is None else own

    def _from_style(self, name: str, path: str) -> Any:
        style = self._styles.get_by_id(name) if name else value(self._styles, "w:style[@w:default='1']")
        for _ in range(20):  # a damaged file can have styles that are based on each other
            if style is None or (found := value(style, path)) is not None:
                break
            style = style.base_style
        return value(self._styles, f"w:docDefaults/*/{path}") if style is None else found


def _width(text: str) -> float:
    return sum(
        1 if letter > "\u2e80" and letter < "\U0001d000" else NARROWER * fonts.width(letter)
        for letter in text
    )
