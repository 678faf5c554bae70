"""The range of an axis and its ticks."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reportgen.report.numbers import fixed

Floats = NDArray[np.float64]
BREAK = 0.115  # how far along an axis its break is drawn


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()
    log: bool = False
    resumes: float | None = None  # on a broken axis, which shows `low` and then skips to here

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis the values lie, from 0 to 1."""
        if self.resumes is not None:
            knots = (self.low, self.resumes, self.high)
            return np.asarray(
                np.interp(np.asarray(values, dtype=float), knots, (BREAK - 0.06, BREAK + 0.05, 1))
            )
        convert = np.log if self.log else np.asarray
        low, high = convert([self.low, self.high])
        shares: Floats = (convert(np.asarray(values, dtype=float)) - low) / (high - low)
        return shares


def number(value: float, digits: int = 6) -> str:
    """A short label with a true minus sign."""
    text = f"{value:z.{digits}g}"
    return _scientific(float(text)) if "e" in text else text.replace("-", "−")


def _scientific(value: float) -> str:
    return (
        np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "").replace("-", "−")
        if value
        else "0"
    )


def linear(values: ArrayLike, intervals: int = 4, pad: float = 0.05, whole: bool = False) -> Scale:
    """A scale that covers the values, with round ticks; `whole` keeps the ticks to integers."""
    from matplotlib.ticker import MaxNLocator

    low, high = float(np.min(np.asarray(values))), float(np.max(np.asarray(values)))
    margin = max(abs(low) / 10, 1.0) if math.isclose(low, high) else pad * (high - low)
    low, high = low - margin, high + margin
    steps = [1, 2, 5, 10]
    locator = MaxNLocator(intervals + 1, steps=steps, integer=whole, min_n_ticks=2 if whole else 3)
    candidates = np.asarray(locator.tick_values(low, high)).tolist()
    step = candidates[1] - candidates[0]
    ticks = [tick for tick in candidates if low - step * 1e-9 <= tick <= high + step * 1e-9]
    last_digit = math.floor(math.log10(step) + 1e-6)
    if -5 <= last_digit <= 4:
        labels = [fixed(tick, max(-last_digit, 0)) for tick in ticks]
    else:
        labels = [_scientific(round(tick, -last_digit)) for tick in ticks]
    return Scale(low, high, tuple(zip(ticks, labels, strict=True)))


def percent(shares: Iterable[float], intervals: int = 5, pad: float = 0.05) -> Scale:
    """A scale for scores from 0 to 1, labelled from 0 to 100."""
    inside = np.clip(list(shares), 0, 1) * 100
    scale = linear([min(inside.min(), inside.max() - 4), max(inside.max(), 4)], intervals, pad, whole=True)
    ticks = tuple((tick / 100, label) for tick, label in scale.ticks if 0 <= tick <= 100)
    return Scale(scale.low / 100, scale.high / 100, ticks)


def percent_over(baseline: float, shares: Sequence[float]) -> Scale:
    """A scale for scores and their baseline, broken between the two if the gap would squeeze the scores."""
    scores = percent(shares)
    if scores.low - baseline < max(0.6 * (scores.high - scores.low), 0.1):
        return percent([*shares, baseline], 6)
    ticks = ((baseline, number(round(100 * baseline, 1))), *scores.ticks)
    return Scale(baseline, scores.high, ticks, resumes=scores.low)


def logarithmic(values: ArrayLike, pad: float = 0.05) -> Scale:
    """A scale for positive values, with ticks at powers of ten and, over a short range, between them."""
    low, high = np.log10([np.min(np.asarray(values)), np.max(np.asarray(values))])
    margin = max(pad * (high - low), (0.6 - (high - low)) / 2)
    low, high = low - margin, high + margin
    steps = (
        (1,)
        if high - low > 2.5
        else (1, 3)
        if high - low > 1.7
        else (1, 2, 5)
        if high - low > 1
        else (1, 2, 3, 5, 7)
    )
    ticks = [step * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for step in steps]
    inside = tuple((tick, number(tick)) for tick in ticks if low <= math.log10(tick) <= high)
    return Scale(10**low, 10**high, inside, log=True)


def categories(labels: Iterable[str], downwards: bool = False) -> Scale:
    """A slot for each label, at 0, 1, 2 and so on."""
    ticks = tuple((float(index), label) for index, label in enumerate(labels))
    return Scale(len(ticks) - 0.5, -0.5, ticks) if downwards else Scale(-0.5, len(ticks) - 0.5, ticks)
