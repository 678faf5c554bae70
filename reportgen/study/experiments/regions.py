"""Separate two-dimensional models, whose decision regions can be drawn."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import numpy as np

from reportgen.results.experiments import Region, Regions
from reportgen.spec import Setting
from reportgen.study.candidates import Solver, ours
from reportgen.study.catalogue import experiment
from reportgen.study.experiments.exploration import PLOTTED_ROWS, separation
from reportgen.study.models import Svm
from reportgen.study.prepare import Table, encoded_columns
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baseline_correct
from reportgen.study.splits import Rows, subset
from reportgen.study.trial import Trial
from reportgen.wording import later

GRID = 56
MANY_PANELS, SMALL_GRID, SMALL_POINTS = 12, 36, 200  # past that many, each is small
NUMBERED_POINTS = 20
# Two raw features say little about a table with many classes and many features.
FEW_CLASSES, FEW_COLUMNS = 3, 10


@experiment(later("decision regions"), resamples=False)
def run(progress: Progress) -> tuple[Regions | None, list[Outcome]]:
    problem = progress.problem
    return regions_of(problem, ours, progress.worked, weighted=problem.weighted, full=problem.prescribed)


def regions_of(
    problem: Problem, solver: Solver, settings: Sequence[Setting], *, weighted: bool, full: bool
) -> tuple[Regions | None, list[Outcome]]:
    """With `full`, a table of two columns trains on all its training rows, however few are plotted."""
    split = problem.shrunk(problem.holdout, None if full and problem.columns == 2 else PLOTTED_ROWS)
    trial = replace(Trial.of(problem, split, "regions"), weighted=weighted)
    # What a hard margin separates need not be separable in two of its dimensions.
    settings = [one for one in settings if inf > one.C or problem.columns == 2]
    if min(trial.X_train.shape) < 2 or not settings:
        return None, []
    columns, explained = _columns(trial), None
    if columns:
        trial = replace(
            trial, X_train=trial.X_train.take(columns, axis=1), X_test=trial.X_test.take(columns, axis=1)
        )
    else:
        trial, explained = _projected(trial)
    side, most = (GRID, PLOTTED_ROWS) if len(settings) <= MANY_PANELS else (SMALL_GRID, SMALL_POINTS)
    low, high = trial.X_train.min(axis=0), trial.X_train.max(axis=0)
    unit = 1 if problem.settings.scale == "standard" else np.where(high > low, (high - low) / 2, 1)
    pad = np.maximum(0.07 * (high - low), (0.1 if problem.splits else 0.5) * unit)
    x, y = np.linspace(low - pad, high + pad, side).T
    grid = np.stack(np.meshgrid(x, y), axis=-1)
    plotted = subset(np.arange(len(trial.codes)), trial.codes, most, problem.settings.seed)
    fitted = [trial.run(solver(setting)) for setting in settings]
    names = encoded_columns(problem.data.features)
    decimals = 4 + max(0, -int(np.floor(np.log10(np.min(unit)))))
    part = Regions(
        classes=problem.classes,
        features=tuple(names[column][1] for column in columns),
        explained=explained,
        n_test=len(trial.X_test),
        baseline_correct=baseline_correct(problem, trial.split),
        points=trial.X_train[plotted].round(decimals).tolist(),
        point_classes=trial.classes[trial.codes[plotted]].tolist(),
        x=x.round(decimals).tolist(),
        y=y.round(decimals).tolist(),
        models=tuple(
            _region(trial, setting, *one, grid, plotted)
            for setting, one in zip(settings, fitted, strict=True)
        ),
        scale=problem.settings.scale,
        solver=fitted[0][0].fit.solver,
        n_train=len(split.train),
        whole=problem.columns == len(columns) and len(split.train) == len(problem.holdout.train),
        numbers=problem.numbers[split.train].tolist() if len(split.train) <= NUMBERED_POINTS else (),
    )
    return part, [outcome for outcome, _ in fitted]


def _columns(trial: Trial) -> list[int]:
    """Two numeric columns, ranked on the training rows alone; or none, for principal components."""
    features = trial.problem.data.features
    numeric = [at for at, feature in enumerate(features) if not feature.categories]
    asked = [numeric.index(at) for at in trial.problem.plotted if at in numeric]
    crowded = len(trial.classes) > FEW_CLASSES and len(numeric) > FEW_COLUMNS
    if len(numeric) < 2 or (crowded and not asked):
        return []
    ranked = np.argsort(-separation(trial.X_train[:, : len(numeric)], trial.codes), kind="stable")
    chosen = list(dict.fromkeys([*asked, *ranked.tolist()]))[:2]
    return chosen if asked else sorted(chosen)


def _projected(trial: Trial) -> tuple[Trial, float]:
    """The trial on its first two principal components, and their share of the variance."""
    from sklearn.decomposition import PCA

    pca = PCA(2, svd_solver="full").fit(trial.X_train)
    # The last bits depend on the CPU, and would send the solver down another path.
    train, test = (pca.transform(X).round(6) for X in (trial.X_train, trial.X_test))
    return replace(trial, X_train=train, X_test=test), float(
        np.nan_to_num(pca.explained_variance_ratio_).sum()
    )


def _region(
    trial: Trial, setting: Setting, outcome: Outcome, model: Svm, grid: Table, plotted: Rows
) -> Region:
    contests, shape = model.contests, grid.shape[:2]
    parts = [(contests.elect(some), contests.lead(some)) for some in model.batches(grid.reshape(-1, 2))]
    winner, lead = (np.concatenate(part).reshape(shape) for part in zip(*parts, strict=True))
    return Region(
        kernel=setting.kernel,
        correct=outcome.right,
        n_support=outcome.fit.n_support,
        support=() if model.support is None else np.flatnonzero(np.isin(plotted, model.support)).tolist(),
        winner=trial.classes[winner].tolist(),
        lead=lead.clip(0.001, 99).round(3).tolist(),
        setting=setting,
        margins=model.graded and not model.contests.against_rest,
    )
