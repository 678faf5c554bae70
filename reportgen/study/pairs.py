"""One against one, in SVC's order and signs."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.study.prepare import Table
from reportgen.study.splits import Rows


def class_pairs(n_classes: int) -> list[tuple[int, int]]:
    """(positive, negative) for each decision value. SVC turns the sign round for two classes."""
    return [(1, 0)] if n_classes == 2 else list(combinations(range(n_classes), 2))


def pair_rows(codes: Rows, pair: tuple[int, int]) -> tuple[Rows, Table]:
    """The rows of two classes, and their labels as +1 and −1."""
    rows = np.flatnonzero((codes == pair[0]) | (codes == pair[1]))
    return rows, np.where(codes[rows] == pair[0], 1.0, -1.0)


def pair_coefficients(dual_coef: Table, n_support: NDArray[Any]) -> Iterator[tuple[Rows, Table]]:
    """For each pair: positions among the support vectors, and α·y there."""
    ends = np.cumsum(n_support)
    spans = [np.arange(end - count, end) for end, count in zip(ends, n_support, strict=True)]
    for a, b in combinations(range(len(spans)), 2):
        yield (
            np.concatenate([spans[a], spans[b]]),
            np.concatenate([dual_coef[b - 1, spans[a]], dual_coef[a, spans[b]]]),
        )
