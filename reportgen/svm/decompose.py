"""Large problems, solved one small working set at a time, in memory linear in their rows."""

from itertools import combinations, pairwise

import numpy as np

from reportgen.svm.gram import Gram, grams_at_once
from reportgen.svm.jit import Floats, Ints, compiled
from reportgen.svm.kernels import Kernel
from reportgen.svm.pairs import Fits
from reportgen.svm.smo import optimise, workspace
from reportgen.svm.state import (
    ALPHA,
    DIAGONAL,
    ERROR,
    NO_FALL,
    NO_RISE,
    Y,
    initial_state,
    rounding_error,
    summarise,
)
from reportgen.svm.threads import Team
from reportgen.svm.working_set import LARGEST_SET, Selector

# A working set is solved until the gap has fallen to this share, and a shrunk problem to that.
_SET_PROGRESS, _SHRUNK_PROGRESS = 0.1, 0.05
_SHRINK_FROM_ROWS, _SHRINK_FROM_ROUND = 2000, 4
_MOST_UPDATES_A_ROUND = 30_000
_ROUNDS_BETWEEN_NOISE_CHECKS = 32


def solve_decomposed(
    kernel: Kernel, X: Floats, starts: Ints, bounds: Floats, tol: float, max_iter: int, team: Team
) -> Fits:
    """Solve each class pair on its own. Rows are grouped by class."""
    fits = Fits.empty(starts, 1)
    classes = [slice(*edges) for edges in pairwise(starts.tolist())]
    pairs, every = list(combinations(range(len(classes)), 2)), np.arange(len(bounds))

    def solve(pair: int) -> None:
        first, second = pairs[pair]
        a, b = classes[first], classes[second]
        y = np.repeat([1.0, -1.0], [a.stop - a.start, b.stop - b.start])
        rows = np.concatenate([every[a], every[b]])
        state = initial_state(y, bounds[rows])
        iterations = _descend(Gram(kernel, kernel.take(X, rows), team), state, tol, max_iter)
        fits.summary[:, pair, 0] = *summarise(state, len(y)), iterations
        coefficients, n_first = y * state[ALPHA], a.stop - a.start
        fits.dual_coef[second - 1, 0, a] = coefficients[:n_first]
        fits.dual_coef[first, 0, b] = coefficients[n_first:]

    sizes = np.diff(starts)[np.array(pairs)].sum(axis=1)
    largest_first = np.argsort(-sizes).tolist()
    team.each(solve, largest_first, min(len(pairs), grams_at_once(int(sizes.max()))))
    return fits


def _descend(gram: Gram, state: Floats, tol: float, max_iter: int) -> int:
    """Improve `state` until its gap is below tol, and return the number of pair updates."""
    n = gram.rows
    selector = Selector(state, gram.X.shape[1], gram.kernel.is_linear)
    if n <= selector.size:
        return optimise(gram.block(np.arange(n)), state, n, tol, max_iter, workspace(n))
    space = workspace(LARGEST_SET)
    iterations = rounds = 0
    while iterations < max_iter and tol <= (gap := selector.rank()) < np.inf:
        rounds += 1
        if rounds % _ROUNDS_BETWEEN_NOISE_CHECKS == 0:
            tol = max(tol, rounding_error(state, n))
        may_shrink = n > _SHRINK_FROM_ROWS and rounds >= _SHRINK_FROM_ROUND and not gram.caching
        if may_shrink and 2 * np.count_nonzero(active := selector.active()) < n:
            rows: Ints = np.flatnonzero(active)
            part = state.take(rows, axis=1)
            target = max(tol, _SHRUNK_PROGRESS * gap)
            done = _descend(gram.restricted_to(rows), part, target, max_iter - iterations)
        else:
            rows = selector.working_set()
            part = state.take(rows, axis=1)
            target, budget = max(tol, _SET_PROGRESS * gap), min(max_iter - iterations, _MOST_UPDATES_A_ROUND)
            done = optimise(gram.block(rows), part, len(rows), target, budget, space)
        moved, changes = np.empty(len(rows), np.intp), np.empty(len(rows))
        count = _adopt(state, rows, part, moved, changes)
        gram.accumulate(moved[:count], changes[:count], state[ERROR])
        if not done:
            break
        iterations += done
    return iterations


@compiled
def _adopt(state: Floats, rows: Ints, part: Floats, moved: Ints, changes: Floats) -> int:
    """Take over the multipliers of a solved part. List the rows that moved and their change in alpha y."""
    count = 0
    for s in range(len(rows)):
        t = rows[s]
        if part[ALPHA, s] != state[ALPHA, t]:
            moved[count], changes[count] = t, state[Y, t] * (part[ALPHA, s] - state[ALPHA, t])
            count += 1
        for line in (ALPHA, DIAGONAL, NO_RISE, NO_FALL):
            state[line, t] = part[line, s]
    return count
