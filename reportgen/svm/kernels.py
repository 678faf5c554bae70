"""The kernel functions. To add one, give it a line in `_FORMS` and a branch in `_evaluate`."""

from dataclasses import dataclass
from math import factorial, log, sqrt
from typing import NamedTuple

import numpy as np

from reportgen.svm.intrinsics import LANES, as_exponent, fma, like, panel_products
from reportgen.svm.jit import Floats, compiled, internal
from reportgen.svm.panels import measure, measure_panel, pack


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
    def uses_gamma(self) -> bool:
        return self.name != "linear"

    @property
    def positive_semidefinite(self) -> bool:
        return self.name != "sigmoid" and not (self.name == "poly" and self.coef0 < 0)

    @property
    def on_distances(self) -> bool:
        """Whether it is a function of the squared distance. If not, it is one of the dot product."""
        return _FORMS[self.name].on_distances

    def __call__(self, X: Floats, Y: Floats) -> Floats:
        """The float64 matrix of the kernel between each row of X and each row of Y."""
        X, Y = np.require(X, np.float64, "CW"), np.asarray(Y, np.float64)
        if X.shape[1] != Y.shape[1]:
            raise ValueError(f"X has {X.shape[1]} features and Y has {Y.shape[1]}.")
        return np.ascontiguousarray(self.matrix(X, pack(Y))[:, : len(Y)])

    def matrix(self, X: Floats, panels: Floats) -> Floats:
        """The kernel between the rows of X and packed rows, padding included."""
        return self.apply(measure(X, panels, self.on_distances))

    def apply(self, measures: Floats) -> Floats:
        """Turn a contiguous array of dot products or squared distances into kernel values, in place."""
        _evaluate(measures.reshape(-1), self._parameters)
        return measures

    def expand(self, weights: Floats, X: Floats, panels: Floats) -> Floats:
        """weights @ self.matrix(X, panels) in float64, without ever holding the matrix."""
        out = np.empty((len(weights), len(panels) * LANES))
        values = np.empty((len(X), LANES), X.dtype)
        _expand(weights, X, panels, self.on_distances, self._parameters, values, values.reshape(-1), out)
        return out

    @property
    def _parameters(self) -> _Parameters:
        return _FORMS[self.name].code, float(self.gamma), int(self.degree), float(self.coef0)


def resolve_gamma(gamma: float | str, X: Floats) -> float:
    """The number that SVC uses for `gamma` on the training rows X."""
    if gamma == "auto":
        return 1.0 / int(X.shape[1])
    if gamma == "scale":
        variance = float(X.var())
        return 1.0 / (int(X.shape[1]) * variance) if variance else 1.0
    return float(gamma)


_LN2 = log(2)
_TAYLOR = tuple(1 / factorial(power) for power in range(13))


@internal
def _exp(x: float, model: Floats) -> float:
    """exp(x) for x <= 0, in the precision of `model`. Unlike the C library's, it vectorises."""
    single = like(1 + 2.0**-30, model) == 1
    # The floor keeps products of the result clear of subnormal numbers, which are slow.
    x = max(x, like(-60.0 if single else -300.0, model))
    # Adding this rounds to a whole number n and leaves n's biased exponent in the lowest bits.
    shift = like(1.5 * 2.0**23 + 127 if single else 1.5 * 2.0**52 + 1023, model)
    shifted = fma(x, 1 / _LN2, shift)
    rest = fma(shifted - shift, -_LN2, x)
    total = like(_TAYLOR[7], model)
    if not single:
        total = fma(rest, fma(rest, fma(rest, _TAYLOR[12], _TAYLOR[11]), _TAYLOR[10]), _TAYLOR[9])
        total = fma(rest, fma(rest, total, _TAYLOR[8]), _TAYLOR[7])
    total = fma(rest, fma(rest, fma(rest, total, _TAYLOR[6]), _TAYLOR[5]), _TAYLOR[4])
    total = fma(rest, fma(rest, fma(rest, fma(rest, total, _TAYLOR[3]), 0.5), 1.0), 1.0)
    result: float = total * as_exponent(shifted)
    return result


@compiled
def _evaluate(values: Floats, parameters: _Parameters) -> None:
    code, gamma, degree, coef0 = parameters
    scale, one, n = like(gamma, values), like(1.0, values), len(values)
    if code == _POLY and degree == 3:  # The default degree gets a loop that vectorises.
        for t in range(n):
            base = fma(values[t], scale, coef0)
            values[t] = base * base * base
    elif code == _POLY:
        for t in range(n):
            base, power = fma(values[t], scale, coef0), one
            for _ in range(degree):
                power *= base
            values[t] = power
    elif code == _RBF:
        for t in range(n):
            values[t] = _exp(-scale * values[t], values)
    elif code == _SIGMOID:
        for t in range(n):
            x = fma(values[t], scale, coef0)
            decay = _exp(-abs(x + x), values)
            size = (one - decay) / (one + decay)
            values[t] = -size if x < 0 else size
    elif code == _LAPLACIAN:
        for t in range(n):
            values[t] = _exp(-scale * sqrt(values[t]), values)


@compiled
def _expand(
    weights: Floats,
    X: Floats,
    panels: Floats,
    distances: bool,
    parameters: _Parameters,
    values: Floats,
    flat_values: Floats,
    out: Floats,
) -> None:
    for p in range(len(panels)):
        measure_panel(X, panels[p], distances, values)
        _evaluate(flat_values, parameters)
        panel_products(weights, values, out[:, p * LANES :])
