"""The real fits behind the theory chapter's diagrams, and one SMO step in numbers."""

import math

from reportgen.spec import Record

Pair = tuple[float, float]  # for rows i and j


class Plane(Record):
    """The points where w·x + b = 0."""

    w: tuple[float, ...]
    b: float


class LinearFit(Plane):
    """A linear SVM and the generated points it was trained on."""

    points: tuple[tuple[float, ...], ...]
    labels: tuple[int, ...]  # -1 or +1
    C: float
    support: tuple[int, ...]

    @property
    def margin(self) -> float:
        return 2 / math.hypot(*self.w)


class WorkedStep(Record):
    """One pair update of the textbook SMO, with all that is needed to check it by hand."""

    number: int  # of the update, from 1
    kernel: str
    C: float
    n_rows: int
    rows: tuple[int, int]  # in the data, from 1
    y: tuple[int, int]
    alpha: Pair
    errors: Pair
    diagonal: Pair  # K_ii and K_jj
    K_ij: float
    b: float
    eta: float
    L: float
    H: float
    unclipped: float  # alpha_j at the top of the parabola
    new_alpha: Pair
    candidates: Pair  # b_i and b_j
    new_b: float
    gain: float  # in the dual objective

    @property
    def clipped(self) -> bool:
        return not self.L <= self.unclipped <= self.H

    @property
    def free(self) -> tuple[bool, ...]:
        """Whether each new multiplier lies strictly between its bounds."""
        return tuple(0 < alpha < self.C for alpha in self.new_alpha)


class Theory(Record):
    """Small fits on generated points."""

    widest: LinearFit
    rivals: tuple[Plane, ...]  # other lines that separate the same points
    hard: LinearFit  # with an outlier as the last point
    soft: LinearFit
    lifted: LinearFit  # two rings, with the squared radius as a third coordinate
    unlike: WorkedStep  # on a pair with different labels
    alike: WorkedStep
