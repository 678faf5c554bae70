"""Findings about how scores move with C and with the size of the training set."""

import numpy as np

from reportgen.results.experiments import OURS
from reportgen.results.saved import DatasetResults
from reportgen.spec import Study
from reportgen.study.findings import rule
from reportgen.study.findings.rule import Found, about, found, leaders, printed

CHANGED = 0.1  # the share by which a margin or a count must move to be worth a sentence


def _movement(first: float, last: float) -> str:
    return "steady" if abs(last - first) <= CHANGED * max(first, last) else "up" if last > first else "down"


@about("penalty")
def penalty(results: DatasetResults, settings: Study) -> Found:
    part = results.penalty
    assert part
    for curve in part.curves:
        best = int(np.argmax(np.round(curve.test, 12)))
        if np.ptp(curve.test) < rule.NOTABLE:
            shape = "flat"
        elif curve.test[best] - curve.test[-1] < rule.NOTABLE:
            shape = "rises" if curve.test[best] - curve.test[0] >= rule.NOTABLE else "dips"
        else:
            shape = "overfits" if printed(curve.training[-1]) > printed(curve.training[best]) else "falls"
        yield found(
            "penalty_effect",
            kernel=curve.kernel,
            shape=shape,
            C=part.Cs[best],
            best=curve.test[best],
            threshold=rule.NOTABLE,
            margin=_movement(curve.margin[0], curve.margin[-1]) if curve.margin else None,
            support=_movement(curve.n_support[0], curve.n_support[-1]),
        )


@about("sizes")
def size(results: DatasetResults, settings: Study) -> Found:
    """Judged by one paired difference, from half the rows to all: single steps are mostly noise."""
    part, headline = results.sizes, results.headline(settings)
    assert part
    tuned = bool(part.tuned) and headline is not results.kernels
    curves = {
        c.kernel: [s.mean for s in c.test] for c in (part.tuned if tuned else part.curves) if c.solver == OURS
    }
    trends = {}
    for kernel, late in (part.tuned_gains if tuned else part.late_gains).items():
        notable = abs(printed(late.mean)) >= rule.NOTABLE
        trends[kernel] = (
            "rising" if late.shown else "flat" if not notable else "unclear" if late.mean > 0 else "falling"
        )
        means = curves[kernel]
        yield found(
            "size_gain",
            kernel=kernel,
            gain=means[-1] - means[0],
            first=means[0],
            last=means[-1],
            grew=printed(means[-1] - means[0]) >= rule.NOTABLE,
            late=late.mean,
            trend=trends[kernel],
            levels_off=part.sizes[part.midpoint] if trends[kernel] == "flat" else None,
        )
    if len(curves) > 1 and headline.learnt:
        first, last = (leaders({kernel: means[at] for kernel, means in curves.items()}) for at in (0, -1))
        lead = curves[first[0]][0] - max(curves[kernel][0] for kernel in last)
        yield found(
            "size_ranking", smallest=first, largest=last, lead=lead, changes=printed(lead) >= rule.NOTABLE
        )
    largest = max(means[-1] - means[part.midpoint] for means in curves.values())
    yield found(
        "more_data",
        rising=[kernel for kernel, trend in trends.items() if trend == "rising"],
        largest=largest,
        notable=printed(largest) >= rule.NOTABLE,
        threshold=rule.NOTABLE,
        tuned=tuned,
    )


@about("sizes")
def cost(results: DatasetResults, settings: Study) -> Found:
    part = results.sizes
    assert part
    counts = {curve.kernel: round(curve.n_support[-1]) for curve in part.curves if curve.solver == OURS}
    most, fewest = ([k for k, count in counts.items() if count == end(counts.values())] for end in (max, min))
    yield found(
        "size_cost",
        most=most,
        fewest=fewest,
        high=counts[most[0]],
        low=counts[fewest[0]],
        equal=most == fewest,
    )
