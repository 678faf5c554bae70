"""Measures what can explain a kernel's score: its matrix, and whether hyperplanes separate the classes."""

from itertools import combinations

import numpy as np
from scipy.optimize import linprog

from reportgen.results.experiments import Diagnosis, KernelMatrix
from reportgen.study.catalogue import experiment
from reportgen.study.models import contest_rows
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.svm.kernels import Kernel
from reportgen.wording import later

MATRIX_ROWS = 300
NEAR_ZERO, SATURATED = 0.01, 0.95
MOST_CLASSES, MOST_CELLS = 10, 150_000  # for the linear programs


@experiment(later("looking into the kernels"))
def run(progress: Progress) -> tuple[Diagnosis, list[Outcome]]:
    problem = progress.problem
    split = problem.shrunk(problem.holdout, MATRIX_ROWS)
    scaled, raw = (Trial.of(problem, split, "diagnosis", scale=scale) for scale in (None, "none"))
    part = Diagnosis(
        rows=len(split.train),
        near_zero=NEAR_ZERO,
        saturated=SATURATED,
        matrices=tuple(_matrix(scaled.kernel(one), scaled.X_train) for one in problem.given),
        raw=tuple(_matrix(raw.kernel(one), raw.X_train) for one in problem.given if one.kernel == "sigmoid"),
        separable=_separable(problem),
    )
    return part, []


def _matrix(kernel: Kernel, X: Table) -> KernelMatrix:
    K = kernel(X, X)
    between = np.abs(K[~np.eye(len(K), dtype=bool)])
    eigenvalues = np.zeros(1) if kernel.positive_semidefinite else np.linalg.eigvalsh(K)
    return KernelMatrix(
        kernel=kernel.name,
        median=float(np.median(between)),
        near_zero=float(np.mean(between < NEAR_ZERO)),
        saturated=float(np.mean(between > SATURATED)),
        negative=float(np.mean(eigenvalues < -1e-6 * np.abs(eigenvalues).max())),
    )


def _separable(problem: Problem) -> tuple[bool | None, ...]:
    """For each pair of classes. A large table is sampled, which can prove only the negative."""
    if len(problem.classes) > MOST_CLASSES:
        return ()
    rows = np.arange(len(problem.y))
    sample = problem.sample(rows, min(2_000, MOST_CELLS // problem.columns))
    trial = Trial.of(problem, Split(0, sample, rows[:0]), "diagnosis")
    answers = []
    for pair in combinations(range(len(problem.classes)), 2):
        chosen, y = contest_rows(trial.codes, pair)
        # A hard margin exists if some w and b give y(w·x + b) ≥ 1 for every row.
        limits = -y[:, None] * np.column_stack([trial.X_train[chosen], np.ones(len(y))])
        status = linprog(np.zeros(limits.shape[1]), limits, -np.ones(len(y)), bounds=(None, None)).status
        answers.append(False if status == 2 else True if status == 0 and len(sample) == len(rows) else None)
    return tuple(answers)
