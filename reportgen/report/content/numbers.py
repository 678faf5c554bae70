"""How numbers are written."""

from collections.abc import Sequence
from itertools import groupby
from math import floor, inf, log10

MINUS = "−"


def fixed(value: float, decimals: int = 2, *, signed: bool = False) -> str:
    rounded = round(value, decimals) + 0.0  # never "−0.0"
    return f"{rounded:{'+' if signed and rounded else ''}.{decimals}f}".replace("-", MINUS)


def count(value: float) -> str:
    return f"{value:,.0f}" if value >= 10_000 else f"{value:.0f}"


def points(share: float, *, signed: bool = False) -> str:
    """A share in percentage points, without the unit."""
    text = fixed(100 * share, 1, signed=signed)
    # 99.96 % must not read as perfect.
    return "99.9" if text == "100.0" and share < 1 - 1e-9 else text


def percent(share: float) -> str:
    return f"{points(share)}%"


def significant(value: float, digits: int = 3) -> str:
    if value == 0:
        return "0"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    if not -5 < int(exponent) < 7:
        return f"{mantissa}e{int(exponent)}".replace("-", MINUS)
    return count(value) if value >= 10_000 else fixed(value, max(0, digits - 1 - int(exponent)))


def at_most(value: float) -> str:
    """Two digits, rounded up, as a percentage: for "no more than"."""
    if value <= 0:
        return "0%"
    decimals = min(3, max(0, 1 - floor(log10(100 * value))))
    return f"{max(1, -floor(-100 * value * 10**decimals + 1e-9)) / 10**decimals:.{decimals}f}%"


def setting(value: float | str) -> str:
    """A parameter as one would type it, with small powers of two as fractions."""
    if value in (inf, "Infinity"):  # the latter in a saved finding
        return "∞"
    if isinstance(value, str):
        return value
    return (
        f"1/{1 / value:g}"
        if value in (2.0**-power for power in range(1, 13))
        else f"{value:g}".replace("-", MINUS)
    )


def hundred(share: float) -> str:
    """A threshold in points or percent, as one would say it."""
    return f"{100 * share:.6g}"


def rounded(value: float | str) -> str:
    """A setting that was computed, to three digits."""
    if isinstance(value, str) or value == inf or float(f"{value:.3g}") == value >= 1000:
        return setting(value)
    return f"{value:.3g}".replace("e-0", "e-").replace("-", MINUS)


def ranges(numbers: Sequence[int]) -> list[str]:
    """Rising whole numbers, with runs written as 3–10."""
    runs = (
        [number for _, number in run] for _, run in groupby(enumerate(numbers), lambda one: one[1] - one[0])
    )
    return [text for run in runs for text in ([f"{run[0]}–{run[-1]}"] if len(run) > 2 else map(str, run))]


def error(share: float) -> str:
    """Lists of settings are compared on small errors, so these have two decimals."""
    return f"{fixed(100 * share)}%"


def area(value: float) -> str:
    """0.9996 must not read as perfect."""
    return fixed(min(value, 0.999) if value < 1 else value, 3)


def p_value(p: float) -> str:
    # Rounding must not carry a value across the level.
    return "<0.001" if p < 0.001 else fixed(min(p, 0.049) if p < 0.05 else p, 3)
