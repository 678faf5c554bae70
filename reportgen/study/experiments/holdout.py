"""The worked example: one split, looked at in detail."""

from math import ceil

import numpy as np
from sklearn.metrics import auc, roc_curve

from reportgen.results.experiments import ClassScore, Holdout, HoldoutRun, Hyperplane
from reportgen.study.candidates import ours, svc
from reportgen.study.pairs import class_pairs, pair_coefficients
from reportgen.study.prepare import Table, encoded_columns
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baseline_correct
from reportgen.study.trial import Trial
from reportgen.svm.machine import Machine
from reportgen.svm.pairs import class_scores

HYPERPLANES = 3
CURVE_POINTS = 200
BATCH = 1_000
ON_MARGIN = 1e-3


def run(progress: Progress) -> tuple[Holdout, list[Outcome]]:
    problem = progress.problem
    data, trial = problem.data, Trial.of(problem, problem.holdout, "holdout")
    fitted = {kernel.name: trial.run(ours(kernel, problem.settings.C)) for kernel in trial.kernels()}
    part = Holdout(
        classes=problem.classes,
        n_train=len(trial.X_train),
        n_test=len(trial.X_test),
        baseline_correct=baseline_correct(problem, problem.holdout),
        plain=not (
            problem.plan.grouped
            or data.groups is not None
            or data.origin.missing_cells
            or any(f.categories for f in data.features)
        )
        and len(trial.X_test) == ceil(problem.settings.test_size * len(data.X)),
        featured=progress.given.ranked[0].kernel,
        runs=tuple(_examine(trial, name, machine) for name, (_, machine) in fitted.items()),
        columns=tuple(name for _, name in encoded_columns(problem.data.features)),
        hyperplanes=_hyperplanes(trial, fitted["linear"][1]) if "linear" in fitted else (),
        seconds={name: (outcome.seconds,) for name, (outcome, _) in fitted.items()},
    )
    # The solver check has SVC's fits on this split, unless the classes are weighted.
    references = trial.kernels() if trial.weighted and problem.plan.svc_splits else []
    outcomes = [trial.run(svc(kernel, problem.settings.C))[0] for kernel in references]
    return part, [outcome for outcome, _ in fitted.values()] + outcomes


def _examine(trial: Trial, kernel: str, machine: Machine) -> HoldoutRun:
    n_classes = len(trial.problem.classes)
    confusion = np.zeros((n_classes, n_classes), dtype=np.intp)
    np.add.at(confusion, (trial.y_test, trial.classes[machine.predict(trial.X_test)]), 1)
    n_support = np.zeros(n_classes, dtype=np.intp)
    n_support[trial.classes] = machine.n_support
    curves, tied = _roc_curves(trial, machine)
    areas = {label: float(auc(*curve)) for label, curve in curves.items()}
    x, y = _one_curve([curves[1]] if n_classes == 2 and curves else list(curves.values()))
    return HoldoutRun(
        kernel=kernel,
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
                zip(confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1), strict=True)
            )
        ),
        n_support=n_support.tolist(),
        auc=float(np.mean(list(areas.values()))) if areas else None,
        false_positive_rate=tuple(x),
        true_positive_rate=tuple(y),
        tied=tied,
    )


def _roc_curves(trial: Trial, machine: Machine) -> tuple[dict[int, tuple[Table, Table]], bool]:
    """Each class against the rest, where the test rows hold both; and whether any values count as tied."""
    n_classes = len(trial.classes)
    # In batches, since there is a decision value for every row and class pair.
    batches = (machine.decide(trial.X_test[top : top + BATCH]) for top in range(0, len(trial.X_test), BATCH))
    blocks, tied = [], False
    for exact in batches:
        # Rows on the margin have the same value. Only the solver's tolerance and rounding set them apart.
        d = np.where(np.abs(np.abs(exact) - 1) < ON_MARGIN, np.sign(exact), exact)
        blocks.append(np.hstack([-d, d]) if n_classes == 2 else class_scores(d, n_classes))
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


def _hyperplanes(trial: Trial, machine: Machine) -> tuple[Hyperplane, ...]:
    return tuple(
        Hyperplane(
            positive=trial.classes[positive],
            negative=trial.classes[negative],
            w=tuple(signed @ machine.support_vectors[positions]),
            b=b,
        )
        for (positive, negative), (positions, signed), b in zip(
            class_pairs(len(trial.classes))[:HYPERPLANES],
            pair_coefficients(machine.dual_coef, machine.n_support),
            machine.intercept,
            strict=False,
        )
    )
