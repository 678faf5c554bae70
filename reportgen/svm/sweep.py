"""Many kernels and values of C on one split, sharing the work that they have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from reportgen.svm.dense import solve_dense
from reportgen.svm.jit import Floats, Ints
from reportgen.svm.kernels import Kernel
from reportgen.svm.lanes import LANES
from reportgen.svm.machine import hard_bound
from reportgen.svm.pairs import Fits, join_halves, public_sign, sort_by_class, vote
from reportgen.svm.panels import measure, pack
from reportgen.svm.smo import MAX_ITERATIONS
from reportgen.svm.state import GAP, INTERCEPT

_TOL = 1e-3
_BATCH_VALUES = 1 << 20


@dataclass(frozen=True, eq=False)
class Sweep:
    predictions: Ints
    """Class codes, kernels x Cs x test rows."""
    converged: NDArray[np.bool_]
    """Kernels x Cs."""
    values: Floats
    """The first class pair's decision values, shaped as the predictions."""


def sweep(
    X_train: Floats,
    y_train: Ints,
    X_test: Floats,
    kernels: Sequence[Kernel],
    Cs: Sequence[float],
    weights: Floats | None = None,
    max_iter: int = -1,
) -> Sweep:
    """Fit every kernel with every C, as `train` would, and predict the test rows.

    It holds whole kernel matrices, so it suits up to a few thousand rows. Rising Cs are fastest.
    """
    order, starts = sort_by_class(y_train)
    X = np.asarray(X_train, np.float64).take(order, axis=0)
    k, n_test = len(starts) - 1, len(X_test)
    # The test rows follow the training rows as further columns, which the solver takes for padding.
    measures = {
        kind: np.hstack([measure(X, pack(columns), kind) for columns in (X, X_test)])
        for kind in {kernel.on_distances for kernel in kernels}
    }
    K, first_test = np.empty_like(measures[kernels[0].on_distances]), len(X) + -len(X) % LANES
    limit = MAX_ITERATIONS if max_iter < 0 else max_iter
    weights = np.ones(len(X)) if weights is None else weights[order]
    # For each class, a view of its rows' test columns as panels, with those rows as the features.
    classes = [
        (slice(a, b), K[a:b, first_test:].reshape(b - a, -1, LANES).swapaxes(0, 1))
        for a, b in pairwise(starts.tolist())
    ]
    batch = max(1, _BATCH_VALUES // (k * k * len(Cs) * LANES))  # in panels of test rows
    rising = all(a <= b for a, b in pairwise(Cs))
    shape = len(kernels), len(Cs)
    result = Sweep(np.empty((*shape, n_test), np.intp), np.empty(shape, bool), np.empty((*shape, n_test)))
    for index, kernel in enumerate(kernels):
        K[:] = measures[kernel.on_distances]
        # An indefinite kernel has local optima, and a warm start would lead to another one.
        warm = rising and kernel.positive_semidefinite
        bounds = [C if np.isfinite(C) else hard_bound(kernel, X) for C in Cs]
        fits = solve_dense(kernel.apply(K), starts, weights, bounds, _TOL, limit, warm=warm)
        for top in range(0, n_test, batch * LANES):
            some, rows = slice(top // LANES, top // LANES + batch), slice(top, top + batch * LANES)
            decisions = _decide(fits, [(own, tests[some]) for own, tests in classes])[:, :, : n_test - top]
            codes = vote(decisions.reshape(len(decisions), -1).T, k)
            result.predictions[index, :, rows] = codes.reshape(len(Cs), -1)
            result.values[index, :, rows] = decisions[0]
        result.converged[index] = fits.summary[GAP].max(axis=0) <= _TOL
    return result


def _decide(fits: Fits, classes: list[tuple[slice, Floats]]) -> Floats:
    """Pairs x Cs x test rows, with the public signs. With many classes each copy is large."""
    lines = fits.dual_coef.reshape(-1, fits.dual_coef.shape[2])
    halves = np.empty((len(classes), *fits.dual_coef.shape[:2], len(classes[0][1]) * LANES))
    for half, (rows, tests) in zip(halves, classes, strict=True):
        half[:] = measure(lines[:, rows].copy(), tests.copy()).reshape(half.shape)
    decisions = join_halves(halves)
    decisions += fits.summary[INTERCEPT, :, :, None]
    decisions *= public_sign(len(classes))
    return decisions
