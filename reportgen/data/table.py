"""What every reader returns: the cells of a table by column, not yet interpreted."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from reportgen.data.dataset import Layout

# A column's text is kept as one string. A Python string for each cell would take ten times the memory.
CELL_END = "\0"
LABEL_APART = 0  # the position of labels that a format keeps outside its columns


@dataclass(frozen=True)
class RawColumn:
    position: int
    header: str | None  # None in a table without a header, "" under an empty header cell
    cells: str | NDArray[np.float64]  # texts joined by CELL_END, or numbers
    nominal: bool = False  # the format says that it holds categories, even if they look like numbers

    def texts(self) -> list[str]:
        if isinstance(self.cells, str):
            return self.cells.split(CELL_END)
        return [as_text(number) for number in self.cells.tolist()]


@dataclass(frozen=True)
class Table:
    columns: list[RawColumn]
    rows: NDArray[np.intp]  # the number of each row in the user's file
    layout: Layout | None
    first_index: int | None = None  # in LIBSVM's format, where a column that is absent holds zeros
    given: dict[str, "Table"] = field(default_factory=dict)  # test and validation rows in the same file
    advice: str = ""  # to add to any refusal of it

    def filled_out(self, width: int, first_index: int) -> "Table":
        """LIBSVM's format leaves zeros out, so a file may lack the first or the last features."""
        (label, *columns), zeros = self.columns, np.zeros(len(self.rows))
        held = {column.position + (self.first_index or 0) - first_index: column.cells for column in columns}
        columns = [RawColumn(at, None, held.get(at, zeros)) for at in range(1, width + 1)]
        return replace(self, columns=[label, *columns])


def as_text(value: object) -> str:
    """A typed cell as a spreadsheet shows it."""
    if isinstance(value, float):
        return "" if value != value else str(value + 0.0).removesuffix(".0")
    return "" if value is None else str(value).replace(CELL_END, " ")


def pack(values: Iterable[object]) -> str:
    return CELL_END.join(map(as_text, values))
