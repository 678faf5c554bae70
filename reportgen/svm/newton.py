"""A Newton step on the free multipliers, for when pair updates zigzag: large C, unscaled features.

It maximises the objective over the free rows together, and fixes each row that meets a bound on
the way. With U'U their kernel matrix, U'e = E and U'u = 1, the direction is -U^-1 (e - c u),
where c keeps sum(alpha y) at zero. e and u ride along as U's two last columns.
"""

from math import sqrt

from reportgen.svm.intrinsics import fma, keep_apart, keep_small, larger, smaller
from reportgen.svm.jit import Floats, Ints, internal
from reportgen.svm.state import ALPHA, BOUND, DIAGONAL, ERROR, Y, mark

# Makes a singular matrix factorable. The step then runs along its flat directions to a bound.
_RIDGE = 1e-12


@internal
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    keep_apart()
    for t in range(len(target)):
        target[t] = fma(factor, source[t], target[t])


@internal
def _factorise(K: Floats, state: Floats, free: Ints, U: Floats) -> None:
    """Cholesky. A row without positive curvature is left as zeros, which keeps it still."""
    keep_small()
    f = len(free)
    # A constant added to K changes nothing while sum(alpha y) = 0, and can only raise its rank.
    constant = 0.0
    for s in range(f):
        constant += state[DIAGONAL, free[s]] / f
    for s in range(f):
        row = U[s, s : f + 2]
        for t in range(s, f):
            U[s, t] = K[free[s], free[t]] + constant
        U[s, s] *= 1 + _RIDGE
        U[s, f], U[s, f + 1] = state[ERROR, free[s]] - state[ERROR, free[0]], 1.0
        for above in range(s):
            add_multiple(row, -U[above, s], U[above, s:])
        scale = 1 / sqrt(row[0]) if row[0] > 0 else 0.0
        for t in range(len(row)):
            row[t] *= scale


@internal
def _find_direction(U: Floats, f: int, direction: Floats) -> bool:
    """Return whether two rows can still move."""
    keep_small()
    along = length = total = moving = 0.0
    for s in range(f):
        along += U[s, f] * U[s, f + 1]
        length += U[s, f + 1] * U[s, f + 1]
    for s in range(f):
        if U[s, s] > 0:
            U[s, f] -= along / length * U[s, f + 1]
        direction[s] = U[s, f]
    for back in range(f):  # Column by column, so that no addition waits for the one before.
        s = f - 1 - back
        solved = direction[s] = -direction[s] / U[s, s] if U[s, s] > 0 else 0.0
        if U[s, s] > 0:
            column = U[:s, s]
            for t in range(len(column)):
                direction[t] += column[t] * solved
            total += solved
            moving += 1
    for s in range(f):  # Rounding must not move sum(alpha y).
        if U[s, s] > 0:
            direction[s] -= total / moving
    return moving > 1


@internal
def _fix(U: Floats, f: int, fixed: int) -> None:
    """Take a row out of the factor, by rotating it into the rows below."""
    keep_apart()
    for s in range(fixed + 1, f):
        if U[s, s] > 0:
            kept, gone = U[s, s : f + 2], U[fixed, s:]
            length = sqrt(kept[0] * kept[0] + gone[0] * gone[0])
            cos, sin = kept[0] / length, gone[0] / length
            for t in range(len(kept)):
                kept[t], gone[t] = cos * kept[t] + sin * gone[t], cos * gone[t] - sin * kept[t]
    U[fixed, fixed] = U[fixed, f] = U[fixed, f + 1] = 0.0


@internal
def newton_step(K: Floats, state: Floats, n: int, free: Ints, U: Floats) -> float:
    """Move the rows in `free`, and return the gain in the objective. U has two lines to spare."""
    keep_small()
    f = len(free)
    direction, alpha = U[f], U[f + 1]
    _factorise(K, state, free, U)
    for s in range(f):
        alpha[s] = state[ALPHA, free[s]]
    while _find_direction(U, f, direction):
        step, blocked = 1.0, f
        for s in range(f):
            direction[s] *= state[Y, free[s]]
            room = state[BOUND, free[s]] - alpha[s] if direction[s] > 0 else alpha[s]
            if room < step * abs(direction[s]):
                step, blocked = room / abs(direction[s]), s
        for s in range(f):
            alpha[s] = smaller(larger(alpha[s] + step * direction[s], 0.0), state[BOUND, free[s]])
            U[s, f] *= 1 - step
        if blocked == f:
            break
        alpha[blocked] = state[BOUND, free[blocked]] if direction[blocked] > 0 else 0.0
        _fix(U, f, blocked)
    # The factor may be poor, so the step is judged on K itself.
    gain = 0.0
    for s in range(f):
        direction[s] = state[Y, free[s]] * (alpha[s] - state[ALPHA, free[s]])
        slope = state[ERROR, free[s]] - state[ERROR, free[0]] + direction[s] * K[free[s], free[s]] / 2
        for t in range(s):
            slope += direction[t] * K[free[s], free[t]]
        gain -= direction[s] * slope
    if not gain > 0:
        return 0.0
    for s in range(f):
        state[ALPHA, free[s]] = alpha[s]
        mark(state, free[s])
        add_multiple(state[ERROR, :n], direction[s], K[free[s]])
    return gain
