"""One against one: the order of class pairs, their coefficients' layout, and the vote.

Pairs run (0, 1), (0, 2) ... (1, 2) ..., and the first class of a pair is its positive one. As in
LIBSVM, a row of class c keeps its coefficient against class o in line o - (o > c) of `dual_coef`.
SVC turns the signs round when there are only two classes, so the public functions do too.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.svm.jit import Floats, Ints


class Fits(NamedTuple):
    """Signs are LIBSVM's: the first class of each pair is positive."""

    dual_coef: Floats
    """(classes - 1) x Cs x rows."""
    summary: Floats
    """4 x pairs x Cs, with the lines that `state` names."""

    @classmethod
    def empty(cls, starts: Ints, n_Cs: int) -> "Fits":
        k = len(starts) - 1
        return cls(np.zeros((k - 1, n_Cs, starts[-1])), np.empty((4, k * (k - 1) // 2, n_Cs)))


def sort_by_class(y: Ints) -> tuple[Ints, Ints]:
    """The order that groups rows by class, and where each class starts in it, with the end last."""
    return y.argsort(kind="stable"), np.bincount(y + 1).cumsum()


def public_sign(n_classes: int) -> float:
    return -1.0 if n_classes == 2 else 1.0


def _pairs_by_first_class(n_classes: int) -> Iterator[tuple[int, slice]]:
    start = 0
    for first in range(n_classes - 1):
        stop = start + n_classes - 1 - first
        yield first, slice(start, stop)
        start = stop


def join_halves(halves: list[Floats] | Floats) -> Floats:
    """Sum, for each pair, what its two classes contribute. halves[c] has dual_coef's lines."""
    k, stacked = len(halves), np.asarray(halves)
    joined = np.empty((k * (k - 1) // 2, *halves[0].shape[1:]))
    for first, pairs in _pairs_by_first_class(k):
        np.add(stacked[first, first:], stacked[first + 1 :, first], out=joined[pairs])
    return joined


def _tally(for_first: NDArray[Any], for_second: NDArray[Any], n_classes: int) -> NDArray[Any]:
    totals = np.zeros((n_classes, for_first.shape[1]), np.result_type(for_first, np.int16))
    for first, pairs in _pairs_by_first_class(n_classes):
        totals[first] += for_first[pairs].sum(axis=0, dtype=totals.dtype)
        totals[first + 1 :] += for_second[pairs]
    return totals.T


def vote(decisions: Floats, n_classes: int) -> Ints:
    """The class with most wins in each row of a rows x pairs array. A tie goes to the lower code."""
    if n_classes == 2:
        return (decisions[:, 0] >= 0).astype(np.intp)
    wins = decisions.T > 0
    winners: Ints = _tally(wins, ~wins, n_classes).argmax(axis=1)
    return winners


def class_scores(decisions: Floats, n_classes: int) -> Floats:
    """SVC's default decision_function: one value a row for two classes, else one for each class.

    A class scores its votes, plus its summed margins squeezed into (-1/3, 1/3).
    """
    if n_classes == 2:
        return decisions[:, 0]
    margins = decisions.T
    confidence: Floats = _tally(margins, -margins, n_classes)
    votes: Ints = _tally(margins >= 0, margins < 0, n_classes)
    scores: Floats = votes + confidence / (3 * (np.abs(confidence) + 1))
    return scores
