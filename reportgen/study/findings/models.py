"""Findings about the kernels: which is best, how they fail and what helps them."""

import numpy as np

from reportgen.results.experiments import Change, Holdout, KernelComparison, Scaling, Tuning
from reportgen.study.findings.rule import Found, Values, found

OVERFIT_GAP = 0.10
UNDERFIT_GAP = 0.03
EDGE_LEAD = 0.002


def confusion(holdout: Holdout) -> Found:
    run = next(run for run in holdout.runs if run.kernel == holdout.featured)
    mistakes = np.array(run.confusion)
    np.fill_diagonal(mistakes, 0)
    if mistakes.any():
        true, predicted = np.unravel_index(mistakes.argmax(), mistakes.shape)
        yield found(
            "confused_classes",
            kernel=run.kernel,
            true=holdout.classes[true],
            predicted=holdout.classes[predicted],
            count=int(mistakes.max()),
            errors=int(mistakes.sum()),
            tied=bool(np.count_nonzero(mistakes == mistakes.max()) > 1),
        )


def _above_baseline(comparison: KernelComparison) -> list[str]:
    return [score.kernel for score in comparison.ranked if comparison.over_baseline[score.kernel].shown]


def _contenders(comparison: KernelComparison) -> list[str]:
    """The kernel with the best mean, then those that it is not shown to beat."""
    best = comparison.ranked[0].kernel
    return [best, *(p.worse for p in comparison.pairs if p.better == best and not p.difference.shown)]


def ranking(comparison: KernelComparison) -> Found:
    passed = _above_baseline(comparison)
    if not passed:
        yield found("no_better_than_chance")
    elif failed := [score.kernel for score in comparison.ranked if score.kernel not in passed]:
        yield found("not_above_baseline", kernels=failed, passed=passed)
    if comparison.pairs:
        best, *tied = _contenders(comparison)
        beaten = [score.kernel for score in comparison.ranked[1:] if score.kernel not in tied]
        yield found(
            "kernel_ranking", best=best, tied_with=tied, beats=beaten, winner=not tied and best in passed
        )


def fit_quality(comparison: KernelComparison) -> Found:
    """Overfit: far better on training rows. Underfit: worse on them than the best is on test rows."""
    best = comparison.ranked[0].score.mean
    training = {score.kernel: score.training or 0.0 for score in comparison.ranked}
    gaps = {score.kernel: score.training_gap for score in comparison.ranked}
    if over := sorted((k for k in gaps if gaps[k] >= OVERFIT_GAP), key=lambda k: -gaps[k]):
        yield found("overfitting", kernels=over, gap=gaps[over[0]], threshold=OVERFIT_GAP)
    if under := sorted((k for k in gaps if training[k] <= best - UNDERFIT_GAP), key=training.__getitem__):
        yield found("underfitting", kernels=under, training=training[under[0]], best=best)


def _effect(kind: str, changes: tuple[Change, ...]) -> Values:
    largest = max(changes, key=lambda change: abs(change.gain.mean))
    return found(
        kind,
        helped=[change.kernel for change in changes if change.gain.shown and change.gain.mean > 0],
        hurt=[change.kernel for change in changes if change.gain.shown and change.gain.mean < 0],
        kernel=largest.kernel,
        largest=largest.gain.mean,
    )


def scaling(part: Scaling) -> Found:
    yield _effect("scaling_effect", part.changes)


def tuning(part: Tuning) -> Found:
    yield _effect("tuning_effect", part.changes)
    for search in part.searches:
        grid, (row, column) = np.array(search.grid), search.best
        edges = {
            "low_C": row == 0,
            "high_C": row == len(grid) - 1,
            "low_gamma": column == 0 and grid.shape[1] > 1,
            "high_gamma": column == grid.shape[1] - 1 > 0,
        }
        inside = grid[1:-1, 1:-1] if grid.shape[1] > 1 else grid[1:-1]
        if any(edges.values()):
            yield found(
                "grid_edge",
                kernel=search.kernel,
                edges=[name for name, hit in edges.items() if hit],
                matters=bool(grid.max() - inside.max() > EDGE_LEAD),
            )


def across(comparisons: dict[str, KernelComparison]) -> Values:
    learnt = {name: _contenders(part) for name, part in comparisons.items() if _above_baseline(part)}
    first = next(iter(learnt.values()), [])
    return found(
        "best_across_datasets",
        best={name: kernels[0] for name, kernels in learnt.items()},
        common=[kernel for kernel in first if all(kernel in kernels for kernels in learnt.values())],
        unlearnt=[name for name in comparisons if name not in learnt],
    )
