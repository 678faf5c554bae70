"""The data before any model: correlations, RadViz and the pair plot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen.report.figures.heatmap import Shading, colour_bar, grid_panel, paint
from reportgen.report.figures.layout import (
    USABLE_WIDTH,
    axis_room,
    class_entries,
    legend_where_it_fits,
    name_columns,
    name_rows,
    scatter,
)
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.panel import Panel
from reportgen.report.figures.scale import Floats, Scale, linear
from reportgen.report.figures.style import (
    GREY,
    GRID,
    INK,
    NORMAL,
    SMALL,
    Pen,
    class_pen,
)
from reportgen.report.numbers import fixed
from reportgen.results.exploration import Columns, Exploration

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Align, Sheet


def correlation(sheet: Sheet, part: Exploration) -> Numbers:
    _ = sheet.language.gettext
    count = len(part.correlated)
    names = sheet.names(part.correlated, 110)
    # Few columns can be wide enough to have their names level.
    level = max(sheet.widest(names) + 6, 36)
    cell = (23.0, 14.0) if count > 6 else (level if count * level < 260 else 36.0, max(22.0, 72 / count))
    panel = grid_panel(sheet, 0, 0, (count, count), cell)
    shading = Shading("RdBu_r", linear([-1, 1], pad=0))
    # The upper triangle would only repeat the lower one.
    values = np.where(np.tri(count), part.correlation, np.nan)
    texts = [[fixed(value, 2) for value in row] for row in part.correlation]
    paint(panel, values, texts, shading)
    name_rows(panel, names)
    name_columns(panel, names)
    colour_bar(sheet, panel.box.x1, 0, panel.box.height, shading, _("Correlation"))
    full = sheet.names(part.correlated)
    rows: Numbers = [(name, *row) for name, row in zip(full, part.correlation, strict=True)]
    return [("feature", *full), *rows]


def radviz(sheet: Sheet, part: Exploration) -> Numbers:
    radius, anchors, points = 78, part.radviz_anchors(), part.radviz_points()
    # The panel is a little larger than the circle, so that it cuts no point.
    scale = Scale(-1.05, 1.05)
    panel = sheet.panel(0, 0, 2.1 * radius, 2.1 * radius, scale, scale)
    around = np.linspace(0, 2 * np.pi, 121)
    panel.lines([[(0, 0), anchor] for anchor in anchors], Pen(GRID, width=0.4))
    sheet.lines([panel.place(np.sin(around), np.cos(around))], Pen(GREY, width=0.6))
    sheet.marks(panel.place(*anchors.T), Pen(INK, "o", size=2.6))
    scatter(panel, points, part.point_classes, 2.8 if len(points) < 300 else 2.2)
    for (x, y), name in zip(anchors, sheet.names(part.radviz.names, 100, NORMAL), strict=True):
        align: Align = "left" if x > 0.1 else "right" if x < -0.1 else "centre"
        panel.text(x, y, name, align, size=NORMAL, dx=5 * x, dy=9 * y)
    legend_where_it_fits(sheet, class_entries(sheet, part.classes), (sheet.extent.x1 + 18, panel.box.y0, 0))
    return _rows(sheet, part, Columns(names=("x", "y"), values=points.tolist()))


def pairs(sheet: Sheet, part: Exploration) -> Numbers:
    _ = sheet.language.gettext
    values = np.array(part.pairs.values)
    count, gap = values.shape[1], 5
    scales = [linear(column, 3 if count > 2 else 5, pad=0.1) for column in values.T]
    margin = max(axis_room(sheet, scale) for scale in scales) + NORMAL + 2
    width = min((USABLE_WIDTH - margin) / count - gap, 210 if count == 1 else 150 if count == 2 else 96)
    height = min(105, max(225 / count, 52) - gap)
    across, up = (_wrapped(sheet, part.pairs.names, room) for room in (width, height))
    panels = []
    for row in range(count):
        for column in range(row + 1):
            y = Scale(0, 1.12) if row == column else scales[row]
            panel = sheet.panel(
                column * (width + gap), -row * (height + gap), width, height, scales[column], y
            )
            if row == column:
                _densities(panel, values[:, row], part.point_classes)
            else:
                size = 3.0 if count == 2 else 2.2 if len(values) < 300 else 1.8
                scatter(panel, values[:, [column, row]], part.point_classes, size)
            panel.frame(x_numbers=row == count - 1, y_numbers=column == 0, overhang=gap / 2)
            panels.append(panel)
    extent, pitch = sheet.extent, NORMAL + 0.5
    for index in range(count):
        x, y_middle = index * (width + gap) + width / 2, -index * (height + gap) - height / 2
        for line, text in enumerate(across[index]):
            sheet.text(x, extent.y0 - 3 - line * pitch, text, vertical="top", size=SMALL + 0.5)
        for line, text in enumerate(reversed(up[index] if index else [_("Density")])):
            sheet.text(
                extent.x0 - 3 - line * pitch, y_middle, text, "centre", "bottom", SMALL + 0.5, angle=90
            )
    # The legend goes in the empty corner: over the last column, or beside a single panel.
    corner = (max(count - 1, 1) * (width + gap) + 8, -max(count - 1, 1) * (height + gap) + gap, 0)
    legend_where_it_fits(sheet, class_entries(sheet, part.classes), corner)
    return _rows(sheet, part, part.pairs)


def _densities(panel: Panel, values: Floats, classes: Sequence[int]) -> None:
    """Each class's Gaussian density estimate, by Scott's rule, with its marker on the peak."""
    x = np.linspace(panel.x.low, panel.x.high, 60)
    curves = {}
    for index in sorted(set(classes)):
        own = values[np.equal(classes, index)]
        # The floor stops a class with one value from flattening all the others.
        bandwidth = max(own.std() * len(own) ** -0.2, 1.5 * (x[1] - x[0]))
        curves[index] = np.exp(-0.5 * ((x[:, None] - own) / bandwidth) ** 2).mean(axis=1) / bandwidth
    tallest = np.max(list(curves.values()))
    for index, curve in curves.items():
        pen, y = class_pen(index), curve / tallest
        if len(curves) <= 4:
            panel.fill([[(x[0], 0), *zip(x, y, strict=True), (x[-1], 0)]], pen.colour, 0.15)
        panel.plot(x, y, Pen(pen.colour, width=0.7))
        panel.plot(x[y.argmax()], y.max(), replace(pen, size=3))


def _wrapped(sheet: Sheet, names: Sequence[str], room: float) -> list[list[str]]:
    """Each name on one line or two, broken at a space or a bracket if that fits."""
    size, wrapped = SMALL + 0.5, []
    for name in sheet.names(names, 2 * room - 2 * size, size):
        ways = [[name], *([name[:at].rstrip(), name[at:].lstrip()] for at in range(1, len(name)))]
        # Best is no break at all, then one before a unit in brackets, then one between words.
        costs = [0, *(1 if char in "(（" else 2 if char in " _" else 3 for char in name[1:])]
        widths = [sheet.widest(lines, size) for lines in ways]
        best = min(range(len(ways)), key=lambda at: (widths[at] > room, costs[at], widths[at]))
        wrapped.append(ways[best])
    return wrapped


def _rows(sheet: Sheet, part: Exploration, columns: Columns) -> Numbers:
    classes = sheet.names(part.classes)
    rows: Numbers = [(classes[at], *row) for at, row in zip(part.point_classes, columns.values, strict=True)]
    return [("class", *sheet.names(columns.names)), *rows]


FIGURES: tuple[Figure[Exploration], ...] = (
    Figure("correlation", correlation, lambda part: len(part.correlated) >= 2),
    Figure("radviz", radviz, lambda part: len(part.radviz.names) >= 3),
    Figure("pairs", pairs, lambda part: len(part.pairs.names) >= 1),
)
