"""Numbers as CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable

Cell = str | float | None
_NUMBER = re.compile(r"[+-]?\d+(\.\d*)?")


def to_csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(inert, row) for row in rows)
    text = buffer.getvalue()
    # Excel needs the byte order mark to recognise UTF-8; plain ASCII is better off without.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def inert(cell: Cell) -> Cell:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula and not _NUMBER.fullmatch(str(cell)) else cell
