"""Decision regions, margins and support vectors of the two-dimensional models."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from reportgen.report.content.language import capital
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import class_entries, label_edges, legend, panels, plain_ticks, scatter
from reportgen.report.figures.style import GREY, INK, RING, TEXT_WIDTH, Look, Plot, class_look, new_figure
from reportgen.report.figures.words import NORMAL, SMALL, Words, widest, wrapped
from reportgen.results.experiments import Region, Regions

BORDER: Look = {"color": INK, "linewidth": 0.8}
MARGIN: Look = {"color": "#444444", "linewidth": 0.45, "linestyle": (0, (2.2, 1.6))}
PALE: Look = {"markerfacecolor": "white", "markeredgewidth": 0.4}
MOST_RINGS = 180  # more would hide the regions, so support vectors are then filled and the rest hollow
MOST_MARGINS = 4  # classes; past that, margins only tangle with the borders


def regions(part: Regions, words: Words) -> Plot:
    _ = words.language.gettext
    scores = (
        {"kernel": words.language.kernel(one.kernel), "score": 100 * one.correct / part.n_test}
        for one in part.models
    )
    titles = [capital(_("%(kernel)s: %(score).1f%%") % values) for values in scores]
    return region_panels(part, words, titles, [model.kernel for model in part.models])


def region_panels(
    part: Regions, words: Words, titles: Sequence[str], keys: Sequence[str], across: int = 0
) -> Plot:
    """With `across`, that many small panels stand in a row, without axes or support vectors."""
    _, count = words.language.gettext, len(part.models)
    if across:
        lines, side = math.ceil(count / across), min(110, TEXT_WIDTH / across)
        figure = new_figure(across * side + 14, lines * (0.8 * side + 24) + 14)
        axes = list(
            figure.subplots(lines, across, squeeze=False, subplot_kw={"xticks": [], "yticks": []}).flat
        )
        for spare in axes[count:]:
            spare.remove()
    else:
        margin = 36 if count > 3 else 48
        figure, axes = panels(
            count, 140 if count > 2 else 175, margin=margin, gap=7, sharex=True, sharey=True
        )
    told = any(model.support for model in part.models) and not across
    ringed = max(len(model.support) for model in part.models) <= MOST_RINGS
    margins = len(part.classes) <= MOST_MARGINS and part.models[0].margins and not across
    for panel, model, title in zip(axes, part.models, titles, strict=False):
        _fields(panel, part, model, margins=margins)
        panel.set(xlim=(part.x[0], part.x[-1]), ylim=(part.y[0], part.y[-1]))
        panel.set_title(title, fontsize=SMALL if across else NORMAL)
        if across:
            scatter(panel, np.array(part.points), part.point_classes, markersize=1.5)
            continue
        _points(panel, part, model, ringed=ringed)
        plain_ticks(panel.xaxis)
        plain_ticks(panel.yaxis)
    if part.features:
        scaled = {"standard": _("%(feature)s (standardised)"), "minmax": _("%(feature)s (scaled)")}
        label = scaled.get(part.scale, "%(feature)s")
        names = words.names(part.features, 205 - widest([label % {"feature": ""}], NORMAL), NORMAL)
        x_label, y_label = (label % {"feature": name} for name in names)
    else:
        x_label, y_label = _("First principal component"), _("Second principal component")
    if across:
        axes[(count - 1) // across * across].set_xlabel(wrapped([x_label], side / NORMAL)[0])
    else:
        x_label, two_lines = (wrapped([label], 120 / NORMAL)[0] for label in (x_label, y_label))
        label_edges(axes, x_label, "" if count > 3 else two_lines)
    if count > 3:
        figure.supylabel(y_label, fontsize=NORMAL)
    dot: Look = {"color": GREY, "marker": "o", "linestyle": "", "markersize": 4.5}
    entries = class_entries(words, part.classes)
    entries += [(RING | {"markersize": 6} if ringed else dot, _("support vector"))] * told
    entries += [(dot | PALE, _("other samples"))] * (told and not ringed)
    entries += [(BORDER, _("decision boundary"))]
    legend(figure, entries + [(MARGIN, _("margin"))] * margins)
    classes, supports = words.names(part.classes), [set(model.support) for model in part.models]
    rows: Numbers = [
        (classes[index], *point, *(int(row in support) for support in supports))
        for row, (index, point) in enumerate(zip(part.point_classes, part.points, strict=True))
    ]
    return Plot(figure, [("class", "x", "y", *(f"support_{key}" for key in keys)), *rows])


def _fields(axes: Axes, part: Regions, model: Region, *, margins: bool) -> None:
    winner, lead = np.array(model.winner), np.array(model.lead)
    for index in np.unique(winner).tolist():
        # With its sign, the lead crosses zero between grid points, so the border has no steps.
        field = np.where(winner == index, lead, -lead)
        axes.contourf(part.x, part.y, field, [0, np.inf], colors=class_look(index)["color"], alpha=0.17)
        for level, look in ((0, BORDER), (1, MARGIN))[: 1 + margins]:
            if field.min() < level < field.max():
                lines = {"colors": look["color"], "linewidths": look["linewidth"], "zorder": 3}
                axes.contour(part.x, part.y, field, [level], linestyles=[look.get("linestyle", "-")], **lines)


def _points(axes: Axes, part: Regions, model: Region, *, ringed: bool) -> None:
    points, classes = np.array(part.points), np.array(part.point_classes)
    support, size = np.isin(np.arange(len(points)), model.support), 2.6 if len(points) < 300 else 2.2
    size += 1.6 * bool(part.numbers)
    for number, point in zip(part.numbers, points, strict=False):
        axes.annotate(str(number), point, (3.5, 2.5), textcoords="offset points")
    if ringed:
        axes.plot(
            *points[support].T, **RING | {"markersize": size + 2.2, "markeredgewidth": 0.4, "alpha": 0.55}
        )
        scatter(axes, points, classes, markersize=size)
    else:
        scatter(axes, points[~support], classes[~support], markersize=size, **PALE)
        scatter(axes, points[support], classes[support], markersize=size)
