"""Fits and scores on one split."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

from reportgen.errors import InputError
from reportgen.results.experiments import Fit, Metric
from reportgen.study.prepare import Table, prepare
from reportgen.study.problem import Problem
from reportgen.study.splits import Rows, Split, subset
from reportgen.svm.kernels import Kernel, resolve_gamma
from reportgen.svm.machine import Machine, train

SVC_KERNELS = ("linear", "poly", "rbf", "sigmoid")  # SVC takes any other as a precomputed matrix
SVC_MAX_ITER = 1_000_000  # without a limit, a huge C keeps SVC busy for hours
TRAINING_SCORE_ROWS = 2_000
# A fit runs on one thread, whose own time leaves out waiting for others. On Windows that clock is too coarse.
clock = time.perf_counter if os.name == "nt" else time.thread_time


def score(metric: Metric, truth: Rows, predicted: NDArray[Any]) -> Any:
    """The metric along the last axis. Balanced accuracy averages over the classes that are present."""
    right = predicted == truth
    if metric == "accuracy":
        return right.mean(axis=-1)
    counts = np.bincount(truth)
    return (right / counts[truth]).sum(axis=-1) / np.count_nonzero(counts)


def majority_guess(problem: Problem, split: Split) -> Rows:
    return np.full(len(split.test), np.bincount(problem.y[split.train]).argmax())


def baselines(problem: Problem, splits: Iterable[Split], metric: Metric) -> Table:
    return np.array([score(metric, problem.y[s.test], majority_guess(problem, s)) for s in splits])


def baseline_correct(problem: Problem, split: Split) -> int:
    return int(np.count_nonzero(majority_guess(problem, split) == problem.y[split.test]))


def fit_score(fit: Fit, metric: Metric) -> float:
    return fit.correct / fit.n_test if metric == "accuracy" else fit.balanced_accuracy


@dataclass(frozen=True)
class Outcome:
    fit: Fit
    seconds: float
    training: float = np.nan  # the metric on training rows; measured for our solver only


def pick(outcomes: Iterable[Outcome], kernel: str, solver: str = "smo") -> list[Outcome]:
    return [one for one in outcomes if one.fit.kernel == kernel and one.fit.solver == solver]


def scores_of(outcomes: Iterable[Outcome], metric: Metric) -> Table:
    return np.array([fit_score(outcome.fit, metric) for outcome in outcomes])


class Trial:
    """A split's rows, prepared once for every kernel and solver."""

    def __init__(self, problem: Problem, split: Split, experiment: str, *, standardise: bool = True) -> None:
        self.problem, self.split, self.experiment = problem, split, experiment
        data = problem.data
        self.X_train, self.X_test = prepare(
            data.features, data.X[split.train], data.X[split.test], standardise=standardise
        )
        self.y_test = problem.y[split.test]
        # A rare class can be absent from the training rows; solvers see codes without gaps.
        self.classes, self.codes = np.unique(problem.y[split.train], return_inverse=True)

    @cached_property
    def _scored_rows(self) -> Rows:
        """Training rows of the classes that are tested, so that the two scores can be compared."""
        tested = np.flatnonzero(np.isin(self.classes[self.codes], self.y_test))
        rows = tested if len(tested) else np.arange(len(self.codes))
        return subset(rows, self.codes, TRAINING_SCORE_ROWS, self.problem.settings.seed)

    def kernels(self) -> list[Kernel]:
        settings = self.problem.settings
        gamma = resolve_gamma(settings.gamma, self.X_train)
        return [Kernel(name, gamma, settings.degree, settings.coef0) for name in settings.kernel]

    def record(
        self, solver: str, kernel: Kernel, C: float, codes: Rows, n_support: int | None, converged: bool
    ) -> Fit:
        predicted = self.classes[codes]
        return Fit(
            experiment=self.experiment,
            solver=solver,
            kernel=kernel.name,
            split=self.split.number,
            n_train=len(self.codes),
            n_test=len(predicted),
            correct=int(np.count_nonzero(predicted == self.y_test)),
            n_support=n_support,
            balanced_accuracy=float(score("balanced_accuracy", self.y_test, predicted)),
            C=C,
            gamma=kernel.gamma if kernel.uses_gamma else None,
            converged=converged,
        )

    def smo(self, kernel: Kernel, C: float, max_iter: int = -1) -> tuple[Outcome, Machine]:
        start = clock()
        machine = train(self.X_train, self.codes, kernel, C, max_iter=max_iter)
        seconds = clock() - start
        fit = self.record(
            "smo", kernel, C, machine.predict(self.X_test), len(machine.support), machine.converged
        )
        seen = self._scored_rows
        training = score(self.problem.metric, self.codes[seen], machine.predict(self.X_train[seen]))
        return Outcome(fit, seconds, float(training)), machine

    def svc(self, kernel: Kernel, C: float) -> tuple[Outcome, SVC]:
        start = clock()
        model = SVC(
            kernel=kernel.name if kernel.name in SVC_KERNELS else "precomputed",
            C=C,
            gamma=kernel.gamma,
            degree=kernel.degree,
            coef0=kernel.coef0,
            max_iter=SVC_MAX_ITER,
            decision_function_shape="ovo",
            random_state=0,  # unused without probabilities, but None would draw from NumPy's global state
        )
        try:
            model.fit(self.svc_input(kernel, self.X_train), self.codes)
        except ValueError as error:  # the rows are finite and hold two classes, so this is overflow
            raise InputError(
                f"{self.problem.data.name}: the {kernel.name} kernel's values are too large for SVC. "
                "Lower --gamma, --degree or --coef0."
            ) from error
        seconds = clock() - start
        codes = model.predict(self.svc_input(kernel, self.X_test))
        fit = self.record("svc", kernel, C, codes, len(model.support_), model.fit_status_ == 0)
        return Outcome(fit, seconds), model

    def svc_input(self, kernel: Kernel, X: Table) -> Table:
        return X if kernel.name in SVC_KERNELS else kernel(X, self.X_train)


def both_solvers(problem: Problem, split: Split, experiment: str) -> list[Outcome]:
    """Every kernel on our solver, and on SVC where the plan affords it."""
    trial = Trial(problem, split, experiment)
    C, kernels = problem.settings.C, trial.kernels()
    outcomes = [trial.smo(kernel, C)[0] for kernel in kernels]
    if split.number < problem.plan.svc_splits:
        outcomes += [trial.svc(kernel, C)[0] for kernel in kernels]
    return outcomes
