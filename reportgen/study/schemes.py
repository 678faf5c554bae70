"""A split scheme: which rows train and which test, and how far the splits overlap."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.study import splits
from reportgen.study.splits import Rows, Split

FOLDS = 5


@dataclass(frozen=True)
class RepeatedFolds:
    """Stratified cross-validation, in which the rows of a group stay together."""

    y: Rows
    groups: Rows  # for each row, the first of its group
    repeats: int
    seed: int
    wanted: int = FOLDS

    @cached_property
    def strata(self) -> Rows:
        """A group counts as of its first row's class; or of its rarest, where that leaves too few."""
        leaders = np.bincount(self.y[np.unique(self.groups)])
        mixed = np.any(self.y != self.y[self.groups])
        if not mixed or np.count_nonzero(leaders > 1) >= 2:
            return self.y
        rarity = np.argsort(np.argsort(np.bincount(self.y), kind="stable"))[self.y]
        np.minimum.at(rarity, self.groups, rarity.copy())
        return rarity[self.groups]

    @cached_property
    def folds(self) -> int:
        return min(self.wanted, int(np.bincount(self.strata[np.unique(self.groups)]).max()))

    @cached_property
    def splits(self) -> tuple[Split, ...]:
        if not self.repeats:
            return ()
        return tuple(splits.cross_validation(self.strata, self.groups, self.folds, self.repeats, self.seed))

    @property
    def overlap(self) -> float:
        """Test rows over training rows, for the Nadeau-Bengio correction."""
        return 1 / (self.folds - 1)

    def holdout(self, test_size: float, stratify: bool) -> Split:
        return splits.holdout(self.y, self.strata, self.groups, test_size, stratify, self.seed)

    def divided(self, rows: Rows, count: int, stratify: bool) -> Split:
        """Sets about `count` of these rows aside."""
        share = (count - 0.5) / len(rows)
        part = splits.holdout(self.y[rows], self.strata[rows], self._places(rows), share, stratify, self.seed)
        return Split(0, rows[part.train], rows[part.test])

    def inner(self, outer: Split) -> list[Split]:
        """Folds of a split's training rows, for choosing settings."""
        return self._folds_of(outer.train, self.groups[outer.train], FOLDS, 1)

    def in_order(self, rows: Rows, folds: int, repeats: int) -> list[Split]:
        """Folds of shuffled rows, as scikit-learn gives them to someone who has only those rows."""
        return self._folds_of(rows, self._places(rows), folds, repeats)

    def _places(self, rows: Rows) -> Rows:
        """For each row, the place among these of the first of its group."""
        _, first, group = np.unique(self.groups[rows], return_index=True, return_inverse=True)
        return first[group]

    def _folds_of(self, rows: Rows, groups: Rows, folds: int, repeats: int) -> list[Split]:
        inner = splits.cross_validation(self.strata[rows], groups, folds, repeats, self.seed)
        return [Split(s.number, rows[s.train], rows[s.test]) for s in inner if np.ptp(self.y[rows[s.train]])]
