"""Students' solvers, as they are written. Each wraps SVC, so any fault found is ours."""

import json
from pathlib import Path

import pytest

from reportgen.errors import InputError

CORE = """
import numpy as np
from sklearn.svm import SVC

def solve(X, y, **settings):
    model, alphas = SVC(**settings).fit(X, np.ravel(y)), np.zeros(len(y))
    alphas[model.support_] = abs(model.dual_coef_[0])
    return model, alphas, model.intercept_[0]
"""
SIGMA = """
class S:
    def __init__(self, C, sigma=1.0):
        self.C, self.sigma = C, sigma
    def fit(self, X, y):
        self.model, self.alphas, self.b = solve(X, y, C=self.C, gamma=1 / (2 * self.sigma**2))
    def predict(self, X):
        return self.model.predict(X)
"""
NAMED = """
class S:
    def __init__(self, kernel, C, gamma):
        if kernel not in ("linear", "gaussian"):
            raise ValueError(kernel)
        self.settings = dict(kernel=kernel.replace("gaussian", "rbf"), C=C, gamma=gamma)
    def train(self, X, y):
        self.model = solve(X, y, **self.settings)[0]
    def predict(self, x):
        return self.model.predict([list(map(float, x))])[0]
"""
FUNCTION = """
from numpy import *
def S(dataMatIn, classLabels, C, toler, maxIter):
    assert classLabels.shape[1] == 1
    _, alphas, b = solve(dataMatIn, classLabels, kernel="linear", C=C, tol=toler)
    return asmatrix(-b), asmatrix(alphas).T
"""
PAIR = """
def S(X, y, C, kTup=("lin", 0)):
    kernel = dict(kernel="linear") if kTup[0] == "lin" else dict(kernel="rbf", gamma=1 / kTup[1] ** 2)
    return solve(X, y, C=C, **kernel)[:0:-1]
"""
SKELETON = """
class S:
    def __init__(self, dim):
        self.dim, self.losses = dim, [3.0, 2.0, 1.5]
    def fit(self, X, y):
        assert X.shape[1] == self.dim
        self.model = solve(X, y, kernel="linear", C=0.001)[0]
    def predict(self, X):
        return self.model.predict(X)
"""


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return f"{name}:S"


def found(results, kind, solver="own"):
    return [one for one in results.findings if one.kind == kind and one.solver == solver]


def test_every_form_is_accepted_and_agrees(here, study, blobs):
    write("core.py", CORE)
    forms = {SIGMA: ["rbf"], NAMED: ["linear", "rbf"], FUNCTION: ["linear"], PAIR: ["linear", "rbf"]}
    source = "from core import solve\n" + "".join(
        form.replace(" S", f" S{at}", 1) for at, form in enumerate(forms)
    )
    write("all.py", source)
    solvers = [f"all.py:S{at}" for at in range(len(forms))]
    results = study(blobs((25, 25), apart=1), solver=solvers, kernel=["linear", "poly", "rbf"], C=3, folds=2)
    for name, kernels in zip(("own", "own-2", "own-3", "own-4"), forms.values(), strict=True):
        assert [one.kernels for one in found(results, "own_solver_agrees", name)] == [kernels]
    assert [one.plain_sigma for one in results.datasets[0].own.adapters] == [False, False, False, True]
    assert list(results.own_files.values()) == ["all.py:S0", "core.py"]


def test_it_makes_the_experiments_and_is_not_blamed_for_a_setting_that_it_lacks(here, study, blobs):
    cells = ["%matplotlib inline\nimport not_installed", CORE, "data = load_it()", SKELETON, "S(2).fit(data)"]
    write("mine.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]}))
    results = study(blobs((20, 40), apart=3), solver="mine.ipynb:S", kernel="linear", folds=2)
    saved = results.datasets[0]
    assert (saved.shown.holdout.runs[0].correct, saved.holdout.runs[0].correct) == (8, 12)  # it only guesses
    assert {fit.experiment for fit in saved.fits if fit.solver == "own"} == {
        "holdout",
        "regions",
        "kernels",
        "size",
    }
    assert {fit.C for fit in saved.fits if fit.solver == "own"} == {None}
    assert [one.unpassed for one in found(results, "own_solver_unchecked")] == [("C",)]
    assert found(results, "own_solver_differs") == []
    assert saved.own.histories[0].values == (3, 2, 1.5)
    assert "load_it" not in results.own_solver.source


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("from numpy import *\ndef smo(X, y): pass", "Choose from: smo\\."),
        ("def S(X, y, rate): pass", "(?s)needs rate.*solver_options.*class Adapter"),
        ("def S(X, y): return 1", "(?s)no way to predict.*class Adapter"),
        ("def S(X, y):\n    import os\n    os._exit(3)", "ended Python itself"),
        ("def S(X, y):\n    input()", "line 2: EOFError"),
        ("def S(X, y)\n", "line 1: SyntaxError"),
    ],
)
def test_a_form_that_cannot_be_used(here, study, source, advice):
    with pytest.raises(InputError, match=advice):
        study("iris", solver=write("mine.py", source), kernel="linear")


def test_one_that_never_ends_is_stopped(here, cli):
    solver = write("mine.py", "def S(X, y):\n    while True:\n        print('again')")
    result = cli("build", "--dataset", "iris", "--solver", solver, "--time-limit", 1.5, "--jobs", 1)
    assert (result.status, result.err.count("again"), "raise --time-limit" in result.err) == (2, 1, True)


def test_prints_go_to_a_log_and_only_its_own_files_train_it_again(here, draft, capfd):
    trace = here / "trained"
    helper = "import os\ndef note():\n    os.chdir('..')\n    print('step')\n"
    helper += f"    open({str(trace)!r}, 'a').write('.')\n"
    write("helper.py", helper)
    example = (Path(__file__).parents[2] / "examples/my_smo.py").read_text(encoding="utf-8")
    source = example.replace("        K, alpha,", "        note()\n        K, alpha,").replace(
        "C, gamma):", "C, gamma, mine):"
    )
    write("mine.py", "from helper import note\n" + source)
    options = {
        "solver": "mine.py:MySMO",
        "solver_options": {"mine": 1},
        "classes": ["setosa", "virginica"],
        "folds": 2,
    }
    draft(**options)
    fits = trace.stat().st_size
    assert (Path("out/solver.log").read_text().count("step"), Path.cwd()) == (fits, here)
    assert "step" not in "".join(capfd.readouterr())
    draft(**options, author="A", compare="lda")
    assert trace.stat().st_size == fits
    write("helper.py", helper + "# edited")
    draft(**options)
    assert trace.stat().st_size == 2 * fits
