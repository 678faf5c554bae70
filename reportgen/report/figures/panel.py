"""A rectangle of a sheet with its own data coordinates."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from reportgen.report.figures.scale import BREAK, Floats, Scale
from reportgen.report.figures.style import GRID, NORMAL, SMALL, WHITE, Pen

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.transforms import Bbox

    from reportgen.report.figures.sheet import Sheet

RULE = Pen(width=0.5)
TICK = 2.0
TICK_ROOM = 4.0  # from the frame to its labels


@dataclass(frozen=True)
class Panel:
    sheet: Sheet
    box: Bbox
    x: Scale
    y: Scale

    def place(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Data coordinates as rows of (x, y) on the sheet."""
        shares = np.column_stack(np.broadcast_arrays(self.x.share(x), self.y.share(y)))
        points: Floats = self.box.p0 + shares * self.box.size
        return points

    def plot(self, x: ArrayLike, y: ArrayLike, pen: Pen, alpha: float = 1) -> None:
        """A line, marks or both, as the pen has them; `alpha` fades the marks."""
        if pen.width:
            self.sheet.lines([self.place(x, y)], pen, self.box)
        if pen.marker:
            self.sheet.marks(self.place(x, y), pen, alpha, self.box)

    def lines(self, lines: Sequence[ArrayLike], pen: Pen) -> None:
        """Several lines, each a sequence of (x, y)."""
        self.sheet.lines([self.place(*np.asarray(line).T) for line in lines], pen, self.box)

    def level(self, y: float, pen: Pen) -> None:
        self.plot([self.x.low, self.x.high], y, pen)

    def intervals(self, intervals: Sequence[tuple[float, float, float]], pen: Pen) -> None:
        """An upright bar with caps for each (x, low, high). They are scores, so they stop at 0 and 1."""
        bars = [self.place(x, np.clip([low, high], 0, 1)) for x, low, high in intervals]
        caps = [[(x - 1.8, y), (x + 1.8, y)] for bar in bars for x, y in bar]
        self.sheet.lines([*bars, *caps], pen)

    def fill(self, rings: Sequence[ArrayLike], colour: str, alpha: float = 1) -> None:
        """Polygons, each a sequence of (x, y)."""
        self.sheet.fill([self.place(*np.asarray(ring).T) for ring in rings], colour, alpha, self.box)

    def text(
        self, x: float, y: float, text: str, *aligns: Any, dx: float = 0, dy: float = 0, **style: Any
    ) -> None:
        """`Sheet.text` at a data point, moved by (dx, dy) points."""
        across, up = self.place(x, y)[0]
        self.sheet.text(across + dx, up + dy, text, *aligns, **style)

    def axes(self) -> Axes:
        """Bare Matplotlib axes with this panel's linear limits, painted under the sheet's own shapes."""
        axes = self.sheet.axes(self.box)
        axes.set(xlim=(self.x.low, self.x.high), ylim=(self.y.low, self.y.high))
        return axes

    def grid(self) -> None:
        """A faint line at each tick of y. Call it first, to have it behind the data."""
        self.lines([[(self.x.low, y), (self.x.high, y)] for y, _ in self.y.ticks], Pen(GRID, width=0.4))

    def frame(
        self,
        x_label: str = "",
        y_label: str = "",
        title: str = "",
        x_numbers: bool = True,
        y_numbers: bool = True,
        overhang: float = math.inf,
    ) -> None:
        """The border, the scales' ticks and the text around them. A `Scale(low, high)` has no ticks.

        A number that would stand out sideways by more than `overhang` is left out.
        """
        sheet, (left, bottom, right, top) = self.sheet, self.box.extents
        across = [(left + self.box.width * float(self.x.share(x)), text) for x, text in self.x.ticks]
        up = [(bottom + self.box.height * float(self.y.share(y)), text) for y, text in self.y.ticks]
        border = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom), (right, bottom)]
        ticks = [[(x, bottom), (x, bottom - TICK)] for x, _ in across]
        ticks += [[(left, y), (left - TICK, y)] for y, _ in up]
        sheet.lines([border, *ticks], RULE)
        if self.y.resumes is not None:
            self._mark_break()

        across = [
            (x, text) for x, text in across if sheet.widest([text]) / 2 <= min(x - left, right - x) + overhang
        ]
        across = thinned(across, [sheet.widest([text]) + 3 for _, text in across]) if x_numbers else []
        up = thinned(up, [SMALL + 0.5] * len(up)) if y_numbers else []
        for x, text in across:
            sheet.text(x, bottom - TICK_ROOM, text, vertical="top")
        for y, text in up:
            sheet.text(left - TICK_ROOM, y, text, "right")
        below = bottom - TICK_ROOM - (SMALL + 3) * bool(across)
        beside = left - TICK_ROOM - (sheet.widest([text for _, text in up]) + 3) * bool(up)
        sheet.text((left + right) / 2, below, x_label, vertical="top", size=NORMAL)
        sheet.text(beside, (bottom + top) / 2, y_label, vertical="bottom", size=NORMAL, angle=90)
        self.title(title)

    def _mark_break(self) -> None:
        y = self.box.y0 + BREAK * self.box.height
        sides = (self.box.x0, self.box.x1)
        self.sheet.lines([[(x, y - 1.2), (x, y + 1.2)] for x in sides], Pen(WHITE, width=1.5))
        self.sheet.lines(
            [[(x - 2.5, y + dy - 1), (x + 2.5, y + dy + 1)] for x in sides for dy in (-1.2, 1.2)], RULE
        )

    def title(self, text: str) -> None:
        self.sheet.text(
            self.box.x0 + self.box.width / 2, self.box.y1 + 3, text, vertical="bottom", size=NORMAL
        )


def thinned(ticks: list[tuple[float, str]], lengths: list[float]) -> list[tuple[float, str]]:
    """Every tick, or every second, third and so on: the most whose labels do not touch."""
    for step in range(1, len(ticks)):
        kept = list(zip(ticks, lengths, strict=True))[::step]
        if all(abs(b[0] - a[0]) >= (first + second) / 2 for (a, first), (b, second) in pairwise(kept)):
            return ticks[::step]
    return ticks[:1]
