"""Findings about the kernels: which to use, how they fail and what helps them."""

import numpy as np

from reportgen.results.experiments import OURS, Change, KernelComparison, Search
from reportgen.results.saved import DatasetResults
from reportgen.spec import Setting, Study
from reportgen.study.findings import rule
from reportgen.study.findings.rule import Found, Values, about, found, leaders, printed
from reportgen.study.plan import TRAINING_SCORE_ROWS
from reportgen.study.statistics import exact_interval

OVERFIT_GAP, UNDERFIT_GAP = 0.10, 0.03
LEAK_LOSS = 0.05
CHEAPER = 0.8  # of the support vectors


@about("kernels")
def method(results: DatasetResults, settings: Study) -> Found:
    sampled = results.given.n_train > TRAINING_SCORE_ROWS
    yield found(
        "method",
        level=rule.LEVEL,
        notable=rule.NOTABLE,
        training_rows=TRAINING_SCORE_ROWS if sampled else None,
    )


def standing(comparison: KernelComparison) -> Values:
    """Of kernels that tie for the best mean, the best is one that learnt, and then the cheapest."""
    scores, learnt = {score.kernel: score for score in comparison.ranked}, comparison.learnt
    first = leaders({kernel: score.score.mean for kernel, score in scores.items()})
    best = min(first, key=lambda kernel: (kernel not in learnt, kernel != "linear", scores[kernel].n_support))
    gaps = {
        kernel: scores[best].score.mean - score.score.mean
        for kernel, score in scores.items()
        if kernel != best
    }
    beats = [
        p.worse for p in comparison.pairs if p.better == best and p.difference.shown and p.worse not in first
    ]
    # One that never beat guessing is no rival, however wide the interval of its difference.
    rivals = [kernel for kernel in gaps if kernel not in beats and (kernel in learnt or not learnt)]
    guessing = [k for k, over in comparison.over_baseline.items() if abs(over.mean) + over.sd < 1e-9]
    return {
        "best": best,
        "leaders": [best, *(kernel for kernel in first if kernel != best)],
        **scores[best].score.model_dump(include={"low", "high"}),
        "score": scores[best].score.mean,
        "baseline": comparison.baseline,
        "splits": len(scores[best].values),
        "gaps": gaps,
        "beats": beats,
        "tied_with": rivals,
        "close": [kernel for kernel in rivals if printed(gaps[kernel]) <= rule.NOTABLE],
        "open": [kernel for kernel in rivals if printed(gaps[kernel]) > rule.NOTABLE],
        "threshold": rule.NOTABLE,
        "learnt": learnt,
        "unlearnt": [kernel for kernel in scores if kernel not in learnt and kernel not in guessing],
        "guessing": guessing,
        "winner": best in learnt and len(beats) == len(gaps) > 0,
    }


@about("kernels")
def headline(results: DatasetResults, settings: Study) -> Found:
    comparison = results.headline(settings)
    stands, tuned = standing(comparison), comparison is not results.given
    yield found("headline", tuned=tuned, **stands)
    if not comparison.learnt:
        yield found("no_better_than_chance", undecided=stands["score"] - comparison.baseline >= rule.LARGE)
    elif failed := [score.kernel for score in comparison.ranked if score.kernel not in comparison.learnt]:
        yield found("not_above_baseline", kernels=failed, passed=comparison.learnt)
    if comparison.pairs:
        yield found(
            "kernel_ranking", **{key: stands[key] for key in ("best", "tied_with", "beats", "winner")}
        )
    if comparison.learnt:
        yield _recommendation(results, settings, stands)


def _advised_kernel(results: DatasetResults, stands: Values) -> str:
    """The best of the user's lists stands, unless cross-validation puts it significantly behind."""
    listed = results.grid.best().setting.kernel if results.grid else None
    # The highest mean can belong to a kernel too erratic to beat the baseline.
    for kernel in (listed, stands["best"]):
        if kernel in stands["learnt"] and kernel not in stands["beats"]:
            return str(kernel)
    return str(next(iter(stands["learnt"]), listed or stands["best"]))


def advised(results: DatasetResults, settings: Study) -> Setting:
    """What to train on the whole table. No given test row has a part in it."""
    kernel, tuning = results.holdout.featured, results.tuning
    if results.kernels:
        kernel = _advised_kernel(results, standing(results.headline(settings)))
    if tuning and tuning.searches and results.headline(settings) is tuning.comparison:
        return Setting(
            kernel=kernel, **setting_of(next(one for one in tuning.searches if one.kernel == kernel))
        )
    return results.grid.best(kernel).setting if results.grid else settings.given(kernel)


def _recommendation(results: DatasetResults, settings: Study, stands: Values) -> Values:
    comparison, chosen = results.headline(settings), advised(results, settings).model_dump()
    scores, kernel = {score.kernel: score for score in comparison.ranked}, chosen.pop("kernel")
    if isinstance(chosen["gamma"], str):
        fits = (f for f in results.fits if (f.experiment, f.solver, f.kernel) == ("holdout", OURS, kernel))
        chosen["gamma"] = next(fits).gamma
    as_good = stands["close"] if kernel == stands["best"] else []
    cheaper = [
        other
        for other in as_good
        if kernel != "linear"
        and (other == "linear" or scores[other].n_support <= CHEAPER * scores[kernel].n_support)
    ]
    spread = scores[kernel].score
    # Splits that all score 100% have no spread, but the sample is finite: Clopper and Pearson's bound.
    faultless = min(scores[kernel].values) == 1
    rows = results.origin.groups.count if results.origin.groups else results.exploration.rows
    return found(
        "recommendation",
        kernel=kernel,
        **chosen,
        score=spread.mean,
        low=exact_interval(rows, rows)[0] if faultless else spread.low,
        high=spread.high,
        faultless=faultless,
        tuned=comparison is not results.given,
        weighted=bool(results.weighting and results.weighting.used),
        support={name: scores[name].n_support for name in (kernel, *as_good)},
        as_good=as_good,
        cheaper=cheaper,
    )


def setting_of(search: Search) -> Values:
    return {
        "C": search.Cs[search.best[0]],
        "gamma": search.gamma,
        "degree": search.degree,
        "coef0": search.coef0,
    }


@about("kernels")
def given(results: DatasetResults, settings: Study) -> Found:
    """Underfit: worse on training rows than the best is on test rows. Else overfit: far better."""
    comparison, stands = results.given, standing(results.given)
    top = next(score for score in comparison.ranked if score.kernel == stands["best"])
    varies = printed(min(top.values)) < printed(max(top.values))
    yield found("given_ranking", **stands, span=(min(top.values), max(top.values)) if varies else None)
    training = {score.kernel: score.training or 0.0 for score in comparison.ranked}
    gaps = {score.kernel: score.training_gap for score in comparison.ranked}
    under = [k for k in gaps if training[k] <= top.score.mean - UNDERFIT_GAP and comparison.learnt]
    if over := sorted((k for k in gaps if gaps[k] >= OVERFIT_GAP and k not in under), key=lambda k: -gaps[k]):
        yield found("overfitting", kernels=over, gap=gaps[over[0]], threshold=OVERFIT_GAP)
    elif max(gaps.values()) < OVERFIT_GAP:
        yield found("little_overfitting", threshold=OVERFIT_GAP)
    if under := sorted(under, key=training.__getitem__):
        yield found("underfitting", kernels=under, training=training[under[0]], best=top.score.mean)


def _effect(kind: str, changes: tuple[Change, ...], **more: object) -> Values:
    largest = max(changes, key=lambda change: abs(change.gain.mean))
    return found(
        kind,
        helped=[change.kernel for change in changes if change.gain.shown and change.gain.mean > 0],
        hurt=[change.kernel for change in changes if change.gain.shown and change.gain.mean < 0],
        kernel=largest.kernel,
        largest=largest.gain.mean,
        before=largest.before,
        after=largest.after,
        direction="none"
        if abs(printed(largest.gain.mean)) < rule.NOTABLE
        else "up"
        if largest.gain.mean > 0
        else "down",
        threshold=rule.NOTABLE,
        **more,
    )


@about("scaling")
def scaling(results: DatasetResults, settings: Study) -> Found:
    part = results.scaling
    assert part
    yield _effect("scaling_effect", part.changes)
    for matrix in results.diagnosis.raw if results.diagnosis else ():
        change = next(change for change in part.changes if change.kernel == matrix.kernel)
        if matrix.saturated > 0.5 and change.gain.mean >= rule.NOTABLE:
            below = change.before < part.baseline - rule.LARGE
            yield found(
                "raw_saturation",
                score=change.before,
                baseline=part.baseline,
                below=below,
                share=matrix.saturated,
            )


@about("tuning")
def tuning(results: DatasetResults, settings: Study) -> Found:
    part = results.tuning
    assert part
    yield _effect(
        "tuning_effect", part.changes, fell=any(printed(change.gain.mean) < 0 for change in part.changes)
    )
    start = len(part.Cs), len(part.gamma_factors)
    if grown := [s.kernel for s in part.searches if len(s.Cs) > start[0] or len(s.gamma_factors) > start[1]]:
        yield found("grid_widened", kernels=grown)
    for search in part.searches:
        yield found("chosen_setting", kernel=search.kernel, **setting_of(search))
        yield from _edges(search)
    if part.comparison:
        before, after = standing(results.given), standing(part.comparison)
        yield found("tuned_ranking", **after)
        gains = {change.kernel: change.gain.mean for change in part.changes}
        for kernel, gap in before["gaps"].items():
            left = after["gaps"].get(kernel, 0.0)
            behind = (
                printed(gap) > rule.NOTABLE and printed(gains[kernel]) >= rule.NOTABLE and before["learnt"]
            )
            if behind and printed(left) <= rule.NOTABLE and kernel not in after["beats"]:
                yield found(
                    "loss_removed", kernel=kernel, before=gap, after=max(0.0, left), threshold=rule.NOTABLE
                )


def _edges(search: Search) -> Found:
    grid, (row, column) = np.array(search.grid), search.best
    sides = {"C": (0, row), "gamma": (1, column)}
    edges = {
        f"{'high' if at else 'low'}_{name}": grid.max() - np.delete(grid, at, axis).max()
        for name, (axis, at) in sides.items()
        if grid.shape[axis] > 1 and at in (0, grid.shape[axis] - 1)
    }
    if edges:
        gaining = [name for name, lead in edges.items() if round(lead, 12) > rule.EDGE_LEAD]
        yield found(
            "grid_edge",
            kernel=search.kernel,
            edges=gaining or list(edges),
            matters=bool(gaining),
            threshold=rule.EDGE_LEAD,
        )


@about("weighting")
def weighting(results: DatasetResults, settings: Study) -> Found:
    part = results.weighting
    assert part
    effect = _effect("class_weights", part.changes, used=part.used)
    plain = next(change for change in part.plain if change.kernel == effect["kernel"])
    yield effect | {
        "plain_before": plain.before,
        "plain_after": plain.after,
        "costs": printed(plain.gain.mean) < 0,
    }


@about("grouping")
def grouping(results: DatasetResults, settings: Study) -> Found:
    assert results.grouping and results.origin.groups
    kernel = leaders(results.grouping.ungrouped)[0]
    ungrouped = results.grouping.ungrouped[kernel]
    grouped = next(score.score.mean for score in results.given.ranked if score.kernel == kernel)
    yield found(
        "grouped_rows",
        column=results.origin.groups.column,
        groups=results.origin.groups.count,
        kernel=kernel,
        grouped=grouped,
        ungrouped=ungrouped,
        inflated=printed(ungrouped - grouped) >= rule.NOTABLE,
    )


@about("leak")
def leak(results: DatasetResults, settings: Study) -> Found:
    """A feature is suspect if the score rests on it, or it is nearly perfect though classes overlap."""
    part, pairs = results.leak, results.diagnosis.separable if results.diagnosis else ()
    assert part
    matters = part.score - part.score_without >= LEAK_LOSS
    for column, alone in part.alone.items():
        perfect = 1 - alone <= (1 - rule.GIVEN_AWAY) * (1 - results.given.baseline)
        if matters or (perfect and False in pairs):
            yield found("possible_leak", column=column, alone=alone, **part.model_dump(exclude={"alone"}))


def across(comparisons: dict[str, KernelComparison]) -> Values:
    stands = {name: standing(part) for name, part in comparisons.items() if part.learnt}
    contenders = [[one["best"], *one["tied_with"]] for one in stands.values()]
    firsts = [one["leaders"] for one in stands.values()]
    return found(
        "best_across_datasets",
        best={name: one["best"] for name, one in stands.items()},
        leaders={name: one["leaders"] for name, one in stands.items()},
        always=[kernel for kernel in next(iter(firsts), []) if all(kernel in some for some in firsts)],
        common=[
            kernel for kernel in next(iter(contenders), []) if all(kernel in some for some in contenders)
        ],
        unlearnt=[name for name in comparisons if name not in stands],
    )
