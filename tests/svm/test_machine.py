import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.svm import SVC

from reportgen.svm.kernels import Kernel
from reportgen.svm.machine import class_scores, train, vote
from reportgen.svm.threads import Team


def test_two_points_by_hand():
    # The widest margin between x = 1 and x = 3 is f(x) = x - 2, so both multipliers are 1/2.
    machine = train(np.array([[3.0], [1.0]]), np.array([1, 0]), Kernel("linear"), 10)
    assert machine.support.tolist() == [1, 0]
    assert machine.dual_coef.tolist() == [[-0.5, 0.5]]
    assert machine.dual_objective.tolist() == [0.5]
    assert machine.decide(np.array([[0.0], [5.0]])).tolist() == [[-2], [3]]
    assert machine.predict(np.empty((0, 1))).shape == (0,)


@pytest.mark.parametrize("classes", [2, 6])
def test_votes_and_scores_are_svcs_ties_included(classes):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(200, 2)), np.arange(200) % classes
    svc = SVC().fit(X, y)
    scores = svc.decision_function(X)
    decisions = svc.set_params(decision_function_shape="ovo").decision_function(X).reshape(200, -1)
    np.testing.assert_array_equal(vote(decisions, classes), svc.predict(X))
    np.testing.assert_allclose(class_scores(decisions, classes), scores)


@pytest.mark.parametrize(
    ("rows", "features", "classes"), [(3000, 10, 2), (2500, 110, 2), (1500, 50, 3), (1000, 120, 8)]
)
def test_threads_change_no_bit(rows, features, classes):
    X, y = make_classification(rows, features, n_informative=6, n_classes=classes, random_state=0)
    kernel = Kernel("rbf", 0.5 / features)
    alone, shared = train(X, y, kernel, 4), train(X, y, kernel, 4, team=Team(lambda: 5))
    np.testing.assert_array_equal(alone.dual_coef, shared.dual_coef)
    np.testing.assert_array_equal(alone.decide(X), shared.decide(X, Team(lambda: 3)))


def test_a_row_is_decided_alike_in_any_batch():
    X, y = make_classification(2000, 8, n_informative=7, n_redundant=0, n_classes=30, random_state=0)
    machine = train(X[:300], y[:300], Kernel("laplacian", 0.1), 1)
    np.testing.assert_array_equal(machine.decide(X)[::97], machine.decide(X[::97]))


def test_memory_is_linear_in_rows():
    X, y = make_classification(40_000, 5, class_sep=3, flip_y=0, random_state=0)
    train(X[:1000], y[:1000], Kernel("rbf", 0.1), 1)
    tracemalloc.start()
    machine = train(X, y, Kernel("rbf", 0.1), 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert machine.converged
    assert peak < 1000 * len(X)
