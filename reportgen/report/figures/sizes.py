"""Scores and costs against the size of the training set."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from matplotlib.axes import Axes

from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import label_edges, legend, panels, plain_ticks, score_axis
from reportgen.report.figures.style import DASHED, GREY, INK, RING, Look, Plot, kernel_look
from reportgen.report.figures.words import Words
from reportgen.results.experiments import OURS, REFERENCE, Sizes, Spread

TRAINING: Look = {"color": GREY, "linestyle": DASHED, "linewidth": 0.9}
SVC: Look = RING | {"markersize": 5.6}
TUNED: Look = {"color": INK, "linewidth": 1.3}
BAND: Look = {"color": GREY, "alpha": 0.25, "linewidth": 7, "solid_capstyle": "butt"}


def sizes(part: Sizes, words: Words) -> Plot:
    _ = words.language.gettext
    ours = [curve for curve in part.curves if curve.solver == OURS]
    references = {curve.kernel: curve for curve in part.curves if curve.solver == REFERENCE}
    tuned = {curve.kernel: curve for curve in part.tuned}
    gap = 10 if part.sizes[-1] < 50_000 else 20  # the last number on the axis may overhang it
    figure, axes = panels(len(ours), 122 if len(ours) > 3 else 150, gap=gap, sharex=True, sharey=True)
    for panel, curve in zip(axes, ours, strict=True):
        _band(panel, part.sizes, curve.training, TRAINING)
        _band(
            panel, part.sizes, curve.test, kernel_look(curve.kernel) | {"linestyle": "-", "markersize": 3.2}
        )
        if curve.kernel in tuned:
            panel.plot(part.sizes, [100 * at.mean for at in tuned[curve.kernel].test], **TUNED)
        if reference := references.get(curve.kernel):
            panel.plot(part.sizes, [100 * at.mean for at in reference.test], **SVC)
        panel.set_title(words.title(curve.kernel))
        _size_axis(panel, part.sizes)
    reach = [
        at.mean + side * at.sd for curve in ours for at in (*curve.test, *curve.training) for side in (-1, 1)
    ]
    reach += [at.mean for curve in (*references.values(), *part.tuned) for at in curve.test]
    baseline = score_axis(axes, reach, part.baseline, words)
    label_edges(axes, _("Training samples"), words.score(part.metric))
    entries = [({"color": GREY, "marker": "o"}, _("test")), (TRAINING, _("training"))]
    entries += [(TUNED, _("test, tuned"))] * bool(tuned)
    entries += [(BAND, _("±1 standard deviation"))]
    entries += [(SVC, _("test, %(solver)s") % {"solver": words.language.solver("svc")})] * bool(references)
    legend(figure, [*entries, baseline])
    rows = []
    for curve, settings in [
        *((one, "given") for one in part.curves),
        *((one, "tuned") for one in part.tuned),
    ]:
        for size, test, training in zip_longest(part.sizes, curve.test, curve.training):
            fitted = (training.mean, training.sd) if training else (None, None)
            rows.append((curve.kernel, curve.solver, size, *fitted, test.mean, test.sd, settings))
    header = (
        "kernel",
        "solver",
        "n_train",
        "training_mean",
        "training_sd",
        "test_mean",
        "test_sd",
        "settings",
    )
    return Plot(figure, [header, *rows])


def size_cost(part: Sizes, words: Words) -> Plot:
    _ = words.language.gettext
    support = {curve.kernel: curve.n_support for curve in part.curves if curve.solver == OURS}
    series = {_("Support vectors"): support}
    if timed := words.timings and all(kernel in part.seconds for kernel in support):
        series[_("Training time (ms)")] = {k: tuple(1000 * s for s in part.seconds[k]) for k in support}
    figure, axes = panels(len(series), 140, gap=40, widest_panel=220)
    for panel, (label, values) in zip(axes, series.items(), strict=True):
        for kernel in support:
            panel.plot(part.sizes, values[kernel], **kernel_look(kernel))
        panel.set(xlabel=_("Training samples"), ylabel=label, ylim=(0, None))
        panel.grid(axis="y")
        plain_ticks(panel.yaxis)
        _size_axis(panel, part.sizes)
    legend(figure, [(kernel_look(kernel), words.language.kernel(kernel)) for kernel in support])
    rows: Numbers = [
        (kernel, size, *(values[kernel][step] for values in series.values()))
        for kernel in support
        for step, size in enumerate(part.sizes)
    ]
    return Plot(
        figure, [("kernel", "n_train", "support_vectors", *(["milliseconds"] if timed else [])), *rows]
    )


def _band(axes: Axes, sizes: Sequence[int], scores: Sequence[Spread], look: Look) -> None:
    """Seaborn's bands need each split's score, and the results keep their mean and deviation."""
    mean, sd = 100 * np.transpose([(score.mean, score.sd) for score in scores])
    axes.fill_between(sizes, *np.clip([mean - sd, mean + sd], 0, 100), color=look["color"], alpha=0.18, lw=0)
    axes.plot(sizes, mean, **look)


def _size_axis(axes: Axes, sizes: Sequence[int]) -> None:
    """Logarithmic where that spaces the sizes more evenly."""
    if len(sizes) > 2:
        linear, logarithmic = (np.diff(at).max() / np.ptp(at) for at in (np.array(sizes), np.log(sizes)))
        axes.set_xscale("log" if logarithmic < linear else "linear")
    plain_ticks(axes.xaxis, 4)
