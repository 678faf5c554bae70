"""Every class pair, for one C or a rising series, on a kernel matrix that fits in memory."""

from collections.abc import Sequence

import numpy as np

from reportgen.svm.intrinsics import keep_apart, keep_small, smaller
from reportgen.svm.jit import Floats, Ints, compiled, internal, native
from reportgen.svm.pairs import Fits
from reportgen.svm.smo import Workspace, optimise, workspace
from reportgen.svm.state import (
    ALPHA,
    BOUND,
    ERROR,
    GAP,
    INTERCEPT,
    ITERATIONS,
    OBJECTIVE,
    STATE_LINES,
    Y,
    summarise,
)
from reportgen.svm.threads import ALONE, Team


def solve_dense(
    K: Floats,
    starts: Ints,
    weights: Floats,
    Cs: Sequence[float],
    tol: float,
    max_iter: int,
    *,
    warm: bool = False,
    team: Team = ALONE,
) -> Fits:
    """Rows are grouped by class. With `warm`, each C starts from the solution for the one before."""
    fits = Fits.empty(starts, len(Cs))
    size = len(K) if len(starts) == 3 else int(np.sort(np.diff(starts))[-2:].sum())
    n_pairs = fits.summary.shape[1]

    def solve(start: int, stop: int) -> None:
        block = K if n_pairs == 1 else np.empty((size, size))
        scratch = block, np.empty((STATE_LINES, size)), np.empty(size, np.uintp), workspace(size)
        _solve_pairs(K, starts, weights, native(Cs), warm, tol, max_iter, start, stop, *scratch, *fits)

    team.share(solve, n_pairs, 25 * n_pairs * size * size)
    return fits


@internal
def _copy(target: Floats, source: Floats) -> None:
    keep_apart()
    for t in range(len(target)):
        target[t] = source[t]


@compiled
def _solve_pairs(
    K: Floats,
    starts: Ints,
    weights: Floats,
    Cs: Floats,
    warm: bool,
    tol: float,
    max_iter: int,
    start: int,
    stop: int,
    block: Floats,
    state: Floats,
    rows: Ints,
    space: Workspace,
    dual_coef: Floats,
    summary: Floats,
) -> None:
    keep_small()
    k, pair = len(starts) - 1, -1
    for first in range(k):
        for second in range(first + 1, k):
            pair += 1
            if not start <= pair < stop:
                continue
            n_first = starts[first + 1] - starts[first]
            n = n_first + starts[second + 1] - starts[second]
            for t in range(n):
                rows[t] = starts[first] + t if t < n_first else starts[second] + t - n_first
            for s in range(n if k > 2 else 0):
                _copy(block[s, :n_first], K[rows[s], starts[first] :])
                _copy(block[s, n_first:n], K[rows[s], starts[second] :])
            growth = 0.0
            for c in range(len(Cs)):
                for t in range(n):
                    y = state[Y, t] = 1.0 if t < n_first else -1.0
                    bound = Cs[c] * weights[rows[t]]
                    if growth == 0:
                        state[ALPHA, t], state[ERROR, t] = 0.0, -y
                    elif growth > 1:
                        full = state[ALPHA, t] == state[BOUND, t]
                        state[ALPHA, t] = bound if full else smaller(growth * state[ALPHA, t], bound)
                        state[ERROR, t] = growth * (state[ERROR, t] + y) - y
                    state[BOUND, t] = bound
                summary[ITERATIONS, pair, c] = optimise(block, state, n, tol, max_iter, space)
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
