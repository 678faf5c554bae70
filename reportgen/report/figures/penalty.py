"""The effect of C."""

import numpy as np

from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import legend, panels, plain_ticks, score_axis
from reportgen.report.figures.style import DASHED, INK, Look, Plot, kernel_look
from reportgen.report.figures.words import Words
from reportgen.results.experiments import Penalty

TRAINING: Look = {"marker": "", "linestyle": DASHED}


def penalty(part: Penalty, words: Words) -> Plot:
    _ = words.language.gettext
    has_margin = any(width > 0 for curve in part.curves for width in curve.margin)
    figure, axes = panels(2 + has_margin, 122, gap=40)
    *margin, support, score = axes
    entries = []
    for curve in part.curves:
        look = kernel_look(curve.kernel) | {"linestyle": "-"}
        if widths := [(C, width) for C, width in zip(part.Cs, curve.margin, strict=False) if width > 0]:
            margin[0].plot(*np.transpose(widths), **look)
        support.plot(part.Cs, curve.n_support, **look)
        score.plot(part.Cs, 100 * np.array(curve.training), **look | TRAINING)
        score.plot(part.Cs, 100 * np.array(curve.test), **look)
        entries.append((look, words.language.kernel(curve.kernel)))
    for panel in margin:
        panel.set(yscale="log", ylabel=_("Margin width"))
        plain_ticks(panel.yaxis)
    support.set(ylim=(0, None), ylabel=_("Support vectors"))
    plain_ticks(support.yaxis)
    score.set_ylabel(words.score(part.metric))
    scores = [value for curve in part.curves for value in (*curve.training, *curve.test)]
    baseline = score_axis([score], scores, part.baseline, words)
    for panel in axes:
        panel.set(xscale="log", xlabel=_("Penalty C"))
        panel.grid(True, axis="y")
        plain_ticks(panel.xaxis)
    figure.align_ylabels()
    legend(
        figure, [*entries, ({"color": INK}, _("test")), (TRAINING | {"color": INK}, _("training")), baseline]
    )
    rows: Numbers = [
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
    ]
    header = ("kernel", "C", "margin", "support_vectors", f"training_{part.metric}", f"test_{part.metric}")
    return Plot(figure, [header, *rows])
