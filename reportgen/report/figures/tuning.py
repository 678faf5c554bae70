"""The score at each C and gamma of the search."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from reportgen.report.figures.heatmap import BAR_ROOM, Shading, colour_bar, grid_panel, paint, rectangle
from reportgen.report.figures.layout import (
    USABLE_WIDTH,
    label_all,
    name_columns,
    name_rows,
    score_label,
)
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.panel import Panel
from reportgen.report.figures.scale import number, percent
from reportgen.report.figures.style import (
    NORMAL,
    WHITE,
    Pen,
)
from reportgen.report.language import capital
from reportgen.results.experiments import (
    Search,
    Tuning,
)

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

GAP = 7.0
CELL_HEIGHT = 13.0


def tuning(sheet: Sheet, part: Tuning) -> Numbers:
    _ = sheet.language.gettext
    scores = [score for search in part.searches for row in search.grid for score in row]
    shading = Shading("viridis", percent(scores, pad=0))
    Cs, factors = ([_label(value) for value in axis] for axis in (part.Cs, part.gamma_factors))
    room = USABLE_WIDTH + 6 - sheet.widest(Cs) - NORMAL - BAR_ROOM
    rows, cell = _arrange(sheet, part, room, max(13, sheet.widest(factors) + 1.5))
    panels: list[Panel] = []
    for searches in rows:
        left, top = 0.0, sheet.extent.y0 - 18 if panels else 0.0
        for search in searches:
            columns, slot = len(search.grid[0]), _slot(sheet, search, cell)
            panel = grid_panel(sheet, left, top, (len(Cs), columns), (slot / columns, CELL_HEIGHT))
            # The top row has the largest C, as on any axis.
            grid = search.grid[::-1]
            paint(panel, grid, [[f"{100 * score:.0f}" for score in row] for row in grid], shading)
            y, x = len(Cs) - 1 - search.best[0], search.best[1]
            ring = panel.place(*np.transpose(rectangle(x - 0.5, y - 0.5, x + 0.5, y + 0.5)))
            sheet.lines([[*ring, ring[1]]], Pen(WHITE, width=2))
            sheet.lines([[*ring, ring[1]]], Pen(width=1.1))
            panel.title(_title(sheet, search))
            if not left:
                name_rows(panel, Cs[::-1])
            if columns == len(factors):
                name_columns(panel, factors)
            panels.append(panel)
            left += slot + GAP
    right = max(panel.box.x1 for panel in panels)
    with_gamma = any(len(search.grid[0]) > 1 for search in part.searches)
    label_all(sheet, panels, _("γ, as a multiple of its default") if with_gamma else "", _("Penalty C"))
    colour_bar(sheet, right, 0, -panels[-1].box.y0, shading, score_label(sheet, part.metric))
    sheet.legend([(Pen(marker="s", width=0, size=8, hollow=True), _("best setting"))])
    return [
        ("kernel", "C", "gamma_factor", part.metric, "best"),
        *(
            (
                search.kernel,
                C,
                part.gamma_factors[x] if len(row) > 1 else None,
                score,
                int((y, x) == search.best),
            )
            for search in part.searches
            for y, (C, row) in enumerate(zip(part.Cs, search.grid, strict=True))
            for x, score in enumerate(row)
        ),
    ]


def _label(value: float) -> str:
    """1/16 is shorter and clearer than 0.0625."""
    decimal = number(value)
    return f"1/{number(1 / value, 3)}" if value < 1 and math.log10(value) % 1 else decimal


def _title(sheet: Sheet, search: Search) -> str:
    return capital(sheet.language.kernel(search.kernel))


def _slot(sheet: Sheet, search: Search, cell: float) -> float:
    """A heatmap's width: a single column widens to sit under its title."""
    return max(len(search.grid[0]) * cell, sheet.widest([_title(sheet, search)], NORMAL))


def _arrange(
    sheet: Sheet, part: Tuning, room: float, narrowest: float
) -> tuple[list[Sequence[Search]], float]:
    """The fewest rows of heatmaps that fit, and the widest cell that they allow."""
    count = len(part.searches)
    for per_row in (math.ceil(count / rows) for rows in range(1, count + 1)):
        rows: list[Sequence[Search]] = [part.searches[at : at + per_row] for at in range(0, count, per_row)]
        for cell in np.linspace(28, narrowest, 40).tolist():
            if all(sum(_slot(sheet, search, cell) + GAP for search in row) - GAP <= room for row in rows):
                return rows, cell
    return rows, narrowest


FIGURES = (Figure("tuning", tuning, lambda part: bool(part.searches)),)
