"""Gathers the rows of a text file or a sheet into a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

import numpy as np

from reportgen.data.cells import any_number
from reportgen.data.dataset import Layout
from reportgen.data.header import MAX_TITLE_ROWS, Pattern, Row, filled
from reportgen.data.limits import check_table
from reportgen.data.naming import clean
from reportgen.data.table import CELL_END, RawColumn, Table
from reportgen.errors import InputError
from reportgen.wording import tr

NumberedRow = tuple[int, Row]

_MAX_FOOTER_ROWS = 20
_CELLS_AT_ONCE = 100_000


def gather(numbered: Iterable[NumberedRow], layout: Layout, sample: int | None) -> Table:
    rows = (row for row in numbered if any(map(str.strip, row[1])))
    head = []
    for row in islice(rows, 2 * MAX_TITLE_ROWS):
        check_table(0, len(row[1]), sample)
        head.append(row)
    if len(head) < 2:
        raise InputError(
            tr("the table has no rows of data. Check that the file was saved or downloaded whole.")
        )
    pattern = Pattern([cells for _, cells in head])
    header_index, start = pattern.split_top()
    skipped = [number for index, (number, _) in enumerate(head[:start]) if index != header_index]
    header_row, header = (None, None) if header_index is None else head[header_index]

    worded = any(cell and any_number(cell) is None for cell in header or ())
    numbers: list[int] = []
    pieces: list[list[str]] = [[] for _ in range(pattern.width)]
    shortest: NumberedRow = (0, [""] * pattern.width)
    for batch in _batches(chain(head[start:], rows), pattern, head, skipped):
        if worded:  # files that were joined repeat their header
            skipped += [number for number, cells in batch if cells == header]
            batch = [row for row in batch if row[1] != header]
        for row in batch:
            if len(row[1]) > pattern.width and filled(row[1][pattern.width :]):
                raise _uneven(row, pattern.width, layout)
        if batch:
            shortest = min(shortest, *batch, key=lambda row: len(row[1]))
            numbers += [number for number, _ in batch]
            check_table(len(numbers), pattern.width, sample)
            by_column = zip_longest(*(cells for _, cells in batch), fillvalue="")
            for piece in pieces:
                piece.append(CELL_END.join(next(by_column, [""] * len(batch))))

    cells = [_unquoted(CELL_END.join(pieces.pop(0))) for _ in range(pattern.width)]
    used = [i for i, column in enumerate(cells) if column.strip(CELL_END + " \t")]
    if not used:
        raise InputError(tr("the table has no rows of data below its header."))
    if len(shortest[1]) <= used[-1]:
        raise _uneven(shortest, pattern.width, layout)
    names = [] if header is None else [clean(_unquoted(name)) for name in header]
    if len(names) == used[-1]:
        first, last = (cells[at].split(CELL_END) for at in (0, used[-1]))
        # R writes no name above its row names, and UCI's segmentation data none above its classes.
        if _are_row_names(first) or (_are_classes(first) and not _are_classes(last)):
            names.insert(0, "")
        elif _are_classes(last) and not _are_classes(first):
            names.append("")
    if header_row and (len(names) <= used[-1] or any(names[pattern.width :])):
        raise _uneven((header_row, names), pattern.width, layout)

    cells += [CELL_END * (len(numbers) - 1)] * (len(names) > pattern.width)
    names += [""] * (len(cells) - len(names))
    columns = [
        RawColumn(i + 1, None if header is None else names[i], cells[i])
        for i in sorted({*used, *(i for i in range(len(cells)) if names[i] or i == pattern.width)})
    ]
    layout = layout.model_copy(update={"header_row": header_row, "skipped_rows": tuple(sorted(skipped))})
    return Table(columns, np.array(numbers), layout)


def _batches(
    rows: Iterator[NumberedRow], pattern: Pattern, head: list[NumberedRow], skipped: list[int]
) -> Iterator[list[NumberedRow]]:
    """The rows, some at a time. Totals and notes at the very end go to `skipped` instead."""
    size = max(_CELLS_AT_ONCE // pattern.width, MAX_TITLE_ROWS)
    batch = list(islice(rows, size))
    while more := list(islice(rows, size)):
        yield batch[:-MAX_TITLE_ROWS]
        batch = batch[-MAX_TITLE_ROWS:] + more
    # In a table sorted by class, only the last rows show that "average" is a class.
    whole = Pattern([cells for _, cells in (*head, *batch[-MAX_TITLE_ROWS:])])
    for _ in range(_MAX_FOOTER_ROWS):
        if batch and whole.is_footer(batch[-1][1]):
            skipped.append(batch.pop()[0])
    yield batch


def _are_row_names(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and all((any_number(cell) or 0.0).is_integer() for cell in cells)


def _are_classes(cells: list[str]) -> bool:
    return len(set(cells)) <= len(cells) / 2 and all(any_number(cell) is None for cell in set(cells))


def _unquoted(column: str) -> str:
    """Without the single quotes that Weka, or Python's b'', puts around every cell."""
    if not column.lstrip().startswith(("'", "b'")):
        return column
    cells = [re.fullmatch(r"\s*(?:b?'(.*)'|(\??))\s*", cell) for cell in column.split(CELL_END)]
    return CELL_END.join(cell[1] or "" for cell in cells if cell) if all(cells) else column


def _uneven(row: NumberedRow, width: int, layout: Layout) -> InputError:
    return InputError(
        tr(
            "row {} has {} cells where most rows have {} (separator: {}). Give every row the same "
            "cells, write ? for a missing one, and put quotes around text that contains the separator.",
            row[0],
            len(row[1]),
            width,
            layout.separator,
        )
    )
