"""A table ready for study, and the record of how it was read."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from reportgen.data.naming import find_column, find_label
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
    reason: Literal["no_label", "single_row_class", "not_sampled", "other_class", "too_many"]
    count: int
    rows: tuple[int, ...] = ()  # the first few, numbered as in the user's file
    classes: tuple[str, ...] = ()


class MissingCode(Record):
    column: str | int
    code: float
    count: int


class Respelled(Record):
    """A slip that was read as another spelling in its column."""

    column: str | int
    written: str
    read: str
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
    row_weights: bool = False  # ARFF's, which differ and are not used


class GivenOrigin(Record):
    """Where the test or the validation rows came from."""

    kind: Literal["file", "frame", "inside"]  # the last: beside the training rows, in their file
    source: str
    sha256: str
    rows: int
    labelled: bool
    left_out: int  # for lack of a label, or by --class
    unseen: int  # rows of classes that the training rows lack
    repeats: int  # rows with the features of a training row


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
    respelled: tuple[Respelled, ...] = ()
    given: dict[str, GivenOrigin] = {}  # under "test" and "validation"


@dataclass(frozen=True)
class Given:
    """Rows that are coded like a dataset's, and are no part of it."""

    X: NDArray[np.float64]  # an unknown category is -1
    y: NDArray[np.intp] | None  # an unknown class is one past the last
    numbers: NDArray[np.intp]
    repeated: NDArray[np.bool_]  # has the features of a training row


@dataclass(frozen=True)
class Dataset:
    name: str
    origin: Origin
    features: tuple[Feature, ...]
    classes: tuple[str, ...]
    X: NDArray[np.float64]  # a category is its index in `Feature.categories`; NaN is missing
    y: NDArray[np.intp]  # indexes `classes`
    numbers: NDArray[np.intp]  # each row's place among the rows of its table, from 1
    groups: NDArray[np.intp] | None = None  # a code for each row, where rows belong together
    image: tuple[int, int] | None = None  # the height and width, if the features are pixels
    given: dict[str, Given] = field(default_factory=dict)  # under "test" and "validation"

    def repeated_in(self, X: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Which of other rows have the features of one of these."""
        seen = {(row + 0.0).tobytes() for row in self.X}
        return np.array([(row + 0.0).tobytes() in seen for row in X])

    def only(self, kept: list[int]) -> "Dataset":
        """With these features alone."""
        given = {role: replace(rows, X=rows.X[:, kept]) for role, rows in self.given.items()}
        return replace(self, features=tuple(self.features[at] for at in kept), X=self.X[:, kept], given=given)

    def find_feature(self, name_or_position: str) -> int:
        """The index in `features` of a column named by its header or its position in the file."""
        names = {feature.position: feature.name for feature in self.features}
        position = find_column(name_or_position, names)
        if position is None:
            raise InputError(f"{self.name}: {unknown('feature', name_or_position, names.values())}")
        return list(names).index(position)

    def find_class(self, name: str) -> int:
        """The index in `classes` of a class, in any letter case or spelling of its number."""
        if (at := find_label(name, self.classes)) is None:
            raise InputError(f"{self.name}: {unknown('class', name, self.classes)}")
        return at
