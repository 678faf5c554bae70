"""How small and how large a table may be."""

from math import floor, log10, sqrt

from reportgen.errors import InputError
from reportgen.wording import tr

MIN_ROWS = 10
MAX_ROWS = 200_000
MAX_FEATURES = 10_000  # after one-hot encoding
MAX_CLASSES = 200
MAX_CELLS = 50_000_000  # rows times encoded features: 400 MB of numbers
MAX_BYTES = 200 * 2**20  # also after gzip
MAX_WORKBOOK_BYTES = 2 * MAX_BYTES  # of unpacked XML, which is wordy

# A table is read whole before --sample picks from it.
MAX_ROWS_TO_SAMPLE = 5_000_000
MAX_CELLS_TO_SAMPLE = 100_000_000

_MOST_WORK, _MOST_COEFFICIENTS, _MOST_STUDIED_CELLS = 1.2e11, 1e6, 8e6
_FREE_BYTES = 880e6  # beside the libraries and a worker that draws
_SPARE = 100  # rows and columns that are not data: titles, the label, identifiers


def affordable_rows(columns: int, classes: int) -> int:
    """How many rows a study takes unasked, so that the noisiest table needs minutes and under 1.5 GB.

    A fit costs about rows² × (columns + 24), and keeps a coefficient for each row and class.
    """
    rows = min(sqrt(_MOST_WORK / (columns + 24)), _MOST_COEFFICIENTS / classes, _MOST_STUDIED_CELLS / columns)
    return int(round(rows, 1 - floor(log10(rows))))


def affordable_threads(rows: int, columns: int, classes: int) -> int:
    """How many splits can be fitted at once within 1.5 GB. The sizes are in bytes, as measured."""
    copies = 36 * rows * columns  # of the table, in each thread and in the study itself
    kernel_values, coefficients = min(24 * rows**2, 220e6), 80 * rows * classes
    return max(1, int((_FREE_BYTES - copies) // (copies + kernel_values + coefficients)))


def check_table(rows: int, columns: int, sample: int | None) -> None:
    """Refuses, before it is stored, a table that is known to be at least this large."""
    if columns > MAX_FEATURES + _SPARE:
        raise InputError(
            tr(
                "the table has {:,} columns, and the limit is {:,} features. Save fewer columns; "
                "--sample N only reduces the rows.",
                columns,
                MAX_FEATURES,
            )
        )
    if rows > MAX_ROWS_TO_SAMPLE or rows * columns > MAX_CELLS_TO_SAMPLE:
        raise InputError(
            tr(
                "the table is past the limit of {:,} rows or {:,} cells that holds even with "
                "--sample N. Save a part of it.",
                MAX_ROWS_TO_SAMPLE,
                MAX_CELLS_TO_SAMPLE,
            )
        )
    if sample is None:
        check_study(max(rows - _SPARE, 0), columns - 1)


def check_study(rows: int, features: int) -> None:
    if rows > MAX_ROWS or rows * features > MAX_CELLS:
        limit = (
            tr("{:,} rows", MAX_ROWS) if rows > MAX_ROWS else tr("{:,} cells (rows times columns)", MAX_CELLS)
        )
        raise InputError(
            tr(
                "the table is past the limit of {}. Study a random sample with --sample N, "
                "such as --sample 5000.",
                limit,
            )
        )
