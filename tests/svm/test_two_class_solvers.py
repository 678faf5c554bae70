import ast
import inspect
from functools import partial

import numpy as np
import pytest
from sklearn.svm import SVC

from reportgen.svm import textbook
from reportgen.svm.audit import audit
from reportgen.svm.kernels import Kernel
from reportgen.svm.machine import solve_traced
from reportgen.svm.textbook import LISTING, bounds, solve_textbook, update_pair


@pytest.mark.parametrize("name", ["linear", "poly", "rbf", "laplacian"])
@pytest.mark.parametrize("solve", [solve_traced, partial(solve_textbook, seed=1)])
def test_both_reach_svcs_optimum(sonar, reference, name, solve):
    X, codes = sonar
    K, y = Kernel(name, 1 / 60)(X, X), 2 * codes - 1
    svc = SVC(kernel="precomputed", tol=1e-6).fit(K, y)
    solution = solve(K, y, 1)
    objective, gap = audit(K, y, solution.alpha, 1)
    assert solution.converged
    assert gap < 0.01
    assert objective == pytest.approx(reference.check(svc, K, codes, 1)[0][0], rel=1e-5)
    assert K @ (solution.alpha * y) + solution.b == pytest.approx(svc.decision_function(K), abs=0.02)
    updates, objectives = np.transpose(solution.trace)
    assert len(updates) <= 60
    assert solution.trace[-1] == (solution.iterations, pytest.approx(objective))
    assert np.all(np.diff(updates) > 0)
    assert np.all(np.diff(objectives) >= 0)


def test_the_seed_alone_decides_the_textbook_path(sonar):
    X, codes = sonar
    K = Kernel("rbf", 1 / 60)(X, X)
    first, again, other = (solve_textbook(K, 2 * codes - 1, 1, seed=seed).trace for seed in (5, 5, 2**32 - 1))
    assert first == again != other


def test_the_textbook_solver_gives_up_and_says_so():
    random = np.random.default_rng(0)
    X = random.normal(size=(30, 2))
    solution = solve_textbook(X @ X.T, np.arange(30) % 2 * 2 - 1, 1e9, seed=0)
    assert not solution.converged
    assert 0 < solution.iterations <= 30 * textbook.MAX_SWEEPS


def test_one_pair_update_by_hand():
    # a_j moves by y_j (E_i - E_j) / eta = 1/2, and a_i follows; with C = 1/4 both are clipped.
    assert update_pair(0.0, 0.0, 1.0, -1.0, -1.0, 1.0, 4.0, 1.0, 1.0) == (0.5, 0.5)
    assert update_pair(0.0, 0.0, 1.0, -1.0, -1.0, 1.0, 4.0, 0.25, 0.25) == (0.25, 0.25)
    assert bounds(0.75, 0.5, True, 1.0, 1.0) == (0.25, 1)
    assert bounds(0.75, 0.5, False, 1.0, 1.0) == (0, 0.75)


def test_audit_by_hand():
    # x = 1 and x = 3 under the linear kernel: W(a) = 2a - 2a^2, and the gap is |2 - 4a| inside the box.
    K, y = np.array([[1, 3], [3, 9]]), np.array([-1, 1])
    assert audit(K, y, np.array([0, 0]), 1) == (0, 2)
    assert audit(K, y, np.array([0.25, 0.25]), 1) == (0.375, 1)
    assert audit(K, y, np.array([0.25, 0.25]), 0.25) == (0.375, 0)
    assert audit(K, y, np.array([0.5, 0.5]), 1) == (0.5, 0)


def test_the_listing_fits_a_report_in_any_language():
    source = "\n".join(map(inspect.getsource, LISTING))
    functions = ast.parse(source).body
    assert [function.name for function in functions] == ["smo", "update_pair", "bounds"]
    assert not any(map(ast.get_docstring, functions))
    assert "#" not in source
    assert len(source.splitlines()) <= 60
    assert max(map(len, source.splitlines())) <= 88
