import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from reportgen.svm.kernels import KERNEL_NAMES, Kernel
from reportgen.svm.machine import train
from reportgen.svm.sweep import sweep

CS = [2.0**power for power in range(-5, 8, 2)]


def mean_scores(X, y, kernels, predict):
    """Of the sweep, and of a fit from scratch for each kernel and C."""
    swept, separate = [], []
    for a, b in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        result = sweep(X[a], y[a], X[b], kernels, CS)
        assert result.converged.all()
        swept.append((result.predictions == y[b]).mean(axis=2))
        separate.append([[np.mean(predict(X[a], y[a], X[b], k, C) == y[b]) for C in CS] for k in kernels])
    return np.mean(swept, axis=0), np.mean(separate, axis=0)


def by_train(X, y, X_test, kernel, C):
    return train(X, y, kernel, C).predict(X_test)


def by_svc(X, y, X_test, kernel, C):
    return SVC(C=C, gamma=kernel.gamma).fit(X, y).predict(X_test)


def test_scores_match_svcs_grid(sonar):
    kernels = [Kernel("rbf", 2.0**power / 60) for power in range(-3, 3)]
    np.testing.assert_allclose(*mean_scores(*sonar, kernels, by_svc), atol=0.005)


@pytest.mark.parametrize("data", ["sonar", "iris", "digits"])
def test_scores_match_separate_fits(data, sonar):
    X, y = sonar if data == "sonar" else {"iris": load_iris, "digits": load_digits}[data](return_X_y=True)
    kernels = [Kernel(name, factor / X.shape[1]) for name in KERNEL_NAMES for factor in (0.5, 2)]
    np.testing.assert_allclose(*mean_scores(scale(X[:250]), y[:250], kernels, by_train), atol=0.005)


def test_Cs_may_come_in_any_order(sonar):
    X, y = sonar
    Cs = [8, 0.1, 1]
    result = sweep(X[:150], y[:150], X[150:], [Kernel("linear")], Cs)
    expected = [SVC(kernel="linear", C=C).fit(X[:150], y[:150]).predict(X[150:]) for C in Cs]
    np.testing.assert_array_equal(result.predictions[0], expected)


def test_a_fit_that_does_not_converge_is_flagged(sonar):
    X, y = sonar
    result = sweep(X + 1e7, y, X[:2], [Kernel("linear"), Kernel("rbf")], [1])
    assert result.converged.tolist() == [[False], [True]]
