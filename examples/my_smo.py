"""The shape of a solver for `reportgen build --solver examples/my_smo.py:MySMO`."""

import numpy as np


class MySMO:
    kernels = ("linear", "rbf")

    def __init__(self, kernel, C, gamma):
        self.kernel, self.C, self.gamma = kernel, C, gamma

    def matrix(self, A, B):
        if self.kernel == "linear":
            return A @ B.T
        return np.exp(-self.gamma * ((A[:, None] - B) ** 2).sum(axis=2))

    def fit(self, X, y):
        """y is +1 or -1. Each step moves the pair that breaks the KKT conditions most."""
        K, alpha, errors = self.matrix(X, X), np.zeros(len(y)), -1.0 * y
        for _ in range(100_000):
            rise = np.where(y > 0, self.C - alpha, alpha)
            fall = self.C - rise
            i = np.where(rise > 1e-12, errors, np.inf).argmin()
            j = np.where(fall > 1e-12, errors, -np.inf).argmax()
            if errors[j] - errors[i] < 1e-3:
                break
            eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
            step = min((errors[j] - errors[i]) / eta, rise[i], fall[j])
            alpha[i] += y[i] * step
            alpha[j] -= y[j] * step
            errors += step * (K[i] - K[j])
        self.X, self.y, self.alpha, self.b = X, y, alpha, -(errors[i] + errors[j]) / 2

    def decision_function(self, X):
        return self.matrix(X, self.X) @ (self.alpha * self.y) + self.b
