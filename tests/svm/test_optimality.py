import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from reportgen import SMOClassifier
from reportgen.svm import gram
from reportgen.svm.kernels import KERNEL_NAMES, Kernel, resolve_gamma

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@st.composite
def tables(draw):
    """Awkward rows: repeated with other labels, on a lattice, constant, unscaled, as few as two."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, features = draw(st.sampled_from([2, 3, 10, 40, 150])), draw(st.sampled_from([1, 2, 5, 30]))
    X = random.normal(size=(n, features))
    y = np.arange(n) % draw(st.integers(2, min(n, 4)))
    X[:, 0] += y * draw(st.sampled_from([0, 1, 6]))
    if draw(st.booleans()):
        X = X.round()
    if draw(st.booleans()):
        X[: n // 2] = X[random.integers(n, size=n // 2)]
    if draw(st.booleans()):
        X[:, -1] = 3
    if draw(st.booleans()):
        X = (X + random.normal(size=features) * 10) * 10 ** random.uniform(-3, 3, features)
    return X, y, random.uniform(0.1, 5, n) if draw(st.booleans()) else np.ones(n)


def check_fit(reference, X, y, weights, name, C, tol=1e-3):
    """Return whether the fit converged, having checked that it is optimal if so."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = SMOClassifier(name, C, tol=tol).fit(X, y, weights)
    if caught:
        assert [warning.category for warning in caught] == [ConvergenceWarning]
        return False
    kernel = Kernel(name, resolve_gamma("scale", X, name))
    K = reference.matrix(kernel, X, X)
    objectives, gaps = reference.check(model, K, y, C * weights)
    assert gaps.max() <= 10 * tol
    assert model.dual_objective_ == pytest.approx(objectives, rel=1e-4)
    assert model.kkt_gap_ == pytest.approx(gaps.clip(min=0), abs=9 * tol)
    if kernel.positive_semidefinite:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svc = SVC(kernel="precomputed", C=C, max_iter=5000).fit(K, y, weights)
        theirs = reference.check(svc, K, y, C * weights * (1 + 1e-12))[0]
        assert np.all(objectives >= theirs - 1e-3 * np.abs(theirs))
    return True


@seeded
@given(tables(), st.sampled_from(KERNEL_NAMES), st.integers(-3, 4), st.sampled_from([1e-3, 1e-6]))
def test_a_fit_is_optimal_or_warns(reference, table, name, log_C, tol):
    check_fit(reference, *table, name, 10.0**log_C, tol)


@seeded
@given(tables(), st.sampled_from(KERNEL_NAMES), st.integers(-3, 2), st.sampled_from([1e-3, 1e-6]))
def test_standardised_data_converges(reference, table, name, log_C, tol):
    X, y, weights = table
    assert check_fit(
        reference, (X - X.mean(axis=0)) / X.std(axis=0).clip(min=1e-6), y, weights, name, 10.0**log_C, tol
    )


def large(rows, features, classes=2):
    X, y = make_classification(
        rows, features, n_informative=4, n_classes=classes, flip_y=0.03, random_state=0
    )
    return scale(X), y, np.linspace(0.5, 2, rows)


@pytest.mark.parametrize("name", KERNEL_NAMES)
@pytest.mark.parametrize(
    ("shape", "C", "tol"), [((2400, 6), 10, 1e-3), ((1300, 110), 1, 1e-6), ((1100, 8, 3), 100, 1e-3)]
)
def test_large_problems(reference, name, shape, C, tol):
    assert check_fit(reference, *large(*shape), name, C, tol)


def test_a_cache_with_room_for_only_some_rows(reference, monkeypatch):
    monkeypatch.setattr(gram, "_CACHE_VALUES", 200 * 900)
    assert check_fit(reference, *large(900, 50), "rbf", 10)


def test_small_classes_beside_a_large_one(reference):
    X, y, weights = large(1500, 6)
    y = np.where(np.arange(1500) < 5, 1 + y, 0)
    assert check_fit(reference, X, y, weights, "rbf", 1)


@pytest.mark.parametrize("rows", [300, 1200])
def test_unscaled_linear_at_large_C_takes_few_updates(reference, rows):
    X, y, weights = large(rows, 10)
    X = (X + 3) * np.geomspace(0.01, 100, 10)
    assert check_fit(reference, X, y, weights, "linear", 1000)
    # Pair updates alone need many millions.
    assert SMOClassifier("linear", 1000).fit(X, y).n_iter_[0] < 200 * rows
