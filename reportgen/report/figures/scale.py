"""The range of an axis and its ticks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()
    log: bool = False

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis the values lie, from 0 to 1."""
        convert = np.log if self.log else np.asarray
        low, high = convert([self.low, self.high])
        shares: Floats = (convert(np.asarray(values, dtype=float)) - low) / (high - low)
        return shares


def number(value: float, digits: int = 6) -> str:
    """A short label with a true minus sign."""
    text = f"{value + 0.0:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else text).replace("-", "−")


def linear(values: ArrayLike, intervals: int = 4, pad: float = 0.05, whole: bool = False) -> Scale:
    """A scale that covers the values, with round ticks; `whole` keeps the ticks to integers."""
    from matplotlib.ticker import MaxNLocator

    low, high = float(np.min(np.asarray(values))), float(np.max(np.asarray(values)))
    margin = max(abs(low) / 10, 1.0) if math.isclose(low, high) else pad * (high - low)
    low, high = low - margin, high + margin
    locator = MaxNLocator(intervals, steps=[1, 2, 5, 10] if whole else [1, 2, 2.5, 5, 10], integer=whole)
    slack = (high - low) * 1e-9
    ticks = [float(tick) for tick in locator.tick_values(low, high) if low - slack <= tick <= high + slack]
    ticks = [0.0 if abs(tick) < slack else tick for tick in ticks]
    # Large values that lie close together need more digits to differ.
    digits = max(6, math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))) + 3)
    return Scale(low, high, tuple((tick, number(tick, digits)) for tick in ticks))


def percent(shares: Iterable[float], intervals: int = 5, pad: float = 0.05) -> Scale:
    """A scale for scores from 0 to 1, labelled from 0 to 100."""
    inside = np.clip(list(shares), 0, 1) * 100
    scale = linear([min(inside.min(), inside.max() - 4), max(inside.max(), 4)], intervals, pad, whole=True)
    ticks = tuple((tick / 100, label) for tick, label in scale.ticks if 0 <= tick <= 100)
    return Scale(scale.low / 100, scale.high / 100, ticks)


def logarithmic(values: ArrayLike, pad: float = 0.05) -> Scale:
    """A scale for positive values, with ticks at powers of ten and, over a short range, between them."""
    low, high = np.log10([np.min(np.asarray(values)), np.max(np.asarray(values))])
    margin = max(pad * (high - low), (0.8 - (high - low)) / 2)
    low, high = low - margin, high + margin
    steps = (1,) if high - low > 2.5 else (1, 3) if high - low > 1.7 else (1, 2, 5)
    ticks = [step * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for step in steps]
    inside = tuple((tick, number(tick)) for tick in ticks if low <= math.log10(tick) <= high)
    return Scale(10**low, 10**high, inside, log=True)


def categories(labels: Iterable[str], downwards: bool = False) -> Scale:
    """A slot for each label, at 0, 1, 2 and so on."""
    ticks = tuple((float(index), label) for index, label in enumerate(labels))
    return Scale(len(ticks) - 0.5, -0.5, ticks) if downwards else Scale(-0.5, len(ticks) - 0.5, ticks)
