"""Dot products and squared distances between two sets of rows, one of them packed into panels."""

import numpy as np

from reportgen.svm.intrinsics import fma, keep_apart, keep_small
from reportgen.svm.jit import Floats, compiled, native
from reportgen.svm.lanes import LANES, panel_distances, panel_products

# Rows and features measured against each panel in turn: few enough to stay in the cache meanwhile.
_STRIP, _DEPTH = 64, 256
_PACKED_AT_ONCE = 1 << 20
_NO_NORMS = np.empty(0)


def pack(X: Floats) -> Floats:
    """The rows as a panels x (features + 1) x LANES array, with their squared norms as last line.

    Rows of zeros fill the last panel.
    """
    panels = np.empty((-(-len(X) // LANES), X.shape[1] + 1, LANES))
    _pack(native(X), panels)
    return panels


def norms_for(X: Floats, distances: bool, packed: Floats | None = None) -> Floats:
    """What `measure_into` needs to know of the rows X: their squared norms, or for products nothing."""
    if not distances:
        return _NO_NORMS
    if packed is None and X.size > _PACKED_AT_ONCE and len(X) > _STRIP:  # spares a copy of a large table
        return np.concatenate([norms_for(X[top : top + _STRIP], True) for top in range(0, len(X), _STRIP)])
    return (pack(X) if packed is None else packed)[:, -1].ravel()


def measure(X: Floats, panels: Floats, distances: bool = False) -> Floats:
    """The dot products, or the squared distances, between the rows of X and the packed rows."""
    out = np.empty((len(X), len(panels) * LANES))
    measure_into(X, norms_for(X, distances), panels, out)
    return out


def multiply(A: Floats, B: Floats) -> Floats:
    """A @ B"""
    return measure(native(A), pack(B.T))[:, : B.shape[1]].copy()


@compiled
def _pack(X: Floats, panels: Floats) -> None:
    n, features = X.shape
    for p in range(len(panels)):
        panel = panels[p]
        for lane in range(LANES):
            panel[features, lane] = 0.0
        for k in range(features):
            for lane in range(LANES):
                x = panel[k, lane] = X[p * LANES + lane, k] if p * LANES + lane < n else 0.0
                panel[features, lane] = fma(x, x, panel[features, lane])


@compiled
def measure_into(X: Floats, norms: Floats, panels: Floats, out: Floats) -> None:
    keep_apart()
    keep_small()
    features = X.shape[1]
    for top in range(0, len(X), _STRIP):
        strip = X[top : top + _STRIP]
        for start in range(0, max(features, 1), _DEPTH):  # An empty sum must still write its zeros.
            stop = start + _DEPTH if start + _DEPTH < features else features
            for p in range(len(panels)):
                if len(norms) and stop == features:
                    panel_distances(start, stop, strip, panels[p], out[top:, p * LANES :], norms[top:])
                else:
                    panel_products(start, stop, strip, panels[p], out[top:, p * LANES :])
