"""Columns that merely recode the label."""

import numpy as np
from numpy.typing import NDArray

# Rows in all, and outside the largest class. In fewer, a true feature can match the label by chance.
ENOUGH_ROWS, ENOUGH_OTHERS = 30, 10


def copies_of_label(X: NDArray[np.float64], y: NDArray[np.intp]) -> list[int]:
    """The columns that have one value in each class, if together they tell every class from every other.

    One that does so for some classes only, as "has feathers" does among animals, is a true feature.
    """
    counts = np.bincount(y)
    if len(y) < ENOUGH_ROWS or len(y) - counts.max() < ENOUGH_OTHERS:
        return []
    classes = (X[y == label] for label in range(len(counts)))
    low, high = np.transpose([(np.fmin.reduce(rows), np.fmax.reduce(rows)) for rows in classes], (1, 0, 2))
    steady = np.flatnonzero((low == high).all(axis=0))
    return steady.tolist() if len(steady) and len(np.unique(low[:, steady], axis=0)) == len(counts) else []
