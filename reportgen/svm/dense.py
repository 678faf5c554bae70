"""Every class pair, for one C or a rising series, on a kernel matrix that fits in memory."""

from typing import NamedTuple

import numpy as np

from reportgen.svm.jit import Floats, Ints, compiled
from reportgen.svm.smo import ALPHA, BOUND, ERROR, STATE_ROWS, Y, optimise, summarise

# The lines of `Fits.summary`.
INTERCEPT, OBJECTIVE, GAP, ITERATIONS = range(4)


class Fits(NamedTuple):
    """Signs are LIBSVM's: the first class of each pair is positive."""

    dual_coef: Floats
    """(classes - 1) x Cs x rows."""
    summary: Floats
    """4 x pairs x Cs."""

    @classmethod
    def empty(cls, starts: Ints, n_Cs: int) -> "Fits":
        k = len(starts) - 1
        return cls(np.zeros((k - 1, n_Cs, starts[-1])), np.empty((4, k * (k - 1) // 2, n_Cs)))


def sort_by_class(y: Ints) -> tuple[Ints, Ints]:
    """The order that groups rows by class, and where each class starts in it, with the end last."""
    return y.argsort(kind="stable"), np.bincount(y + 1).cumsum()


def solve_dense(
    K: Floats, starts: Ints, weights: Floats, Cs: Floats, *, warm: bool, tol: float, max_iter: int
) -> Fits:
    """Rows are grouped by class. With `warm`, each C starts from the solution for the one before."""
    fits = Fits.empty(starts, len(Cs))
    size = len(K) if len(starts) == 3 else int(np.sort(np.diff(starts))[-2:].sum())
    block = K if len(starts) == 3 else np.empty((size, size))
    state, rows = np.empty((STATE_ROWS, size)), np.empty(size, np.uintp)
    _solve_pairs(K, starts, weights, Cs, warm, float(tol), max_iter, block, state, rows, np.empty(0), *fits)
    return fits


@compiled
def _solve_pairs(
    K: Floats,
    starts: Ints,
    weights: Floats,
    Cs: Floats,
    warm: bool,
    tol: float,
    max_iter: int,
    block: Floats,
    state: Floats,
    rows: Ints,
    no_gains: Floats,
    dual_coef: Floats,
    summary: Floats,
) -> None:
    k, pair = len(starts) - 1, 0
    for first in range(k):
        for second in range(first + 1, k):
            n_first = starts[first + 1] - starts[first]
            n = n_first + starts[second + 1] - starts[second]
            for t in range(n):
                rows[t] = starts[first] + t if t < n_first else starts[second] + t - n_first
            for s in range(n if k > 2 else 0):
                for t in range(n):
                    block[s, t] = K[rows[s], rows[t]]
            growth = 0.0
            for c in range(len(Cs)):
                for t in range(n):
                    y = state[Y, t] = 1.0 if t < n_first else -1.0
                    bound = Cs[c] * weights[rows[t]]
                    if growth == 0:
                        state[ALPHA, t], state[ERROR, t] = 0.0, -y
                    elif growth > 1:
                        full = state[ALPHA, t] == state[BOUND, t]
                        state[ALPHA, t] = bound if full else min(growth * state[ALPHA, t], bound)
                        state[ERROR, t] = growth * (state[ERROR, t] + y) - y
                    state[BOUND, t] = bound
                summary[ITERATIONS, pair, c] = optimise(block, state, n, tol, max_iter, no_gains)
                b, objective, gap = summarise(state, n)
                summary[INTERCEPT, pair, c] = b
                summary[OBJECTIVE, pair, c] = objective
                summary[GAP, pair, c] = gap
                total = 0.0
                for t in range(n):
                    dual_coef[second - 1 if t < n_first else first, c, rows[t]] = (
                        state[Y, t] * state[ALPHA, t]
                    )
                    total += state[ALPHA, t]
                if warm and c + 1 < len(Cs):
                    # Multipliers grow with C if that raises the objective, and otherwise stay.
                    ratio = Cs[c + 1] / Cs[c]
                    growth = ratio if total > (ratio + 1) * (total - objective) else 1.0
            pair += 1
