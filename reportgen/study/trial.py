"""A trial: one split's rows, prepared once for every candidate."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from reportgen.results.experiments import Fit, shape_of
from reportgen.study.plan import TRAINING_SCORE_ROWS
from reportgen.study.prepare import Table, prepare
from reportgen.study.problem import Problem
from reportgen.study.scores import Outcome, score
from reportgen.study.splits import Rows, Split, subset
from reportgen.svm.kernels import Kernel, resolve_gamma

Model = TypeVar("Model")
# A fit runs on one thread, whose own time leaves out waiting for others. On Windows that clock is too coarse.
clock = time.perf_counter if os.name == "nt" else time.thread_time


class Fitted(NamedTuple, Generic[Model]):
    model: Model
    predict: Callable[[Table], Rows]
    n_support: int | None
    converged: bool


@dataclass(frozen=True)
class Candidate(Generic[Model]):
    """A name and a way to fit. The kernel and C are what its fits are recorded under."""

    name: str
    fit: Callable[["Trial"], Fitted[Model]]
    kernel: Kernel
    C: float
    scores_training: bool = True


@dataclass(frozen=True)
class Trial:
    problem: Problem
    split: Split
    experiment: str
    X_train: Table
    X_test: Table
    classes: Rows  # a rare class can be absent from the training rows
    codes: Rows  # so solvers see codes without gaps
    weighted: bool

    @classmethod
    def of(cls, problem: Problem, split: Split, experiment: str, *, standardise: bool = True) -> Self:
        data = problem.data
        tables = prepare(data.features, data.X[split.train], data.X[split.test], standardise=standardise)
        classes, codes = np.unique(problem.y[split.train], return_inverse=True)
        return cls(problem, split, experiment, *tables, classes, codes, problem.weighted)

    @cached_property
    def y_test(self) -> Rows:
        return self.problem.y[self.split.test]

    @cached_property
    def weights(self) -> Table | None:
        """Of each training row, as SVC's class_weight="balanced" gives them."""
        counts = np.bincount(self.codes)
        return (len(self.codes) / (len(counts) * counts))[self.codes] if self.weighted else None

    @cached_property
    def _scored_rows(self) -> Rows:
        """Training rows of the classes that are tested, so that the two scores can be compared."""
        tested = np.flatnonzero(np.isin(self.classes[self.codes], self.y_test))
        rows = tested if len(tested) else np.arange(len(self.codes))
        return subset(rows, self.codes, TRAINING_SCORE_ROWS, self.problem.settings.seed)

    def gamma(self, kernel: str, setting: float | str) -> float:
        rooted = self.problem.settings.laplacian_scale == "root"
        return resolve_gamma(setting, self.X_train, kernel if rooted else "rbf")

    def kernels(self) -> list[Kernel]:
        """At the given settings."""
        settings = self.problem.settings
        return [
            Kernel(name, self.gamma(name, settings.gamma), settings.degree, settings.coef0)
            for name in settings.kernel
        ]

    def run(self, candidate: Candidate[Model]) -> tuple[Outcome, Model]:
        start = clock()
        fitted = candidate.fit(self)
        seconds = clock() - start
        fit = self.record(
            candidate.name, candidate.kernel, candidate.C, fitted.predict(self.X_test), *fitted[2:]
        )
        if not candidate.scores_training:
            return Outcome(fit, seconds), fitted.model
        seen, whole = self._scored_rows, len(self.codes) <= TRAINING_SCORE_ROWS
        predicted = fitted.predict(self.X_train if whole else self.X_train[seen])
        if whole:
            fit = fit.model_copy(update={"train_correct": int(np.count_nonzero(predicted == self.codes))})
        training = score(self.problem.metric, self.codes[seen], predicted[seen] if whole else predicted)
        return Outcome(fit, seconds, float(training)), fitted.model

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
            **shape_of(kernel.name, kernel.degree, kernel.coef0),
        )
