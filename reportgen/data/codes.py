"""Numbers that stand for "missing", such as −999."""

import re

import numpy as np
from numpy.typing import NDArray

# How many times its own range a column must lie from a code. Two digits are more often a real value.
FAR, FAR_IF_SHORT = 2, 3
MEASURED = 10  # different values, from which a column with no negative one is taken never to have any
_CODE = re.compile(r"-9|-?(99+[789]?|888+|777+)(\.9+)?|-?3276[78]")


def missing_codes(values: NDArray[np.float64]) -> list[float]:
    """Those of the usual codes that lie far outside the rest of the column."""
    different = np.unique(values[np.isfinite(values)]).tolist()
    codes = [value for value in {*different[:3], *different[-3:]} if _CODE.fullmatch(f"{value:.15g}")]
    found: list[float] = []
    # The nearest is judged first: if it is a real value, it widens the range for the others.
    rest = [value for value in different if value not in codes]
    for code in sorted(codes, key=abs) if len(rest) > 1 else ():
        low, high = min(rest), max(rest)
        far = max(low - code, code - high) > (FAR_IF_SHORT if abs(code) < 100 else FAR) * (high - low)
        if (far and abs(code) > abs(low + high) / 2) or (code <= -99 and low >= 0 and len(rest) >= MEASURED):
            found.append(code)
        else:
            rest.append(code)
    return sorted(found)
