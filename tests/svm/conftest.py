from importlib.resources import files
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import scale


@pytest.fixture(scope="session")
def raw_sonar():
    lines = (files("reportgen.data") / "sonar.csv").read_text().splitlines()[1:]
    cells = np.array([line.split(",") for line in lines])
    return cells[:, :-1].astype(float), np.unique(cells[:, -1], return_inverse=True)[1]


@pytest.fixture(scope="session")
def sonar(raw_sonar):
    """Standardised and shuffled."""
    order = np.random.default_rng(0).permutation(208)
    return scale(raw_sonar[0])[order], raw_sonar[1][order]


def reference_matrix(kernel, X, Y):
    if kernel.name == "laplacian":
        return np.exp(-kernel.gamma * cdist(X, Y))
    if kernel.name == "rbf":
        return np.exp(-kernel.gamma * cdist(X, Y, "sqeuclidean"))
    if kernel.name == "poly":
        return (kernel.gamma * X @ Y.T + kernel.coef0) ** kernel.degree
    return pairwise_kernels(X, Y, kernel.name, filter_params=True, gamma=kernel.gamma, coef0=kernel.coef0)


def reference_check(model, K, y, bounds):
    """Each pair's dual objective and KKT gap, from a fitted classifier's public attributes alone."""
    bounds = np.broadcast_to(bounds, y.shape)
    table = np.zeros((len(model.dual_coef_), len(y)))
    table[:, model.support_] = model.dual_coef_ * (-1 if len(model.classes_) == 2 else 1)
    objectives, gaps = [], []
    for first, second in combinations(range(len(model.classes_)), 2):
        rows = np.flatnonzero((y == first) | (y == second))
        signs = np.where(y[rows] == first, 1, -1)
        beta = table[np.where(signs > 0, second - 1, first), rows]
        low, high = np.minimum(0, signs * bounds[rows]), np.maximum(0, signs * bounds[rows])
        assert np.all((low <= beta) & (beta <= high))
        assert abs(beta.sum()) <= 1e-9 * np.abs(beta).sum()
        outputs = K[np.ix_(rows, rows)] @ beta
        slopes = signs - outputs
        objectives.append(signs @ beta - beta @ outputs / 2)
        gaps.append(slopes[beta < high].max(initial=-np.inf) - slopes[beta > low].min(initial=np.inf))
    return np.array(objectives), np.array(gaps)


@pytest.fixture(scope="session")
def reference():
    """Kernels and optimality checks that share no code with the solver."""
    return SimpleNamespace(matrix=reference_matrix, check=reference_check)
