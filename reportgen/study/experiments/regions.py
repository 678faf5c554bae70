"""Separate two-dimensional models, whose decision regions can be drawn."""

from dataclasses import replace

import numpy as np

from reportgen.results.experiments import Region, Regions
from reportgen.study.candidates import ours
from reportgen.study.experiments.exploration import PLOTTED_ROWS, separation
from reportgen.study.pairs import class_pairs
from reportgen.study.prepare import Table, encoded_columns
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baseline_correct
from reportgen.study.trial import Trial
from reportgen.svm.machine import Machine
from reportgen.svm.pairs import vote

GRID = 56
# Two raw features say little about a table with many classes and many features.
FEW_CLASSES, FEW_COLUMNS = 3, 10


def run(progress: Progress) -> tuple[Regions | None, list[Outcome]]:
    problem = progress.problem
    trial = Trial.of(problem, problem.shrunk(problem.holdout, PLOTTED_ROWS), "regions")
    if min(trial.X_train.shape) < 2:
        return None, []
    columns, explained = _columns(trial), None
    if columns:
        trial = replace(
            trial, X_train=trial.X_train.take(columns, axis=1), X_test=trial.X_test.take(columns, axis=1)
        )
    else:
        trial, explained = _projected(trial)
    low, high = trial.X_train.min(axis=0), trial.X_train.max(axis=0)
    pad = np.maximum(0.07 * (high - low), 0.1)
    x, y = np.linspace(low - pad, high + pad, GRID).T
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    fitted = [trial.run(ours(kernel, problem.settings.C)) for kernel in trial.kernels()]
    names = encoded_columns(problem.data.features)
    part = Regions(
        classes=problem.classes,
        features=tuple(names[column][1] for column in columns),
        explained=explained,
        n_test=len(trial.X_test),
        baseline_correct=baseline_correct(problem, trial.split),
        points=trial.X_train.round(4).tolist(),
        point_classes=trial.classes[trial.codes].tolist(),
        x=x.round(4).tolist(),
        y=y.round(4).tolist(),
        models=tuple(_region(trial, outcome, machine, grid) for outcome, machine in fitted),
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


def _region(trial: Trial, outcome: Outcome, machine: Machine, grid: Table) -> Region:
    decisions = machine.decide(grid)
    winner = vote(decisions, len(trial.classes))
    positive, negative = np.array(class_pairs(len(trial.classes))).T
    own = np.where(
        winner[:, None] == positive, decisions, np.where(winner[:, None] == negative, -decisions, np.inf)
    )
    return Region(
        kernel=outcome.fit.kernel,
        correct=outcome.fit.correct,
        n_support=len(machine.support),
        support=np.sort(machine.support).tolist(),
        winner=trial.classes[winner].reshape(GRID, GRID).tolist(),
        lead=own.min(axis=1).clip(0.001, 99).round(3).reshape(GRID, GRID).tolist(),
    )
