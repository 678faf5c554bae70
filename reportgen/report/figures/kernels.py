"""Each kernel's score over the splits, under each solver."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen.report.figures.layout import (
    score_label,
)
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.scale import categories, percent_over
from reportgen.report.figures.style import (
    BASELINE,
    INK,
    WHITE,
    Pen,
    kernel_pen,
    tint,
)
from reportgen.report.language import capital
from reportgen.results.experiments import (
    KernelComparison,
)

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

GOLDEN = (math.sqrt(5) - 1) / 2


def kernels(sheet: Sheet, part: KernelComparison) -> Numbers:
    _ = sheet.language.gettext
    names = list(dict.fromkeys(score.kernel for score in part.scores))
    solvers = sorted({score.solver for score in part.scores}, key=lambda solver: (solver != "smo", solver))
    reach = [value for score in part.scores for value in (*score.values, score.score.low, score.score.high)]
    x = categories(capital(sheet.language.kernel(name)) for name in names)
    panel = sheet.panel(0, 0, min(390, 60 + 66 * len(names)), 115, x, percent_over(part.baseline, reach))
    panel.grid()
    panel.level(part.baseline, BASELINE)
    for score in part.scores:
        ours, pen = score.solver == "smo", kernel_pen(score.kernel)
        at = names.index(score.kernel) + 0.38 * (solvers.index(score.solver) - (len(solvers) - 1) / 2)
        # Equal scores are common. Steps of the golden ratio spread them evenly, without random numbers.
        spread = 0.26 * (np.arange(len(score.values)) * GOLDEN % 1 - 0.5)
        panel.plot(at + spread, sorted(score.values), Pen(tint(pen.colour, 0.5), "o", width=0, size=2))
        panel.intervals([(at, score.score.low, score.score.high)], Pen(width=0.7))
        mean = replace(pen, width=0, size=4.6)
        panel.plot(at, score.score.mean, mean if ours else replace(mean, colour=WHITE))
        panel.plot(at, score.score.mean, replace(mean, colour=INK, hollow=True))
    panel.frame(y_label=score_label(sheet, part.metric))
    means = [
        (
            Pen(marker="o", width=0, size=4.6, hollow=solver != "smo"),
            _("mean, %(solver)s") % {"solver": sheet.language.solver(solver)},
        )
        for solver in solvers
    ]
    split = Pen(tint(INK, 0.45), "o", width=0, size=2)
    sheet.legend(
        [*means, (Pen(width=0.7), _("95% interval")), (split, _("one split")), (BASELINE, _("baseline"))]
    )
    return [
        ("kernel", "solver", "split", part.metric, "mean", "low", "high", "baseline"),
        *(
            (
                row.kernel,
                row.solver,
                index,
                value,
                row.score.mean,
                row.score.low,
                row.score.high,
                part.baseline,
            )
            for row in part.scores
            for index, value in enumerate(row.values)
        ),
    ]


FIGURES = (Figure("kernels", kernels),)
