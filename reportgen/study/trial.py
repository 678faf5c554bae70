"""A trial: one split's rows, prepared once for every candidate."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from reportgen.results.experiments import Fit
from reportgen.spec import Setting
from reportgen.study.models import Contests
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
    seconds: float | None = None  # where it was trained in another process


@dataclass(frozen=True)
class Candidate(Generic[Model]):
    """A name and a way to fit. Its fits are recorded under the setting, less what was `unpassed` to it."""

    name: str
    fit: Callable[["Trial"], Fitted[Model]]
    setting: Setting | None
    scores_training: bool = True
    unpassed: tuple[str, ...] = ()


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
    against_rest: bool
    worked: bool = False  # on the worked example's rows

    @classmethod
    def of(cls, problem: Problem, split: Split, experiment: str, *, scale: str | None = None) -> Self:
        X, features = problem.X, problem.data.features
        tables = prepare(features, X[split.train], X[split.test], scale or problem.settings.scale)
        classes, codes = np.unique(problem.y[split.train], return_inverse=True)
        flags = problem.weighted, problem.against_rest, split.test is problem.holdout.test
        return cls(problem, split, experiment, *tables, classes, codes, *flags)

    @cached_property
    def y_test(self) -> Rows:
        return self.problem.labels[self.split.test]

    @property
    def contests(self) -> Contests:
        return Contests(len(self.classes), self.against_rest and len(self.classes) > 2)

    def each_against_rest(self) -> list[Self]:
        """To train on, with the class as code 1."""
        codes = ((self.codes == code).astype(np.intp) for code in range(len(self.classes)))
        return [replace(self, classes=np.arange(2), codes=one) for one in codes]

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

    @cached_property
    def _gammas(self) -> dict[tuple[str, float | str], float]:
        return {}

    def gamma(self, kernel: str, setting: float | str) -> float:
        rooted = kernel == "laplacian" and self.problem.settings.laplacian_scale == "root"
        if (key := (kernel if rooted else "rbf", setting)) not in self._gammas:
            self._gammas[key] = resolve_gamma(setting, self.X_train, key[0])
        return self._gammas[key]

    def kernel(self, setting: Setting) -> Kernel:
        gamma = self.gamma(setting.kernel, setting.gamma) if setting.gamma else 1.0
        return Kernel(setting.kernel, gamma, setting.degree or 3, setting.coef0 or 0.0)

    def run(self, candidate: Candidate[Model]) -> tuple[Outcome, Model]:
        start = clock()
        fitted = candidate.fit(self)
        seconds = fitted.seconds or clock() - start
        codes = fitted.predict(self.X_test)
        fit, right = self.record(candidate, codes, fitted.n_support, fitted.converged), self.right(codes)
        if not candidate.scores_training:
            return Outcome(fit, seconds, right=right), fitted.model
        seen = self._scored_rows
        whole = len(self.codes) <= TRAINING_SCORE_ROWS or (self.worked and self.problem.prescribed)
        predicted = fitted.predict(self.X_train if whole else self.X_train[seen])
        if whole:
            fit = fit.model_copy(update={"train_correct": int(np.count_nonzero(predicted == self.codes))})
        training = score(self.problem.metric, self.codes[seen], predicted[seen] if whole else predicted)
        return Outcome(fit, seconds, float(training), right), fitted.model

    def record(self, candidate: Candidate[Any], codes: Rows, n_support: int | None, converged: bool) -> Fit:
        predicted, setting, right = self.classes[codes], candidate.setting, self.right(codes)
        values: dict[str, Any] = dict.fromkeys(("kernel", "C", "gamma", "degree", "coef0"))
        if setting:
            values = {key: None if key in candidate.unpassed else getattr(setting, key) for key in values}
            values["gamma"] = values["gamma"] and self.gamma(setting.kernel, values["gamma"])
        if self.worked and self.problem.scored_on == "training":
            whole = len(predicted) == len(self.codes)
            values |= {
                "n_test": 0,
                "correct": 0,
                "balanced_accuracy": None,
                "train_correct": right if whole else None,
            }
        else:
            balanced = float(score("balanced_accuracy", self.y_test, predicted))
            values |= {"n_test": len(predicted), "correct": right, "balanced_accuracy": balanced}
        return Fit(
            experiment=self.experiment,
            solver=candidate.name,
            split=self.split.number,
            n_train=len(self.codes),
            n_support=n_support,
            converged=converged,
            **values,
        )

    def right(self, codes: Rows) -> int:
        return int(np.count_nonzero(self.classes[codes] == self.y_test))
