"""Intervals and tests for scores on overlapping splits.

Nadeau and Bengio (2003): the variance of a mean over J such splits is about (1/J + overlap)·s², where
overlap is test rows over training rows. Plain s²/J would find differences that are not there.
"""

from collections.abc import Hashable, Mapping, Sequence
from math import sqrt
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtr, stdtrit

from reportgen.results.experiments import Difference, Spread
from reportgen.study.findings import rule

COVERAGE = 0.95
ROUNDING = 1e-12
Key = TypeVar("Key", bound=Hashable)


def _moments(values: ArrayLike, overlap: float) -> tuple[float, float, float, int]:
    """Mean, standard deviation, corrected standard error and degrees of freedom."""
    sample = np.asarray(values, dtype=np.float64)
    sd = float(sample.std(ddof=1))
    return float(sample.mean()), sd, sd * sqrt(1 / len(sample) + overlap), len(sample) - 1


def spread(values: ArrayLike, overlap: float, floor: float = 0.0) -> Spread:
    mean, sd, error, freedom = _moments(values, overlap)
    half = float(stdtrit(freedom, (1 + COVERAGE) / 2)) * error
    return Spread(mean=mean, sd=sd, low=max(floor, mean - half), high=min(1.0, mean + half))


def p_value(differences: ArrayLike, overlap: float, *, one_sided: bool = False) -> float:
    mean, _, error, freedom = _moments(differences, overlap)
    if abs(mean) < ROUNDING and error < ROUNDING:
        return 1.0
    t = mean / max(error, ROUNDING)
    return float(stdtr(freedom, -t) if one_sided else 2 * stdtr(freedom, -abs(t)))


def exact_interval(correct: int, count: int) -> tuple[float, float]:
    """Clopper and Pearson's, for a share of independent rows."""
    tail, wrong = (1 - COVERAGE) / 2, count - correct
    low = betaincinv(correct, wrong + 1, tail) if correct else 0
    return float(low), float(betaincinv(correct + 1, wrong, 1 - tail) if wrong else 1)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    stepped = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(1.0, float(p)) for p in stepped[np.argsort(order)]]


def compare(
    family: Mapping[Key, ArrayLike], overlap: float, *, one_sided: bool = False
) -> dict[Key, Difference]:
    """Tests each set of paired differences against zero, at one level for the whole family."""
    adjusted = holm([p_value(values, overlap, one_sided=one_sided) for values in family.values()])
    return {
        key: Difference(**spread(values, overlap, floor=-1.0).model_dump(), p=p, shown=p < rule.LEVEL)
        for (key, values), p in zip(family.items(), adjusted, strict=True)
    }
