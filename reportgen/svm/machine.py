"""Training and prediction on plain arrays, without validation."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from math import comb, inf

import numpy as np

from reportgen.svm.decompose import solve_decomposed
from reportgen.svm.dense import solve_dense
from reportgen.svm.jit import Floats, Ints, native
from reportgen.svm.kernels import Kernel, cost_of
from reportgen.svm.pairs import class_scores, join_halves, public_sign, sort_by_class, vote
from reportgen.svm.panels import measure
from reportgen.svm.smo import MAX_ITERATIONS, optimise, workspace
from reportgen.svm.solution import Solution, trace_of
from reportgen.svm.state import ALPHA, GAP, INTERCEPT, ITERATIONS, OBJECTIVE, initial_state, summarise
from reportgen.svm.threads import ALONE, Team

__all__ = ["Machine", "class_scores", "hard_bound", "solve_traced", "train", "vote"]

_DENSE_ROWS, _DENSE_PAIR_ROWS = 4000, 600
# Rows are predicted in batches of about this many decision values, which stay in the CPU's cache.
_BATCH_VALUES = 1 << 18
# A hard margin's multipliers sum to 1 / margin². Past this, over the largest kernel value, the margin is
# a few millionths of the data's size, and rounding error would rival the tolerance.
_HARD = 1e11
_HARD_ITERATIONS = 1_000_000


@dataclass(frozen=True, eq=False)
class Machine:
    """A trained SVM, in the layout and signs of SVC's attributes."""

    kernel: Kernel
    support: Ints
    support_vectors: Floats
    n_support: Ints
    dual_coef: Floats
    intercept: Floats
    n_iter: Ints
    converged: bool
    dual_objective: Floats
    """For each class pair, sum(alpha) - alpha'Q alpha / 2."""
    kkt_gap: Floats
    inseparable: tuple[int, ...] = ()
    """The class pairs for which C = inf found no margin."""

    def normals(self) -> Floats:
        """w for each class pair. It gives the decision values for the linear kernel alone."""
        return join_halves([self.kernel.combine(weights, vectors) for weights, vectors in self._by_class()])

    def decide(self, X: Floats, team: Team = ALONE) -> Floats:
        """Decision values, rows x class pairs, with the signs of SVC's one-against-one values."""
        out = np.empty((X.shape[0], len(self.intercept)))
        self._in_batches(X, out.__setitem__, team)
        return out

    def predict(self, X: Floats, team: Team = ALONE) -> Ints:
        out = np.empty(X.shape[0], np.intp)

        def elect(rows: slice, decisions: Floats) -> None:
            out[rows] = vote(decisions, len(self.n_support))

        self._in_batches(X, elect, team)
        return out

    def _by_class(self) -> list[tuple[Floats, Floats]]:
        edges = pairwise([0, *self.n_support.cumsum().tolist()])
        vectors = self.support_vectors
        return [
            (native(self.dual_coef[:, a:b]), self.kernel.take(vectors, np.arange(a, b))) for a, b in edges
        ]

    def _in_batches(self, X: Floats, receive: Callable[[slice, Floats], object], team: Team) -> None:
        dense = isinstance(X, np.ndarray)
        linear = self.kernel.is_linear and dense
        vectors, classes = (self.normals(), []) if linear else (self.support_vectors, self._by_class())
        size = max(64, _BATCH_VALUES // max(len(self.intercept), X.shape[1] if dense else 64))

        def decide(start: int, stop: int) -> None:
            for top in range(start, stop, size):
                rows = slice(top, min(top + size, stop))
                panels = self.kernel.pack(X[rows])
                if linear:
                    sums = measure(vectors, panels)
                else:
                    sums = join_halves([self.kernel.expand(*each, panels) for each in classes])
                sums += self.intercept[:, None]
                receive(rows, sums[:, : rows.stop - top].T)

        team.share(decide, X.shape[0], cost_of(X.shape[0] * vectors.shape[0], X))


def _suits_whole_matrix(kernel: Kernel, starts: list[int], features: int) -> bool:
    """Whether to compute all of K at once. Working sets compute less of it, but afresh for each pair."""
    n, k = starts[-1], len(starts) - 1
    mean_square = ((k - 2) * sum((b - a) ** 2 for a, b in pairwise(starts)) + n * n) / comb(k, 2)
    pair_rows = _DENSE_PAIR_ROWS
    if not kernel.positive_semidefinite:  # It has local optima, and the dense solver takes LIBSVM's way.
        pair_rows *= 2
    elif k > 2 and not kernel.is_linear:  # The more a value costs, the more the pairs gain by sharing it.
        pair_rows = max(pair_rows, 15 * features)
    return n <= _DENSE_ROWS and mean_square <= pair_rows**2


def hard_bound(kernel: Kernel, X: Floats) -> float:
    """The finite C that stands for infinity. Where no multiplier reaches it, the two give one solution."""
    lengths = np.zeros(1) if kernel.on_distances else (X * X).sum(axis=1)
    return _HARD / max(float(np.abs(kernel.apply(lengths)).max()), 1e-100)


def train(
    X: Floats,
    y: Ints,
    kernel: Kernel,
    C: float,
    *,
    tol: float = 1e-3,
    weights: Floats | None = None,
    max_iter: int = -1,
    team: Team = ALONE,
) -> Machine:
    """Fit rows X to class codes y, 0 to k - 1 with each present. Row i's bound is C * weights[i]."""
    order, starts = sort_by_class(y)
    X = kernel.take(X, order)
    n, k = len(order), len(starts) - 1
    weights = np.ones(n) if weights is None else native(weights)[order]
    limit = max(MAX_ITERATIONS, 100 * n) if max_iter < 0 else int(max_iter)
    if hard := inf == C:
        C, weights = hard_bound(kernel, X), np.sign(weights)
        limit = max(_HARD_ITERATIONS, 100 * n) if max_iter < 0 else limit
    if _suits_whole_matrix(kernel, starts.tolist(), X.shape[1]):
        K = kernel.square(X, team)
        fits = solve_dense(K, starts, weights, [C], float(tol), limit, team=team)
    else:
        fits = solve_decomposed(kernel, X, starts, C * weights, float(tol), limit, team)
    dual_coef, summary = fits.dual_coef[:, 0], fits.summary[:, :, 0]
    kept = np.flatnonzero(dual_coef.any(axis=0))
    edges, sign = kept.searchsorted(starts), public_sign(k)
    # The objective is at least half the sum of the multipliers, so this holds if one is at its bound.
    unbounded = (
        (summary[OBJECTIVE] >= C / 2) | ((summary[GAP] > tol) & (max_iter < 0)) if hard else np.zeros(0)
    )
    return Machine(
        kernel=kernel,
        support=order[kept].astype(np.int32),
        support_vectors=kernel.take(X, kept),
        n_support=(edges[1:] - edges[:-1]).astype(np.int32),
        dual_coef=sign * dual_coef.take(kept, axis=1),
        intercept=sign * summary[INTERCEPT],
        n_iter=summary[ITERATIONS].astype(np.int32),
        converged=bool(summary[GAP].max() <= tol and not unbounded.any()),
        dual_objective=summary[OBJECTIVE],
        kkt_gap=summary[GAP],
        inseparable=tuple(np.flatnonzero(unbounded).tolist()),
    )


def solve_traced(K: Floats, y: Floats, C: float, *, tol: float = 1e-3) -> Solution:
    """Run the fast solver on the kernel matrix K, for labels of -1 and +1, and record its progress.

    What a Newton step gains is counted with the pair update before it.
    """
    n = len(y)
    state, space = initial_state(native(y), C), workspace(n, traced=MAX_ITERATIONS)
    iterations = optimise(native(K), state, n, float(tol), MAX_ITERATIONS, space)
    b, _, gap = summarise(state, n)
    return Solution(state[ALPHA], b, iterations, gap <= tol, trace_of(space[-1][:iterations]))
