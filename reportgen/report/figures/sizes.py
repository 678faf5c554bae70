"""Scores and costs against the size of the training set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from reportgen.report.figures.layout import (
    label_all,
    legend_where_it_fits,
    row_of_panels,
    score_label,
    shared_row,
)
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.panel import Panel
from reportgen.report.figures.scale import Scale, linear, logarithmic, percent_over
from reportgen.report.figures.style import (
    BASELINE,
    DASHED,
    GREY,
    SOLID,
    Pen,
    kernel_pen,
    tint,
)
from reportgen.report.language import capital
from reportgen.results.experiments import (
    Sizes,
    Spread,
)

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

SVC = Pen(marker="o", width=0, size=4.8, hollow=True)


def _size_scale(part: Sizes) -> Scale:
    """Logarithmic where that spaces the sizes more evenly."""
    scales = linear(part.sizes, 5, whole=True), logarithmic(part.sizes)
    return min(scales, key=lambda scale: np.diff(scale.share(part.sizes)).max(initial=0))


def sizes(sheet: Sheet, part: Sizes) -> Numbers:
    _ = sheet.language.gettext
    ours = [curve for curve in part.curves if curve.solver == "smo"]
    references = {curve.kernel: curve for curve in part.curves if curve.solver == "svc"}
    reach = [
        at.mean + side * at.sd for curve in ours for at in (*curve.test, *curve.training) for side in (-1, 1)
    ]
    reach += [at.mean for curve in references.values() for at in curve.test]
    titles = [capital(sheet.language.kernel(curve.kernel)) for curve in ours]
    panels = shared_row(sheet, titles, _size_scale(part), [percent_over(part.baseline, reach)] * len(ours))
    for panel, curve in zip(panels, ours, strict=True):
        pen = replace(kernel_pen(curve.kernel), dashes=SOLID, size=2.8)
        panel.level(part.baseline, BASELINE)
        _band(panel, part.sizes, curve.training, Pen(GREY, dashes=DASHED, width=0.8))
        _band(panel, part.sizes, curve.test, pen)
        if reference := references.get(curve.kernel):
            panel.plot(part.sizes, [at.mean for at in reference.test], SVC)
    label_all(sheet, panels, _("Training rows"), score_label(sheet, part.metric))
    sheet.legend(
        [
            (Pen(marker="o", size=2.8), _("test")),
            (Pen(GREY, dashes=DASHED, width=0.8), _("training")),
            (Pen(tint(GREY, 0.3), "s", width=0, size=8), _("±1 standard deviation")),
            *(
                [(SVC, _("test, %(solver)s") % {"solver": sheet.language.solver("svc")})]
                if references
                else []
            ),
            (BASELINE, _("baseline")),
        ]
    )
    rows = []
    for curve in part.curves:
        for size, test, training in zip_longest(part.sizes, curve.test, curve.training):
            fitted = (training.mean, training.sd) if training else (None, None)
            rows.append((curve.kernel, curve.solver, size, *fitted, test.mean, test.sd))
    return [("kernel", "solver", "n_train", "training_mean", "training_sd", "test_mean", "test_sd"), *rows]


def _band(panel: Panel, sizes: Sequence[int], scores: Sequence[Spread], pen: Pen) -> None:
    mean, sd = np.transpose([(score.mean, score.sd) for score in scores])
    edge = np.clip([*(mean - sd), *(mean + sd)[::-1]], 0, 1)
    panel.fill([np.column_stack([[*sizes, *sizes[::-1]], edge])], pen.colour, 0.18)
    panel.plot(sizes, mean, pen)


def size_cost(sheet: Sheet, part: Sizes) -> Numbers:
    _ = sheet.language.gettext
    support = {curve.kernel: curve.n_support for curve in part.curves if curve.solver == "smo"}
    timed = sheet.look.timings and all(kernel in part.seconds for kernel in support)
    series = [support]
    scales = [(linear([0, *np.ravel(list(support.values()))], whole=True), _("Support vectors"))]
    if timed:
        series.append({kernel: tuple(1000 * s for s in part.seconds[kernel]) for kernel in support})
        scales.append((linear([0, *np.ravel(list(series[1].values()))]), _("Training time (ms)")))
    panels = row_of_panels(sheet, _size_scale(part), _("Training rows"), scales)
    for panel, values in zip(panels, series, strict=True):
        for kernel in support:
            panel.plot(part.sizes, values[kernel], kernel_pen(kernel))
    entries = [(kernel_pen(kernel), sheet.language.kernel(kernel)) for kernel in support]
    last = panels[-1].box
    legend_where_it_fits(sheet, entries, (last.x1 + 14, last.y0, last.y1))
    rows: Numbers = [
        (kernel, size, *(values[kernel][step] for values in series))
        for kernel in support
        for step, size in enumerate(part.sizes)
    ]
    return [("kernel", "n_train", "support_vectors", *(["milliseconds"] if timed else [])), *rows]


FIGURES = (Figure("sizes", sizes), Figure("size-cost", size_cost, timed=True))
