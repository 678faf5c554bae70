"""Searches one kernel's settings on some folds, widening the grid while that still gains."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import inf
from typing import Any, NamedTuple

import numpy as np

from reportgen.spec import Setting, shape_of
from reportgen.study.findings import rule
from reportgen.study.plan import PENALTIES
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.scores import score
from reportgen.study.splits import Rows
from reportgen.study.trial import Trial
from reportgen.svm.kernels import Kernel
from reportgen.svm.sweep import sweep

FACTORS = tuple(2.0**power for power in range(-3, 3))
COARSE_PENALTIES, COARSE_FACTORS = (0.125, 0.5, 2.0, 8.0), (0.25, 1.0, 4.0)
DEGREES, COEF0S = (2, 3), (0.0, 1.0)
LIMITS = {"Cs": (2.0**-11, 2.0**15), "factors": (2.0**-10, 2.0**8), "degrees": (2, 6)}
STEPS_PER_ROW = 50  # a setting that needs more updates is scored as it stands then


class Point(NamedTuple):
    degree: int
    coef0: float
    C: float
    factor: float  # times the kernel's `scale` value of gamma

    def setting(self, name: str, trial: Trial) -> Setting:
        gamma = None if name == "linear" else self.factor * trial.gamma(name, "scale")
        return Setting(kernel=name, C=self.C, gamma=gamma, **shape_of(name, self.degree, self.coef0))


@dataclass(frozen=True)
class Grid:
    degrees: tuple[int, ...]
    coef0s: tuple[float, ...]
    Cs: tuple[float, ...]
    factors: tuple[float, ...]

    @property
    def axes(self) -> dict[str, tuple[float, ...]]:
        return vars(self)


@dataclass(frozen=True)
class Searched:
    grid: Grid
    scores: Table  # the mean over folds, along the grid's axes
    unfinished: int = 0

    @property
    def place(self) -> tuple[int, ...]:
        """Of the best cell. Ties go to the smaller values, as in GridSearchCV."""
        return tuple(map(int, np.unravel_index(self.scores.round(12).argmax(), self.scores.shape)))

    @property
    def best(self) -> Point:
        degree, *others = (axis[at] for axis, at in zip(self.grid.axes.values(), self.place, strict=True))
        return Point(int(degree), *others)

    def gaining_edges(self) -> Iterator[tuple[str, bool]]:
        """Each axis at whose end the best cell lies, ahead of the rest; and whether that is the high end."""
        for axis, (name, values) in enumerate(self.grid.axes.items()):
            at = self.place[axis]
            if name in LIMITS and len(values) > 1 and at in (0, len(values) - 1):
                lead = self.scores.max() - np.delete(self.scores, at, axis).max()
                if round(lead, 12) > rule.EDGE_LEAD:
                    yield name, at > 0


def first_grid(problem: Problem, name: str) -> Grid:
    settings, coarse = problem.settings, problem.plan.coarse
    free = (
        {"degree", "coef0"} - set(settings.fixed) if name == "poly" and settings.search == "wide" else set()
    )
    return Grid(
        DEGREES if "degree" in free else (settings.degree,),
        COEF0S if "coef0" in free else (settings.coef0,),
        COARSE_PENALTIES if coarse else PENALTIES,
        (1.0,) if name == "linear" else COARSE_FACTORS if coarse else FACTORS,
    )


def search(name: str, folds: Sequence[Trial]) -> Searched:
    problem = folds[0].problem
    found = _scored(name, first_grid(problem, name), folds)
    while problem.settings.search == "wide" and (step := next(_steps(found), None)):
        axis, high, value = step
        more, known = _scored(name, replace(found.grid, **{axis: (value,)}), folds), found.grid.axes[axis]
        found = Searched(
            replace(found.grid, **{axis: (*known, value) if high else (value, *known)}),
            np.concatenate(
                [found.scores, more.scores][:: 1 if high else -1], list(found.grid.axes).index(axis)
            ),
            found.unfinished + more.unfinished,
        )
    return found


def _steps(found: Searched) -> Iterator[tuple[str, bool, Any]]:
    """The next value past each edge that is still gaining, within the limits."""
    for name, high in found.gaining_edges():
        end, before = found.grid.axes[name][:: -1 if high else 1][:2]
        value = 2 * end - before if name == "degrees" else end * end / before
        if LIMITS[name][0] <= value <= LIMITS[name][1]:
            yield name, high, value


def _scored(name: str, grid: Grid, folds: Sequence[Trial]) -> Searched:
    scores, unfinished = [], 0
    for fold in folds:
        unit = fold.gamma(name, "scale")
        kernels = [
            Kernel(name, unit * f, d, c) for d, c, f in product(grid.degrees, grid.coef0s, grid.factors)
        ]
        predictions, stopped = _swept(fold, kernels, grid.Cs)
        scores.append(score(fold.problem.metric, fold.y_test, predictions))
        unfinished += stopped
    shape = len(grid.degrees), len(grid.coef0s), len(grid.factors), len(grid.Cs)
    return Searched(grid, np.mean(scores, axis=0).reshape(shape).swapaxes(2, 3), unfinished)


def best_listed(name: str, folds: Sequence[Trial]) -> tuple[Setting, int]:
    """Of the user's lists, the first of equals; and how many fits stopped at the limit."""
    problem = folds[0].problem
    listed = [
        one for one in problem.settings.combinations(name) if inf > one.C or name not in problem.no_margin
    ]
    Cs = list(dict.fromkeys(one.C for one in listed))
    scores, unfinished = [], 0
    for fold in folds:
        predictions, stopped = _swept(fold, [fold.kernel(one) for one in listed if Cs[0] == one.C], Cs)
        scores.append(score(problem.list_metric, fold.y_test, predictions).T.ravel())
        unfinished += stopped
    return listed[np.mean(scores, axis=0).round(12).argmax()], unfinished


def _swept(fold: Trial, kernels: Sequence[Kernel], Cs: Sequence[float]) -> tuple[Rows, int]:
    """Predictions as kernels × Cs × test rows, and how many fits stopped at the limit."""
    limit = STEPS_PER_ROW * max(len(fold.codes), 1000) if fold.problem.settings.wide else -1
    against_rest = fold.contests.against_rest
    swept = [
        sweep(one.X_train, one.codes, one.X_test, kernels, Cs, one.weights, limit)
        for one in (fold.each_against_rest() if against_rest else [fold])
    ]
    codes = np.argmax([one.values for one in swept], axis=0) if against_rest else swept[0].predictions
    return fold.classes[codes], int(np.count_nonzero(~np.all([one.converged for one in swept], axis=0)))
