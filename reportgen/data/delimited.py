"""Reads text whose cells are set apart by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from reportgen.data.cells import any_number, is_date
from reportgen.data.dataset import Layout
from reportgen.data.grid import NumberedRow, gather
from reportgen.data.limits import MAX_CELLS, check_table
from reportgen.data.table import Table
from reportgen.data.text import Text
from reportgen.errors import InputError
from reportgen.wording import tr

# In order of preference: the character for the csv module, and what else in a line stands for it.
_SEPARATORS = {
    "tab": ("\t", None),
    "semicolon": (";", None),
    "comma": (",", None),
    "bar": ("|", None),
    "comma or Chinese comma": (",", re.compile("，")),
    "spaces": (" ", re.compile(r"[^\S ]")),
    "runs of spaces or tabs": ("\t", re.compile(r"\s{2,}")),
}
_BADLY_SPLIT = re.compile(r"[;|\t，]|,(?! [^\W\d])|\d +[-+.]?\d")
_COMMENTED_HEADER = re.compile(r"^# (?=[^\W\d])")  # as NumPy writes it
_SPACE_AFTER_QUOTE = re.compile(r'(?<=[^\s,;|]") +(?=[,;|\t]|$)')


def read_delimited(text: Text, start: list[str], sample: int | None) -> Table:
    """`start` is the first lines of the text."""
    scores = {separator: _score(start, separator) for separator in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__)
    if not scores[separator]:
        raise InputError(
            tr(
                "no columns were found. A table needs a label and at least one feature on each line, "
                "set apart by commas, semicolons, tabs or spaces."
            )
        )
    if len(text.data) > MAX_CELLS:
        _check_size(text, start, separator, sample)
    layout = Layout(format="delimited text", encoding=text.encoding, separator=separator)
    return gather(_rows(text.lines(), separator, strict=True), layout, sample)


def _check_size(text: Text, start: list[str], separator: str, sample: int | None) -> None:
    """Counting full lines is many times faster than splitting them, so a huge table is refused early."""
    delimiter = _SEPARATORS[separator][0]
    _, cells = next(_rows(start[-1:], separator, strict=False))
    full = (
        line for line in text.lines() if line.count(delimiter) >= len(cells) - 1 and line.strip(",;|\t \n")
    )
    for rows, _ in enumerate(full, 1):
        if rows % 1000 == 0:
            check_table(rows, len(cells), sample)


def _rows(lines: Iterable[str], separator: str, strict: bool) -> Iterator[NumberedRow]:
    delimiter, alias = _SEPARATORS[separator]

    def prepared(line: str) -> str:
        line = _COMMENTED_HEADER.sub("", line) if delimiter == " " else line
        line = alias.sub(delimiter, line.strip()) if alias else line
        return _SPACE_AFTER_QUOTE.sub("", line) if '" ' in line else line

    reader = csv.reader(map(prepared, lines), delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            tr(
                "row {} has a quotation mark that is not closed where its cell ends, "
                "or a very long cell ({}). Remove the mark, or save the table again from a spreadsheet.",
                number,
                error,
            )
        ) from error


def _score(lines: list[str], separator: str) -> float:
    """High where the rows come out equally long, their cells look whole and a header fits them."""
    rows = []
    with suppress(InputError):
        for _, cells in _rows(lines, separator, strict=False):
            if any(map(str.strip, cells)):
                rows.append(cells)
    if not rows:
        return 0
    width = Counter(map(len, rows[len(rows) // 2 :])).most_common(1)[0][0]
    if width < 2:
        return 0
    lower = rows[min(len(rows) // 2, 5) :]  # clear of a title
    evenness = sum(len(row) == width for row in lower) / len(lower)
    cells = [cell.strip() for row in [row for row in rows if len(row) == width][-20:] for cell in row[:50]]
    whole = sum(
        any_number(cell) is not None or is_date(cell) or not _BADLY_SPLIT.search(cell) for cell in cells
    )
    headed = any(
        len(row) == width and all(any_number(cell) is None and not _BADLY_SPLIT.search(cell) for cell in row)
        for row in rows[:6]
    )
    return evenness + whole / len(cells) + headed / 4
