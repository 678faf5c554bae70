"""Recomputes the study with plain scikit-learn."""

from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.impute import SimpleImputer
from sklearn.model_selection import (
    GridSearchCV,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from reportgen.results.storage import read_stored, restore
from reportgen.spec import KERNELS

TABLE = pd.read_csv(files("reportgen.data") / "sonar.csv")
X, Y = TABLE.drop(columns="label").to_numpy(), TABLE.label.to_numpy()
SPLITS = list(RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=42).split(X, Y))


def model(kernel, **settings):
    chosen = (lambda A, B: np.exp(-cdist(A, B) / 60**0.5)) if kernel == "laplacian" else kernel
    return make_pipeline(StandardScaler(), SVC(kernel=chosen, **settings))


@pytest.fixture(scope="module")
def saved(sonar):
    return restore(read_stored(sonar), sonar).datasets[0]


@pytest.mark.parametrize("kernel", KERNELS)
def test_kernel_means_in_fits_csv(sonar, kernel):
    fits = pd.read_csv(sonar / "tables/fits.csv").query("experiment == 'kernels' and kernel == @kernel")
    means = (fits.correct / fits.n_test).groupby(fits.solver).mean()
    expected = cross_val_score(model(kernel), X, Y, cv=SPLITS).mean()
    assert means["svc"] == pytest.approx(expected, abs=1e-12)
    assert means["smo"] == pytest.approx(expected, abs=0.01)


def test_fits_csv_holds_the_default_plan(sonar):
    counts = (
        pd.read_csv(sonar / "tables/fits.csv")
        .query("kernel == 'rbf'")
        .groupby(["experiment", "solver"])
        .size()
    )
    assert counts["holdout"].to_dict() == {"smo": 1, "svc": 1, "textbook": 1}
    assert counts["kernels"].to_dict() == {"smo": 50, "svc": 50}
    assert counts["size"].to_dict() == {"smo": 200, "svc": 200}
    assert counts["tuned"].to_dict() == {"smo": 20}


def test_worked_example(saved):
    X_train, X_test, y_train, y_test = train_test_split(X, Y, test_size=0.2, random_state=42, stratify=Y)
    fitted = model("linear").fit(X_train, y_train)
    predicted, run = fitted.predict(X_test), saved.holdout.runs[0]
    np.testing.assert_array_equal(run.confusion, metrics.confusion_matrix(y_test, predicted))
    np.testing.assert_allclose(
        [[score.precision, score.recall, score.f1] for score in run.by_class],
        np.transpose(metrics.precision_recall_fscore_support(y_test, predicted)[:3]),
    )
    assert run.auc == pytest.approx(
        metrics.roc_auc_score(y_test, fitted.decision_function(X_test)), abs=0.005
    )
    np.testing.assert_allclose(saved.holdout.hyperplanes[0].w, fitted[-1].coef_[0], atol=5e-3)


def test_tuned_scores_come_from_a_search_of_the_training_rows(saved):
    grid = {"svc__C": 2.0 ** np.arange(-5, 9, 2), "svc__gamma": 2.0 ** np.arange(-3, 3) / 60}
    train, test = SPLITS[0]
    search = GridSearchCV(model("rbf"), grid, cv=StratifiedKFold(5, shuffle=True, random_state=42))
    search.fit(X[train], Y[train])
    fit = next(fit for fit in saved.fits if (fit.experiment, fit.kernel, fit.split) == ("tuned", "rbf", 0))
    assert (fit.C, fit.gamma) == pytest.approx(tuple(search.best_params_.values()))
    assert fit.correct == (search.predict(X[test]) == Y[test]).sum()


def test_margin_is_two_over_the_norm_of_w(saved):
    norms = [np.linalg.norm(model("linear", C=0.5).fit(X[t], Y[t])[-1].coef_) for t, _ in SPLITS[:10]]
    margin = saved.penalty.curves[0].margin[saved.penalty.Cs.index(0.5)]
    assert margin == pytest.approx(2 / np.mean(norms), rel=5e-3)


def test_reference_values_of_setosa_against_the_rest(study):
    results = study("iris", positive="setosa", stratify=False, seed=3706, C=0.6, kernel="linear")
    (plane,) = results.datasets[0].holdout.hyperplanes
    np.testing.assert_allclose(
        [*plane.w, plane.b], [-0.34938, 0.38063, -0.84932, -0.82139, -1.23059], atol=2e-3
    )
    assert len(results.datasets[0].exploration.classes) == 3


def test_three_classes_have_svcs_hyperplanes(study):
    X, y = load_iris(return_X_y=True)
    X_train, _, y_train, _ = train_test_split(X, y, test_size=0.2, random_state=42, stratify=y)
    planes = study("iris", kernel="linear").datasets[0].holdout.hyperplanes
    np.testing.assert_allclose(
        [plane.w for plane in planes], model("linear").fit(X_train, y_train)[-1].coef_, atol=5e-3
    )


def test_imputing_encoding_and_balanced_accuracy(study, blobs):
    frame = blobs((80, 20), apart=1).assign(
        colour=np.random.default_rng(1).choice(["red", "green", "blue"], 100)
    )
    frame.loc[::7, "f0"] = frame.loc[3::11, "colour"] = np.nan
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["f0", "f1", "f2"]),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()), ["colour"]),
    )
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=42)
    expected = cross_val_score(
        make_pipeline(columns, SVC(class_weight="balanced")),
        frame,
        frame.label,
        cv=folds,
        scoring="balanced_accuracy",
    )
    kernels = study(frame, kernel="rbf").datasets[0].kernels
    np.testing.assert_allclose(kernels.scores[1].values, expected)
    assert kernels.baseline == pytest.approx(0.5)


def test_the_recommended_settings_are_those_of_a_plain_grid_search(saved):
    grid = {"svc__C": 2.0 ** np.arange(-5, 9, 2), "svc__gamma": 2.0 ** np.arange(-3, 3) / 60}
    expected = GridSearchCV(model("rbf"), grid, cv=SPLITS[:10]).fit(X, Y).best_params_
    search = next(search for search in saved.tuning.searches if search.kernel == "rbf")
    assert (search.Cs[search.best[0]], search.gamma) == pytest.approx(tuple(expected.values()))


def test_a_fixed_penalty_is_unweighted_with_the_weighted_score_beside_it(study, blobs):
    frame = blobs((90, 15), apart=0.8)
    saved = study(frame, kernel="linear", C=1).datasets[0]
    folds = list(RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=42).split(frame, frame.label))

    def expected(splits, **settings):
        features = frame.drop(columns="label")
        fitted = model("linear", **settings)
        return cross_val_score(fitted, features, frame.label, cv=splits, scoring="balanced_accuracy").mean()

    assert not saved.weighting.used
    assert saved.kernels.ranked[0].score.mean == pytest.approx(expected(folds))
    beside = expected(folds, class_weight="balanced")
    assert saved.weighting.changes[0].after == pytest.approx(beside)
