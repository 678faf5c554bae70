"""The kernel functions. To add one, give it a line in `_FORMS` and a branch in `_evaluate`."""

from dataclasses import dataclass
from math import copysign, factorial, isqrt, log, sqrt
from typing import NamedTuple

import numpy as np

from reportgen.svm.forms import is_positive_semidefinite
from reportgen.svm.intrinsics import bits, fma, from_bits, keep_apart, keep_small
from reportgen.svm.jit import Floats, Ints, compiled, internal, native
from reportgen.svm.lanes import LANES, panel_products, transpose_tile
from reportgen.svm.panels import measure, measure_into, multiply, norms_for, pack
from reportgen.svm.threads import ALONE, Team


class _Form(NamedTuple):
    code: int
    on_distances: bool


_LINEAR, _POLY, _RBF, _SIGMOID, _LAPLACIAN = range(5)
_FORMS = {
    "linear": _Form(_LINEAR, on_distances=False),
    "poly": _Form(_POLY, on_distances=False),
    "rbf": _Form(_RBF, on_distances=True),
    "sigmoid": _Form(_SIGMOID, on_distances=False),
    "laplacian": _Form(_LAPLACIAN, on_distances=True),
}
KERNEL_NAMES = tuple(_FORMS)

_Parameters = tuple[int, float, int, float]


@dataclass(frozen=True)
class Kernel:
    """A kernel with its parameters, named as in SVC. The Laplacian uses the Euclidean norm."""

    name: str
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __post_init__(self) -> None:
        if self.name not in _FORMS:
            raise ValueError(f"unknown kernel {self.name!r}. Choose from: {', '.join(KERNEL_NAMES)}.")

    @property
    def is_linear(self) -> bool:
        return self.name == "linear"

    @property
    def positive_semidefinite(self) -> bool:
        return is_positive_semidefinite(self.name, self.coef0)

    @property
    def on_distances(self) -> bool:
        """Whether it is a function of the squared distance. If not, it is one of the dot product."""
        return _FORMS[self.name].on_distances

    def __call__(self, X: Floats, Y: Floats) -> Floats:
        """The float64 matrix of the kernel between each row of X and each row of Y."""
        X, Y = native(X), np.asarray(Y, np.float64)
        if X.shape[1] != Y.shape[1]:
            raise ValueError(f"X has {X.shape[1]} features and Y has {Y.shape[1]}.")
        return np.ascontiguousarray(self.matrix(X, pack(Y))[:, : len(Y)])

    def take(self, X: Floats, rows: Ints) -> Floats:
        return native(X.take(rows, axis=0))

    def pack(self, X: Floats) -> Floats:
        """Rows in the form that `matrix` and `expand` take as their panels."""
        return pack(X)

    def combine(self, weights: Floats, X: Floats) -> Floats:
        """weights @ X"""
        return multiply(weights, X)

    def matrix(self, X: Floats, panels: Floats, team: Team = ALONE, out: Floats | None = None) -> Floats:
        """The kernel between the rows of X and packed rows, padding included."""
        values = np.empty((len(X), len(panels) * LANES)) if out is None else out

        def fill(start: int, stop: int) -> None:
            rows = X[start:stop]
            measure_into(rows, norms_for(rows, self.on_distances), panels, values[start:stop])
            self.apply(values[start:stop])

        team.share(fill, len(X), cost_of(values.size, X))
        return values

    def square(self, X: Floats, team: Team = ALONE) -> Floats:
        """The kernel between the rows of X and themselves. The padding is left unset."""
        panels = pack(X)
        norms = norms_for(X, self.on_distances, panels)
        out, n = np.empty((len(panels) * LANES,) * 2), len(panels)

        def fill(start: int, stop: int) -> None:
            # The rows of a triangle lengthen, so equal shares end at square roots.
            _fill_square(X, norms, panels, isqrt(start * n), isqrt(stop * n), self._parameters, out)

        team.share(fill, n, cost_of(out.size / 2, X))
        return out[: len(X)]

    def apply(self, measures: Floats) -> Floats:
        """Turn a contiguous array of dot products or squared distances into kernel values, in place."""
        _evaluate(measures.reshape(-1), self._parameters)
        return measures

    def expand(self, weights: Floats, X: Floats, panels: Floats, team: Team = ALONE) -> Floats:
        """weights @ self.matrix(X, panels), without ever holding the matrix."""
        if self.is_linear:
            return measure(multiply(weights, X), panels)
        out, norms = np.empty((len(weights), len(panels) * LANES)), norms_for(X, self.on_distances)

        def fill(start: int, stop: int) -> None:
            values = np.empty((len(X), LANES))
            _expand(weights, X, norms, panels, start, stop, self._parameters, values, values.ravel(), out)

        team.share(fill, len(panels), cost_of(len(X) * out.shape[1], X))
        return out

    @property
    def _parameters(self) -> _Parameters:
        return _FORMS[self.name].code, float(self.gamma), int(self.degree), float(self.coef0)


def resolve_gamma(gamma: float | str, X: Floats, kernel: str = "rbf") -> float:
    """The number that SVC uses for `gamma` on the training rows X.

    That is meant for a squared distance. The Laplacian's is not squared, so it takes the root.
    """
    if kernel == "laplacian" and isinstance(gamma, str):
        return sqrt(resolve_gamma(gamma, X))
    if gamma == "auto":
        return 1.0 / int(X.shape[1])
    if gamma == "scale":
        variance = float(X.var() if isinstance(X, np.ndarray) else (X * X).mean() - X.mean() ** 2)
        return 1.0 / (int(X.shape[1]) * variance) if variance else 1.0
    return float(gamma)


def cost_of(n_values: float, X: Floats) -> float:
    """Roughly what kernel values between such rows cost, in multiply-adds."""
    return n_values * (int(X.shape[1]) + 24)


_LN2 = log(2)
_T = tuple(1 / factorial(power) for power in range(13))
# Adding this rounds a number to a whole n, and leaves the exponent field of 2^n in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023


@internal
def _exp(x: float) -> float:
    """exp(x) for x <= 0, as 2^n times a Taylor series. The C library's does not vectorise."""
    # The floor keeps products of the result clear of subnormal numbers, which are slow.
    x = -300.0 if x < -300.0 else x
    rounded = fma(x, 1 / _LN2, _ROUNDER)
    r = fma(rounded - _ROUNDER, -_LN2, x)
    r2 = r * r
    high = fma(
        r2, fma(r2, fma(r2, _T[12], fma(r, _T[11], _T[10])), fma(r, _T[9], _T[8])), fma(r, _T[7], _T[6])
    )
    series = fma(r2, fma(r2, fma(r2, high, fma(r, _T[5], _T[4])), fma(r, _T[3], _T[2])), r + 1)
    result: float = series * from_bits(bits(rounded) << 52)
    return result


@compiled
def _evaluate(values: Floats, parameters: _Parameters) -> None:
    keep_apart()
    code, gamma, degree, coef0 = parameters
    n = len(values)
    if code == _POLY and degree < 8:  # A loop over the degree would not vectorise.
        for t in range(n):
            x = fma(values[t], gamma, coef0)
            square = x * x
            power = (x if degree & 1 else 1.0) * (square if degree & 2 else 1.0)
            values[t] = power * (square * square if degree & 4 else 1.0)
    elif code == _POLY:
        for t in range(n):
            values[t] = fma(values[t], gamma, coef0) ** degree
    elif code == _RBF:
        for t in range(n):
            values[t] = _exp(-gamma * values[t])
    elif code == _SIGMOID:
        for t in range(n):
            x = fma(values[t], gamma, coef0)
            decay = _exp(-2 * abs(x))
            values[t] = copysign((1 - decay) / (1 + decay), x)
    elif code == _LAPLACIAN:
        for t in range(n):
            values[t] = _exp(-gamma * sqrt(values[t]))


@compiled
def _expand(
    weights: Floats,
    X: Floats,
    norms: Floats,
    panels: Floats,
    start: int,
    stop: int,
    parameters: _Parameters,
    values: Floats,
    flat_values: Floats,
    out: Floats,
) -> None:
    keep_small()
    for p in range(start, stop):
        measure_into(X, norms, panels[p : p + 1], values)
        _evaluate(flat_values, parameters)
        panel_products(0, len(X), weights, values, out[:, p * LANES :])


@compiled
def _fill_square(
    X: Floats, norms: Floats, panels: Floats, start: int, stop: int, parameters: _Parameters, out: Floats
) -> None:
    """Compute the rows of some panels as far as the diagonal, and mirror them."""
    keep_small()
    for p in range(start, stop):
        top, bottom = p * LANES, min((p + 1) * LANES, len(X))
        measure_into(X[top:bottom], norms[top:], panels[: p + 1], out[top:])
        for s in range(top, bottom):
            _evaluate(out[s, :bottom], parameters)
        for left in range(0, top, LANES):
            transpose_tile(out[top:, left:], out[left:, top:])
