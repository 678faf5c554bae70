"""The kernels' scores on several datasets, side by side."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen.report.figures.layout import (
    legend_where_it_fits,
    name_columns,
    score_label,
)
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.scale import Scale, percent
from reportgen.report.figures.style import (
    SMALL,
    WHITE,
    Pen,
    kernel_pen,
    tint,
)
from reportgen.report.numbers import fixed
from reportgen.results.saved import Overview

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

GROUP = 0.8  # the share of a dataset's slot that its bars fill
LEVEL = Pen(dashes=(2.5, 1.5), width=0.9)


def datasets(sheet: Sheet, part: Overview) -> Numbers:
    import seaborn

    _ = sheet.language.gettext
    count, kernels = len(part.datasets), list(part.datasets[0].scores)
    width = min(400, count * (45 + 22 * len(kernels)))
    y = replace(percent([0, 1]), low=0, high=1.1)
    panel = sheet.panel(0, 0, width, 120, Scale(-0.5, count - 0.5), y)
    bars = [
        (slot, kernel, data.scores[kernel]) for slot, data in enumerate(part.datasets) for kernel in kernels
    ]
    axes = panel.axes()
    seaborn.barplot(
        x=[slot for slot, _kernel, _score in bars],
        y=[score.mean for _slot, _kernel, score in bars],
        hue=[kernel for _slot, kernel, _score in bars],
        palette={kernel: tint(kernel_pen(kernel).colour, 0.8) for kernel in kernels},
        saturation=1,
        width=GROUP,
        gap=0.1,
        errorbar=None,
        legend=False,
        ax=axes,
    )
    step = GROUP / len(kernels)
    for index, kernel in enumerate(kernels):
        xs = np.arange(count) + step * (index + 0.5) - GROUP / 2
        scores = [data.scores[kernel] for data in part.datasets]
        panel.intervals([(x, at.low, at.high) for x, at in zip(xs, scores, strict=True)], Pen(width=0.6))
        if step * width / count >= sheet.widest(["100.0"]) + 1:
            for x, at in zip(xs, scores, strict=True):
                panel.text(x, min(at.high, 1), fixed(100 * at.mean, 1), vertical="bottom", dy=1.5)
        # In grey, the marker at the foot of a bar tells its kernel.
        size = min(4.2, 0.6 * step * width / count)
        panel.plot(xs, 0.05, replace(kernel_pen(kernel), colour=WHITE, width=0, size=size))
    levels = [
        [(slot + side, data.baseline) for side in (-0.46, 0.46)] for slot, data in enumerate(part.datasets)
    ]
    panel.lines(levels, LEVEL)

    metrics = {data.metric for data in part.datasets}
    mixed = len(metrics) > 1
    panel.frame(y_label=score_label(sheet, min(metrics)))
    names = [sheet.language.name(data.name if data.builtin else None, data.name) for data in part.datasets]
    short = sheet.lettering.shorten(names, max(width / count - 8, 48), SMALL)
    stars = ["*" if mixed and data.metric == "balanced_accuracy" else "" for data in part.datasets]
    name_columns(panel, [name + star for name, star in zip(short, stars, strict=True)])
    entries = [
        (replace(kernel_pen(kernel), width=0, size=5), sheet.language.kernel(kernel)) for kernel in kernels
    ]
    entries += [(Pen(width=0.6), _("95% interval")), (LEVEL, _("baseline"))]
    if mixed:
        entries.append((Pen(width=0), "* " + sheet.language.metric("balanced_accuracy")))
    legend_where_it_fits(sheet, entries, (width + 14, panel.box.y0, 0))
    return [
        ("dataset", "metric", "baseline", "kernel", "mean", "low", "high"),
        *(
            (name, data.metric, data.baseline, kernel, score.mean, score.low, score.high)
            for name, data in zip(names, part.datasets, strict=True)
            for kernel, score in data.scores.items()
        ),
    ]


FIGURES = (Figure("datasets", datasets),)
