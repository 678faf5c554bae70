"""A table as it is printed, with the exact numbers behind it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from reportgen.data.spreadsheet import Cell

NOTHING = "—"
NUMBER = re.compile(r"[−+-]?[\d,]+(\.\d{1,9})?")


@dataclass(frozen=True)
class Column:
    title: str
    write: Callable[[float], str] | None = None  # None for a column of text
    group: str = ""
    named: bool = False  # its cells or its title hold the user's names, which may have to wrap


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    footer: Sequence[Sequence[Cell]] = ()  # under a rule of its own, such as a baseline
    shown: int | None = None  # how many rows are printed; the CSV has them all
    blocks: bool = False  # the first column names blocks of rows, and is printed once for each
    exported: Sequence[Sequence[Cell]] = ()  # the CSV, where it is not the table itself
    listing: bool = False  # its caption is to say where rows are left out

    @property
    def cut(self) -> bool:
        return self.listing and len(self.rows[: self.shown]) < len(self.rows)

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The upper header row: titles and their widths."""
        runs = [(title, len(list(run))) for title, run in groupby(column.group for column in self.columns)]
        return runs if any(title for title, _ in runs) else []

    def without_empty_columns(self) -> "Table":
        kept = [at for at in range(len(self.columns)) if any(row[at] not in (None, "") for row in self.rows)]
        rows, footer = ([[row[at] for at in kept] for row in some] for some in (self.rows, self.footer))
        return replace(self, columns=[self.columns[at] for at in kept], rows=rows, footer=footer)

    def printed(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """For each row its CSS class, and the text and class of each cell."""
        body = self.rows[: self.shown]
        columns = [
            _aligned(column, [row[at] for row in (*body, *self.footer)])
            for at, column in enumerate(self.columns)
        ]
        printed = []
        for at, cells in enumerate(map(list, zip(*columns, strict=True))):
            style = "rule" if at == len(body) else ""
            if self.blocks and 0 < at < len(body):
                if body[at][0] == body[at - 1][0]:
                    cells[0] = ("", "")
                else:
                    style = "block"
            printed.append((style, cells))
        return printed

    def numbers(self) -> Sequence[Sequence[Cell]]:
        header = [
            f"{column.group}: {column.title}" if column.group else column.title for column in self.columns
        ]
        return self.exported or [[title.replace("\n", " ") for title in header], *self.rows, *self.footer]


def _aligned(column: Column, values: list[Cell]) -> list[tuple[str, str]]:
    """Numbers are set flush right, and padded so that their decimal points line up."""
    if column.write is None:
        return [
            (value if isinstance(value, str) else "", "name" if column.named else "word") for value in values
        ]
    texts = [NOTHING if v is None else v if isinstance(v, str) else column.write(v) for v in values]
    if any(re.fullmatch(r"\d+,[\d,]+", text) for text in texts):  # 3,396 under 19,023
        texts = [f"{int(text):,}" if text.isdigit() else text for text in texts]
    tails = [len(text.partition(".")[2]) for text in texts]
    plain = [bool(NUMBER.fullmatch(text)) for text in texts]
    longest = max((tail for tail, is_plain in zip(tails, plain, strict=True) if is_plain), default=0)
    return [
        (text, f"n pad pad{longest - tail}{'' if tail else ' whole'}" if is_plain and tail < longest else "n")
        for text, tail, is_plain in zip(texts, tails, plain, strict=True)
    ]
