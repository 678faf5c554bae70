"""A linear SVM by subgradient descent on the primal objective."""

import numpy as np


def descend(X, y, C, steps):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for step in range(1, steps + 1):
        margins = y * (X @ w + b)
        inside, rate = margins < 1, 1 / (C * len(y) * step**0.5)
        losses.append(w @ w / 2 + C * (1 - margins[inside]).sum())
        w = w - rate * (w - C * y[inside] @ X[inside])
        b += rate * C * y[inside].sum()
    return w, b, losses
