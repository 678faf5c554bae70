"""Several ways to classify, each with its mean and interval."""

from reportgen.report.content.language import capital
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import legend, plain_ticks
from reportgen.report.figures.style import BASELINE, INK, Look, Plot, kernel_look, new_figure
from reportgen.report.figures.words import Words
from reportgen.results.assignment import Contrast

INTERVAL: Look = {"color": INK, "linewidth": 0.8}


def contrast(part: Contrast, words: Words) -> Plot:
    _, language = words.language.gettext, words.language
    figure = new_figure(360, 40 + 13 * len(part.entrants))
    axes, names = figure.subplots(), []
    for at, one in enumerate(part.entrants):
        axes.plot(
            [100 * one.score.low, 100 * one.score.high], [at, at], marker="|", markeredgewidth=0.8, **INTERVAL
        )
        axes.plot(
            100 * one.score.mean,
            at,
            "o",
            color=kernel_look(one.kernel)["color"] if one.kernel else INK,
            markersize=5,
        )
        name = language.solver(one.name)
        names.append(capital(_("{}, {}").format(language.kernel(one.kernel), name) if one.kernel else name))
    axes.set_yticks(range(len(names)), names)
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=words.score(part.metric))
    axes.grid(axis="x")
    entries = [({"color": INK, "marker": "o", "linestyle": ""}, _("mean")), (INTERVAL, _("95% interval"))]
    low, high = axes.get_xlim()
    if 100 * part.baseline > low - (high - low) / 2:  # one far below would flatten the scores
        axes.axvline(100 * part.baseline, **BASELINE)
        entries.append((BASELINE, _("baseline")))
    plain_ticks(axes.xaxis, 6)
    legend(figure, entries)
    rows: Numbers = [
        (one.name, one.kernel, one.score.mean, one.score.low, one.score.high) for one in part.entrants
    ]
    return Plot(figure, [("name", "kernel", "mean", "low", "high"), *rows])
