"""SMO with second-order pair selection (Fan, Chen and Lin, JMLR 2005) on a kernel matrix in memory."""

import numpy as np

from reportgen.svm.intrinsics import bits, fma, keep_small, larger, smaller, tagged
from reportgen.svm.jit import Floats, Ints, compiled, internal
from reportgen.svm.newton import newton_step
from reportgen.svm.state import ALPHA, BOUND, DIAGONAL, ERROR, NO_FALL, NO_RISE, Y, mark, rounding_error
from reportgen.svm.textbook import update_pair

MAX_ITERATIONS = 10_000_000

_MIN_CURVATURE = 1e-12
_REVIEW_EVERY = 32
_FIRST_WIDTH, _MOST_FREE = 80, 640
# The bits of a tagged value that hold its row, which bounds the rows of a matrix in memory.
_INDEX = (1 << 16) - 1

Workspace = tuple[Floats, Ints, Floats]


def workspace(n: int, traced: int = 0) -> Workspace:
    """Scratch for `optimise`. Its last array records the gain of each of the first `traced` updates."""
    side = min(n, _MOST_FREE) + 2
    return np.empty((side, side)), np.empty(n, np.intp), np.zeros(traced)


@internal
def _list_free(state: Floats, n: int, free: Ints) -> int:
    keep_small()
    count = 0
    for t in range(n):
        free[count] = t
        count += state[NO_RISE, t] + state[NO_FALL, t] == 0
    return count


@compiled
def optimise(K: Floats, state: Floats, n: int, tol: float, max_iter: int, space: Workspace) -> int:
    """Improve the first n columns of `state` until their gap is below tol. Return the pair updates."""
    factor, free, gains = space
    y, C, alpha, E = state[Y], state[BOUND], state[ALPHA], state[ERROR]
    diagonal, no_rise, no_fall = state[DIAGONAL], state[NO_RISE], state[NO_FALL]
    for t in range(n):
        diagonal[t] = K[t, t]
        mark(state, t)
    i = j = iterations = last_newton = 0
    d_i = d_j = 0.0
    width = _FIRST_WIDTH
    while True:
        lowest = np.inf
        for t in range(n):
            E[t] = fma(d_i, K[i, t], fma(d_j, K[j, t], E[t]))
            lowest = smaller(lowest, tagged(E[t] + no_rise[t], t, _INDEX))
        if iterations % _REVIEW_EVERY == 0 and (d_i != 0 or d_j != 0):
            tol = larger(tol, rounding_error(state, n))
            f = _list_free(state, n, free)
            # A Newton step waits until the pair updates since the last have cost as much as it will.
            spent = iterations - last_newton
            m = width if width < f and iterations > 3 * n else f
            if 2 < m <= _MOST_FREE and spent > 1.5 * m and 14 * spent * n > m * m * m:
                gain = newton_step(K, state, n, free[:m], factor)
                # Where K has low rank, a step on a few free rows fixes many of them. Else take more.
                if m < f and 4 * _list_free(state, n, free) > 4 * f - m:
                    width *= 2
                if iterations <= len(gains):
                    gains[iterations - 1] += gain
                last_newton, d_i, d_j = iterations, 0.0, 0.0
                continue
        i = bits(lowest) & _INDEX
        E_i, K_ii = E[i] + no_rise[i], diagonal[i]
        best = widest = 0.0
        for t in range(n):
            slope = larger(E[t] - no_fall[t] - E_i, 0.0)
            curvature = larger(fma(-2.0, K[i, t], K_ii + diagonal[t]), _MIN_CURVATURE)
            best = larger(best, tagged(slope * slope / curvature, t, _INDEX))
            widest = larger(widest, slope)
        if widest < tol or iterations >= max_iter:
            return iterations
        j = bits(best) & _INDEX
        eta = K_ii + diagonal[j] - 2 * K[i, j]
        curvature = larger(eta, _MIN_CURVATURE)
        a_i, a_j = update_pair(alpha[i], alpha[j], y[i], y[j], E_i, E[j], curvature, C[i], C[j])
        d_i, d_j = y[i] * (a_i - alpha[i]), y[j] * (a_j - alpha[j])
        if not abs(d_i) + abs(d_j) > 0:  # The step is lost in rounding, and would be again.
            return iterations
        alpha[i], alpha[j] = a_i, a_j
        mark(state, i)
        mark(state, j)
        if iterations < len(gains):
            gains[iterations] = d_j * (E_i - E[j]) - eta * d_j * d_j / 2
        iterations += 1
