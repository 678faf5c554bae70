"""The kernel matrix of a problem too large to compute at once, with a bounded cache of its rows."""

from functools import partial

import numpy as np

from reportgen.svm.jit import Floats, Ints, compiled
from reportgen.svm.kernels import Kernel, cost_of
from reportgen.svm.lanes import LANES
from reportgen.svm.newton import add_multiple
from reportgen.svm.threads import Team

_CACHE_VALUES = 24_000_000
# With fewer features, computing a kernel value costs little more than storing it.
_COSTLY_FEATURES = 40
# Picking a block out of cached rows reads them whole. Past this length for each multiply-add
# of a kernel value, it is quicker to compute the block afresh.
_LONGEST_GATHER = 30
# Reading a cached value from memory, in multiply-adds.
_READ_COST = 4


class Gram:
    """A cached row is never evicted: the solver cycles through its rows, which defeats any eviction rule."""

    def __init__(self, kernel: Kernel, X: Floats, team: Team) -> None:
        self.kernel, self.X, self._team = kernel, X, team
        self._panels = kernel.pack(X)
        n, features = X.shape
        self.rows = n
        capacity = min(n, _CACHE_VALUES // n)
        # The linear kernel goes through w, which is cheaper than reading rows unless they are few.
        self._capacity = 0 if capacity < n // 8 or (kernel.is_linear and features < n // 4) else capacity
        # A cheap kernel gets its cache only once the work shows that rows come round again.
        self._rows_before_caching = 0 if features >= _COSTLY_FEATURES else n // 2
        self._values, self._slots, self._used = np.empty((0, 0)), np.empty(0, np.intp), 0

    @property
    def caching(self) -> bool:
        return self._capacity > 0 and self._rows_before_caching <= 0

    def restricted_to(self, rows: Ints) -> "Gram":
        return Gram(self.kernel, self._take(rows), self._team)

    def block(self, rows: Ints) -> Floats:
        """K[rows][:, rows], perhaps with padding on the right."""
        if not self.caching or self.rows > min(self._capacity, cost_of(_LONGEST_GATHER, self.X)):
            return self.kernel.square(self._take(rows), self._team)
        slots, out = self._fetch(rows), np.empty((len(rows), len(rows)))
        _gather(self._values, slots, rows, out)
        return out

    def accumulate(self, rows: Ints, weights: Floats, totals: Floats) -> None:
        """totals += weights @ K[rows]"""
        if self.caching:
            slots = self._fetch(rows)
            kept = slots >= 0
            add = partial(_accumulate, self._values, slots[kept], weights[kept], totals)
            self._team.share(add, len(totals), _READ_COST * len(rows) * len(totals))
            rows, weights = rows[~kept], weights[~kept]
        if len(rows):
            self._rows_before_caching -= len(rows)
            sums = self.kernel.expand(weights[None], self._take(rows), self._panels, self._team)
            totals += sums[0, : len(totals)]

    def _take(self, rows: Ints) -> Floats:
        return self.kernel.take(self.X, rows)

    def _fetch(self, rows: Ints) -> Ints:
        """Each row's place in the cache, or -1 if there is no room for it."""
        if not len(self._slots):
            self._values = np.empty((self._capacity, -(-self.rows // LANES) * LANES))
            self._slots = np.full(self.rows, -1, np.intp)
        missing = rows[self._slots[rows] < 0][: self._capacity - self._used]
        if len(missing):
            start, self._used = self._used, self._used + len(missing)
            self._slots[missing] = np.arange(start, self._used)
            room = self._values[start : self._used]
            self.kernel.matrix(self._take(missing), self._panels, self._team, room)
        return self._slots[rows]


def grams_at_once(n: int) -> int:
    """How many problems of up to n rows may be solved side by side, within two full caches."""
    return 2 * _CACHE_VALUES // min(n * n, _CACHE_VALUES)


@compiled
def _gather(values: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    for s in range(len(rows)):
        row = values[rows[s]]
        for t in range(len(columns)):
            out[s, t] = row[columns[t]]


@compiled
def _accumulate(values: Floats, rows: Ints, weights: Floats, totals: Floats, start: int, stop: int) -> None:
    for s in range(len(rows)):
        add_multiple(totals[start:stop], weights[s], values[rows[s], start:])
