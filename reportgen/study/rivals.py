"""scikit-learn's other classifiers as candidates, each with one setting to search."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from reportgen.study.trial import Candidate, Fitted, Trial


class Rival(NamedTuple):
    estimator: str  # in sklearn
    parameter: str
    values: tuple[Any, ...]  # the first is used where nothing is tuned
    fixed: dict[str, Any]


RIVALS = {
    "logistic": Rival("linear_model.LogisticRegression", "C", (1, 0.01, 0.1, 10, 100), {"max_iter": 1000}),
    "least-squares": Rival("linear_model.RidgeClassifier", "alpha", (1e-6, 1, 10, 100), {}),
    "lda": Rival(
        "discriminant_analysis.LinearDiscriminantAnalysis", "shrinkage", (0.001, 0.1, 0.5), {"solver": "lsqr"}
    ),
    "bayes": Rival("naive_bayes.GaussianNB", "var_smoothing", (1e-9, 0.001, 0.1), {}),
    "knn": Rival(
        "neighbors.KNeighborsClassifier", "n_neighbors", (5, 1, 3, 9, 15), {"algorithm": "ball_tree"}
    ),
    "tree": Rival("tree.DecisionTreeClassifier", "max_depth", (None, 2, 4, 8), {"criterion": "entropy"}),
    "forest": Rival("ensemble.RandomForestClassifier", "max_features", ("sqrt", 0.5), {}),
    "mlp": Rival(
        "neural_network.MLPClassifier", "alpha", (0.01, 1, 10), {"hidden_layer_sizes": 32, "solver": "lbfgs"}
    ),
}


def rival(name: str, value: Any) -> Candidate[Any]:
    module, _, kind = RIVALS[name].estimator.partition(".")
    make: Callable[..., Any] = getattr(import_module(f"sklearn.{module}"), kind)

    def fit(trial: Trial) -> Fitted[Any]:
        model = make(**RIVALS[name].fixed, **{RIVALS[name].parameter: value})
        k, weights = len(trial.classes), {}
        fitting = {"random_state": trial.problem.settings.seed}
        if name == "knn":
            fitting["n_neighbors"] = min(value, len(trial.codes))
        if trial.weighted and name == "lda":
            fitting["priors"] = np.full(k, 1 / k)  # type: ignore[assignment]
        elif trial.weighted and has_fit_parameter(model, "sample_weight"):
            weights["sample_weight"] = trial.weights
        model.set_params(**{key: one for key, one in fitting.items() if key in model.get_params()})
        return Fitted(model.fit(trial.X_train, trial.codes, **weights), model.predict, None, True)

    return Candidate(name, fit, None)
