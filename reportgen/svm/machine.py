"""Training and prediction on plain arrays, without validation."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reportgen.svm.dense import GAP, INTERCEPT, ITERATIONS, OBJECTIVE, solve_dense, sort_by_class
from reportgen.svm.jit import Floats, Ints
from reportgen.svm.kernels import Kernel
from reportgen.svm.pairs import class_scores, join_halves, public_sign, vote
from reportgen.svm.panels import pack
from reportgen.svm.smo import ALPHA, BOUND, ERROR, MAX_ITERATIONS, STATE_ROWS, Y, optimise, summarise
from reportgen.svm.solution import Solution, trace_of

__all__ = ["Machine", "class_scores", "solve_traced", "train", "vote"]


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

    def decide(self, X: Floats) -> Floats:
        """Decision values, rows x class pairs, with the signs of SVC's one-against-one values."""
        panels = pack(np.asarray(X, np.float64))
        halves = [
            self.kernel.expand(self.dual_coef[:, a:b].copy(), self.support_vectors[a:b], panels)
            for a, b in pairwise([0, *self.n_support.cumsum().tolist()])
        ]
        return join_halves(halves)[:, : len(X)].T + self.intercept

    def predict(self, X: Floats) -> Ints:
        return vote(self.decide(X), len(self.n_support))


def train(
    X: Floats,
    y: Ints,
    kernel: Kernel,
    C: float,
    *,
    tol: float = 1e-3,
    weights: Floats | None = None,
    max_iter: int = -1,
) -> Machine:
    """Fit rows X to class codes y, 0 to k - 1 with each present. Row i's bound is C * weights[i]."""
    order, starts = sort_by_class(y)
    X = np.asarray(X, np.float64).take(order, axis=0)
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, np.float64)[order]
    limit = MAX_ITERATIONS if max_iter < 0 else int(max_iter)
    K = kernel.matrix(X, pack(X))
    fits = solve_dense(K, starts, weights, np.array([C], np.float64), warm=False, tol=tol, max_iter=limit)
    dual_coef, summary = fits.dual_coef[:, 0], fits.summary[:, :, 0]
    kept = dual_coef.any(axis=0).nonzero()[0]
    edges = kept.searchsorted(starts)
    sign = public_sign(len(starts) - 1)
    return Machine(
        kernel=kernel,
        support=order[kept].astype(np.int32),
        support_vectors=X.take(kept, axis=0),
        n_support=(edges[1:] - edges[:-1]).astype(np.int32),
        dual_coef=sign * dual_coef.take(kept, axis=1),
        intercept=sign * summary[INTERCEPT],
        n_iter=summary[ITERATIONS].astype(np.int32),
        converged=bool(summary[GAP].max() <= tol),
        dual_objective=summary[OBJECTIVE],
        kkt_gap=summary[GAP],
    )


def solve_traced(K: Floats, y: Floats, C: float, *, tol: float = 1e-3) -> Solution:
    """Run the fast solver on the kernel matrix K, for labels of -1 and +1, and record its progress."""
    n = len(y)
    state, gains = np.zeros((STATE_ROWS, n)), np.zeros(MAX_ITERATIONS)
    state[Y], state[BOUND], state[ERROR] = y, C, -y
    iterations = optimise(np.require(K, np.float64, "CW"), state, n, float(tol), MAX_ITERATIONS, gains)
    b, _, gap = summarise(state, n)
    return Solution(state[ALPHA], b, iterations, gap <= tol, trace_of(gains[:iterations]))
