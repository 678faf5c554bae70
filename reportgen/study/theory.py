"""The fits that the theory chapter draws, and the SMO step that it works through."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count

import numpy as np

from reportgen.results.theory import LinearFit, Plane, Theory, WorkedStep
from reportgen.svm.jit import Floats
from reportgen.svm.kernels import Kernel
from reportgen.svm.machine import train
from reportgen.svm.textbook import LISTING

HARD = 1e6  # a penalty that no multiplier of these points comes near
TILT = np.radians(25)
WATCHED_UPDATES = 40


def demonstrations(seed: int) -> Theory:
    """The points are jittered within fixed limits, so each diagram makes its point for every seed."""
    random = np.random.default_rng(seed)
    labels = np.repeat([-1, 1], 10)
    across = labels * random.uniform(1.0, 1.9, 20)
    along = np.tile(np.linspace(-1.3, 1.3, 10), 2) + random.uniform(-0.1, 0.1, 20)
    across[[2, 7, 15]] = -0.75, -0.75, 0.75  # a triangle that fixes the widest band
    points = _tilted(across, along)
    widest = _fit(points, labels, HARD)
    with_outlier = np.vstack([points, _tilted(np.array([-0.4]), np.array([0.0]))]), np.append(labels, 1)
    unlike, alike = _typical_steps(random)
    return Theory(
        widest=widest,
        rivals=_rivals(points, labels),
        hard=_fit(*with_outlier, HARD),
        soft=_fit(*with_outlier, 1.0),
        lifted=_lifted_rings(random),
        unlike=unlike,
        alike=alike,
    )


def worked_step(
    K: Floats, y: Floats, C: float, seed: int, kernel: str, rows: Sequence[int]
) -> WorkedStep | None:
    """The most instructive of the textbook SMO's first updates, or None if it makes none."""
    return max(first_steps(K, y, C, seed, kernel, rows), key=_instructiveness, default=None)


def first_steps(
    K: Floats, y: Floats, C: float, seed: int, kernel: str, rows: Sequence[int]
) -> list[WorkedStep]:
    """The first updates of the listed `smo`, which runs here uncompiled so that it can be watched."""
    smo, _, bounds = LISTING
    y = np.asarray(y, np.float64)
    alpha = _Multipliers(-y)
    outer_state = np.random.get_state()  # `smo` seeds the global generator
    with suppress(_SeenEnough):
        smo(K, y, alpha, alpha.errors, np.empty(WATCHED_UPDATES), C, 1e-3, 10, seed)
    np.random.set_state(outer_state)

    steps = []
    old: Floats = np.zeros(len(y))
    old_errors: Floats = -y
    b = 0.0
    for number, (i, j, new, new_errors) in enumerate(alpha.history, 1):
        pair = [i, j]
        new_b = new_errors[i] + y[i] - K[i] @ (new * y)
        moves = (y * (new - old))[pair]
        eta, slope = K[i, i] + K[j, j] - 2 * K[i, j], old_errors[i] - old_errors[j]
        L, H = bounds(old[i], old[j], y[i] == y[j], C, C)
        step = {
            "number": number,
            "kernel": kernel,
            "C": C,
            "n_rows": len(y),
            "rows": (int(rows[i]), int(rows[j])),
            "y": y[pair].tolist(),
            "alpha": old[pair].tolist(),
            "errors": old_errors[pair].tolist(),
            "diagonal": K[pair, pair].tolist(),
            "K_ij": K[i, j],
            "b": b,
            "eta": eta,
            "L": L,
            "H": H,
            "unclipped": old[j] + y[j] * slope / eta,
            "new_alpha": new[pair].tolist(),
            "candidates": (b - old_errors[pair] - K[np.ix_(pair, pair)] @ moves).tolist(),
            "new_b": new_b,
            "gain": moves[1] * slope - eta * moves[1] ** 2 / 2,
        }
        steps.append(WorkedStep.model_validate(step))
        old, old_errors, b = new, new_errors, new_b
    return steps


class _SeenEnough(Exception):
    pass


class _Multipliers:
    """Stands in for the array of multipliers. `smo` ends an update by writing a[i], then a[j]."""

    def __init__(self, errors: Floats) -> None:
        self.errors = errors
        self.history: list[tuple[int, int, Floats, Floats]] = []
        self._values = np.zeros(len(errors))
        self._first: int | None = None

    def __getitem__(self, row: int) -> float:
        return float(self._values[row])

    def __setitem__(self, row: int, value: float) -> None:
        self._values[row] = value
        if self._first is None:
            self._first = row
            return
        self.history.append((self._first, row, self._values.copy(), self.errors.copy()))
        self._first = None
        if len(self.history) == WATCHED_UPDATES:
            raise _SeenEnough


def _instructiveness(step: WorkedStep) -> tuple[bool | int, ...]:
    """Best is a step that rounded numbers reproduce, and in which every term plays a part."""
    well_conditioned = step.eta > 0.02 * max(map(abs, step.diagonal))
    sizeable = abs(step.new_alpha[1] - step.alpha[1]) > 0.05 * max(*step.alpha, *step.new_alpha)
    inside = sum(0 < alpha < step.C for alpha in step.alpha)
    return well_conditioned and sizeable, step.number > 1, step.clipped, any(step.free), inside


def _typical_steps(random: np.random.Generator) -> tuple[WorkedStep, WorkedStep]:
    """A clipped step on unlike labels and an unclipped one on like labels, both large enough to see."""
    y = np.resize([-1.0, 1.0], 16)
    found: dict[bool, WorkedStep] = {}
    for seed in count():
        points = random.normal(size=(len(y), 2)) + 0.5 * y[:, None]
        for step in first_steps(points @ points.T, y, 1.0, seed, "linear", range(1, len(y) + 1)):
            alike = step.y[0] == step.y[1]
            overshoot = abs(step.unclipped - step.new_alpha[1])
            visible = abs(step.new_alpha[1] - step.alpha[1]) > 0.25 and 0.4 < step.H - step.L < 0.9
            if visible and (
                step.L + 0.1 < step.unclipped < step.H - 0.1 if alike else 0.12 < overshoot < 0.3
            ):
                found.setdefault(alike, step)
        if len(found) == 2:
            break
    return found[False], found[True]


def _tilted(across: Floats, along: Floats) -> Floats:
    cos, sin = np.cos(TILT), np.sin(TILT)
    return np.column_stack([across * cos - along * sin, across * sin + along * cos])


def _fit(points: Floats, labels: Floats, C: float) -> LinearFit:
    machine = train(points, (labels > 0).astype(np.int64), Kernel("linear"), C, tol=1e-6)
    return LinearFit(
        w=(machine.dual_coef[0] @ machine.support_vectors).tolist(),
        b=machine.intercept[0],
        points=points.tolist(),
        labels=labels.tolist(),
        C=C,
        support=sorted(machine.support.tolist()),
    )


def _rivals(points: Floats, labels: Floats) -> tuple[Plane, ...]:
    """Lines turned away from the best direction, each somewhere in the gap that remains."""
    rivals = []
    for degrees, share in ((-24, 0.5), (22, 0.5), (5, 0.88)):
        w = np.cos(TILT + np.radians(degrees)), np.sin(TILT + np.radians(degrees))
        heights = points @ w
        low, high = heights[labels < 0].max(), heights[labels > 0].min()
        rivals.append(Plane(w=w, b=-(low + share * (high - low))))
    return tuple(rivals)


def _lifted_rings(random: np.random.Generator) -> LinearFit:
    labels = np.repeat([-1, 1], [12, 20])
    turns = np.concatenate([np.arange(12) / 12, np.arange(20) / 20]) + random.uniform(0, 0.03, 32)
    radii = np.where(labels < 0, 0.45, 1.55) + random.uniform(0, 0.25, 32)
    angles = 2 * np.pi * turns
    return _fit(np.column_stack([radii * np.cos(angles), radii * np.sin(angles), radii**2]), labels, HARD)
