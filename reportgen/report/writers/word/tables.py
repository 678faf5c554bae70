"""Gives pandoc's tables their rules, widths and styles."""

from typing import Any

from docx.document import Document
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from reportgen.report import fonts, tree
from reportgen.report.writers import columns
from reportgen.report.writers.word.ooxml import TWIPS, elements, insert
from reportgen.report.writers.word.text import Planned

LOOKS = {
    "data": ("Three Rules", "Table Text"),
    "fields": ("Unruled", "Cover Field"),
    "equation": ("Unruled", "Equation"),
}
KEPT_WHOLE = 17  # rows
NUMBER_ROOM = 36.0  # points, beside an equation
_RULE = '<w:tcBorders><w:bottom w:val="single" w:sz="4" w:space="0" w:color="auto"/></w:tcBorders>'
_AFTER_BORDERS = "shd noWrap tcMar textDirection tcFitText vAlign hideMark"


def dress(document: Document, element: Any, plan: Planned, room: float, size: float) -> None:
    """`room` is the width of the text, and `size` that of a table's type, in points."""
    table_style, text_style = (document.styles[name] for name in LOOKS[plan.role])
    size *= plan.fit.scale if plan.fit else 1
    widths = [width * size for width in plan.fit.widths] if plan.fit else _widths(plan, room)
    rows = columns.rows_of(plan.source)
    margin = round(0.4 * size * TWIPS)
    element.tblPr[:] = elements(
        f'<w:tblStyle w:val="{table_style.style_id}"/>'
        f'<w:tblW w:w="{round(sum(widths) * TWIPS)}" w:type="dxa"/>'
        '<w:jc w:val="center"/><w:tblLayout w:type="fixed"/>'
        f'<w:tblCellMar><w:left w:w="{margin}" w:type="dxa"/>'
        f'<w:right w:w="{margin}" w:type="dxa"/></w:tblCellMar>'
    )
    element.tblGrid[:] = elements("".join(f'<w:gridCol w:w="{round(width * TWIPS)}"/>' for width in widths))
    head = len(tree.find(plan.source, "thead > tr"))
    short = len(rows) <= KEPT_WHOLE and len(plan.source.text_content()) < 2500
    for y, (row, source) in enumerate(zip(element.tr_lst, rows, strict=False)):
        if len(source.text_content()) < 600:
            insert(row.get_or_add_trPr(), "<w:cantSplit/>", "trHeight tblHeader tblCellSpacing jc")
        x = 0
        for cell, written in zip(row.tc_lst, source.iterchildren("td", "th"), strict=False):
            cell.width, x = Pt(sum(widths[x : x + cell.grid_span])), x + cell.grid_span
            lined = plan.role == "fields" and written.tag == "td" and (plan.form or not tree.text_of(written))
            if lined or y == head - 1 or "group" in written.classes:
                insert(cell.tcPr, _RULE, _AFTER_BORDERS)
            side = (
                "center"
                if plan.role == "equation"
                else "bottom"
                if y < head or plan.role == "fields"
                else "top"
            )
            insert(cell.tcPr, f'<w:vAlign w:val="{side}"/>', "hideMark")
            for one in cell.p_lst:
                paragraph = Paragraph(one, document)
                one.style, shape = text_style.style_id, paragraph.paragraph_format
                shape.keep_with_next = (y < head or (short and y < len(rows) - 1)) or None
                if pad := columns.padding(written):
                    shape.right_indent = Pt(pad * size)
                if source.get("class"):
                    shape.space_before = Pt(4)
                if plan.role == "fields":
                    shape.alignment = 2 if written.tag == "th" else 1 if plan.form else 0
                if plan.fit and plan.fit.scale < 1:
                    for run in paragraph.runs:
                        run.font.size = Pt(max(1, int(2 * size) / 2))
    if plan.role == "data":
        _leave_space_after(element, document)


def _widths(plan: Planned, room: float) -> list[float]:
    if plan.role == "equation":
        side = max(NUMBER_ROOM, 10 + 13 * fonts.width(plan.source.attrib["data-number"]))
        return [side, room - 2 * side, side]
    first, second = (
        24 + 14 * max((fonts.width(tree.text_of(cell)) for cell in tree.find(plan.source, tag)), default=0)
        for tag in ("th", "td")
    )
    first = min(first, 0.4 * room)
    return [first, min(room - first, max(second, 220 if plan.form else 130))]


def _leave_space_after(table: Any, document: Document) -> None:
    """A table has no margin of its own."""
    following = table.getnext()
    if following.tag.endswith("}p"):
        paragraph = Paragraph(following, document)
        if not (paragraph.style and paragraph.style.paragraph_format.space_before):
            paragraph.paragraph_format.space_before = Pt(10)
