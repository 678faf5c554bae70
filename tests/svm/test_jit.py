import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import reportgen
from reportgen.svm.kernels import Kernel
from reportgen.svm.machine import train

UPDATE = """
from reportgen.svm.jit import on_compile
from reportgen.svm.textbook import update_pair
with on_compile(lambda: print("compiling")):
    print(update_pair(0.0, 0.0, 1.0, -1.0, -1.0, 1.0, 4.0, 1.0, 1.0))
"""
COLD, WARM = "compiling\n(0.5, 0.5)\n", "(0.5, 0.5)\n"


@pytest.fixture
def copy(tmp_path):
    """A fresh copy of the solver, which a script run in that folder imports."""
    source = Path(reportgen.__file__).parent
    shutil.copytree(source / "svm", tmp_path / "reportgen/svm", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(source / "__init__.py", tmp_path / "reportgen")
    return tmp_path


def run(script, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-c", script]
    return subprocess.run(
        command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def test_code_is_compiled_once_and_again_when_any_solver_file_changes(copy):
    assert [run(UPDATE, copy), run(UPDATE, copy)] == [COLD, WARM]
    with (copy / "reportgen/svm/intrinsics.py").open("a") as file:
        file.write("# changed\n")
    assert run(UPDATE, copy) == COLD


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not take its cache folder from HOME")
def test_it_runs_when_no_folder_is_writable(copy):
    # A file in a folder's place stops the superuser too.
    blocked = copy / "reportgen/svm/__pycache__"
    blocked.touch()
    assert run(UPDATE, copy, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == COLD
    assert not list(copy.rglob("*.nbi"))


def test_a_cpu_without_vector_or_fused_instructions_gives_the_same_bits(copy):
    script = """
import numpy as np
from reportgen.svm.kernels import Kernel
from reportgen.svm.machine import train
X, y = np.load("X.npy"), np.arange(90) % 3
print([train(X, y, Kernel(name, 0.3), 100).dual_coef.tolist() for name in ("linear", "rbf", "sigmoid")])
"""
    X, y = np.random.default_rng(0).normal(size=(90, 4)), np.arange(90) % 3
    np.save(copy / "X.npy", X)
    here = [train(X, y, Kernel(name, 0.3), 100).dual_coef.tolist() for name in ("linear", "rbf", "sigmoid")]
    assert run(script, copy, NUMBA_CPU_NAME="generic") == f"{here}\n"
