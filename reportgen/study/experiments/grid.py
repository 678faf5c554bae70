"""Every setting of the user's lists, trained on the worked example and chosen without its test rows."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import numpy as np

from reportgen.results.assignment import Grid, GridRow
from reportgen.spec import Setting
from reportgen.study.candidates import Solver, ours
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.experiments.regions import regions_of
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, fit_score
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.wording import later

MOST_BOUNDARIES = 64  # for one kernel
Tried = list[tuple[Outcome, bool]]  # for each setting, and whether it has a solution


@experiment(later("the listed settings"), resamples=False)
def run(progress: Progress) -> tuple[Grid | None, list[Outcome]]:
    problem = progress.problem
    if not problem.settings.lists:
        return None, []
    settings = [one for kernel in problem.settings.kernel for one in problem.settings.combinations(kernel)]
    tried = on_splits(try_settings, problem, grid_splits(problem), ours, settings, problem.weighted)
    return tabulated(problem, ours, settings, tried, weighted=problem.weighted)


def grid_splits(problem: Problem) -> list[Split | None]:
    """None for the worked example's own, then those that choose."""
    if problem.validation is not None:
        return [None, Split(0, problem.holdout.train, problem.validation.copy())]
    folds, repeats = problem.plan.folds, problem.settings.repeats or 1
    return [None, *(problem.scheme.in_order(problem.holdout.train, folds, repeats) if folds else [])]


def try_settings(
    problem: Problem, split: Split | None, solver: Solver, settings: Sequence[Setting], weighted: bool
) -> Tried:
    trial = replace(
        Trial.of(problem, split or problem.holdout, "grid_validation" if split else "grid"), weighted=weighted
    )
    fitted = (trial.run(replace(solver(setting), scores_training=not split)) for setting in settings)
    return [(outcome, model.inseparable is None) for outcome, model in fitted]


def tabulated(
    problem: Problem, solver: Solver, settings: Sequence[Setting], tried: list[Tried], *, weighted: bool
) -> tuple[Grid, list[Outcome]]:
    metric, rows = problem.list_metric if weighted else "accuracy", []
    for setting, ((worked, solved), *folds) in zip(settings, zip(*tried, strict=True), strict=True):
        scores = [fit_score(outcome.fit, metric) for outcome, _ in folds]
        row = GridRow(
            setting=setting,
            train_correct=worked.fit.train_correct,
            validation=float(np.mean(scores)) if scores else None,
            correct=worked.right,
            n_support=worked.fit.n_support,
            converged=worked.fit.converged and all(outcome.fit.converged for outcome, _ in folds),
        )
        rows.append(row if solved or inf > setting.C else GridRow(setting=setting))
    grid = Grid(
        solver=tried[0][0][0].fit.solver,
        metric=metric,
        chosen_by="validation" if problem.validation is not None else "folds" if tried[1:] else "training",
        folds=(len(tried) - 1) // (problem.settings.repeats or 1),
        varied=tuple(key for key, values in problem.settings.lists if values),
        n_train=len(problem.holdout.train),
        scored_on=problem.scored_on,
        n_test=len(problem.holdout.test),
        rows=tuple(rows),
        boundaries=(),
    )
    boundaries = []
    for kernel in grid.kernels if problem.columns == 2 else ():
        own = [row for row in rows if row.setting.kernel == kernel and row.correct is not None]
        best = sorted(own, key=grid.merit, reverse=True)[:MOST_BOUNDARIES]
        drawn = [row.setting for row in own if row in best]
        boundaries.append(regions_of(problem, solver, drawn, weighted=weighted, full=True)[0])
    outcomes = [outcome for some in tried for outcome, _ in some]
    return grid.model_copy(update={"boundaries": tuple(filter(None, boundaries))}), outcomes
