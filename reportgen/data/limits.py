"""How small and how large a table may be."""

from reportgen.errors import InputError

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

_SPARE = 100  # rows and columns that are not data: titles, the label, identifiers


def check_table(rows: int, columns: int, sample: int | None) -> None:
    """Refuses, before it is stored, a table that is known to be at least this large."""
    if columns > MAX_FEATURES + _SPARE:
        raise InputError(
            f"the table has {columns:,} columns, and the limit is {MAX_FEATURES:,} features. "
            "Save fewer columns; --sample N only reduces the rows."
        )
    if rows > MAX_ROWS_TO_SAMPLE or rows * columns > MAX_CELLS_TO_SAMPLE:
        raise InputError(
            f"the table is past the limit of {MAX_ROWS_TO_SAMPLE:,} rows or {MAX_CELLS_TO_SAMPLE:,} cells "
            "that holds even with --sample N. Save a part of it."
        )
    if sample is None:
        check_study(max(rows - _SPARE, 0), columns - 1)


def check_study(rows: int, features: int) -> None:
    if rows > MAX_ROWS or rows * features > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_CELLS:,} cells (rows times columns)"
        raise InputError(
            f"the table is past the limit of {limit}. Study a random sample with --sample N, "
            "such as --sample 5000."
        )
