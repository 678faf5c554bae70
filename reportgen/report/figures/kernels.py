"""Each kernel's score over the splits, under each solver."""

import math

import numpy as np

from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import legend, score_axis
from reportgen.report.figures.style import GREY, INK, Look, Plot, kernel_look, new_figure
from reportgen.report.figures.words import Words
from reportgen.results.experiments import KernelComparison

GOLDEN = (math.sqrt(5) - 1) / 2
SPLIT: Look = {"color": GREY, "marker": "o", "markersize": 2.6, "linestyle": "", "zorder": 1}
INTERVAL: Look = {"color": INK, "linewidth": 0.8}


def kernels(part: KernelComparison, words: Words) -> Plot:
    _ = words.language.gettext
    names = list(dict.fromkeys(score.kernel for score in part.scores))
    solvers = sorted({score.solver for score in part.scores}, key=lambda solver: (solver != "smo", solver))
    figure = new_figure(130 + 70 * len(names), 165)
    axes = figure.subplots()
    for score in part.scores:
        look, (mean, low, high) = (
            kernel_look(score.kernel),
            (score.score.mean, score.score.low, score.score.high),
        )
        at = names.index(score.kernel) + 0.38 * (solvers.index(score.solver) - (len(solvers) - 1) / 2)
        # Steps of the golden ratio spread equal scores evenly, and unlike random jitter always alike.
        spread = 0.26 * (np.arange(len(score.values)) * GOLDEN % 1 - 0.5)
        axes.plot(at + spread, 100 * np.sort(score.values), **SPLIT | {"color": look["color"], "alpha": 0.45})
        axes.plot(
            [at, at], [100 * low, 100 * high], marker="_", markersize=6, markeredgewidth=0.8, **INTERVAL
        )
        axes.plot(at, 100 * mean, **_mean(score.solver, look["color"]) | {"marker": look["marker"]})
    reach = [value for score in part.scores for value in (*score.values, score.score.low, score.score.high)]
    baseline = score_axis([axes], reach, part.baseline, words)
    axes.set_xticks(range(len(names)), [words.title(name) for name in names])
    axes.set(xlim=(-0.5, len(names) - 0.5), ylabel=words.score(part.metric))
    means = [
        (_mean(solver, INK), _("mean, %(solver)s") % {"solver": words.language.solver(solver)})
        for solver in solvers
    ]
    legend(figure, [*means, (INTERVAL, _("95% interval")), (SPLIT, _("one split")), baseline])
    rows: Numbers = [
        (row.kernel, row.solver, index, value, row.score.mean, row.score.low, row.score.high, part.baseline)
        for row in part.scores
        for index, value in enumerate(row.values)
    ]
    return Plot(
        figure, [("kernel", "solver", "split", part.metric, "mean", "low", "high", "baseline"), *rows]
    )


def _mean(solver: str, colour: str) -> Look:
    """Filled for our solver, and hollow for another."""
    edged = {
        "marker": "o",
        "linestyle": "",
        "markersize": 5.2,
        "markeredgewidth": 0.7,
        "markeredgecolor": INK,
    }
    return edged | {"markerfacecolor": colour if solver == "smo" else "white"}
