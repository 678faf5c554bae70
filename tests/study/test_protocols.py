"""Each protocol that a teacher can set, against plain scikit-learn."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.datasets import load_iris, make_moons
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, StratifiedKFold, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from reportgen import SMOClassifier
from reportgen.errors import InputError
from reportgen.spec import CLASSIFIERS

IRIS = load_iris(return_X_y=True)
FIVE = pd.DataFrame({"a": [1, 2, 3, 2, 3], "b": [2, 3, 3, 1, 2], "label": [1, 1, 1, -1, -1]})


def moons(rows, seed):
    X, y = make_moons(rows, noise=0.3, random_state=seed)
    return X.round(5), y


def table(X, y=None):
    frame = pd.DataFrame(X, columns=["a", "b"])
    return frame if y is None else frame.assign(label=y)


def fits(results, experiment, solver="smo"):
    return [one for one in results.datasets[0].fits if (one.experiment, one.solver) == (experiment, solver)]


def right(model, X, y):
    return int((model.predict(X) == y).sum())


def test_lists_with_given_validation_and_test_rows(study):
    train, validation, test = moons(90, 0), moons(60, 1), moons(70, 2)
    Cs, sigmas = (0.1, 1, 30), (0.1, 0.5, 2)
    given = {"validation": table(*validation), "test": table(*test)}
    results = study(table(*train), given=given, kernel="rbf", C="0.1,1,30", sigma=sigmas, scale="none")
    models = [SVC(C=C, gamma=1 / (2 * sigma**2)).fit(*train) for C, sigma in product(Cs, sigmas)]
    saved = results.datasets[0]
    assert [(f.C, f.train_correct, f.correct, f.n_test) for f in fits(results, "grid")] == [
        (model.C, right(model, *train), right(model, *test), 70) for model in models
    ]
    assert [row.n_support for row in saved.grid.rows] == pytest.approx(
        [len(m.support_) for m in models], abs=1
    )
    best = max(models, key=lambda model: model.score(*validation))
    assert (saved.tested.setting.C, saved.tested.setting.gamma) == (best.C, best.gamma)
    assert saved.tested.correct == saved.holdout.runs[0].correct == right(best, *test)
    assert saved.tested.interval == pytest.approx(tuple(binomtest(saved.tested.correct, 70).proportion_ci()))
    assert len(saved.grid.boundaries[0].models) == 9


def test_a_list_is_cross_validated_and_is_tunings_grid(study):
    X, y = moons(100, 3)
    results = study(table(X, y), kernel="poly", C=[0.01, 5], degree=[2, 3], coef0=1, folds=4, test_size=0.3)
    X_train, _, y_train, _ = train_test_split(X, y, test_size=0.3, random_state=42, stratify=y)
    model, grid = (
        make_pipeline(StandardScaler(), SVC(kernel="poly", coef0=1)),
        {"svc__C": [0.01, 5], "svc__degree": [2, 3]},
    )
    search = GridSearchCV(model, grid, cv=StratifiedKFold(4, shuffle=True, random_state=42)).fit(
        X_train, y_train
    )
    assert [row.validation for row in results.datasets[0].grid.rows] == pytest.approx(
        search.cv_results_["mean_test_score"]
    )
    outer = RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=42).split(X, y)
    for fit, (train, test) in zip(fits(results, "tuned"), outer, strict=False):
        search = GridSearchCV(model, grid, cv=StratifiedKFold(5, shuffle=True, random_state=42)).fit(
            X[train], y[train]
        )
        assert (fit.C, fit.degree, fit.correct) == (
            *search.best_params_.values(),
            right(search, X[test], y[test]),
        )
    assert len(fits(results, "tuned")) == 5


@pytest.mark.parametrize("lists", [{}, {"C": [0.1, 10]}])
def test_the_given_test_rows_choose_nothing(study, lists):
    train, (X, y) = table(*moons(50, 0)), moons(40, 1)
    honest, turned = (
        study(
            train, given={"test": test}, kernel=["linear", "rbf"], quick=False, repeats=1, **lists
        ).datasets[0]
        for test in (table(X, y), table(3 * X, 1 - y))
    )
    assert (honest.tested.setting, honest.tuning, honest.holdout.featured) == (
        turned.tested.setting,
        turned.tuning,
        turned.holdout.featured,
    )
    assert honest.tested.correct > turned.tested.correct


def test_rows_without_labels_are_predicted_from_all_the_others(here, draft):
    train, (X, _) = moons(60, 0), moons(25, 1)
    draft(table(*train), test=table(X), kernel="rbf", C=3)
    wanted = make_pipeline(StandardScaler(), SVC(C=3)).fit(*train).predict(X)
    assert pd.read_csv("out/tables/predictions.csv").to_numpy().tolist() == [
        list(one) for one in enumerate(wanted, 1)
    ]


def test_minmax_folds_repeats_sizes_and_chosen_classes(study):
    results = study(
        "iris",
        kernel="rbf",
        classes=["versicolor", "virginica"],
        scale="minmax",
        folds=10,
        repeats=3,
        sizes="20,0.5,1",
    )
    X, y = (part[50:] for part in IRIS)
    splits = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=42).split(X, y)
    model = make_pipeline(MinMaxScaler(), SVC())
    assert [fit.correct for fit in fits(results, "kernels")] == [
        right(model.fit(X[a], y[a]), X[b], y[b]) for a, b in splits
    ]
    assert results.datasets[0].sizes.sizes == (20, 45, 90)


def test_a_split_in_three(study):
    holdout = study("iris", kernel="linear", test_size=0.3, validation_size=0.3).datasets[0].holdout
    assert (holdout.n_train, holdout.n_validation, holdout.n_test) == (60, 45, 45)


@pytest.mark.parametrize(("schemes", "experiment"), [("ovo,ovr", "ovr"), ("ovr", "kernels")])
def test_one_against_the_rest(study, schemes, experiment):
    results, (X, y) = study("iris", kernel="linear", multiclass=schemes), IRIS
    splits = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=42).split(X, y)
    model = make_pipeline(StandardScaler(), OneVsRestClassifier(SVC(kernel="linear")))
    assert [fit.correct for fit in fits(results, experiment)] == [
        right(model.fit(X[a], y[a]), X[b], y[b]) for a, b in splits
    ]
    X_train, _, y_train, _ = train_test_split(X, y, test_size=0.2, random_state=42, stratify=y)
    alone = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    errors = [120 - right(alone.fit(X_train, y_train == c), X_train, y_train == c) for c in range(3)]
    assert [one.train_errors for one in results.datasets[0].multiclass.each] == errors


def test_a_compared_classifier_is_searched_inside_the_svms_splits(study):
    results, (X, y) = study("iris", kernel="linear", compare="knn", quick=False, repeats=1), IRIS
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(algorithm="ball_tree"))
    outer = RepeatedStratifiedKFold(n_splits=5, n_repeats=1, random_state=42).split(X, y)
    for fit, (a, b) in zip(fits(results, "compare", "knn"), outer, strict=True):
        inner = list(StratifiedKFold(5, shuffle=True, random_state=42).split(X[a], y[a]))[:3]
        search = GridSearchCV(model, {"kneighborsclassifier__n_neighbors": [5, 1, 3, 9, 15]}, cv=inner)
        assert (fit.kernel, fit.correct) == (None, right(search.fit(X[a], y[a]), X[b], y[b]))


def test_every_classifier_learns_imbalanced_classes(study, blobs):
    results = study(blobs((40, 10), apart=4), kernel="linear", compare=CLASSIFIERS, folds=2, repeats=1)
    assert {
        one.name: one.score.mean > 0.85 for one in results.datasets[0].classifiers.entrants
    } == dict.fromkeys(("svm", *CLASSIFIERS), True)


def test_the_five_point_exercise_gives_its_hand_solution(study):
    results = study(FIVE, kernel="linear", C="inf", test_size=0, scale="none")
    saved = results.datasets[0]
    (plane,), vectors = saved.holdout.hyperplanes, saved.samples.support["linear"]
    assert (*plane.w, plane.b) == pytest.approx((-1, 2, -2))
    assert {one.row: one.alpha for one in vectors} == pytest.approx({1: 0.5, 3: 2, 5: 2.5})
    assert (saved.kernels, fits(results, "holdout")[0].train_correct, fits(results, "holdout")[0].n_test) == (
        None,
        5,
        0,
    )
    with pytest.raises(InputError, match="--test-size 0"):
        study(FIVE)


def test_support_vectors_and_mistakes_by_row(study):
    X, y = moons(40, 0)
    samples = study(table(X, y), kernel="rbf", C=5, gamma=2, test_size=0, scale="none").datasets[0].samples
    model = SVC(C=5, gamma=2, tol=1e-6).fit(X, y)
    alphas = dict(zip(model.support_ + 1, np.abs(model.dual_coef_[0]), strict=True))
    assert {one.row: one.alpha for one in samples.support["rbf"]} == pytest.approx(alphas, abs=0.05)
    assert {one.row for one in samples.support["rbf"] if one.bounded} == {
        row for row in alphas if alphas[row] == 5
    }
    assert [one.row for one in samples.mistakes["rbf"]] == (
        np.flatnonzero(model.predict(X) != y) + 1
    ).tolist()


def test_a_kernel_without_a_hard_margin_is_left_out_or_marked(study):
    alone = study("iris", kernel=["linear", "rbf", "sigmoid"], C="inf")
    assert [(one.kernel, one.classes) for one in alone.inseparable] == [
        ("linear", ("versicolor", "virginica")),
        ("sigmoid", ()),
    ]
    assert fits(alone, "holdout")[0].train_correct == 120
    listed = study("iris", kernel="linear", C=[1, "inf"], test_size=0)
    assert [row.correct is None for row in listed.datasets[0].grid.rows] == [False, True]
    assert {fit.C for fit in fits(listed, "tuned")} == {1}


def test_the_estimators_hard_margin():
    X, y = IRIS
    hard, reference = (
        SMOClassifier("linear", C=np.inf).fit(X[:100], y[:100]),
        SVC(kernel="linear", C=1e8).fit(X[:100], y[:100]),
    )
    np.testing.assert_allclose(hard.coef_, reference.coef_, atol=2e-3)
    with pytest.raises(ValueError, match="1 and 2 are not separable"):
        SMOClassifier("linear", C=np.inf).fit(X, y)
