"""Makes a dataset of a table: takes the label, leaves out rows and columns, and records why."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.data.columns import Column, interpret
from reportgen.data.dataset import Dataset, DroppedColumn, DroppedRows, Feature, Origin
from reportgen.data.label import choose_label, read_classes
from reportgen.data.limits import MAX_CLASSES, MAX_FEATURES, MIN_ROWS, check_study
from reportgen.data.naming import clean, find_column, listed
from reportgen.data.sampling import sample_rows
from reportgen.data.table import LABEL_APART, Table
from reportgen.errors import InputError
from reportgen.spec import Reading

_ROWS_TO_NAME = 10
_LARGEST = 1e150  # scaling squares the values, so anything larger is as good as infinite


def assemble(table: Table, name: str, reading: Reading, **identity: Any) -> tuple[Dataset, dict[int, str]]:
    """The dataset and the names of all its columns. `identity` is the origin's kind, source and hash."""
    if len(table.rows) < MIN_ROWS or len(table.columns) < 2:
        raise InputError(
            f"the table has {len(table.rows)} rows and {len(table.columns)} columns. "
            f"A study needs at least {MIN_ROWS} rows, a label and a feature."
        )
    columns = interpret(table)
    names = {column.raw.position: column.name for column in columns if column.raw.position != LABEL_APART}
    requested = {find_column(wanted, names) for wanted in reading.drop}
    label = choose_label(columns, requested, reading.target)
    classes, y, kept, dropped_rows = _labelled_rows(label.column, table, reading)
    check_study(len(kept), 1)

    used: list[tuple[Column, Feature]] = []
    dropped = []
    for column in columns:
        if column is label.column:
            continue
        reason: Any = "requested" if column.raw.position in requested else column.unusable
        if not reason:
            _check_numbers(column, table, kept)
            values, categories = _values(column, kept)
            finite = values[np.isfinite(values)]
            reason = "empty" if not len(finite) else "constant" if finite.min() == finite.max() else None
        if reason:
            dropped.append(DroppedColumn(column=column.reference, reason=reason))
        else:
            used.append(
                (column, Feature(name=column.name, position=column.raw.position, categories=categories))
            )
    features = tuple(feature for _, feature in used)
    _check_features(features, dropped, len(kept))

    X = np.empty((len(kept), len(used)))
    for index, (column, _) in enumerate(used):
        X[:, index] = _values(column, kept)[0]
    infinite = np.isinf(X)
    X[infinite] = np.nan
    comma = any(column.numeric and column.decimal == "," for column, _ in used)
    origin = Origin(
        **identity,
        target=None if label.rule == "format" else label.column.reference,
        target_rule=label.rule,
        other_target=label.runner_up.reference if label.runner_up else None,
        dropped_columns=tuple(dropped),
        dropped_rows=dropped_rows,
        missing_cells=int(np.isnan(X).sum()),
        infinite_cells=int(infinite.sum()),
        layout=table.layout.model_copy(update={"decimal_comma": comma}) if table.layout else None,
    )
    return Dataset(name, origin, features, classes, X, y), names


def _labelled_rows(
    label: Column, table: Table, reading: Reading
) -> tuple[tuple[str, ...], NDArray[np.intp], NDArray[np.intp], tuple[DroppedRows, ...]]:
    """The classes, the class and the index of each row that is kept, and the rows that are not."""
    levels = read_classes(label)
    enough = levels.counts > 1
    classes = tuple(name for name, keep in zip(levels.names, enough, strict=True) if keep)
    lone = tuple(name for name, keep in zip(levels.names, enough, strict=True) if not keep)
    unlabelled, usable = levels.codes < 0, np.append(enough, False)[levels.codes]
    where = "the labels have" if label.raw.position == LABEL_APART else f"the label '{label.name}' has"
    if len(classes) < 2:
        found = f"only one class ({classes[0]})" if classes else "no class"
        raise InputError(
            f"{where} {found} with two or more rows, and a study needs two such classes. "
            "Add rows, or name another column with --target COLUMN."
        )
    if len(classes) > MAX_CLASSES or len(lone) > usable.sum():
        raise InputError(
            f"{where} {len(levels.names):,} different values, {len(lone):,} of them in one row only. A study "
            f"takes up to {MAX_CLASSES} classes of several rows. Name another column with --target COLUMN, "
            "or merge classes."
        )
    if usable.sum() < MIN_ROWS:
        raise InputError(f"only {usable.sum()} rows have a usable label. A study needs at least {MIN_ROWS}.")
    y = (np.cumsum(enough) - 1)[levels.codes[usable]]
    sampled = sample_rows(y, reading)

    def first(mask: NDArray[np.bool_]) -> tuple[int, ...]:
        return tuple(table.rows[mask][:_ROWS_TO_NAME].tolist())

    dropped = (
        DroppedRows(reason="no_label", count=int(unlabelled.sum()), rows=first(unlabelled)),
        DroppedRows(
            reason="single_row_class", count=len(lone), rows=first(~usable & ~unlabelled), classes=lone
        ),
        DroppedRows(reason="not_sampled", count=len(y) - len(sampled)),
    )
    return classes, y[sampled], np.flatnonzero(usable)[sampled], tuple(rows for rows in dropped if rows.count)


def _check_numbers(column: Column, table: Table, kept: NDArray[np.intp]) -> None:
    if not column.numeric:
        return
    if column.decimal is None:
        row, text = next((i, text) for i, text in enumerate(column.raw.texts()) if "," in text or "." in text)
        raise InputError(
            f"row {table.rows[row]}, column '{column.name}': '{clean(text)}' may have a decimal mark or a "
            "thousands separator, and no other cell tells which. Save the table without thousands "
            "separators, or with another number of decimals."
        )
    if len(mistyped := kept[column.numbers.unreadable[kept]]):
        others = (
            f" Nor are the cells in rows {listed(table.rows[mistyped[1:]])}." if len(mistyped) > 1 else ""
        )
        raise InputError(
            f"row {table.rows[mistyped[0]]}, column '{column.name}': "
            f"'{clean(column.raw.texts()[mistyped[0]])[:60]}' is not a number like the rest of the column."
            f'{others} Correct it, empty it, or leave the column out with --drop "{column.name}".'
        )


def _values(column: Column, kept: NDArray[np.intp]) -> tuple[NDArray[np.float64], tuple[str, ...]]:
    """The column's numbers in the kept rows, or its codes and the categories that occur there."""
    if column.numeric:
        values = column.numbers.values[kept]
        return np.where(np.abs(values) > _LARGEST, np.inf, values), ()
    codes = column.categories.codes[kept]
    present = np.unique(codes[codes >= 0])
    names = tuple(column.categories.names[code] for code in present)
    return np.where(codes < 0, np.nan, np.searchsorted(present, codes)), names


def _check_features(features: tuple[Feature, ...], dropped: list[DroppedColumn], rows: int) -> None:
    if not features:
        reasons = listed([f"{column.column!r} ({column.reason.replace('_', ' ')})" for column in dropped])
        raise InputError(
            f"no column is usable as a feature. Left out: {reasons}. Add a column of measurements."
        )
    encoded = sum(len(feature.categories) or 1 for feature in features)
    widest = max(features, key=lambda feature: len(feature.categories))
    if encoded > MAX_FEATURES:
        cause = f"; '{widest.name}' has {len(widest.categories):,} categories" if widest.categories else ""
        raise InputError(
            f"there are {encoded:,} features after encoding, and the limit is {MAX_FEATURES:,}{cause}. "
            "Leave columns out with --drop COLUMN; --sample N only reduces the rows."
        )
    check_study(rows, encoded)
