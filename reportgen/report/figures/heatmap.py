"""Grids of coloured cells, with their names and colour bars."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reportgen.report.figures.panel import RULE, TICK, TICK_ROOM, Panel
from reportgen.report.figures.scale import Scale, categories
from reportgen.report.figures.style import INK, NORMAL, WHITE

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

# Cells of one shade share a path, so a few shades keep the file small and quick to print.
SHADES = 21
BAR_ROOM = 46.0  # a colour bar with its gap, numbers and label


@dataclass(frozen=True)
class Shading:
    """One of Matplotlib's colour maps, spread over a scale."""

    colour_map: str
    scale: Scale

    def colours(self) -> list[tuple[str, str]]:
        """For each shade, its colour and the colour of text on it."""
        from matplotlib import colormaps
        from matplotlib.colors import to_hex

        shades = colormaps[self.colour_map](np.linspace(0.03, 0.97, SHADES))
        return [
            (to_hex(rgba), INK if rgba[:3] ** 2.2 @ (0.21, 0.72, 0.07) > 0.22 else WHITE) for rgba in shades
        ]


def rectangle(left: float, bottom: float, right: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]


def grid_panel(
    sheet: Sheet, left: float, top: float, shape: tuple[int, int], cell: tuple[float, float]
) -> Panel:
    """A panel in which the cell of a row and a column is at x = column, y = row, counted from the top."""
    rows, columns = shape
    x, y = categories([""] * columns), categories([""] * rows, downwards=True)
    return sheet.panel(left, top, columns * cell[0], rows * cell[1], x, y)


def paint(panel: Panel, values: ArrayLike, texts: Sequence[Sequence[str]], shading: Shading) -> None:
    """Colour each cell and write in it. A value that is not a number leaves its cell empty."""
    shades = np.floor(np.clip(shading.scale.share(values) * SHADES, 0, SHADES - 1))
    # A thin gap between cells also hides the seams that viewers leave between touching shapes.
    dx, dy = 0.5 - 0.25 * np.array(shades.shape[::-1]) / panel.box.size
    for shade, (colour, ink) in enumerate(shading.colours()):
        cells = np.argwhere(shades == shade).tolist()
        if cells:
            panel.fill([rectangle(x - dx, y - dy, x + dx, y + dy) for y, x in cells], colour)
        for y, x in cells:
            panel.text(x, y, texts[y][x], colour=ink)


def colour_bar(sheet: Sheet, left: float, top: float, height: float, shading: Shading, label: str) -> None:
    left, right, step = left + 9, left + 16, height / SHADES
    for shade, (colour, _) in enumerate(shading.colours()):
        sheet.fill([rectangle(left, top - height + shade * step, right, top)], colour)
    ticks = [(top - height * (1 - float(shading.scale.share(at))), text) for at, text in shading.scale.ticks]
    marks = [[(right, y), (right + TICK, y)] for y, _ in ticks]
    sheet.lines([rectangle(left, top - height, right, top), *marks], RULE)
    for y, text in ticks:
        sheet.text(right + TICK_ROOM, y, text, "left")
    beside = right + TICK_ROOM + sheet.widest([text for _, text in ticks]) + 2
    sheet.text(beside, top - height / 2, label, vertical="top", size=NORMAL, angle=90)
