"""Findings that explain a kernel's score from what was measured of its matrix and of the classes."""

from itertools import combinations

from reportgen.results.experiments import KernelMatrix
from reportgen.results.saved import DatasetResults
from reportgen.spec import Study
from reportgen.study.findings import models, rule
from reportgen.study.findings.rule import Found, about, found, printed

MOSTLY = 0.5
SHORT_MEDIAN, FLAT_MEDIAN = 0.1, 0.85


@about("diagnosis")
def separability(results: DatasetResults, settings: Study) -> Found:
    assert results.diagnosis
    answers, exploration = results.diagnosis.separable, results.exploration
    if answers and all(answers):
        # Cover (1965): up to twice as many points as dimensions can more often than not be separated anyhow.
        pair_rows = 2 * exploration.rows / len(results.holdout.classes)
        trivially = pair_rows <= 2 * (exploration.encoded_width + 1)
        # A hard margin can exist and be too thin to generalise.
        gap = models.standing(results.headline(settings))["gaps"].get("linear", 0.0)
        yield found("separable", trivially=trivially, decisive=not trivially and printed(gap) <= rule.NOTABLE)
    elif False in answers:
        pairs = [
            pair
            for pair, apart in zip(combinations(results.holdout.classes, 2), answers, strict=True)
            if apart is False
        ]
        yield found(
            "not_separable", pair=pairs[0], count=len(pairs), pairs=len(answers), others=answers.count(True)
        )


@about("diagnosis")
def kernels(results: DatasetResults, settings: Study) -> Found:
    assert results.diagnosis
    if not results.headline(settings).learnt:
        return
    scores = {score.kernel: score for score in results.given.ranked}
    gaps = models.standing(results.given)["gaps"]
    for matrix in results.diagnosis.matrices:
        score = scores[matrix.kernel]
        yield found(
            "kernel_cause",
            cause=_cause(matrix, results, settings),
            **matrix.model_dump(),
            support=score.n_support / results.given.n_train,
            training=score.training,
            score=score.score.mean,
            behind=gaps.get(matrix.kernel, 0.0),
        )


def _cause(matrix: KernelMatrix, results: DatasetResults, settings: Study) -> str:
    """At the given settings."""
    name, given = matrix.kernel, models.standing(results.given)
    behind = printed(given["gaps"].get(name, 0.0)) > rule.NOTABLE
    if name in given["guessing"]:
        return "guessing"
    if name == "linear":
        assert results.diagnosis
        tuned = models.standing(results.headline(settings))
        if len(results.given.ranked) == 1:
            return "alone"
        if printed(tuned["gaps"].get(name, 0.0)) <= rule.NOTABLE:
            return "line_suffices"
        score = next(score for score in results.given.ranked if score.kernel == name)
        overlap = False in results.diagnosis.separable
        return (
            "line_memorises"
            if score.training_gap >= models.OVERFIT_GAP
            else "no_line"
            if overlap
            else "curve_helps"
        )
    if name == "sigmoid":
        return (
            "saturated"
            if matrix.saturated > MOSTLY
            else "indefinite"
            if matrix.negative and behind
            else "mild"
        )
    if name == "poly":
        tuning = results.tuning
        chosen = (
            next((search for search in tuning.searches if search.kernel == name), None) if tuning else None
        )
        gain = next(change.gain.mean for change in tuning.changes if change.kernel == name) if tuning else 0
        if not chosen or printed(gain) < rule.NOTABLE or settings.coef0 != 0 or settings.degree < 2:
            return "plain"
        if chosen.coef0:
            return "homogeneous"
        return "odd" if settings.degree % 2 and not (chosen.degree or 1) % 2 else "plain"
    if matrix.near_zero > MOSTLY:
        return "narrow"
    return "short" if matrix.median < SHORT_MEDIAN else "flat" if matrix.median > FLAT_MEDIAN else "graded"
