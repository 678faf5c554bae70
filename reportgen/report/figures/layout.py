"""Arrangements of panels that several figures share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen.report.figures.panel import TICK_ROOM, Panel
from reportgen.report.figures.scale import Floats, Scale
from reportgen.report.figures.style import KEY_PITCH, NORMAL, SMALL, TEXT_WIDTH, Pen, class_pen
from reportgen.report.language import capital

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

USABLE_WIDTH = TEXT_WIDTH - 14  # the last tick's label may stand out on the right


def score_label(sheet: Sheet, metric: str) -> str:
    _ = sheet.language.gettext
    return capital(_("%(metric)s (%%)") % {"metric": sheet.language.metric(metric)})


def axis_room(sheet: Sheet, y: Scale) -> float:
    """The width that the numbers and the label of a y axis take."""
    return TICK_ROOM + sheet.widest([text for _, text in y.ticks]) + NORMAL + 4


def row_of_panels(sheet: Sheet, x: Scale, x_label: str, ys: Sequence[tuple[Scale, str]]) -> list[Panel]:
    """Framed panels side by side, each with its own y scale and label."""
    gap = 13
    margins = [axis_room(sheet, y) for y, _ in ys]
    width = min(190, (USABLE_WIDTH - sum(margins) - gap * (len(ys) - 1)) / len(ys))
    panels = []
    for index, (y, y_label) in enumerate(ys):
        panel = sheet.panel(sum(margins[: index + 1]) + index * (width + gap), 0, width, 95, x, y)
        panel.grid()
        panel.frame(x_label, y_label)
        panels.append(panel)
    return panels


def shared_row(sheet: Sheet, titles: Sequence[str], x: Scale, ys: Sequence[Scale]) -> list[Panel]:
    """A framed panel for each title. Where all have the same y scale, only the first shows its numbers."""
    alike = len(set(ys)) == 1
    gaps = [9 if alike and index else axis_room(sheet, y) - NORMAL + 2 for index, y in enumerate(ys)]
    width = min(170, (USABLE_WIDTH - NORMAL - sum(gaps)) / len(titles))
    panels = []
    for index, (title, y) in enumerate(zip(titles, ys, strict=True)):
        panel = sheet.panel(sum(gaps[: index + 1]) + index * width, 0, width, 92, x, y)
        panel.grid()
        panel.frame(title=title, y_numbers=not (alike and index), overhang=4)
        panels.append(panel)
    return panels


def label_all(sheet: Sheet, panels: Sequence[Panel], x_label: str, y_label: str) -> None:
    """One label under a group of panels and one to its left, clear of all that is drawn so far."""
    extent = sheet.extent
    across = (panels[0].box.x0 + max(panel.box.x1 for panel in panels)) / 2
    up = (panels[0].box.y1 + panels[-1].box.y0) / 2
    sheet.text(across, extent.y0 - 3, x_label, vertical="top", size=NORMAL)
    sheet.text(extent.x0 - 3, up, y_label, vertical="bottom", size=NORMAL, angle=90)


def name_rows(panel: Panel, names: Sequence[str]) -> None:
    for row, name in enumerate(names):
        panel.text(panel.x.low, row, name, "right", dx=-3)


def name_columns(panel: Panel, names: Sequence[str]) -> None:
    """A name under each column: level if they all fit, or else slanted."""
    sheet, pitch = panel.sheet, panel.box.width / len(names)
    level = sheet.widest(names) + 2 <= pitch
    for column, name in enumerate(names):
        x, y = panel.box.x0 + (column + 0.5) * pitch, panel.box.y0 - TICK_ROOM
        if level:
            sheet.text(x, y, name, vertical="top")
        else:
            sheet.text(x + 1, y, name, "right", angle=45 if pitch > 1.5 * SMALL else 90)


def class_entries(sheet: Sheet, classes: Sequence[str]) -> list[tuple[Pen, str]]:
    """A legend's entries. The more classes there are, the less room each name gets."""
    room = 125 if len(classes) <= 6 else 68 if len(classes) <= 30 else 36
    names = sheet.names(classes, room, NORMAL)
    return [(replace(class_pen(index), size=4.2), name) for index, name in enumerate(names)]


def legend_where_it_fits(sheet: Sheet, entries: Sequence[tuple[Pen, str]], space: Sequence[float]) -> None:
    """A legend at the left of `space` (left, bottom, top) if there is room, or else under everything."""
    left, bottom, top = space
    right = left + sheet.legend_width(entries)
    if right - sheet.extent.x0 <= TEXT_WIDTH - 4 and KEY_PITCH * len(entries) <= top - bottom:
        sheet.side_legend(entries, left, (bottom + top) / 2)
    else:
        sheet.legend(entries)


def scatter(panel: Panel, points: Floats, classes: Sequence[int], size: float) -> None:
    """Rows of (x, y) in their classes' markers. The largest class lies at the back, hiding no rare one."""
    for index, _ in Counter(classes).most_common():
        x, y = points[np.equal(classes, index)].T
        panel.plot(x, y, replace(class_pen(index), size=size), alpha=0.85)
