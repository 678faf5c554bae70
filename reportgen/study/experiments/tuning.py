"""Nested search for C and gamma: chosen inside the training rows, scored on the test rows."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.results.experiments import Search, Tuning
from reportgen.study.evaluate import Outcome, Trial, baselines, score
from reportgen.study.execute import on_splits
from reportgen.study.experiments.changes import measure_changes
from reportgen.study.plan import FOLDS, GAMMA_FACTORS, PENALTIES
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.splits import Split, cross_validation
from reportgen.svm.kernels import Kernel, resolve_gamma
from reportgen.svm.sweep import sweep


@dataclass(frozen=True)
class _Searched:
    grids: dict[str, Table]
    unfinished: int
    default: list[Outcome]
    tuned: list[Outcome]


def tune(problem: Problem) -> tuple[Tuning | None, list[Outcome]]:
    splits = problem.side_splits(problem.plan.tuned_splits)
    if not splits or not all(_inner_splits(problem, split) for split in splits):
        return None, []
    searched = on_splits(_search, problem, splits)
    default = [outcome for one in searched for outcome in one.default]
    tuned = [outcome for one in searched for outcome in one.tuned]
    grids = {k: np.mean([one.grids[k] for one in searched], axis=0) for k in problem.settings.kernel}
    part = Tuning(
        metric=problem.metric,
        baseline=baselines(problem, splits, problem.metric).mean(),
        Cs=PENALTIES,
        gamma_factors=GAMMA_FACTORS,
        searches=tuple(Search(kernel=k, grid=grid.tolist(), best=_best(grid)) for k, grid in grids.items()),
        changes=measure_changes(problem, default, tuned),
        unfinished=sum(one.unfinished for one in searched),
    )
    return part, default + tuned


def _inner_splits(problem: Problem, outer: Split) -> list[Split]:
    rows, y = outer.train, problem.y
    inner = cross_validation(y[rows], problem.groups[rows], FOLDS, 1, problem.settings.seed)
    return [Split(s.number, rows[s.train], rows[s.test]) for s in inner if np.ptp(y[rows[s.train]])]


def _candidates(trial: Trial) -> list[list[Kernel]]:
    unit = resolve_gamma("scale", trial.X_train)
    return [
        [replace(kernel, gamma=unit * factor) for factor in GAMMA_FACTORS] if kernel.uses_gamma else [kernel]
        for kernel in trial.kernels()
    ]


def _best(grid: Table) -> tuple[int, int]:
    """Ties go to the smaller C, then the smaller gamma, as in GridSearchCV."""
    row, column = np.unravel_index(grid.round(12).argmax(), grid.shape)
    return int(row), int(column)


def _search(problem: Problem, outer: Split) -> _Searched:
    scores, unfinished = [], 0
    for split in _inner_splits(problem, outer):
        inner = Trial(problem, split, "search")
        flat = [kernel for family in _candidates(inner) for kernel in family]
        swept = sweep(inner.X_train, inner.codes, inner.X_test, flat, PENALTIES)
        scores.append(score(problem.metric, inner.y_test, inner.classes[swept.predictions]))
        unfinished += int(np.count_nonzero(~swept.converged))
    trial = Trial(problem, outer, "untuned")
    default = [trial.smo(kernel, problem.settings.C)[0] for kernel in trial.kernels()]
    trial.experiment = "tuned"
    families = _candidates(trial)
    blocks = np.split(np.mean(scores, axis=0), np.cumsum([len(family) for family in families])[:-1])
    grids, tuned = {}, []
    for family, block in zip(families, blocks, strict=True):
        grids[family[0].name] = block.T
        row, column = _best(block.T)
        tuned.append(trial.smo(family[column], PENALTIES[row])[0])
    return _Searched(grids, unfinished, default, tuned)
