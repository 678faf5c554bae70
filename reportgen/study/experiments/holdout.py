"""The worked example: one split, looked at in detail."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from sklearn.metrics import auc, roc_curve

from reportgen.results.experiments import ClassScore, Holdout, HoldoutRun, Hyperplane
from reportgen.spec import Setting
from reportgen.study.candidates import Solver, ours, svc
from reportgen.study.catalogue import experiment
from reportgen.study.models import Svm
from reportgen.study.prepare import Table, encoded_columns
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baseline_correct
from reportgen.study.trial import Trial
from reportgen.wording import later

HYPERPLANES = 3
CURVE_POINTS = 200
ON_MARGIN = 1e-3


class Trained(NamedTuple):
    setting: Setting
    outcome: Outcome
    model: Svm


def train_each(trial: Trial, solver: Solver, settings: Sequence[Setting]) -> dict[str, Trained]:
    return {one.kernel: Trained(one, *trial.run(solver(one))) for one in settings}


@experiment(later("worked example"), resamples=False)
def run(progress: Progress) -> tuple[Holdout, list[Outcome]]:
    problem = progress.problem
    trial = Trial.of(problem, problem.holdout, "holdout")
    trained = train_each(trial, ours, progress.worked)
    # The solver check has SVC's fits, if it solves this same problem.
    differs = trial.weighted or trial.against_rest or problem.settings.lists
    references = progress.worked if differs and problem.plan.svc_splits else []
    outcomes = [one.outcome for one in trained.values()] + [trial.run(svc(one))[0] for one in references]
    return worked_example(trial, trained, featured(progress, trained)), outcomes


def featured(progress: Progress, trained: dict[str, Trained]) -> str:
    """The kernel that did best in choosing from the lists, in cross-validation, or else in training."""
    grid, compared = progress.parts["grid"], progress.parts["kernels"]
    if grid:
        return max(trained, key=lambda kernel: grid.merit(grid.best(kernel)))
    if compared:
        return next(str(score.kernel) for score in compared.ranked if score.kernel in trained)
    return max(trained, key=lambda kernel: trained[kernel].outcome.training)


def worked_example(trial: Trial, trained: dict[str, Trained], featured: str) -> Holdout:
    problem, data = trial.problem, trial.problem.data
    reworked = problem.plan.grouped or data.groups is not None or data.origin.missing_cells
    usual = (
        problem.scored_on == "split" and problem.validation is None and problem.settings.scale == "standard"
    )
    return Holdout(
        classes=problem.classes,
        n_train=len(trial.X_train),
        n_test=len(trial.X_test),
        baseline_correct=baseline_correct(problem, problem.holdout),
        plain=usual
        and not (reworked or any(f.categories for f in data.features))
        and len(trial.X_test) == ceil(problem.settings.test_size * len(data.X)),
        featured=featured,
        runs=tuple(_examine(trial, one) for one in trained.values()),
        columns=tuple(name for _, name in encoded_columns(data.features)),
        hyperplanes=_hyperplanes(trial, trained["linear"].model) if "linear" in trained else (),
        solver=trained[featured].outcome.fit.solver,
        scored_on=problem.scored_on,
        n_validation=0 if problem.validation is None else len(problem.validation),
        seconds={name: (one.outcome.seconds,) for name, one in trained.items()},
    )


def _examine(trial: Trial, trained: Trained) -> HoldoutRun:
    n_classes, model = len(trial.problem.classes), trained.model
    # The last row is for test rows of a class that training lacks.
    counts = np.zeros((n_classes + 1, n_classes), dtype=np.intp)
    np.add.at(counts, (trial.y_test, trial.classes[model.predict(trial.X_test)]), 1)
    confusion, supporting = counts[:-1], trial.classes[trial.codes[model.support]].ravel()
    ranks = model.graded and trial.problem.scored_on != "training"
    curves, tied = _roc_curves(trial, model) if ranks else ({}, False)
    areas = {label: float(auc(*curve)) for label, curve in curves.items()}
    x, y = _one_curve([curves[1]] if n_classes == 2 and 1 in curves else list(curves.values()))
    return HoldoutRun(
        kernel=trained.setting.kernel,
        correct=int(confusion.trace()),
        confusion=confusion.tolist(),
        by_class=tuple(
            ClassScore(
                precision=hits / called if called else None,
                recall=hits / present if present else None,
                f1=2 * hits / (called + present) if called + present else None,
                auc=areas.get(label),
            )
            for label, (hits, called, present) in enumerate(
                zip(confusion.diagonal(), counts.sum(axis=0), confusion.sum(axis=1), strict=True)
            )
        ),
        n_support=() if model.support is None else np.bincount(supporting, minlength=n_classes).tolist(),
        auc=float(np.mean(list(areas.values()))) if areas else None,
        false_positive_rate=tuple(x),
        true_positive_rate=tuple(y),
        tied=tied,
        setting=trained.setting,
        train_correct=trained.outcome.fit.train_correct,
    )


def _roc_curves(trial: Trial, model: Svm) -> tuple[dict[int, tuple[Table, Table]], bool]:
    """Each class against the rest, where the test rows hold both; and whether any values count as tied."""
    blocks, tied = [], False
    for exact in model.batches(trial.X_test):
        # Rows on the margin have the same value. Only the solver's tolerance and rounding set them apart.
        d = np.where(np.abs(np.abs(exact) - 1) < ON_MARGIN, np.sign(exact), exact)
        blocks.append(model.contests.class_scores(d))
        tied |= bool(np.any(d != exact))
    scores = np.vstack(blocks)
    curves = {
        int(label): roc_curve(trial.y_test == label, column)[:2]
        for label, column in zip(trial.classes, scores.T, strict=True)
        if 0 < np.count_nonzero(trial.y_test == label) < len(trial.y_test)
    }
    return curves, tied


def _one_curve(curves: list[tuple[Table, Table]]) -> tuple[Table, Table]:
    if not curves:
        return np.empty(0), np.empty(0)
    if len(curves) == 1 and len(curves[0][0]) <= CURVE_POINTS:
        return curves[0]
    x = np.linspace(0, 1, CURVE_POINTS + 1) ** 2  # dense near zero, where the curves bend
    return np.r_[0, x], np.r_[0, np.mean([np.interp(x, *curve) for curve in curves], axis=0)]


def _hyperplanes(trial: Trial, model: Svm) -> tuple[Hyperplane, ...]:
    parts, width = model.parts()[:HYPERPLANES], trial.X_train.shape[1]
    if parts and parts[0].b is not None:
        planes = [(part.signed @ trial.X_train[part.rows], part.b) for part in parts]
    elif model.graded:  # w·x + b is b at the origin, and gains a weight along each axis
        values = model.decide(np.eye(width + 1, width, -1)).T[:HYPERPLANES]
        planes = [(one[1:] - one[0], one[0]) for one in values]
    else:
        return ()
    return tuple(
        Hyperplane(
            positive=trial.classes[positive],
            negative=None if negative is None else trial.classes[negative],
            w=tuple(w),
            b=b,
        )
        for (positive, negative), (w, b) in zip(model.contests.sides, planes, strict=False)
    )
