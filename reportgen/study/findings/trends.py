"""Findings about how scores move with C and with the size of the training set."""

import numpy as np

from reportgen.results.experiments import Penalty, Sizes
from reportgen.study.findings.rule import Found, found

LEVEL_WITHIN = 0.01
LEVEL_BY = 0.82  # of the largest size: any curve is close to its end just before it
NOTABLE = 0.02


def penalty(part: Penalty) -> Found:
    for curve in part.curves:
        best = int(np.argmax(np.round(curve.test, 12)))
        drop = curve.test[best] - curve.test[-1]
        if np.ptp(curve.test) < NOTABLE:
            shape = "flat"
        elif drop < NOTABLE:
            shape = "rises"
        else:
            shape = "overfits" if curve.training[-1] > curve.training[best] else "falls"
        yield found(
            "penalty_effect", kernel=curve.kernel, shape=shape, C=part.Cs[best], best=curve.test[best]
        )


def size(part: Sizes) -> Found:
    curves = {c.kernel: np.array([s.mean for s in c.test]) for c in part.curves if c.solver == "smo"}
    for kernel, means in curves.items():
        # The first size from which the curve is never far below its last value.
        away = np.flatnonzero(means[-1] - means > LEVEL_WITHIN + 1e-12)
        level = int(away[-1]) + 1 if len(away) else 0
        yield found(
            "size_gain",
            kernel=kernel,
            gain=float(means[-1] - means[0]),
            levels_off=part.sizes[level] if part.sizes[level] <= LEVEL_BY * part.sizes[-1] else None,
        )
    if len(curves) > 1:
        first, last = (_leaders({kernel: means[at] for kernel, means in curves.items()}) for at in (0, -1))
        yield found("size_ranking", smallest=first, largest=last, changes=not set(first) & set(last))
    largest = max(gain.mean for gain in part.late_gains.values())
    rising = [kernel for kernel, gain in part.late_gains.items() if gain.shown]
    yield found("more_data", rising=rising, largest=largest, notable=round(largest, 3) >= NOTABLE)


def _leaders(means: dict[str, float]) -> list[str]:
    return [kernel for kernel, mean in means.items() if mean >= max(means.values()) - 1e-12]
