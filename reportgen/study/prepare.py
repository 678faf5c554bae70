"""Imputing, encoding and scaling, learnt from training rows alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from reportgen.data.dataset import Dataset, Feature

Table = NDArray[np.float64]


def encoded_columns(features: Sequence[Feature]) -> list[tuple[int, str]]:
    """For each column after encoding, its feature's index and its name. Numeric columns come first."""
    numeric = [(at, feature.name) for at, feature in enumerate(features) if not feature.categories]
    return numeric + [
        (at, f"{feature.name} = {category}")
        for at, feature in enumerate(features)
        for category in feature.categories
    ]


def prepare(features: Sequence[Feature], train: Table, test: Table, scale: str) -> tuple[Table, Table]:
    """A missing number becomes the training median and a missing category the commonest one."""
    rows = np.concatenate([train, test])
    n_train = len(train)
    levels = np.array([len(feature.categories) for feature in features])
    for at in np.flatnonzero(np.isnan(rows).any(axis=0)):
        rows[np.isnan(rows[:, at]), at] = _filler(train[:, at], categorical=levels[at] > 0)
    indicators = [rows[:, [at]] == np.arange(levels[at]) for at in np.flatnonzero(levels)]
    numbers = rows[:, levels == 0]
    del rows, train, test  # each copy of a large table counts
    if scale == "standard" and numbers.size:
        scaler = StandardScaler().fit(numbers[:n_train])
        numbers -= scaler.mean_
        numbers /= scaler.scale_
    elif scale == "minmax" and numbers.size:
        numbers = MinMaxScaler().fit(numbers[:n_train]).transform(numbers)
    # As with OneHotEncoder, a category that training never saw counts for nothing.
    seen = [columns & columns[:n_train].any(axis=0) for columns in indicators]
    encoded = np.ascontiguousarray(np.hstack([numbers, *seen]) if seen else numbers, dtype=np.float64)
    return encoded[:n_train], encoded[n_train:]


def whole_table(data: Dataset) -> Table:
    """Filled and encoded from every row, in its own units. For description only, never for a model."""
    return prepare(data.features, data.X, data.X[:0], "none")[0]


def _filler(column: Table, *, categorical: bool) -> float:
    known = column[~np.isnan(column)]
    if not len(known):
        return 0.0
    return float(np.bincount(known.astype(np.intp)).argmax() if categorical else np.median(known))
