"""Decision regions, margins and support vectors of the two-dimensional models."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.report.figures.layout import (
    USABLE_WIDTH,
    axis_room,
    class_entries,
    label_all,
    legend_where_it_fits,
    scatter,
)
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.panel import Panel
from reportgen.report.figures.scale import linear
from reportgen.report.figures.style import (
    NORMAL,
    Pen,
    class_pen,
    tint,
)
from reportgen.report.language import capital
from reportgen.results.experiments import (
    Region,
    Regions,
)

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

BORDER = Pen(width=0.7)
MARGIN = Pen("#444444", dashes=(2.2, 1.6), width=0.45)
RING = Pen("#333333", "o", width=0, size=4.4, hollow=True)


def regions(sheet: Sheet, part: Regions) -> Numbers:
    _ = sheet.language.gettext
    count, gap = len(part.models), 7
    columns = 2 if count == 4 else min(count, 3)
    x, y = (linear([axis[0], axis[-1]], 5, pad=0) for axis in (part.x, part.y))
    width = min(165, (USABLE_WIDTH - axis_room(sheet, y) + gap) / columns - gap)
    height = 96 if count > columns else 115
    panels = []
    for index, model in enumerate(part.models):
        row, column = divmod(index, columns)
        panel = sheet.panel(column * (width + gap), -row * (height + 20), width, height, x, y)
        _model(panel, part, model)
        values = {"kernel": sheet.language.kernel(model.kernel), "score": 100 * model.correct / part.n_test}
        title = capital(_("%(kernel)s: test accuracy %(score).1f%%") % values)
        panel.frame(title=title, x_numbers=index + columns >= count, y_numbers=column == 0, overhang=gap / 2)
        panels.append(panel)

    if part.features:
        label = _("%(feature)s (standardised)")
        room = (1.1 if count <= columns else 2) * height - sheet.widest([label % {"feature": ""}], NORMAL)
        x_label, y_label = (
            label % {"feature": sheet.names(part.features, fitting, NORMAL)[axis]}
            for axis, fitting in enumerate((125 * min(columns, 2), room + 12))
        )
    else:
        x_label, y_label = _("First principal component"), _("Second principal component")
    label_all(sheet, panels, x_label, y_label)
    entries = class_entries(sheet, part.classes)
    entries += [(RING, _("support vector")), (BORDER, _("decision boundary")), (MARGIN, _("margin"))]
    last = panels[-1].box
    legend_where_it_fits(sheet, entries, (last.x1 + 20, last.y0, last.y1 - 2))

    classes, supports = sheet.names(part.classes), [set(model.support) for model in part.models]
    rows: Numbers = [
        (classes[index], *point, *(int(row in support) for support in supports))
        for row, (index, point) in enumerate(zip(part.point_classes, part.points, strict=True))
    ]
    return [("class", "x", "y", *(f"support_{model.kernel}" for model in part.models)), *rows]


def _model(panel: Panel, part: Regions, model: Region) -> None:
    from contourpy import contour_generator

    winner, lead, points = np.array(model.winner), np.array(model.lead), np.array(part.points)
    borders: list[Any] = []
    margins: list[Any] = []
    for index in np.unique(winner).tolist():
        # With its sign, the lead crosses zero between grid points, so the border has no steps.
        field = contour_generator(
            part.x, part.y, np.where(winner == index, lead, -lead), fill_type="OuterOffset"
        )
        outlines: Any = field.filled(0, np.inf)
        rings = [
            ring
            for outline, starts in zip(*outlines, strict=True)
            for ring in np.split(outline, starts[1:-1])
        ]
        panel.fill(rings, tint(class_pen(index).colour, 0.17))
        if index != winner.max():  # the last class's borders are all some other class's too
            borders += field.lines(0)
        margins += field.lines(1)
    size = 2.3 if len(points) < 300 else 1.7
    x, y = points[list(model.support)].T
    panel.plot(x, y, replace(RING, size=size + 2.1), alpha=0.6)
    scatter(panel, points, part.point_classes, size)
    panel.lines(margins, MARGIN)
    panel.lines(borders, BORDER)


FIGURES = (Figure("regions", regions),)
