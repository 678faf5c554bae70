"""A two-class problem and how far its solution has got, as one array with a column for each row.

    maximise    sum(alpha) - 1/2 sum_ij alpha_i alpha_j y_i y_j K_ij
    subject to  0 <= alpha_i <= C_i  and  sum(alpha_i y_i) = 0

E_i = sum_j alpha_j y_j K_ij - y_i is row i's error without the intercept. A row can *rise* if
alpha_i y_i can grow, *fall* if it can shrink, and is *free* if it can do both. The KKT gap is the
largest E of a row that can fall, less the smallest E of one that can rise.
"""

from math import sqrt

import numpy as np

from reportgen.svm.intrinsics import keep_small, larger, smaller
from reportgen.svm.jit import Floats, compiled, internal

# NO_RISE and NO_FALL hold 0 or BLOCKED: adding a penalty spares the loops a branch.
Y, BOUND, ALPHA, ERROR, DIAGONAL, NO_RISE, NO_FALL = range(7)
STATE_LINES = 7
BLOCKED = 1e300

# The values that sum up a solved problem.
INTERCEPT, OBJECTIVE, GAP, ITERATIONS = range(4)

EPSILON = 2.0**-53


def initial_state(y: Floats, bounds: Floats | float) -> Floats:
    """The state at alpha = 0."""
    state = np.zeros((STATE_LINES, len(y)))
    state[Y], state[BOUND], state[ERROR] = y, bounds, -y
    stuck, positive = state[BOUND] <= 0, y > 0
    state[NO_RISE, stuck | ~positive] = state[NO_FALL, stuck | positive] = BLOCKED
    return state


@internal
def mark(state: Floats, t: int) -> None:
    """Note which ways row t cannot move."""
    full, empty = state[ALPHA, t] >= state[BOUND, t], state[ALPHA, t] <= 0
    positive = state[Y, t] > 0
    state[NO_RISE, t] = BLOCKED if (full if positive else empty) else 0.0
    state[NO_FALL, t] = BLOCKED if (empty if positive else full) else 0.0


@compiled
def rounding_error(state: Floats, n: int) -> float:
    """How far rounding may have moved E. No smaller gap can be told from zero."""
    keep_small()
    total = largest = 0.0
    for t in range(n):
        length = sqrt(abs(state[DIAGONAL, t]))
        total += state[ALPHA, t] * length
        largest = larger(largest, length)
    return EPSILON * total * largest


@compiled
def summarise(state: Floats, n: int) -> tuple[float, float, float]:
    """The intercept, the dual objective and the KKT gap, which is never below its rounding error."""
    keep_small()
    lowest, highest = np.inf, -np.inf
    objective = free_sum = free = 0.0
    for t in range(n):
        E = state[ERROR, t]
        objective += state[ALPHA, t] * (1 - state[Y, t] * E) / 2
        lowest, highest = smaller(lowest, E + state[NO_RISE, t]), larger(highest, E - state[NO_FALL, t])
        if state[NO_RISE, t] + state[NO_FALL, t] == 0:
            free_sum += E
            free += 1
    noise = rounding_error(state, n)
    gap = larger(highest - lowest, noise) if abs(objective) + noise < np.inf else np.inf
    b = -free_sum / free if free else -(lowest + highest) / 2
    if lowest >= BLOCKED or highest <= -BLOCKED:  # A class has no weight: the other always wins.
        b = 1.0 if lowest < BLOCKED else -1.0
    return b, objective, gap
