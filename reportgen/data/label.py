"""Finds the label column and reads its classes."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from reportgen.data.cells import MISSING, is_missing_number
from reportgen.data.columns import Column, Levels, find_levels
from reportgen.data.limits import MAX_CLASSES
from reportgen.data.naming import clean, find_column, fold, label_key
from reportgen.data.table import LABEL_APART
from reportgen.data.vocabulary import label_rank
from reportgen.errors import InputError, unknown
from reportgen.wording import tr


@dataclass(frozen=True)
class Choice:
    column: Column
    rule: Literal["given", "name", "last", "first", "format"]
    runner_up: Column | None = None


def choose_label(columns: list[Column], dropped: set[int | None], target: str | None) -> Choice:
    if columns[0].raw.position == LABEL_APART:
        return Choice(columns[0], "format")
    if target is not None:
        by_position = {column.raw.position: column for column in columns}
        position = find_column(target, {position: column.name for position, column in by_position.items()})
        if position is None:
            raise InputError(f"--target: {unknown('column', target, (column.name for column in columns))}")
        if position in dropped:
            raise InputError(tr("'{}' is given to both --target and --drop. Take it out of one.", target))
        return Choice(by_position[position], "given")

    kept = [column for column in columns if column.raw.position not in dropped]
    usable = [
        column
        for column in kept
        if not column.unusable or (column.unusable == "identifier" and _has_few_values(column))
    ]
    for rank in (0, 1):
        if named := _named(kept, rank):
            if len(named) > 1 and not (usable and named[-1] is usable[-1]):
                raise _ask(tr("several columns are named like a label"), named)
            # Class is also a cabin's, and species a feature's. In the middle, such a name is not enough.
            inside = rank and named[-1] in usable[1:-1]
            if inside and _is_like_label(usable[-1]):
                raise _ask(
                    tr(
                        "'{}' is named like a label, but '{}' is the last column",
                        named[-1].name,
                        usable[-1].name,
                    ),
                    [named[-1], usable[-1]],
                )
            return Choice(named[-1], "name")
    if not usable:
        raise InputError(tr("no column is left that could be the label. Name it with --target COLUMN."))
    return _by_place(usable)


def read_classes(column: Column) -> Levels:
    """The classes in the order of `np.unique`, named as written."""
    what = tr("the label") if column.raw.position == LABEL_APART else tr("the label '{}'", column.name)
    if column.numeric and _is_continuous(column):
        raise InputError(
            tr(
                "{} is continuous, with {:,} different values. Predicting it is regression, and this "
                "study is classification. Name a column of classes with --target COLUMN, "
                "or group the values into named classes.",
                what,
                len(_tally(column)[0]),
            )
        )
    texts = column.raw.texts()
    levels = find_levels(texts, _is_no_number if column.numeric else MISSING.__contains__)
    gaps = Counter(clean(text) for text, code in zip(texts, levels.codes, strict=True) if code < 0)
    doubtful = ("none", "unknown", "未知") if column.numeric else ("na", "null")
    for word, count in gaps.items():
        if word.lower() in doubtful and levels.names and count >= max(levels.counts.mean() / 2, 3):
            raise InputError(
                tr(
                    "{} is {} in {:,} rows, which may be a class or mean 'no label'. "
                    "Rename it if it is a class; if not, empty those cells.",
                    what,
                    word,
                    count,
                )
            )
    keys = [label_key(name) for name in levels.names]
    if not all(isinstance(key, Decimal) for key in keys):
        return levels
    order = sorted(range(len(keys)), key=keys.__getitem__)
    names = [_plain_number(levels.names[i]) for i in order]
    return Levels(names, np.append(np.argsort(order), -1)[levels.codes], levels.slips)


def _plain_number(name: str) -> str:
    """A whole number as MATLAB or NumPy writes it, such as 1.0000000e+00, is 1."""
    value = Decimal(label_key(name))
    return (
        str(int(value))
        if re.search(r"(?i)e|\.00+$", name) and abs(value) < 10**15 and not value % 1
        else name
    )


def _is_no_number(text: str) -> bool:
    return is_missing_number(text) or fold(text).lstrip("+-") in ("inf", "infinity")


def _named(columns: list[Column], rank: int) -> list[Column]:
    """The columns with a label's name, but not the y of points or names for single rows."""
    named = [
        column
        for column in columns
        if label_rank(column.raw.header or "") == rank and not _is_coordinate(column, columns)
    ]
    return [column for column in named if _has_few_values(column)] or [
        column for column in named if column.numeric or column.unusable in (None, "empty")
    ]


def _is_coordinate(column: Column, columns: list[Column]) -> bool:
    """Beside an x, a column y may be either a coordinate or the label."""
    if fold(column.name) != "y" or column is columns[-1] or len(_tally(column)[0]) == 2:
        return False
    return column.numeric and any(fold(other.name) == "x" for other in columns)


def _by_place(columns: list[Column]) -> Choice:
    first, last = columns[0], columns[-1]
    first_fits = first is not last and _has_few_values(first) and not _gaps(first)
    if _has_few_values(last):
        if not _gaps(last):
            if first_fits and (_looks_like_feature(columns) or _ends_alike(columns)):
                raise _ask(tr("the first and the last column could both be the label"), [first, last])
            return Choice(last, "last", first if first_fits else None)
        if _gaps(last) <= max(2, len(last.numbers.values) / 50):  # more likely a label that a few rows lack
            raise _ask(
                tr("the last column, '{}', is empty in {} of its rows", last.name, _gaps(last)), columns
            )
    loosely_named = [column for column in _named(columns, 2) if _has_few_values(column)]
    if len(loosely_named) == 1 and (loosely_named[0] is first or not first_fits):
        return Choice(loosely_named[0], "name")
    # The last pixel of an image is often constant too, so that alone says nothing in a wide table.
    if len(_tally(last)[0]) == 1 and not (first_fits and last.numeric and len(columns) > 60):
        raise _ask(tr("the last column, '{}', has a single class, and a study needs two", last.name), columns)
    if first_fits and not loosely_named:
        return Choice(first, "first")
    if last.numeric and _is_continuous(last):
        raise _ask(
            tr("the last column, '{}', is continuous, so predicting it is regression", last.name), columns
        )
    raise _ask(tr("no column has a label's name, and neither the last nor the first looks like one"), columns)


def _looks_like_feature(columns: list[Column]) -> bool:
    """Whether the last column's few numbers may as well be a count, or one more of a run of like features."""
    first, *between, last = columns
    values, counts = _tally(last)
    if not last.numeric:
        return False
    if len(values) > 10:
        return not first.numeric or bool(counts.min() < counts.max() / 3)
    alike = (column.numeric and np.array_equal(_tally(column)[0], values) for column in between)
    return len(between) >= 10 and all(alike) and not (first.numeric and len(_tally(first)[0]) == len(values))


def _is_like_label(column: Column) -> bool:
    """Unlike a count or a grade, which has few values too."""
    return (
        _has_few_values(column) and not _gaps(column) and (not column.numeric or len(_tally(column)[0]) == 2)
    )


def _ends_alike(columns: list[Column]) -> bool:
    """Whether nothing marks the last column out as the label, where the first could be it too."""
    first, *between, last = columns
    values = [set(_tally(one)[0].tolist() if one.numeric else one.categories.names) for one in columns]
    like_first, like_last = (values[1:-1].count(values[end]) for end in (0, -1))
    if first.raw.header is not None:
        return like_last > len(between) / 2 and not like_first
    marked = len(values[-1]) < len(values[0]) or like_first or (first.numeric and not last.numeric)
    return bool(like_last or not marked)


def _ask(cause: str, columns: list[Column]) -> InputError:
    few = [column for column in columns if _has_few_values(column)]
    shown = few if len(few) <= 12 else few[:6] + few[-6:]
    listed = ", ".join(tr("{!r} ({} values)", column.reference, len(_tally(column)[0])) for column in shown)
    candidates = tr("Candidates: {}.", listed) if few else tr("No column has a few repeated values.")
    return InputError(tr("the label is not evident: {}. Name it with --target COLUMN. {}", cause, candidates))


def _tally(column: Column) -> tuple[np.ndarray, np.ndarray]:
    """The different values, and the rows that each has."""
    if not column.numeric:
        return np.arange(len(column.categories.names)), column.categories.counts
    values = column.numbers.values
    return np.unique(values[np.isfinite(values)], return_counts=True)


def _gaps(column: Column) -> int:
    return len(column.numbers.values) - int(_tally(column)[1].sum())


def _has_few_values(column: Column) -> bool:
    values, counts = _tally(column)
    if not 2 <= len(values) <= min(MAX_CLASSES, max(2, counts.sum() / 2)):
        return False
    if not column.numeric:
        return True
    repeated = len(values) == 2 or (len(values) <= counts.sum() / 3 and np.mean(counts == 1) <= 0.4)
    return bool(repeated and not np.any(values % 1) and (len(values) <= 10 or _count_up(values, counts)))


def _is_continuous(column: Column) -> bool:
    values, counts = _tally(column)
    if len(values) > max(counts.sum() / 2, 2):
        return True
    return len(values) > 10 if np.any(values % 1) else len(values) > 20 and not _count_up(values, counts)


def _count_up(values: np.ndarray, counts: np.ndarray) -> bool:
    """Whether whole numbers run 0, 1, 2 or 1, 2, 3 as class numbers do, nearly all with several rows."""
    return bool(-1 <= values[0] <= 1 and values[-1] <= 1.3 * len(values) and np.mean(counts == 1) <= 0.05)
