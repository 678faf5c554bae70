"""The kernels' scores on several datasets, side by side."""

import numpy as np
import seaborn as sns

from reportgen.report.content.numbers import points
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import depth, legend, name_columns
from reportgen.report.figures.style import DASHED, INK, Look, Plot, kernel_look, new_figure
from reportgen.report.figures.words import SMALL, Words, shorten, widest
from reportgen.results.saved import Overview

GROUP = 0.8  # the share of a dataset's slot that its bars fill
LEVEL: Look = {"color": INK, "linestyle": DASHED, "linewidth": 0.9}
INTERVAL: Look = {"color": INK, "linewidth": 0.7}


def datasets(part: Overview, words: Words) -> Plot:
    _, language = words.language.gettext, words.language
    count, kernels = len(part.datasets), list(part.datasets[0].scores)
    pitch = min(410 / count, 50 + 26 * len(kernels))
    metrics = {data.metric for data in part.datasets}
    names = [language.name(data.name if data.builtin else None, data.name) for data in part.datasets]
    stars = ["*" if len(metrics) > 1 and data.metric == "balanced_accuracy" else "" for data in part.datasets]
    labels = [
        name + star for name, star in zip(shorten(names, max(pitch - 10, 56) / SMALL), stars, strict=True)
    ]
    figure = new_figure(40 + count * pitch, 160 + depth(labels, pitch))
    axes = sns.barplot(
        x=np.repeat(range(count), len(kernels)),
        y=[100 * data.scores[kernel].mean for data in part.datasets for kernel in kernels],
        hue=kernels * count,
        palette={kernel: kernel_look(kernel)["color"] for kernel in kernels},
        saturation=1,
        alpha=0.8,
        width=GROUP,
        gap=0.1,
        errorbar=None,
        legend=False,
        ax=figure.subplots(),
    )
    step = GROUP / len(kernels)
    for slot, data in enumerate(part.datasets):
        for index, kernel in enumerate(kernels):
            x, score = slot + step * (index + 0.5) - GROUP / 2, data.scores[kernel]
            axes.plot([x, x], [100 * score.low, 100 * score.high], **INTERVAL)
            if step * pitch >= widest(["100.0"]) + 2:
                axes.text(x, 100 * min(score.high, 1) + 1, points(score.mean), ha="center", va="bottom")
            # In grey, the marker at the foot of a bar tells its kernel.
            axes.plot(
                x, 5, **kernel_look(kernel) | {"color": "white", "markersize": min(4.5, 0.6 * step * pitch)}
            )
        axes.plot([slot - 0.46, slot + 0.46], [100 * data.baseline] * 2, **LEVEL)
    axes.set(
        xlim=(-0.5, count - 0.5), ylim=(0, 110), yticks=range(0, 101, 20), ylabel=words.score(min(metrics))
    )
    name_columns(axes, labels, pitch, offset=0)
    entries = [(kernel_look(k) | {"linestyle": "", "markersize": 5.5}, language.kernel(k)) for k in kernels]
    entries += [(INTERVAL, _("95% interval")), (LEVEL, _("baseline"))]
    entries += [({"linestyle": ""}, "* " + language.metric("balanced_accuracy"))] * any(stars)
    legend(figure, entries)
    rows: Numbers = [
        (name, data.metric, data.baseline, kernel, score.mean, score.low, score.high)
        for name, data in zip(names, part.datasets, strict=True)
        for kernel, score in data.scores.items()
    ]
    return Plot(figure, [("dataset", "metric", "baseline", "kernel", "mean", "low", "high"), *rows])
