"""Results of scikit-learn's SVC on standardised features, with the scaler fitted on the training rows."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from reportgen import SMOClassifier


def fit_and_count(X, y, seed, **settings):
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=seed)
    scaler = StandardScaler().fit(X_train)
    model = SMOClassifier(**settings).fit(scaler.transform(X_train), y_train)
    return model, (model.predict(scaler.transform(X_test)) == y_test).sum()


def setosa(**settings):
    X, y = load_iris(return_X_y=True)
    return fit_and_count(X, np.where(y == 0, 1, -1), 3706, C=0.6, **settings)


def test_setosa_linear():
    model, correct = setosa(kernel="linear")
    assert model.coef_[0] == pytest.approx([-0.34938, 0.38063, -0.84932, -0.82139], abs=2e-3)
    assert model.intercept_[0] == pytest.approx(-1.23059, abs=2e-3)
    assert (len(model.support_), correct) == (4, 30)


def test_setosa_rbf():
    model, correct = setosa(gamma=0.5)
    assert model.intercept_[0] == pytest.approx(-0.33657, abs=2e-3)
    assert (len(model.support_), correct) == (24, 30)


@pytest.mark.parametrize(
    ("kernel", "on_sonar", "on_iris"),
    [("linear", 35, 29), ("poly", 36, 29), ("rbf", 37, 30), ("sigmoid", 33, 27)],
)
def test_default_split(raw_sonar, kernel, on_sonar, on_iris):
    counts = [fit_and_count(*data, 42, kernel=kernel)[1] for data in (raw_sonar, load_iris(return_X_y=True))]
    assert counts == pytest.approx([on_sonar, on_iris], abs=1 if kernel == "sigmoid" else 0)
