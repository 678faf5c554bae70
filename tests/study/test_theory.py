import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from reportgen.study.theory import WATCHED_UPDATES, demonstrations, first_steps, worked_step
from reportgen.svm.textbook import solve_textbook


def margins(plane, fit):
    return np.array(fit.labels) * (np.array(fit.points) @ plane.w + plane.b)


@pytest.mark.parametrize("seed", [*range(40), 2**32 - 1])
def test_what_the_captions_say_holds_for_any_seed(seed):
    theory = demonstrations(seed)
    for fit in (theory.widest, theory.hard, theory.lifted):
        assert margins(fit, fit).min() == pytest.approx(1, abs=1e-3)
        assert margins(fit, fit)[list(fit.support)] == pytest.approx(1, abs=1e-3)
    for rival in theory.rivals:
        assert 0 < margins(rival, theory.widest).min() / np.hypot(*rival.w) < theory.widest.margin / 2
    assert 2 * theory.hard.margin < min(theory.soft.margin, theory.widest.margin)
    assert margins(theory.soft, theory.soft)[-1] < 0.5
    assert theory.unlike.y[0] != theory.unlike.y[1] and theory.unlike.clipped
    assert theory.alike.y[0] == theory.alike.y[1] and not theory.alike.clipped


def test_the_fits_are_those_of_svc():
    theory = demonstrations(42)
    for fit in (theory.widest, theory.hard, theory.soft, theory.lifted):
        reference = SVC(kernel="linear", C=fit.C, tol=1e-8).fit(fit.points, fit.labels)
        assert fit.w == pytest.approx(reference.coef_[0], abs=2e-3)
        assert fit.b == pytest.approx(reference.intercept_[0], abs=2e-3)


def test_a_step_worked_by_hand():
    # x = 2 and -1, so eta = 9 and the peak is at 2/9. C = 0.2 clips it, and w becomes 0.6.
    step = worked_step(np.array([[4.0, -2], [-2, 1]]), np.array([1, -1]), 0.2, 0, "linear", [7, 9])
    assert (step.number, step.rows, step.errors, step.eta, step.L, step.H) == (1, (7, 9), (-1, 1), 9, 0, 0.2)
    assert step.unclipped == pytest.approx(2 / 9)
    assert step.new_alpha == (0.2, 0.2)
    assert step.candidates == pytest.approx((1 - 1.2, -1 + 0.6))
    assert step.new_b == pytest.approx(-0.3)
    assert step.gain == pytest.approx(0.4 - 0.6**2 / 2)


@pytest.fixture
def problem():
    y = np.resize([1.0, -1.0], 50)
    return rbf_kernel(np.random.default_rng(1).normal(size=(50, 3)) + 0.4 * y[:, None]), y


def test_every_step_follows_from_the_definitions(problem):
    K, y = problem
    alpha, b = np.zeros(len(y)), 0.0

    def objective(a):
        return a.sum() - (a * y) @ K @ (a * y) / 2

    steps = first_steps(K, y, 1.0, 3, "rbf", range(len(y)))
    assert len(steps) == WATCHED_UPDATES
    for step in steps:
        i, j = pair = list(step.rows)
        assert step.alpha == pytest.approx(alpha[pair])
        assert step.errors == pytest.approx((K @ (alpha * y) + b - y)[pair])
        # Search the whole feasible segment for the best point.
        trials = np.tile(alpha, (1001, 1))
        trials[:, j] = np.linspace(0, 1, 1001)
        trials[:, i] += y[i] * y[j] * (alpha[j] - trials[:, j])
        trials = trials[(trials[:, i] > -1e-9) & (trials[:, i] < 1 + 1e-9)]
        assert trials[[0, -1], j] == pytest.approx((step.L, step.H), abs=1.1e-3)
        assert step.new_alpha == pytest.approx(max(trials, key=objective)[pair], abs=1.1e-3)

        before = objective(alpha)
        alpha[pair], b = step.new_alpha, step.new_b
        assert step.gain == pytest.approx(objective(alpha) - before)
        assert step.candidates == pytest.approx((y - K @ (alpha * y))[pair])
        chosen = step.candidates[step.free.index(True)] if any(step.free) else np.mean(step.candidates)
        assert step.new_b == pytest.approx(chosen)


def test_the_steps_are_those_of_the_compiled_run():
    y = np.array([1.0, -1, 1, -1])
    K = rbf_kernel(np.array([[0.0], [1], [1.5], [3]]))
    solution, steps = solve_textbook(K, y, 1.0, seed=5), first_steps(K, y, 1.0, 5, "rbf", range(4))
    alpha = np.zeros(4)
    for step in steps:
        alpha[list(step.rows)] = step.new_alpha
    assert len(steps) == solution.iterations
    assert (*alpha, steps[-1].new_b) == pytest.approx((*solution.alpha, solution.b))


def test_the_chosen_step_is_instructive_and_leaves_the_global_generator_alone(problem):
    np.random.seed(0)
    step = worked_step(*problem, 1.0, 3, "rbf", range(1, 51))
    assert step.number > 1 and step.clipped and any(step.free)
    assert np.random.random() == np.random.RandomState(0).random()


def test_identical_rows_give_no_step():
    assert worked_step(np.ones((4, 4)), np.array([1, -1, 1, -1]), 1.0, 0, "rbf", range(4)) is None
