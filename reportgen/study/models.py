"""A trained SVM as the experiments see it, whoever solved it and however its classes are combined."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.study.prepare import Table
from reportgen.study.splits import Rows
from reportgen.svm.pairs import class_scores, vote

BATCH = 100  # rows, since there is a decision value for every row and class pair
Sides = tuple[int, int | None]  # the positive class and the negative one, or None for the rest


@dataclass(frozen=True)
class Contests:
    """The two-class problems that make up a model. One against one has SVC's order and signs."""

    n_classes: int
    against_rest: bool = False

    @property
    def sides(self) -> Sequence[Sides]:
        if self.against_rest:
            return [(label, None) for label in range(self.n_classes)]
        return [(1, 0)] if self.n_classes == 2 else list(combinations(range(self.n_classes), 2))

    def elect(self, decisions: Table) -> Rows:
        return decisions.argmax(axis=1) if self.against_rest else vote(decisions, self.n_classes)

    def class_scores(self, decisions: Table) -> Table:
        if self.against_rest:
            return decisions
        return (
            np.hstack([-decisions, decisions])
            if self.n_classes == 2
            else class_scores(decisions, self.n_classes)
        )

    def lead(self, decisions: Table) -> Table:
        """Of the elected class over its nearest rival."""
        if self.against_rest:
            return np.asarray(np.diff(np.sort(decisions, axis=1)[:, -2:], axis=1)[:, 0])
        winner, (positive, negative) = self.elect(decisions)[:, None], np.array(self.sides).T
        leads = np.where(winner == positive, decisions, np.where(winner == negative, -decisions, np.inf))
        return np.asarray(leads.min(axis=1))


def contest_rows(codes: Rows, sides: Sides) -> tuple[Rows, Table]:
    """The rows of one two-class problem, and their labels as +1 and −1."""
    rows = np.flatnonzero((codes == sides[0]) | (codes == sides[1]) | (sides[1] is None))
    return rows, np.where(codes[rows] == sides[0], 1.0, -1.0)


class Part(NamedTuple):
    """The solution of one two-class problem."""

    rows: Rows  # among the training rows
    signed: Table  # α·y there
    b: float | None


@dataclass(frozen=True)
class Svm:
    contests: Contests
    decide: Callable[[Table], Table]  # a column for each contest
    parts: Callable[[], list[Part]]  # none if the solver does not tell its multipliers
    support: Rows | None
    converged: bool = True
    graded: bool = True  # false if it gives only +1 and −1
    iterations: int | None = None
    objectives: Table | None = None
    inseparable: Sides | None = None  # where C = inf found no margin
    histories: dict[str, Table] | None = None

    def batches(self, X: Table) -> Iterator[Table]:
        size = max(BATCH, 2**21 // len(self.contests.sides))
        return (self.decide(X[top : top + size]) for top in range(0, len(X), size))

    def predict(self, X: Table) -> Rows:
        return np.concatenate([self.contests.elect(decisions) for decisions in self.batches(X)])


def parts_of(support: Rows, dual_coef: Table, n_support: NDArray[Any], intercept: Table) -> list[Part]:
    """From SVC's layout."""
    spans = np.split(np.arange(len(support)), np.cumsum(n_support)[:-1])
    return [
        Part(
            support[np.concatenate([spans[a], spans[b]])],
            np.concatenate([dual_coef[b - 1, spans[a]], dual_coef[a, spans[b]]]),
            float(offset),
        )
        for (a, b), offset in zip(combinations(range(len(spans)), 2), intercept, strict=True)
    ]


def against_rest(members: Sequence[Svm]) -> Svm:
    """From a two-class model for each class."""
    return Svm(
        Contests(len(members), against_rest=True),
        lambda X: np.hstack([one.decide(X) for one in members]),
        lambda: [part for one in members for part in one.parts()],
        np.unique(np.concatenate([one.support for one in members if one.support is not None])),
        converged=all(one.converged for one in members),
        iterations=sum(one.iterations or 0 for one in members),
        objectives=np.array([one.objectives[0] for one in members if one.objectives is not None]),
        inseparable=next(((at, None) for at, one in enumerate(members) if one.inseparable), None),
    )
