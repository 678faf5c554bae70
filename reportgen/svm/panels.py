"""Dot products and squared distances between two sets of rows, one of them packed into panels."""

import numpy as np

from reportgen.svm.intrinsics import LANES, panel_distances, panel_products
from reportgen.svm.jit import Floats, compiled, internal


def pack(X: Floats) -> Floats:
    """The rows as a panels x features x LANES array. Rows of zeros fill the last panel."""
    n, features = X.shape
    whole, rest = divmod(n, LANES)
    panels = np.empty((whole + bool(rest), features, LANES), X.dtype)
    panels[:whole] = X[: n - rest].reshape(whole, LANES, features).transpose(0, 2, 1)
    if rest:
        panels[whole, :, :rest] = X[n - rest :].T
        panels[whole, :, rest:] = 0
    return panels


def measure(X: Floats, panels: Floats, distances: bool = False) -> Floats:
    """The dot products, or the squared distances, between the rows of X and the packed rows."""
    out = np.empty((len(X), len(panels) * LANES), X.dtype)
    _measure(X, panels, distances, out)
    return out


@compiled
def _measure(X: Floats, panels: Floats, distances: bool, out: Floats) -> None:
    for p in range(len(panels)):
        measure_panel(X, panels[p], distances, out[:, p * LANES :])


@internal
def measure_panel(X: Floats, panel: Floats, distances: bool, out: Floats) -> None:
    if distances:
        panel_distances(X, panel, out)
    else:
        panel_products(X, panel, out)
