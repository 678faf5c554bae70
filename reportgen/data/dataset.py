"""A table ready for study, and the record of how it was read."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from reportgen.data.naming import find_column, label_key
from reportgen.errors import InputError, unknown
from reportgen.spec import Record


class Feature(Record):
    name: str
    position: int  # its column in the file, from 1
    categories: tuple[str, ...] = ()  # empty for a numeric feature


class DroppedColumn(Record):
    column: str | int  # the header name, or the position where there is none
    reason: Literal[
        "requested", "counter", "identifier", "free_text", "date", "empty", "constant", "copy_of_label"
    ]


class DroppedRows(Record):
    reason: Literal["no_label", "single_row_class", "not_sampled"]
    count: int
    rows: tuple[int, ...] = ()  # the first few, numbered as in the user's file
    classes: tuple[str, ...] = ()


class MissingCode(Record):
    column: str | int
    code: float
    count: int


class GroupedBy(Record):
    column: str | int
    count: int
    shortened: bool  # the identifiers were read without their counter
    given: bool


class Layout(Record):
    """How the table lay in its file. Rows are numbered as in the file."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    decimal_comma: bool = False
    sheet: str | None = None
    other_sheets: tuple[str, ...] = ()  # those that hold a table too
    header_row: int | None = None
    skipped_rows: tuple[int, ...] = ()  # titles, units, repeated headers, totals and notes


class Origin(Record):
    """Where a dataset came from, and every decision taken in reading it."""

    kind: Literal["builtin", "file", "frame"]
    source: str  # the built-in name, or the file's name without its folders
    sha256: str  # of the file's bytes; otherwise of the values
    target: str | int | None  # None where the format keeps its labels apart
    target_rule: Literal["given", "name", "last", "first", "format"]
    dropped_columns: tuple[DroppedColumn, ...] = ()
    dropped_rows: tuple[DroppedRows, ...] = ()
    missing_cells: int = 0
    infinite_cells: int = 0  # treated as missing, and counted in `missing_cells` too
    layout: Layout | None = None  # of a file
    other_target: str | int | None = None  # the first column, where it could be the label as well as the last
    missing_codes: tuple[MissingCode, ...] = ()  # counted in `missing_cells` too
    groups: GroupedBy | None = None


@dataclass(frozen=True)
class Dataset:
    name: str
    origin: Origin
    features: tuple[Feature, ...]
    classes: tuple[str, ...]
    X: NDArray[np.float64]  # a category is its index in `Feature.categories`; NaN is missing
    y: NDArray[np.intp]  # indexes `classes`
    groups: NDArray[np.intp] | None = None  # a code for each row, where rows belong together

    def find_feature(self, name_or_position: str) -> int:
        """The index in `features` of a column named by its header or its position in the file."""
        names = {feature.position: feature.name for feature in self.features}
        position = find_column(name_or_position, names)
        if position is None:
            raise InputError(f"{self.name}: {unknown('feature', name_or_position, names.values())}")
        return list(names).index(position)

    def find_class(self, name: str) -> int:
        """The index in `classes` of a class, in any letter case or spelling of its number."""
        if name in self.classes:
            return self.classes.index(name)
        keys = [label_key(label) for label in self.classes]
        if label_key(name) not in keys:
            raise InputError(f"{self.name}: {unknown('class', name, self.classes)}")
        return keys.index(label_key(name))
