"""SMO with second-order pair selection (Fan, Chen and Lin, JMLR 2005) on a kernel matrix in memory.

    maximise    sum(alpha) - 1/2 sum_ij alpha_i alpha_j y_i y_j K_ij
    subject to  0 <= alpha_i <= C_i  and  sum(alpha_i y_i) = 0

E_i = sum_j alpha_j y_j K_ij - y_i is row i's error without the intercept. A row can *rise* if
alpha_i y_i can grow, and *fall* if it can shrink. The KKT gap is the largest E of a row that can
fall, less the smallest E of one that can rise; the solver stops when it is below tol.
"""

import numpy as np

from reportgen.svm.intrinsics import bits
from reportgen.svm.jit import Floats, compiled, internal
from reportgen.svm.textbook import update_pair

# The rows of a problem's state, which has a column for each training row.
Y, BOUND, ALPHA, ERROR, _DIAGONAL, _NO_RISE, _NO_FALL = range(7)
STATE_ROWS = 7
MAX_ITERATIONS = 10_000_000

_MIN_CURVATURE = 1e-12
_INDEX = (1 << 16) - 1
_MAGNITUDE = (1 << 63) - 1


@internal
def _key(value: float, index: int) -> int:
    """An integer that sorts as `value` does and ends in `index`: LLVM vectorises no float arg-max."""
    raw: int = bits(value)
    return ((raw ^ _MAGNITUDE if raw < 0 else raw) & ~_INDEX) | index


@internal
def _mark(state: Floats, t: int) -> None:
    """Note which ways row t cannot move, as penalties that spare the loops a branch."""
    full, empty = state[ALPHA, t] >= state[BOUND, t], state[ALPHA, t] <= 0
    positive = state[Y, t] > 0
    state[_NO_RISE, t] = np.inf if (full if positive else empty) else 0.0
    state[_NO_FALL, t] = np.inf if (empty if positive else full) else 0.0


@compiled
def optimise(K: Floats, state: Floats, n: int, tol: float, max_iter: int, gains: Floats) -> int:
    """Improve the first n columns of `state` in place, and return the number of pair updates.

    `gains` records what each update adds to the objective, for as long as it has room.
    """
    y, C, alpha, E = state[Y], state[BOUND], state[ALPHA], state[ERROR]
    diagonal, no_rise, no_fall = state[_DIAGONAL], state[_NO_RISE], state[_NO_FALL]
    for t in range(n):
        diagonal[t] = K[t, t]
        _mark(state, t)
    i = j = iterations = 0
    d_i = d_j = 0.0
    while True:
        lowest = -_MAGNITUDE
        for t in range(n):
            E[t] += d_i * K[i, t] + d_j * K[j, t]
            lowest = max(lowest, _key(-E[t] - no_rise[t], t))
        i = lowest & _INDEX
        E_i, K_ii = E[i] + no_rise[i], diagonal[i]
        best = widest = 0
        for t in range(n):
            slope = E[t] - no_fall[t] - E_i
            curvature = max(K_ii + diagonal[t] - 2 * K[i, t], _MIN_CURVATURE)
            best = max(best, (bits(slope * abs(slope) / curvature) & ~_INDEX) | t)
            widest = max(widest, bits(slope))
        if widest < bits(tol) or widest >= bits(np.inf) or iterations >= max_iter:
            return iterations
        j = best & _INDEX
        eta = K_ii + diagonal[j] - 2 * K[i, j]
        a_i, a_j = update_pair(
            alpha[i], alpha[j], y[i], y[j], E_i, E[j], max(eta, _MIN_CURVATURE), C[i], C[j]
        )
        d_i, d_j = y[i] * (a_i - alpha[i]), y[j] * (a_j - alpha[j])
        if d_i == 0 and d_j == 0:  # The step is lost in rounding, and would be again.
            return iterations
        alpha[i], alpha[j] = a_i, a_j
        _mark(state, i)
        _mark(state, j)
        if iterations < len(gains):
            gains[iterations] = d_j * (E_i - E[j]) - eta * d_j * d_j / 2
        iterations += 1


@compiled
def summarise(state: Floats, n: int) -> tuple[float, float, float]:
    """The intercept, the dual objective and the KKT gap."""
    lowest, highest = np.inf, -np.inf
    objective = free_sum = free = 0.0
    for t in range(n):
        _mark(state, t)
        E = state[ERROR, t]
        objective += state[ALPHA, t] * (1 - state[Y, t] * E) / 2
        lowest, highest = min(lowest, E + state[_NO_RISE, t]), max(highest, E - state[_NO_FALL, t])
        if state[_NO_RISE, t] == state[_NO_FALL, t] == 0:
            free_sum += E
            free += 1
    gap = max(highest - lowest, 0.0) if abs(objective) < np.inf else np.inf
    if free:
        return -free_sum / free, objective, gap
    if lowest == np.inf or highest == -np.inf:  # A class has no weight: the other always wins.
        return (1.0 if lowest < np.inf else -1.0), objective, gap
    return -(lowest + highest) / 2, objective, gap
