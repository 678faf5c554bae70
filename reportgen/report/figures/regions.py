"""Decision regions, margins and support vectors of the two-dimensional models."""

import numpy as np
from matplotlib.axes import Axes

from reportgen.report.content.language import capital
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import class_entries, label_edges, legend, panels, plain_ticks, scatter
from reportgen.report.figures.style import GREY, INK, RING, Look, Plot, class_look
from reportgen.report.figures.words import NORMAL, Words, widest, wrapped
from reportgen.results.experiments import Region, Regions

BORDER: Look = {"color": INK, "linewidth": 0.8}
MARGIN: Look = {"color": "#444444", "linewidth": 0.45, "linestyle": (0, (2.2, 1.6))}
PALE: Look = {"markerfacecolor": "white", "markeredgewidth": 0.4}
MOST_RINGS = 180  # more would hide the regions, so support vectors are then filled and the rest hollow
MOST_MARGINS = 4  # classes; past that, margins only tangle with the borders


def regions(part: Regions, words: Words) -> Plot:
    _, count = words.language.gettext, len(part.models)
    figure, axes = panels(
        count, 140 if count > 2 else 175, margin=36 if count > 3 else 48, gap=7, sharex=True, sharey=True
    )
    ringed = max(len(model.support) for model in part.models) <= MOST_RINGS
    for panel, model in zip(axes, part.models, strict=True):
        _fields(panel, part, model)
        _points(panel, part, model, ringed=ringed)
        values = {"kernel": words.language.kernel(model.kernel), "score": 100 * model.correct / part.n_test}
        panel.set_title(capital(_("%(kernel)s: %(score).1f%%") % values))
        panel.set(xlim=(part.x[0], part.x[-1]), ylim=(part.y[0], part.y[-1]))
        plain_ticks(panel.xaxis)
        plain_ticks(panel.yaxis)
    if part.features:
        label = _("%(feature)s (standardised)")
        names = words.names(part.features, 205 - widest([label % {"feature": ""}], NORMAL), NORMAL)
        x_label, y_label = (label % {"feature": name} for name in names)
    else:
        x_label, y_label = _("First principal component"), _("Second principal component")
    x_label, two_lines = (wrapped([label], 120 / NORMAL)[0] for label in (x_label, y_label))
    label_edges(axes, x_label, "" if count > 3 else two_lines)
    if count > 3:
        figure.supylabel(y_label, fontsize=NORMAL)

    dot: Look = {"color": GREY, "marker": "o", "linestyle": "", "markersize": 4.5}
    entries = class_entries(words, part.classes)
    entries += [(RING | {"markersize": 6} if ringed else dot, _("support vector"))]
    entries += [] if ringed else [(dot | PALE, _("other samples"))]
    entries += [(BORDER, _("decision boundary"))]
    legend(figure, entries + [(MARGIN, _("margin"))] * (len(part.classes) <= MOST_MARGINS))

    classes, supports = words.names(part.classes), [set(model.support) for model in part.models]
    rows: Numbers = [
        (classes[index], *point, *(int(row in support) for support in supports))
        for row, (index, point) in enumerate(zip(part.point_classes, part.points, strict=True))
    ]
    return Plot(figure, [("class", "x", "y", *(f"support_{model.kernel}" for model in part.models)), *rows])


def _fields(axes: Axes, part: Regions, model: Region) -> None:
    winner, lead = np.array(model.winner), np.array(model.lead)
    for index in np.unique(winner).tolist():
        # With its sign, the lead crosses zero between grid points, so the border has no steps.
        field = np.where(winner == index, lead, -lead)
        axes.contourf(part.x, part.y, field, [0, np.inf], colors=class_look(index)["color"], alpha=0.17)
        for level, look in ((0, BORDER), (1, MARGIN))[: 1 + (len(part.classes) <= MOST_MARGINS)]:
            if field.min() < level < field.max():
                lines = {"colors": look["color"], "linewidths": look["linewidth"], "zorder": 3}
                axes.contour(part.x, part.y, field, [level], linestyles=[look.get("linestyle", "-")], **lines)


def _points(axes: Axes, part: Regions, model: Region, *, ringed: bool) -> None:
    points, classes = np.array(part.points), np.array(part.point_classes)
    support, size = np.isin(np.arange(len(points)), model.support), 2.6 if len(points) < 300 else 2.2
    if ringed:
        axes.plot(
            *points[support].T, **RING | {"markersize": size + 2.2, "markeredgewidth": 0.4, "alpha": 0.55}
        )
        scatter(axes, points, classes, markersize=size)
    else:
        scatter(axes, points[~support], classes[~support], markersize=size, **PALE)
        scatter(axes, points[support], classes[support], markersize=size)
