"""An independent check of any two-class solver's multipliers."""

import numpy as np

from reportgen.svm.jit import Floats


def audit(K: Floats, y: Floats, alpha: Floats, C: float | Floats) -> tuple[float, float]:
    """The dual objective and the KKT gap, recomputed in float64. C may differ by row.

    The gap is the largest E_j - E_i over the pairs that can still move that way, and 0 at the
    optimum. A multiplier within rounding error of a bound counts as on it.
    """
    y, alpha = np.asarray(y, np.float64), np.asarray(alpha, np.float64)
    # Not a matrix product, whose rounding depends on the BLAS and its threads.
    outputs = (np.asarray(K, np.float64) * (alpha * y)).sum(axis=1)
    return audit_outputs(outputs, y, alpha, C)


def audit_outputs(outputs: Floats, y: Floats, alpha: Floats, C: float | Floats) -> tuple[float, float]:
    """`audit` for a K too large to hold, given outputs = K @ (alpha * y)."""
    errors = outputs - y
    noise = 1e-12 * alpha.max()
    below, above = alpha < C - noise, alpha > noise
    rising, falling = np.where(y > 0, below, above), np.where(y > 0, above, below)
    gap = errors[falling].max(initial=-np.inf) - errors[rising].min(initial=np.inf)
    return float((alpha * (1 - y * outputs / 2)).sum()), max(float(gap), 0.0)
