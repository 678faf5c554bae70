from threading import Thread

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

from reportgen import SMOClassifier


def blobs(classes):
    return make_classification(120, 6, n_informative=5, n_redundant=0, n_classes=classes, random_state=1)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    # SVC fails these too: gamma="scale" and the stopping test see repeated rows differently from weights.
    excused = {f"check_sample_weight_equivalence_on_{kind}_data": "as SVC" for kind in ("dense", "sparse")}
    results = check_estimator(SMOClassifier(), expected_failed_checks=excused)
    assert sum(result["status"] == "passed" for result in results) > 50


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "linear"},
        {"kernel": "poly", "degree": 2, "coef0": 1, "decision_function_shape": "ovo"},
        {"C": 5, "gamma": "auto", "class_weight": {0: 3}},
        {"C": 0.01, "class_weight": "balanced", "break_ties": True},
    ],
)
def test_attributes_have_svcs_layout_and_signs(classes, settings):
    X, codes = blobs(classes)
    y, weights = np.array(list("edcba"))[codes] if len(settings) == 1 else codes, np.linspace(0.5, 2, len(X))
    ours, svc = (kind(tol=1e-6, **settings).fit(X, y, weights) for kind in (SMOClassifier, SVC))
    for name in "classes_", "support_", "support_vectors_", "n_support_", "class_weight_":
        np.testing.assert_array_equal(getattr(ours, name), getattr(svc, name))
    for name in "dual_coef_", "intercept_":
        np.testing.assert_allclose(getattr(ours, name), getattr(svc, name), atol=2e-3)
    assert ours.n_iter_.shape == svc.n_iter_.shape
    assert hasattr(ours, "coef_") == hasattr(svc, "coef_")
    if hasattr(svc, "coef_"):
        np.testing.assert_allclose(ours.coef_, svc.coef_, atol=1e-4)
    np.testing.assert_allclose(ours.decision_function(X + 0.3), svc.decision_function(X + 0.3), atol=1e-3)
    np.testing.assert_array_equal(ours.predict(X + 0.3), svc.predict(X + 0.3))


def test_the_form_of_the_input_does_not_matter():
    X, y = blobs(3)
    X = X.round()
    frozen = X.copy()
    frozen.flags.writeable = False
    expected = SMOClassifier().fit(X, y).decision_function(X)
    for form in X.tolist(), X.astype(int), np.asfortranarray(X), frozen, csr_array(X), pd.DataFrame(X):
        for labels in y.astype(float), y.astype(str).astype(object), pd.Series(y):
            np.testing.assert_array_equal(SMOClassifier().fit(form, labels).decision_function(form), expected)


def test_a_refit_forgets_column_names():
    X, y = blobs(2)
    model = SMOClassifier().fit(pd.DataFrame(X, columns=list("abcdef")), y)
    with pytest.warns(UserWarning, match="feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, y), "feature_names_in_")


def test_rows_without_weight_are_left_out():
    X, y = blobs(3)
    kept = (np.arange(len(y)) % 4 > 0) & (y != 1)
    weighted = SMOClassifier(gamma=0.2, tol=1e-6).fit(X, y, np.where(kept, 1, -(y == 0).astype(int)))
    without = SVC(gamma=0.2, tol=1e-6).fit(X[kept], y[kept])
    np.testing.assert_array_equal(weighted.support_, np.flatnonzero(kept)[without.support_])
    np.testing.assert_array_equal(weighted.predict(X), without.predict(X))


@pytest.mark.parametrize("rows", [100, 1000])
def test_the_iteration_limit_is_reported(rows):
    with pytest.warns(ConvergenceWarning, match="KKT gap is .* max_iter=5"):
        model = SMOClassifier(max_iter=5).fit(*make_classification(rows, random_state=0))
    assert model.n_iter_.tolist() == [5]
    assert model.kkt_gap_[0] > model.tol


@pytest.mark.parametrize("rows", [100, 1000])
def test_features_beyond_float64_are_reported(rows):
    X, y = make_classification(rows, flip_y=0.2, random_state=0)
    with pytest.warns(ConvergenceWarning, match="Scale the features"):
        SMOClassifier("linear").fit(X + 1e7, y)
    with pytest.raises(ValueError, match="overflow"):
        SMOClassifier("poly", gamma=1).fit(X * 1e80, y)


@pytest.mark.parametrize(
    "wrong",
    [
        {"kernel": "precomputed"},
        {"C": 0},
        {"C": "1"},
        {"C": np.nan},
        {"gamma": -1},
        {"gamma": "big"},
        {"degree": 2.5},
        {"coef0": np.inf},
        {"tol": 0},
        {"class_weight": "even"},
        {"max_iter": -2},
        {"decision_function_shape": None},
    ],
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(ValueError, match=f"The '{next(iter(wrong))}' parameter"):
        SMOClassifier(**wrong).fit(*blobs(2))


def test_one_class_is_refused():
    X, y = blobs(2)
    with pytest.raises(ValueError, match="1 class"):
        SMOClassifier().fit(X, y * 0)
    with pytest.raises(ValueError, match="two classes"):
        SMOClassifier().fit(X, y, sample_weight=y)


def test_threadpoolctl_keeps_a_large_fit_on_one_thread(monkeypatch, not_under_wine):
    not_under_wine("its stand-in for Microsoft's OpenMP library does not report the limit")
    X = np.random.default_rng(0).normal(size=(1500, 50))
    started, start = [], Thread.start
    monkeypatch.setattr(Thread, "start", lambda thread: (started.append(thread), start(thread)))
    with threadpool_limits(1):
        SMOClassifier().fit(X, X[:, 0] > 0).predict(X)
    assert not started
