"""What a two-class solver returns when its progress is traced."""

from dataclasses import dataclass

import numpy as np

from reportgen.svm.jit import Floats

_TRACE_POINTS = 60


@dataclass(frozen=True, eq=False)
class Solution:
    """The decision function is f(x) = sum(alpha_i y_i K(x_i, x)) + b."""

    alpha: Floats
    b: float
    iterations: int
    """Pair updates."""
    converged: bool
    trace: tuple[tuple[int, float], ...]
    """(pair updates so far, dual objective), roughly log-spaced, ending on the final point."""


def trace_of(gains: Floats) -> tuple[tuple[int, float], ...]:
    """The trace of a run from alpha = 0, given what each update added to the dual objective."""
    if not len(gains):
        return ((0, 0.0),)
    objective = np.cumsum(gains)
    counts = np.unique(np.geomspace(1, len(gains), _TRACE_POINTS).round().astype(int))
    return tuple((int(count), float(objective[count - 1])) for count in counts)
