"""Which rows of a large problem are worth optimising next."""

import numpy as np
from numpy.typing import NDArray

from reportgen.svm.intrinsics import smaller, tagged
from reportgen.svm.jit import Floats, Ints, compiled
from reportgen.svm.state import ERROR, NO_FALL, NO_RISE

LARGEST_SET = 720
_FIRST_SET, _FRESH = 320, 96
_ROUNDS_BEFORE_GROWING = 6
# With this many features, a larger set's kernel block costs more than the rounds that it saves.
_COSTLY_FEATURES = 100


class Selector:
    """Call `rank` whenever the state has changed, then either of the other methods."""

    def __init__(self, state: Floats, features: int, linear: bool) -> None:
        n = state.shape[1]
        # A set should have room for every free row, and a linear SVM has up to features + 1.
        self.size = min(max(_FIRST_SET, features + 2 * _FRESH + 32), LARGEST_SET) if linear else _FIRST_SET
        self._largest = LARGEST_SET if features < _COSTLY_FEATURES else self.size
        self._state, self._crowded_rounds = state, 0
        self._index_mask = (1 << n.bit_length()) - 1
        self._keys, self._taken = np.empty((2, n)), np.zeros(n, bool)
        self._rows: Ints = np.empty(0, np.intp)
        self._lowest = self._highest = 0.0

    def rank(self) -> float:
        """Return the KKT gap."""
        self._lowest, self._highest = _rank(self._state, self._index_mask, self._keys)
        return self._highest - self._lowest

    def active(self) -> NDArray[np.bool_]:
        """Whether each row is part of some violating pair."""
        return np.asarray((self._keys[0] <= self._highest) | (self._keys[1] <= -self._lowest))

    def working_set(self) -> Ints:
        """The rows keenest to rise, as many keenest to fall, then the last set's free rows, newest first."""
        self._crowded_rounds += len(self._rows) == self.size
        if self._crowded_rounds == _ROUNDS_BEFORE_GROWING:
            self.size, self._crowded_rounds = min(self.size * 3 // 2, self._largest), 0
        self._keys.partition(_FRESH, axis=1)
        keenest = np.sort(self._keys[:, :_FRESH]).view(np.int64)
        chosen = np.empty(self.size, np.intp)
        self._rows = chosen[
            : _choose(self._state, keenest, self._index_mask, self._rows, self._taken, chosen)
        ]
        return self._rows


@compiled
def _rank(state: Floats, index_mask: int, keys: Floats) -> tuple[float, float]:
    """The keys carry their row's index. So none are equal, and every CPU sorts them alike."""
    E, no_rise, no_fall = state[ERROR], state[NO_RISE], state[NO_FALL]
    low = high = np.inf
    for t in range(len(E)):
        rise, fall = E[t] + no_rise[t], no_fall[t] - E[t]
        low, high = smaller(low, rise), smaller(high, fall)
        keys[0, t], keys[1, t] = tagged(rise, t, index_mask), tagged(fall, t, index_mask)
    return low, -high


@compiled
def _choose(state: Floats, keenest: Ints, index_mask: int, previous: Ints, taken: Ints, chosen: Ints) -> int:
    count = 0
    for rank in range(keenest.shape[1]):
        for side in range(2):
            t = keenest[side, rank] & index_mask
            # After an overflow the keys are NaN, and NumPy's sort does not keep their indices.
            if t < len(taken) and not taken[t] and state[NO_FALL if side else NO_RISE, t] == 0:
                chosen[count], taken[t] = t, True
                count += 1
    for s in range(len(previous)):
        t = previous[s]
        if count < len(chosen) and not taken[t] and state[NO_RISE, t] + state[NO_FALL, t] == 0:
            chosen[count] = t
            count += 1
    for s in range(count):
        taken[chosen[s]] = False
    return count
