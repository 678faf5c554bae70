"""The effect of C."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from reportgen.report.figures.layout import row_of_panels, score_label
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.scale import linear, logarithmic, percent_over
from reportgen.report.figures.style import BASELINE, DASHED, INK, SOLID, Pen, kernel_pen
from reportgen.results.experiments import Penalty

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet


def penalty(sheet: Sheet, part: Penalty) -> Numbers:
    _ = sheet.language.gettext
    margins = [width for curve in part.curves for width in curve.margin if width > 0]
    scores = [score for curve in part.curves for score in (*curve.training, *curve.test)]
    scales = [(logarithmic(margins), _("Margin width"))] if margins else []
    scales += [
        (
            linear([0, *(n for curve in part.curves for n in curve.n_support)], whole=True),
            _("Support vectors"),
        ),
        (percent_over(part.baseline, scores), score_label(sheet, part.metric)),
    ]
    *margin, support, score = row_of_panels(sheet, logarithmic(part.Cs), _("Penalty C"), scales)
    score.level(part.baseline, BASELINE)
    entries = []
    for curve in part.curves:
        pen = replace(kernel_pen(curve.kernel), dashes=SOLID)
        if widths := [(C, width) for C, width in zip(part.Cs, curve.margin, strict=False) if width > 0]:
            margin[0].plot([C for C, _width in widths], [width for _C, width in widths], pen)
        support.plot(part.Cs, curve.n_support, pen)
        score.plot(part.Cs, curve.training, replace(pen, marker=None, dashes=DASHED))
        score.plot(part.Cs, curve.test, pen)
        entries.append((pen, sheet.language.kernel(curve.kernel)))
    sheet.legend(
        [*entries, (Pen(INK), _("test")), (Pen(INK, dashes=DASHED), _("training")), (BASELINE, _("baseline"))]
    )
    return [
        ("kernel", "C", "margin", "support_vectors", f"training_{part.metric}", f"test_{part.metric}"),
        *(
            (curve.kernel, *values)
            for curve in part.curves
            for values in zip(
                part.Cs,
                curve.margin or [None] * len(part.Cs),
                curve.n_support,
                curve.training,
                curve.test,
                strict=True,
            )
        ),
    ]


FIGURES = (Figure("penalty", penalty),)
