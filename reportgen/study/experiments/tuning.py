"""Nested search: settings are chosen inside the training rows, and scored on the test rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from reportgen.results.experiments import OURS, Search, Tuning, shape_of
from reportgen.study.candidates import our_solver, ours
from reportgen.study.execute import on_splits
from reportgen.study.experiments.changes import measure_changes
from reportgen.study.experiments.kernels import compare_kernels
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baselines
from reportgen.study.search import Searched, first_grid, search
from reportgen.study.splits import Split
from reportgen.study.trial import Trial

TEST_ROWS = 2_000  # in each fold of the last search
OF_EACH_CLASS = 50  # a sample keeps these, or the search would choose blind to the rare classes


def run(progress: Progress) -> tuple[Tuning | None, list[Outcome]]:
    problem, plan = progress.problem, progress.problem.plan
    kernels, wide = problem.settings.kernel, problem.settings.search == "wide"
    splits = problem.splits[: plan.tuned_splits] if wide else problem.side_splits(plan.tuned_splits)
    if not splits or not all(map(problem.scheme.inner, splits)):
        return None, []
    runs = on_splits(tune_on, problem, splits, kernels, "tuned")
    tuned = [outcome for one in runs for outcome, _ in one]
    if wide:
        untuned = progress.fitted("kernels", len(splits), renamed="untuned")
        untuned = [one for one in untuned if one.fit.solver == OURS]
        final = on_splits(_search_all_rows, problem, kernels)
    else:
        untuned = list(chain(*on_splits(our_solver, problem, splits, "untuned")))
        final = [
            Searched(found[0][1].grid, np.mean([one.scores for _, one in found], axis=0))
            for found in zip(*runs, strict=True)
        ]
    rows = np.arange(len(problem.y))
    whole, start = Trial.of(problem, Split(0, rows, rows[:0]), "search"), first_grid(problem, "rbf")
    part = Tuning(
        metric=problem.metric,
        baseline=baselines(problem, splits, problem.metric).mean(),
        Cs=start.Cs,
        gamma_factors=start.factors,
        searches=tuple(_record(name, found, whole) for name, found in zip(kernels, final, strict=True)),
        changes=measure_changes(problem, untuned, tuned),
        unfinished=sum(found.unfinished for one in runs for _, found in one),
        # A narrow search has too few splits, and may train on a sample, so nothing rests on it.
        comparison=compare_kernels(problem, splits, tuned) if wide else None,
    )
    return part, untuned + tuned


def tune_on(
    problem: Problem, outer: Split, kernels: Sequence[str], experiment: str
) -> list[tuple[Outcome, Searched]]:
    """Each kernel's best setting, trained on all the training rows."""
    inner = problem.scheme.inner(problem.shrunk(outer, problem.plan.search_rows, OF_EACH_CLASS))[
        : problem.plan.inner_folds
    ]
    folds, trial = (
        [Trial.of(problem, split, "search") for split in inner],
        Trial.of(problem, outer, experiment),
    )
    found = {name: search(name, folds) for name in kernels}
    return [
        (trial.run(ours(one.best.kernel(name, trial), one.best.C))[0], one) for name, one in found.items()
    ]


def _search_all_rows(problem: Problem, name: str) -> Searched:
    """The setting to recommend. The outer splits serve as its folds."""
    splits = (
        problem.shrunk(split, problem.plan.search_rows, OF_EACH_CLASS)
        for split in problem.splits[: 2 * problem.plan.inner_folds]
    )
    tested = (
        replace(split, test=problem.sample(split.test, TEST_ROWS, least=OF_EACH_CLASS)) for split in splits
    )
    return search(name, [Trial.of(problem, split, "search") for split in tested])


def _record(name: str, found: Searched, whole: Trial) -> Search:
    kernel, (degree, coef0, *best) = found.best.kernel(name, whole), found.place
    return Search(
        kernel=name,
        grid=found.scores[degree, coef0].tolist(),
        best=(best[0], best[1]),
        Cs=found.grid.Cs,
        gamma_factors=found.grid.factors,
        gamma=kernel.gamma if kernel.uses_gamma else None,
        degrees=found.grid.degrees if name == "poly" else (),
        coef0s=found.grid.coef0s if name == "poly" else (),
        **shape_of(name, kernel.degree, kernel.coef0),
    )
