"""Nested search: settings are chosen inside the training rows, and scored on the test rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from reportgen.results.experiments import OURS, Search, Tuning
from reportgen.study.candidates import our_solver, ours
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.experiments.changes import measure_changes
from reportgen.study.experiments.kernels import compare_kernels
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baselines
from reportgen.study.search import Searched, best_listed, first_grid, search
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.wording import later

TEST_ROWS = 2_000  # in each fold of the last search
OF_EACH_CLASS = 50  # a sample keeps these, or the search would choose blind to the rare classes


class Tuned(NamedTuple):
    outcome: Outcome
    unfinished: int
    searched: Searched | None  # None where the user's lists are the grid


@experiment(later("tuning"))
def run(progress: Progress) -> tuple[Tuning | None, list[Outcome]]:
    problem, plan = progress.problem, progress.problem.plan
    kernels, wide, listed = problem.settings.kernel, problem.settings.wide, bool(problem.settings.lists)
    splits = problem.splits[: plan.tuned_splits] if wide else problem.side_splits(plan.tuned_splits)
    if not splits or not all(map(problem.inner, splits)):
        return None, []
    runs = on_splits(tune_on, problem, splits, kernels, "tuned")
    tuned = [one.outcome for some in runs for one in some]
    if wide:
        untuned = progress.fitted("kernels", len(splits), renamed="untuned")
        untuned = [one for one in untuned if one.fit.solver == OURS]
        final = [] if listed else on_splits(_search_all_rows, problem, kernels)
    else:
        untuned = list(chain(*on_splits(our_solver, problem, splits, "untuned")))
        by_kernel = zip(*([one.searched for one in some if one.searched] for some in runs), strict=True)
        final = [
            Searched(found[0].grid, np.mean([one.scores for one in found], axis=0)) for found in by_kernel
        ]
    rows = np.arange(len(problem.y))
    whole, start = Trial.of(problem, Split(0, rows, rows[:0]), "search"), first_grid(problem, "rbf")
    part = Tuning(
        metric=problem.metric,
        baseline=baselines(problem, splits, problem.metric).mean(),
        Cs=() if listed else start.Cs,
        gamma_factors=() if listed else start.factors,
        searches=tuple(_record(name, found, whole) for name, found in zip(kernels, final, strict=False)),
        changes=measure_changes(problem, untuned, tuned),
        unfinished=sum(one.unfinished for some in runs for one in some),
        # A narrow search has too few splits, and may train on a sample, so nothing rests on it.
        comparison=compare_kernels(problem, splits, tuned) if wide else None,
    )
    return part, untuned + tuned


def inner_trials(problem: Problem, outer: Split) -> list[Trial]:
    inner = problem.inner(problem.shrunk(outer, problem.plan.search_rows, OF_EACH_CLASS))
    return [Trial.of(problem, split, "search") for split in inner]


def tune_on(problem: Problem, outer: Split, kernels: Sequence[str], experiment: str) -> list[Tuned]:
    """Each kernel's best setting, trained on all the training rows."""
    folds, choose = inner_trials(problem, outer), best_listed if problem.settings.lists else search
    choices = [choose(name, folds) for name in kernels]
    del folds  # each is a copy of the table
    trial, tuned = Trial.of(problem, outer, experiment), []
    for name, found in zip(kernels, choices, strict=True):
        if isinstance(found, Searched):
            tuned.append(Tuned(trial.run(ours(found.best.setting(name, trial)))[0], found.unfinished, found))
        else:
            tuned.append(Tuned(trial.run(ours(found[0]))[0], found[1], None))
    return tuned


def _search_all_rows(problem: Problem, name: str) -> Searched:
    """The setting to recommend. The outer splits serve as its folds, unless validation rows are given."""
    if "validation" in problem.data.given:
        return search(name, inner_trials(problem, Split(0, np.arange(len(problem.y)), problem.y[:0])))
    splits = (
        problem.shrunk(split, problem.plan.search_rows, OF_EACH_CLASS)
        for split in problem.splits[: 2 * problem.plan.inner_folds]
    )
    tested = (
        replace(split, test=problem.sample(split.test, TEST_ROWS, least=OF_EACH_CLASS)) for split in splits
    )
    return search(name, [Trial.of(problem, split, "search") for split in tested])


def _record(name: str, found: Searched, whole: Trial) -> Search:
    chosen, (degree, coef0, *best) = found.best.setting(name, whole), found.place
    return Search(
        kernel=name,
        grid=found.scores[degree, coef0].tolist(),
        best=(best[0], best[1]),
        Cs=found.grid.Cs,
        gamma_factors=found.grid.factors,
        degrees=found.grid.degrees if name == "poly" else (),
        coef0s=found.grid.coef0s if name == "poly" else (),
        **chosen.model_dump(include={"gamma", "degree", "coef0"}),
    )
