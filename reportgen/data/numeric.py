"""Reads a column of text as numbers, with the decimal mark that the table uses."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from reportgen.data.cells import is_missing_number, is_plain, parse_number
from reportgen.data.table import CELL_END, RawColumn, Table

_CELLS_TO_VOTE = 200
_MAGNITUDES = {
    "",
    "%",
    "‰",
    "k",
    "K",
    "M",
    "万",
    "亿",
    "g",
    "kg",
    "mg",
    "m",
    "cm",
    "mm",
    "km",
    "$",
    "€",
    "£",
    "¥",
}


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]  # NaN where a cell is missing or unreadable
    unreadable: NDArray[np.bool_]
    mixed_units: bool = False  # as in 7.6K beside 4.9M; but 12A beside 14B is a code


def decimal_marks(table: Table) -> list[str | None]:
    """Each column's decimal mark, or None where nothing tells whether 1,234 is about one or a thousand."""
    votes = [_votes(column) for column in table.columns]
    in_table = {mark for vote in votes for mark in ".," if vote[mark] > vote["text"]}
    separator = table.layout.separator if table.layout else None
    marks: list[str | None] = []
    for vote in votes:
        if vote["."] or vote[","]:
            marks.append("," if vote[","] > vote["."] else ".")
        elif not vote["1.234"] and not vote["1,234"]:
            marks.append(".")
        elif len(in_table) == 1:
            marks.extend(in_table)
        elif vote["1,234"]:
            marks.append("." if separator == "comma" and not in_table else None)
        else:
            marks.append(None if separator == "semicolon" and vote["whole"] else ".")
    return marks


def read_numbers(column: RawColumn, decimal: str) -> Numbers:
    if not isinstance(column.cells, str):
        return Numbers(column.cells, np.zeros(len(column.cells), dtype=bool))
    if is_plain(column.cells, decimal):
        with suppress(ValueError):
            plain = np.array(column.cells.replace(decimal, ".").split(CELL_END), dtype=np.float64)
            return Numbers(plain, np.zeros(len(plain), dtype=bool))
    texts = column.texts()
    parsed = {text: parse_number(text, decimal) for text in dict.fromkeys(texts)}
    units = Counter(number[1] for number in parsed.values() if number)
    unit = max(units, key=units.__getitem__, default="")
    values = {text: number[0] for text, number in parsed.items() if number and number[1] == unit}
    unreadable = {text for text in parsed if text not in values and not is_missing_number(text)}
    numbers = [number for number in parsed.values() if number]
    measured = set(units) <= _MAGNITUDES or any(not value.is_integer() for value, _ in numbers)
    return Numbers(
        np.array([values.get(text, np.nan) for text in texts]),
        np.array([text in unreadable for text in texts]),
        len(units) > 1
        and measured
        and len(numbers) > 12
        and len(numbers) >= 0.9 * (len(values) + len(unreadable)),
    )


def _votes(column: RawColumn) -> Counter[str]:
    """Counts the cells that only one decimal mark can read, and those that both read differently."""
    votes: Counter[str] = Counter()
    if not isinstance(column.cells, str) or not ("." in column.cells or "," in column.cells):
        return votes
    marked = (text for text in column.texts() if "." in text or "," in text)
    for text in islice(marked, _CELLS_TO_VOTE):
        point, comma = parse_number(text, "."), parse_number(text, ",")
        if point and comma:
            votes["1,234" if "," in text else "1.234"] += 1
        else:
            votes["." if point else "," if comma else "text"] += 1
        if abs(votes["."] - votes[","]) > 10:
            break
    if votes["1.234"]:
        votes["whole"] = bool(re.search(rf"(^|{CELL_END})\d{{2,3}}({CELL_END}|$)", column.cells))
    return votes
