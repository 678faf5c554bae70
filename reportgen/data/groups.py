"""Finds rows that belong together, such as the recordings of one person."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from reportgen.data.columns import Column
from reportgen.data.vocabulary import names_individual
from reportgen.errors import InputError
from reportgen.wording import tr

Codes = NDArray[np.intp]
FEWEST_GROUPS, FEWEST_UNNAMED = 5, 15  # the latter for codes such as P001 under a header that says nothing
# Groups count if this share of the rows has a mate, and this share of the variance lies between groups.
BY_LABEL, BY_FEATURES = (0.1, 0.6), (0.5, 0.25)
DEVIATIONS = 3  # above what unrelated rows would give
_COUNTER = re.compile(r"(?<=\w)[-_. #/]+[A-Za-z]{0,9}0*\d{1,3}(\.[A-Za-z]\w{1,3})?$|(?<=\d)[-_]?[A-Za-z]\d*$")


@dataclass(frozen=True)
class Groups:
    column: Column
    codes: Codes  # of each row
    shortened: bool  # the identifiers were read without their counter

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1


def given_groups(column: Column, kept: Codes) -> Groups:
    for groups in _readings(column, kept):
        if 1 < groups.count < len(kept):
            return groups
    raise InputError(
        tr(
            "--group: '{}' ties no rows together, or ties them all. "
            "Name a column that holds the person or object of each row.",
            column.name,
        )
    )


def inferred_groups(
    columns: Sequence[Column], kept: Codes, X: NDArray[np.float64], y: Codes
) -> Groups | None:
    """Of the groupings that matter, the one with the largest groups."""
    labels = (y[:, None] == np.arange(y.max() + 1)).astype(np.float32)
    found = (
        groups
        for column in filter(may_identify, columns)
        for groups in _readings(column, kept)
        if groups.count >= max(FEWEST_GROUPS, labels.shape[1] + 2)
        and (_alike(labels, groups.codes, BY_LABEL) or _alike(X, groups.codes, BY_FEATURES))
    )
    return min(found, key=lambda groups: groups.count, default=None)


def may_identify(column: Column) -> bool:
    if column.unusable:
        return column.unusable in ("identifier", "counter", "free_text")
    if column.raw.header and names_individual(column.raw.header):
        return column.has_codes
    names = [] if column.numeric else column.categories.names
    prefixes = {re.sub(r"\d+$", "#", name) for name in names}
    return len(names) >= FEWEST_UNNAMED and len(prefixes) == 1


def _readings(column: Column, kept: Codes) -> Iterator[Groups]:
    """As written, and without a counter at the end. A row with no identifier stands alone."""
    names, codes = column.categories.names, column.categories.codes[kept]
    for shortened in (False,) if column.numeric else (False, True):
        stems = np.unique(
            [_COUNTER.sub("", name) if shortened else name for name in names], return_inverse=True
        )[1]
        own = np.where(codes < 0, len(names) + np.arange(len(codes)), np.append(stems, 0)[codes])
        yield Groups(column, np.unique(own, return_inverse=True)[1], shortened)


def _alike(values: NDArray[np.floating], codes: Codes, least: tuple[float, float]) -> bool:
    """Whether rows of one group are closer to each other than other rows are, over the columns on average."""
    sizes, n = np.bincount(codes), len(codes)
    if np.mean(sizes[codes] > 1) < least[0]:
        return False
    shares = []
    for column in values.T[:: values.shape[1] // 200 + 1]:
        centred = np.nan_to_num(column - np.nanmean(column)).astype(np.float64)
        if total := (centred**2).sum():
            within = total - (np.bincount(codes, centred) ** 2 / sizes).sum()
            shares.append(1 - within / (n - len(sizes)) / (total / (n - 1)))
    by_chance = DEVIATIONS * sqrt(2 / (n - len(sizes)) - 2 / (n - 1))
    return bool(shares) and float(np.mean(shares)) >= max(least[1], min(by_chance, 0.99))
