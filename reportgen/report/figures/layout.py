"""Arrangements of panels that several figures share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reportgen.report.figures.panel import TICK_ROOM, Panel
from reportgen.report.figures.scale import Scale
from reportgen.report.figures.style import NORMAL, TEXT_WIDTH

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

USABLE_WIDTH = TEXT_WIDTH - 14  # the last tick's label may stand out on the right


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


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
