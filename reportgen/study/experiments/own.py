"""The user's solvers as the experiment. Ours and SVC solve the same problems beside them, without weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.results.assignment import Contrast, Grid, History, Own, OwnSizes, Reference
from reportgen.results.experiments import OURS, OWN, REFERENCE
from reportgen.spec import Setting
from reportgen.study.candidates import Solver, ours, svc
from reportgen.study.catalogue import experiment
from reportgen.study.experiments.contrasts import Key, contrast
from reportgen.study.experiments.grid import grid_splits, tabulated, try_settings
from reportgen.study.experiments.holdout import Trained, featured, train_each, worked_example
from reportgen.study.experiments.regions import regions_of
from reportgen.study.experiments.samples import samples_of
from reportgen.study.experiments.sizes import size_curve, subsets
from reportgen.study.experiments.tested import tested_by
from reportgen.study.own_solver import OwnSolver
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, pick
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.wording import later

SIZE_STEPS, SIZE_SPLITS, LARGE_SPLITS = 4, 3, 2
HISTORY_POINTS = 200
# SVC can take minutes past the first; past the second, in many fits or with the Laplacian's whole matrix.
SVC_ROWS, MATRIX_ROWS = 12_000, 4_000


@experiment(later("your solver"), resamples=False, runs_own=True)
def run(progress: Progress) -> tuple[Own | None, list[Outcome]]:
    if not progress.own:
        return None, []
    problem, lead = progress.problem, progress.own[0]
    grid, outcomes = _grid(progress, lead)
    offered = [one for one in problem.given if any(one.kernel in own.manners for own in progress.own)]
    worked = [
        grid.best(one.kernel).setting if grid and one.kernel in grid.kernels else one for one in offered
    ]
    trial = _trial(problem, problem.holdout, "holdout")
    trained = {name: train_each(trial, solver, some) for name, solver, some in _entries(progress, worked)}
    led = trained[OWN]
    best = grid.best().setting.kernel if grid else featured(progress, led)
    regions, drawn = regions_of(
        problem, lead, [one.setting for one in led.values()], weighted=False, full=True
    )
    tested, scored = (
        tested_by(problem, lead, led[best].setting, weighted=False)
        if problem.data.given.get("test")
        else (None, [])
    )
    kernels, sizes, resampled = _resampled(progress, offered) if problem.splits else (None, None, [])
    part = Own(
        adapters=tuple(own.adapter(problem) for own in progress.own),
        grid=grid,
        holdout=worked_example(trial, led, best),
        regions=regions,
        samples=samples_of(trial, led, best) if progress.parts["samples"] else None,
        tested=tested,
        references=_references(progress, trial, trained, worked),
        histories=tuple(
            history for own in progress.own for history in _histories(own.name, trained[own.name], best)
        ),
        kernels=kernels,
        sizes=sizes,
        seconds={
            f"{kernel}/{name}": (one.outcome.seconds,)
            for name in trained
            for kernel, one in trained[name].items()
        },
    )
    outcomes += (
        [one.outcome for some in trained.values() for one in some.values()] + drawn + scored + resampled
    )
    return part, [one for one in outcomes if one.fit.solver.startswith(OWN)]


def _trial(problem: Problem, split: Split, experiment: str) -> Trial:
    return replace(Trial.of(problem, split, experiment), weighted=False)


def _entries(
    progress: Progress, settings: Sequence[Setting], svc_rows: int = SVC_ROWS
) -> list[tuple[str, Solver, list[Setting]]]:
    """Each solver, with those of the settings that it can take."""
    rows = len(progress.problem.holdout.train)
    affordable = [one for one in settings if rows <= (MATRIX_ROWS if one.kernel == "laplacian" else svc_rows)]
    return [
        *((own.name, own, [one for one in settings if one.kernel in own.manners]) for own in progress.own),
        (OURS, ours, list(settings)),
        (REFERENCE, svc, affordable),
    ]


def _grid(progress: Progress, lead: OwnSolver) -> tuple[Grid | None, list[Outcome]]:
    """Of the listed settings, those that have a solution and that it has arguments for."""
    problem, ours_grid = progress.problem, progress.parts["grid"]
    varied = {"gamma" if key == "sigma" else key for key, values in problem.settings.lists if values}
    settings = [
        row.setting
        for row in (ours_grid.rows if ours_grid else ())
        if row.setting.kernel in lead.manners
        and not varied & {*lead.unpassed(row.setting)}
        and row.correct is not None
    ]
    if not settings:
        return None, []
    tried = [try_settings(problem, split, lead, settings, False) for split in grid_splits(problem)]
    grid, outcomes = tabulated(problem, lead, settings, tried, weighted=False)
    references: dict[Setting, dict[str, int]] = {setting: {} for setting in settings}
    for name, solver, some in _entries(progress, settings, MATRIX_ROWS)[1:]:
        for setting, (outcome, _) in zip(some, try_settings(problem, None, solver, some, False), strict=True):
            references[setting][name] = outcome.right
            outcomes.append(outcome)
    rows = tuple(row.model_copy(update={"references": references[row.setting]}) for row in grid.rows)
    return grid.model_copy(update={"rows": rows}), outcomes


def _references(
    progress: Progress, trial: Trial, trained: dict[str, dict[str, Trained]], worked: list[Setting]
) -> tuple[Reference, ...]:
    both = "ovr" in progress.problem.settings.multiclass and len(trial.classes) > 2
    other = replace(trial, against_rest=not trial.against_rest)
    return tuple(
        Reference(
            solver=name,
            kernel=setting.kernel,
            correct=one.outcome.right,
            train_correct=one.outcome.fit.train_correct,
            n_support=one.outcome.fit.n_support,
            other_scheme=other.run(replace(solver(setting), scores_training=False))[0].right
            if both
            else None,
        )
        for setting in worked
        for name, solver, _ in _entries(progress, worked)
        if (one := trained[name].get(setting.kernel))
    )


def _histories(name: str, trained: dict[str, Trained], best: str) -> list[History]:
    """Of its first two-class problem, with the featured kernel if it has that."""
    one, found = trained.get(best) or next(iter(trained.values())), []
    for title, values in list((one.model.histories or {}).items())[:4]:
        steps = np.unique(np.linspace(0, len(values) - 1, HISTORY_POINTS).round().astype(int))
        found.append(
            History(
                solver=name,
                kernel=one.setting.kernel,
                name=title,
                steps=(steps + 1).tolist(),
                values=values[steps].tolist(),
            )
        )
    return found


def _resampled(progress: Progress, settings: list[Setting]) -> tuple[Contrast, OwnSizes, list[Outcome]]:
    """The kernel and size experiments on a few of the splits, since course code is slow."""
    problem, entries = progress.problem, _entries(progress, settings, MATRIX_ROWS)
    splits = problem.splits[: min(problem.plan.folds, 10) if len(problem.y) <= 1_000 else LARGE_SPLITS]

    def fits(some: Sequence[Split], experiment: str) -> list[Outcome]:
        trials = (_trial(problem, split, experiment) for split in some)
        return [trial.run(solver(one))[0] for trial in trials for _, solver, own in entries for one in own]

    whole = fits(splits, "kernels")
    keys = [(name, one.kernel) for one in settings for name, _, own in entries if one in own]
    runs: dict[Key, list[Outcome]] = {(name, kernel): pick(whole, kernel, name) for name, kernel in keys}
    against: dict[Key, Key] = {
        (name, kernel): (OURS, kernel) for name, kernel in keys if name.startswith(OWN)
    }
    few = splits[:SIZE_SPLITS]
    largest = [
        replace(one, fit=one.fit.model_copy(update={"experiment": "size"}))
        for one in whole
        if one.fit.split < len(few)
    ]
    steps = {
        size: fits(smaller, "size") or largest for size, smaller in subsets(problem, few, SIZE_STEPS).items()
    }
    curves = tuple(
        size_curve(problem, [pick(step, kernel, name) for step in steps.values()]) for name, kernel in keys
    )
    sizes = OwnSizes(splits=len(few), sizes=tuple(steps), curves=curves)
    return (
        Contrast(**contrast(problem, runs, against)),
        sizes,
        whole + [one for step in steps.values() for one in step],
    )
