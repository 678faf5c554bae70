"""The kernels on wide tables that are mostly zeros, such as word counts. Rows stay in SciPy's CSR form."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from reportgen.svm.jit import Floats, Ints
from reportgen.svm.kernels import Kernel
from reportgen.svm.threads import ALONE, SMALLEST_SHARE, Team

# Any other sparse table is solved faster as a dense one, and is small enough to be made so.
_FEWEST_FEATURES, _FEWEST_CELLS, _DENSEST = 500, 2_000_000, 0.05
_STRIP = 16  # rows whose kernel values stay in the CPU's cache together


def stays_sparse(X: Any) -> bool:
    cells = X.shape[0] * X.shape[1]
    return bool(issparse(X) and X.shape[1] >= _FEWEST_FEATURES and _FEWEST_CELLS <= cells >= X.nnz / _DENSEST)


def as_rows(X: Any) -> Any:
    rows = csr_array(X, dtype=np.float64, copy=True)
    rows.sum_duplicates()
    return rows


class _Columns(NamedTuple):
    values: Any  # features x rows
    norms: Floats


@dataclass(frozen=True)
class SparseKernel(Kernel):
    def take(self, X: Any, rows: Ints) -> Any:
        return X[rows]

    def pack(self, X: Any) -> Any:
        return _Columns(X.T.tocsr(), row_norms(X, squared=True))

    def combine(self, weights: Floats, X: Any) -> Floats:
        return np.asarray(weights @ X)

    def matrix(self, X: Any, panels: Any, team: Team = ALONE, out: Floats | None = None) -> Floats:
        n, width = X.shape[0], len(panels.norms)
        values = np.empty((n, width)) if out is None else out

        def fill(start: int, stop: int) -> None:
            for top in range(start * _STRIP, stop * _STRIP, _STRIP):
                values[top : top + _STRIP, :width] = self._strip(X[top : top + _STRIP], panels)

        team.share(fill, -(-n // _STRIP), _cost(n * width))
        return values

    def square(self, X: Any, team: Team = ALONE) -> Floats:
        return self.matrix(X, self.pack(X), team)

    def expand(self, weights: Floats, X: Any, panels: Any, team: Team = ALONE) -> Floats:
        if self.is_linear:
            return np.asarray(self.combine(weights, X) @ panels.values)
        width = len(panels.norms)
        out, size = np.zeros((len(weights), width)), max(_STRIP, SMALLEST_SHARE // width)
        for top in range(0, X.shape[0], size):
            # A sparse product sums in a fixed order, which BLAS does not.
            out += csr_array(weights[:, top : top + size]) @ self.matrix(X[top : top + size], panels, team)
        return out

    def _strip(self, X: Any, panels: _Columns) -> Floats:
        values = np.ascontiguousarray(safe_sparse_dot(X, panels.values, dense_output=True))
        if self.on_distances:
            values *= -2
            values += panels.norms
            values += row_norms(X, squared=True)[:, None]
            values.clip(min=0, out=values)
        return self.apply(values)


def _cost(values: int) -> int:
    return 100 * values  # in the dense code's multiply-adds
