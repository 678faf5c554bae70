"""Which rows train and which test. The splits are scikit-learn's own, so that anyone can repeat them."""

from dataclasses import dataclass
from math import ceil, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split

from reportgen.errors import InputError
from reportgen.wording import tr

Rows = NDArray[np.integer[Any]]
FLATTERING_COPIES = 0.02  # fewer copies than this share cannot lift a score by more than two points


@dataclass(frozen=True)
class Split:
    number: int
    train: Rows
    test: Rows


def first_copies(X: NDArray[np.float64]) -> Rows:
    """For each row, the first row with the same features."""
    seen: dict[bytes, int] = {}
    # Adding zero makes -0.0 and 0.0 the same bytes.
    return np.array([seen.setdefault((row + 0.0).tobytes(), at) for at, row in enumerate(X)], dtype=np.intp)


def joined(first: Rows, others: Rows) -> Rows:
    """For each row, the first of all that are tied to it, as copies or by sharing a code in `others`."""
    n = len(first)
    links = coo_array(
        (np.ones(2 * n), (np.tile(np.arange(n), 2), np.r_[first, n + others])), shape=(2 * n, 2 * n)
    )
    _, leaders, part = np.unique(
        connected_components(links, directed=False)[1][:n], return_index=True, return_inverse=True
    )
    return leaders[part]


def count_copies(first: Rows) -> int:
    return int(np.count_nonzero(first != np.arange(len(first))))


def copies_flatter(X: NDArray[np.float64], first: Rows) -> bool:
    """Whether copies must stay together: they are many, and not forced by a few possible values."""
    if count_copies(first) <= FLATTERING_COPIES * len(X):
        return False
    return prod(len(np.unique(column)) for column in X.T) > len(X)


def cross_validation(y: Rows, groups: Rows, folds: int, repeats: int, seed: int) -> list[Split]:
    """Splits one row of each group, and sends the group's other rows with it."""
    _, leaders, group = np.unique(groups, return_index=True, return_inverse=True)
    folds = min(folds, int(np.bincount(y[leaders]).max()))
    if folds < 2:
        return []
    splitter = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=seed)
    splits = []
    for number, (_, test) in enumerate(splitter.split(leaders, y[leaders])):
        tested = np.isin(group, test)
        splits.append(Split(number, np.flatnonzero(~tested), np.flatnonzero(tested)))
    return splits


def holdout(y: Rows, strata: Rows, groups: Rows, test_size: float, stratify: bool, seed: int) -> Split:
    leaders = np.unique(groups)
    counts = np.bincount(strata[leaders])
    lone = counts[strata[leaders]] == 1
    shared = leaders[~lone]
    # A stratified split needs room for every class on each side.
    least = int(np.count_nonzero(counts > 1)) if stratify else 1
    n_test = max(least, ceil(test_size * len(shared)))
    if len(shared) - n_test >= least:
        train, test = train_test_split(
            shared, test_size=n_test, random_state=seed, stratify=strata[shared] if stratify else None
        )
        copies = np.flatnonzero(groups != np.arange(len(groups)))
        tested = np.isin(groups[copies], test)
        train = np.concatenate([train, leaders[lone], copies[~tested]])
        if len(np.unique(y[train])) > 1:
            return Split(0, train, np.concatenate([test, copies[tested]]))
    advice = "" if stratify else tr(", or leave out --no-stratify")
    raise InputError(
        tr("a test size of {:g} leaves too few rows to train on. Lower --test-size{}.", test_size, advice)
    )


def subset(rows: Rows, y: Rows, size: int | None, seed: int, number: int = 0, least: int = 1) -> Rows:
    """`size` of the rows, stratified, with `least` of each class. A smaller subset lies inside a larger."""
    if size is None or size >= len(rows):
        return rows
    shuffled = np.random.default_rng([seed, number]).permutation(len(rows))
    labels = y[rows[shuffled]]
    place = np.empty(len(rows))
    classes, counts = np.unique(labels, return_counts=True)
    for label, count in zip(classes, counts, strict=True):
        order = np.arange(count)
        place[labels == label] = np.where(order < least, order - least, order / count)
    chosen = shuffled[np.argsort(place, kind="stable")[: max(size, len(classes))]]
    return rows[np.sort(chosen)]
