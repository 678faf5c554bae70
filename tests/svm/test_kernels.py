import numpy as np
import pytest
from sklearn.svm import SVC

from reportgen.svm.kernels import KERNEL_NAMES, Kernel, resolve_gamma
from reportgen.svm.panels import pack


@pytest.mark.parametrize("name", KERNEL_NAMES)
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 16, 2), (67, 33, 7), (70, 5, 256), (67, 19, 515)])
def test_every_way_to_a_kernel_value_matches_its_definition(name, shape, reference):
    random = np.random.default_rng(0)
    n, m, features = shape
    X, Y, weights = (random.normal(size=size) for size in [(n, features), (m, features), (3, n)])
    kernel = Kernel(name, 0.7 / features, coef0=0.3)
    expected = reference.matrix(kernel, X, Y)
    assert kernel(X, Y) == pytest.approx(expected, abs=1e-12)
    assert kernel.expand(weights, X, pack(Y))[:, :m] == pytest.approx(weights @ expected, abs=1e-11)
    assert kernel.square(X)[:, :n] == pytest.approx(reference.matrix(kernel, X, X), rel=1e-13, abs=1e-12)


@pytest.mark.parametrize("degree", range(11))
def test_polynomial_degrees(degree):
    assert Kernel("poly", 0.5, degree, -1)([[1, 2]], [[-3, 1]])[0, 0] == (-1.5) ** degree


def test_exponential_is_accurate_from_zero_to_underflow():
    x = np.geomspace(1e-9, 1e6, 2000)
    assert Kernel("laplacian")([[0]], x[:, None])[0] == pytest.approx(np.exp(-x), rel=1e-13, abs=1e-130)
    assert Kernel("sigmoid")([[-1]], x[:, None])[0] == pytest.approx(np.tanh(-x), abs=1e-15)


@pytest.mark.parametrize("name", ["rbf", "laplacian"])
@pytest.mark.parametrize("copies", [1, 100])
def test_distances_do_not_cancel_far_from_the_origin(name, copies, reference):
    X = np.random.default_rng(0).normal(size=(40, 3 * copies)) + np.tile([1e9, 0, -1e6], copies)
    kernel = Kernel(name, 1 / copies)
    K = kernel(X, X)
    assert pytest.approx(reference.matrix(kernel, X, X), abs=1e-13) == K
    assert np.all(np.diag(K) == 1)


@pytest.mark.parametrize("gamma", ["scale", "auto", 0.25])
@pytest.mark.parametrize("X", [np.arange(12.0).reshape(4, 3), np.ones((4, 3))])
def test_gamma_is_svcs(gamma, X):
    assert resolve_gamma(gamma, X) == SVC(gamma=gamma).fit(X, [0, 0, 1, 1])._gamma


def test_the_laplacians_default_gamma_is_the_square_root():
    X = np.array([[-2.0] * 4, [2.0] * 4])  # a variance of 4 in 4 columns
    assert [resolve_gamma(gamma, X, "laplacian") for gamma in ("scale", "auto", 0.3)] == [0.25, 0.5, 0.3]


def test_properties():
    assert [name for name in KERNEL_NAMES if Kernel(name).is_linear] == ["linear"]
    assert [name for name in KERNEL_NAMES if not Kernel(name).positive_semidefinite] == ["sigmoid"]
    assert not Kernel("poly", coef0=-1).positive_semidefinite


def test_bad_input_is_named():
    with pytest.raises(ValueError, match=r"unknown kernel 'cubic'.*laplacian"):
        Kernel("cubic")
    with pytest.raises(ValueError, match="X has 2 features and Y has 3"):
        Kernel("rbf")(np.ones((1, 2)), np.ones((1, 3)))
