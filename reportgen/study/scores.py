"""Scores of predictions, of guessing, and of recorded fits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.results.experiments import OURS, Fit, Metric
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.splits import Rows, Split


@dataclass(frozen=True)
class Outcome:
    fit: Fit
    seconds: float
    training: float = np.nan  # the metric on training rows, where it was measured
    right: int = 0  # of the rows scored, which are training rows where a fit records no test rows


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
    return np.array([score(metric, problem.labels[s.test], majority_guess(problem, s)) for s in splits])


def baseline_correct(problem: Problem, split: Split) -> int:
    return int(np.count_nonzero(majority_guess(problem, split) == problem.labels[split.test]))


def fit_score(fit: Fit, metric: Metric) -> float:
    return fit.correct / fit.n_test if metric == "accuracy" else fit.balanced_accuracy or 0.0


def pick(outcomes: Iterable[Outcome], kernel: str | None, solver: str = OURS) -> list[Outcome]:
    return [one for one in outcomes if one.fit.kernel == kernel and one.fit.solver == solver]


def scores_of(outcomes: Iterable[Outcome], metric: Metric) -> Table:
    return np.array([fit_score(outcome.fit, metric) for outcome in outcomes])
