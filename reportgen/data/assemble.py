"""Makes a dataset of a table: takes the label, leaves out rows and columns, and records why."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.data.codes import missing_codes
from reportgen.data.columns import Column, Levels, interpret
from reportgen.data.copies import copies_of_label
from reportgen.data.dataset import (
    Dataset,
    DroppedColumn,
    DroppedRows,
    Feature,
    GroupedBy,
    MissingCode,
    Origin,
    Respelled,
)
from reportgen.data.groups import given_groups, inferred_groups, may_identify
from reportgen.data.label import choose_label, read_classes
from reportgen.data.limits import MAX_CLASSES, MAX_FEATURES, MIN_ROWS, affordable_rows, check_study
from reportgen.data.naming import clean, find_column, listed
from reportgen.data.sampling import chosen_classes, sample_rows
from reportgen.data.table import LABEL_APART, Table
from reportgen.errors import InputError
from reportgen.spec import Reading
from reportgen.wording import later, tr

_ROWS_TO_NAME = 10
_FEWER = later("To train on fewer rows and test on none, give --test-size 0.")
LARGEST = 1e150  # scaling squares the values, so anything larger is as good as infinite


class _Read(NamedTuple):
    values: NDArray[np.float64]
    categories: tuple[str, ...] = ()
    codes: tuple[MissingCode, ...] = ()


def assemble(
    table: Table, name: str, reading: Reading, *, all_train: bool, **identity: Any
) -> tuple[Dataset, dict[int, str]]:
    """The dataset and the names of all its columns. `identity` is the origin's kind, source and hash.

    Where `all_train`, no row need be set aside for testing, so a few will do.
    """
    least = 2 if all_train else MIN_ROWS
    if len(table.rows) < least or len(table.columns) < 2:
        raise InputError(
            tr(
                "the table has {} rows and {} columns. A study needs at least {} rows, "
                "a label and a feature. {}",
                len(table.rows),
                len(table.columns),
                MIN_ROWS,
                tr(_FEWER),
            )
        )
    columns = interpret(table)
    names = {column.raw.position: column.name for column in columns if column.raw.position != LABEL_APART}
    requested = {find_column(wanted, names) for wanted in reading.drop}
    label = choose_label(columns, requested, reading.target)
    levels = read_classes(label.column)
    insisted = {find_column(wanted, names) for wanted in reading.keep}
    others = [column for column in columns if column is not label.column]
    width = sum(
        1 if column.numeric else len(column.categories.names)
        for column in others
        if column.raw.position not in requested and (not column.unusable or column.raw.position in insisted)
    )
    classes, y, kept, dropped_rows = _labelled_rows(label.column, levels, table, reading, least, width)

    group = next(
        (c for c in columns if reading.group and c.raw.position == find_column(reading.group, names)), None
    )
    if group is label.column:
        raise InputError(
            tr("--group: '{}' is the label. Name the column of persons or objects.", label.column.name)
        )
    reasons: dict[Column, Any] = {}
    read: dict[Column, _Read] = {}
    for column in others:
        # An image needs its blank corners, and 99 is a shade like any other.
        pixel = bool(reading.image) and column.numeric
        reason = (
            column.unusable if column.raw.position not in insisted or column.unusable == "empty" else None
        )
        reasons[column] = "requested" if column.raw.position in requested else reason
        if not reasons[column]:
            if column.numeric:
                check_numbers(column, table, kept)
            read[column] = _values(column, kept, reading.missing or () if pixel else reading.missing)
            finite = read[column].values[np.isfinite(read[column].values)]
            constant = len(finite) and np.ptp(finite) == 0 and not pixel
            reasons[column] = "empty" if not len(finite) else "constant" if constant else None

    def table_of(chosen: list[Column]) -> NDArray[np.float64]:
        return np.column_stack([read[column].values for column in chosen] or [np.empty((len(kept), 0))])

    def in_use() -> list[Column]:
        return [column for column in others if not reasons[column]]

    groups = given_groups(group, kept) if group else None
    if reading.group is None:
        # A column that the user keeps is a feature, unless it is named as the group.
        candidates = [
            column for column in others if column.raw.position not in insisted and may_identify(column)
        ]
        if candidates:
            measured = table_of([column for column in in_use() if column not in candidates])
            groups = inferred_groups(candidates, kept, np.where(np.isinf(measured), np.nan, measured), y)
    if groups and groups.column.raw.position not in insisted:
        reasons[groups.column] = reasons[groups.column] or "identifier"
    before = in_use()
    for at in copies_of_label(table_of(before), y):
        reasons[before[at]] = None if before[at].raw.position in insisted else "copy_of_label"

    used = in_use()
    dropped = [
        DroppedColumn(column=column.reference, reason=reasons[column]) for column in others if reasons[column]
    ]
    features = tuple(
        Feature(name=c.name, position=c.raw.position, categories=read[c].categories) for c in used
    )
    _check_features(features, dropped, len(kept))
    X = table_of(used)
    infinite = np.isinf(X)
    X[infinite] = np.nan
    comma = any(column.numeric and column.decimal == "," for column in used)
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
        missing_codes=tuple(code for column in used for code in read[column].codes),
        respelled=tuple(
            Respelled(column=column.reference or "y", written=written, read=usual, count=count)
            for column, found in [(label.column, levels), *((c, c.categories) for c in used if not c.numeric)]
            for written, usual, count in found.slips[:_ROWS_TO_NAME]
        ),
        groups=groups
        and GroupedBy(
            column=groups.column.reference, count=groups.count, shortened=groups.shortened, given=bool(group)
        ),
    )
    return Dataset(name, origin, features, classes, X, y, kept + 1, groups.codes if groups else None), names


def _labelled_rows(
    label: Column, levels: Levels, table: Table, reading: Reading, least: int, width: int
) -> tuple[tuple[str, ...], NDArray[np.intp], NDArray[np.intp], tuple[DroppedRows, ...]]:
    """The classes, the class and the index of each row that is kept, and the rows that are not."""
    chosen = chosen_classes(levels.names, reading)
    enough = chosen & ((levels.counts > 1) | (len(table.rows) < MIN_ROWS))
    classes = tuple(name for name, keep in zip(levels.names, enough, strict=True) if keep)
    lone = tuple(name for name, keep in zip(levels.names, chosen & ~enough, strict=True) if keep)
    other = np.append(~chosen, False)[levels.codes]
    unlabelled, usable = levels.codes < 0, np.append(enough, False)[levels.codes]
    where = (
        tr("the labels have") if label.raw.position == LABEL_APART else tr("the label '{}' has", label.name)
    )
    if len(classes) < 2:
        found = tr("only one class ({})", classes[0]) if classes else tr("no class")
        raise InputError(
            tr(
                "{} {} with two or more rows, and a study needs two such classes. Add rows, "
                "or name another column with --target COLUMN.",
                where,
                found,
            )
        )
    if len(classes) > MAX_CLASSES or len(lone) > usable.sum():
        raise InputError(
            tr(
                "{} {:,} different values, {:,} of them in one row only. A study takes up to {} "
                "classes of several rows. Name another column with --target COLUMN, or merge classes.",
                where,
                len(levels.names),
                len(lone),
                MAX_CLASSES,
            )
        )
    if usable.sum() < least:
        raise InputError(
            tr(
                "only {} rows have a usable label. A study needs at least {}. {}",
                usable.sum(),
                MIN_ROWS,
                tr(_FEWER),
            )
        )
    y = (np.cumsum(enough) - 1)[levels.codes[usable]]
    check_study(min(len(y), reading.sample or len(y)), 1)
    # A sample could hide that there are too many categories.
    affordable = affordable_rows(width, len(classes)) if 0 < width <= MAX_FEATURES else None
    sampled = sample_rows(y, reading, affordable)

    def first(mask: NDArray[np.bool_]) -> tuple[int, ...]:
        return tuple(table.rows[mask][:_ROWS_TO_NAME].tolist())

    dropped = (
        DroppedRows(reason="no_label", count=int(unlabelled.sum()), rows=first(unlabelled)),
        DroppedRows(
            reason="single_row_class",
            count=len(lone),
            rows=first(~usable & ~unlabelled & ~other),
            classes=lone,
        ),
        DroppedRows(reason="other_class", count=int(other.sum())),
        DroppedRows(reason="not_sampled" if reading.sample else "too_many", count=len(y) - len(sampled)),
    )
    return classes, y[sampled], np.flatnonzero(usable)[sampled], tuple(rows for rows in dropped if rows.count)


def check_numbers(column: Column, table: Table, kept: NDArray[np.intp]) -> None:
    if column.decimal is None:
        row, text = next((i, text) for i, text in enumerate(column.raw.texts()) if "," in text or "." in text)
        raise InputError(
            tr(
                "row {}, column '{}': '{}' may have a decimal mark or a thousands separator, "
                "and no other cell tells which. Save the table without thousands separators, "
                "or with another number of decimals.",
                table.rows[row],
                column.name,
                clean(text),
            )
        )
    if len(mistyped := kept[column.numbers.unreadable[kept]]):
        others = (
            tr(" Nor are the cells in rows {}.", listed(table.rows[mistyped[1:]]))
            if len(mistyped) > 1
            else ""
        )
        raise InputError(
            tr(
                "row {}, column '{}': '{}' is not a number like the rest of the column.{} Correct "
                'it, empty it, or leave the column out with --drop "{}".',
                table.rows[mistyped[0]],
                column.name,
                clean(column.raw.texts()[mistyped[0]])[:60],
                others,
                column.name,
            )
        )


def _values(column: Column, kept: NDArray[np.intp], missing: tuple[float, ...] | None) -> _Read:
    """The column's numbers in the kept rows, or its codes and the categories that occur there."""
    if column.numeric:
        values = column.numbers.values[kept]
        given = missing_codes(column.numbers.values) if missing is None else missing
        counts = {code: int(np.count_nonzero(values == code)) for code in given}
        found = tuple(MissingCode(column=column.reference, code=c, count=n) for c, n in counts.items() if n)
        values = np.where(np.isin(values, list(counts)), np.nan, values)
        return _Read(np.where(np.abs(values) > LARGEST, np.inf, values), codes=found)
    codes = column.categories.codes[kept]
    present = np.unique(codes[codes >= 0])
    names = tuple(column.categories.names[code] for code in present)
    return _Read(np.where(codes < 0, np.nan, np.searchsorted(present, codes)), names)


def _check_features(features: tuple[Feature, ...], dropped: list[DroppedColumn], rows: int) -> None:
    if not features:
        reasons = listed([f"{column.column!r} ({column.reason.replace('_', ' ')})" for column in dropped])
        raise InputError(
            tr(
                "no column is usable as a feature. Left out: {}. Add a column of measurements, "
                "or use one with --keep.",
                reasons,
            )
        )
    encoded = sum(len(feature.categories) or 1 for feature in features)
    widest = max(features, key=lambda feature: len(feature.categories))
    if encoded > MAX_FEATURES:
        cause = (
            tr("; '{}' has {:,} categories", widest.name, len(widest.categories)) if widest.categories else ""
        )
        raise InputError(
            tr(
                "there are {:,} features after encoding, and the limit is {:,}{}. "
                "Leave columns out with --drop COLUMN; --sample N only reduces the rows.",
                encoded,
                MAX_FEATURES,
                cause,
            )
        )
    check_study(rows, encoded)
