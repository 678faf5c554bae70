"""The worked example by row: the multipliers, and pixels as images."""

import math

import numpy as np

from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import label_edges, legend, panels, plain_ticks
from reportgen.report.figures.style import GREY, INK, TEXT_WIDTH, Look, Plot, new_figure
from reportgen.report.figures.words import SMALL, Words, widest
from reportgen.results.assignment import Samples

KINDS: dict[bool, Look] = {
    False: {"color": "#0072b2", "marker": "o", "linestyle": ""},
    True: {"color": INK, "marker": "s", "linestyle": ""},
}
MOST_MARKS = 500
ACROSS = 10


def multipliers(part: Samples, words: Words) -> Plot | None:
    _, support = words.language.gettext, {kernel: some for kernel, some in part.support.items() if some}
    if not support:
        return None
    figure, axes = panels(len(support), 110, gap=24)
    for panel, (kernel, some) in zip(axes, support.items(), strict=True):
        ranked = sorted(some, key=lambda one: -one.alpha)
        points = np.array([(at, one.alpha, one.bounded) for at, one in enumerate(ranked, 1)])
        points = points[:: math.ceil(len(points) / MOST_MARKS)]
        for bounded, look in KINDS.items():
            panel.plot(
                *points[points[:, 2] == bounded, :2].T, **look, markersize=3.8 if len(some) < 40 else 2
            )
        panel.set(title=words.title(kernel), xlim=(0, len(some) + 1), ylim=(0, 1.08 * ranked[0].alpha))
        plain_ticks(panel.xaxis, min(4, len(some)))
        plain_ticks(panel.yaxis)
    label_edges(axes, _("Support vector, by size of α"), "α")
    legend(figure, [(KINDS[False], _("free")), (KINDS[True], _("bounded"))])
    rows: Numbers = [
        (kernel, one.row, one.alpha, int(one.bounded)) for kernel in support for one in support[kernel]
    ]
    return Plot(figure, [("kernel", "row", "alpha", "bounded"), *rows])


def images(part: Samples, words: Words, which: str) -> Plot | None:
    if not part.shape or which not in part.images:
        return None
    some, names = part.images[which], words.names(part.classes, 45)
    sides = [
        ["?" if one.label is None else names[one.label]]
        + ([] if one.predicted is None else [names[one.predicted]])
        for one in some
    ]
    titles = [" → ".join(pair) for pair in sides]
    pitch = max(TEXT_WIDTH / ACROSS, widest(titles) + 8)
    across = min(len(some), int(TEXT_WIDTH // pitch))
    lines, height = math.ceil(len(some) / across), min(2, part.shape[0] / part.shape[1]) * 36
    figure = new_figure(across * pitch, lines * (height + 32))
    axes = list(figure.subplots(lines, across, squeeze=False, subplot_kw={"xticks": [], "yticks": []}).flat)
    for spare in axes[len(some) :]:
        spare.remove()
    for panel, one, title in zip(axes, some, titles, strict=False):
        shades = np.frombuffer(bytes.fromhex(one.shades), np.uint8).reshape(part.shape)
        # Enlarged here, since viewers blur a picture of a few pixels.
        sharp = np.kron(shades, np.ones([max(1, 128 // max(part.shape))] * 2, np.uint8))
        panel.imshow(sharp, cmap="gray_r", vmin=0, vmax=255, interpolation="none")
        panel.set_title(title, fontsize=SMALL)
        panel.set_xlabel(str(one.row), fontsize=SMALL, color=GREY, labelpad=1.5)
    rows: Numbers = [
        (one.row, *pair, *[None] * (2 - len(pair))) for one, pair in zip(some, sides, strict=True)
    ]
    return Plot(figure, [("row", "class", "predicted"), *rows])
