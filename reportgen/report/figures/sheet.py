"""The drawing surface.

A figure is a function that takes a `Sheet` and a part of the results, and returns the numbers it drew:

    def rings(sheet: Sheet, theory: Theory) -> Numbers:
        _ = sheet.language.gettext
        panel = sheet.panel(0, 0, 150, 120, linear(xs), linear(ys))  # left, top, width, height
        panel.frame(x_label=_("first feature"), y_label=_("second feature"), title=_("(a) before"))
        panel.plot(xs, ys, class_pen(0))  # a pen has a line, marks or both
        panel.text(0.5, 1.0, _("margin"), align="left", dx=3)
        sheet.legend([(class_pen(0), _("inner ring"))])  # under all that is drawn so far
        return [("x", "y"), *zip(xs, ys)]

    FIGURES = (Figure("rings", rings),)

A sheet is measured in points, with y upwards, and has no edges: `finish` crops it to what was drawn,
which must be no wider than `TEXT_WIDTH`. A panel's methods take data coordinates. Shapes are painted in
the order given, and text over them. All text goes through `text`, and is never read as mathematics.

Matplotlib's own axes, ticks and legends cost several times more to draw and to print, so a panel draws
these as a few compound paths. For anything else, `panel.axes()` lays bare Matplotlib axes over it.

A family's module is imported just to list its figures, so it imports `Sheet` and `Panel` under
`TYPE_CHECKING`, and Matplotlib only inside functions.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from numpy.typing import ArrayLike

from reportgen.report.figures.lettering import ASCENT, DESCENT, Label, Lettering, one_line
from reportgen.report.figures.model import Drawing, Look, Numbers
from reportgen.report.figures.panel import Panel
from reportgen.report.figures.scale import Scale
from reportgen.report.figures.style import INK, KEY_PITCH, NORMAL, SMALL, TEXT_WIDTH, Pen
from reportgen.report.figures.svg import to_svg
from reportgen.report.language import Language

Align = Literal["left", "centre", "right"]
VerticalAlign = Literal["bottom", "middle", "top"]
_SHARE = {"left": 0.0, "bottom": 0.0, "centre": 0.5, "middle": 0.5, "right": 1.0, "top": 1.0}
_BORDER = 1.5
# A very short stroke with round ends is a dot, and prints ten times as fast as a circle of curves.
_STROKE = Path([(-0.005, 0), (0.005, 0)], [Path.MOVETO, Path.LINETO])


class Sheet:
    def __init__(self, look: Look) -> None:
        self.look = look
        self.language = Language(look.lang)
        self.lettering = Lettering(look.font)
        self.labels: list[Label] = []
        self._figure = Figure(dpi=72, frameon=False)
        self._to_page = Affine2D()  # moved by `finish`, when the extent is known
        self._corners: list[tuple[float, float]] = []
        self._axes: list[tuple[Axes, Bbox]] = []

    @property
    def extent(self) -> Bbox:
        """The box around all that is drawn so far."""
        return Bbox([np.min(self._corners, axis=0), np.max(self._corners, axis=0)])

    def names(self, texts: Sequence[str], room: float = math.inf, size: float = SMALL) -> list[str]:
        """Class or feature names, translated and shortened to `room`."""
        translated = [self.language.name(self.look.builtin, text) for text in texts]
        return self.lettering.shorten(translated, room, size)

    def widest(self, texts: Sequence[str], size: float = SMALL) -> float:
        return max((self.lettering.width(text, size) for text in texts), default=0.0)

    def panel(self, left: float, top: float, width: float, height: float, x: Scale, y: Scale) -> Panel:
        self._corners += [(left, top), (left + width, top - height)]
        return Panel(self, Bbox.from_bounds(left, top - height, width, height), x, y)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: Align = "centre",
        vertical: VerticalAlign = "middle",
        size: float = SMALL,
        colour: str = INK,
        angle: float = 0,
    ) -> None:
        """One line of text. It is aligned on (x, y) first, then turned about that point."""
        text = one_line(text)
        if not text:
            return
        width = self.lettering.width(text, size)
        along, up = -_SHARE[align] * width, size * (DESCENT - _SHARE[vertical] * (ASCENT + DESCENT))
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        label = Label(
            text, x + along * cos - up * sin, y + along * sin + up * cos, width, size, colour, angle
        )
        self.labels.append(label)
        self._corners += label.corners

    def lines(self, lines: Sequence[ArrayLike], pen: Pen, clip: Bbox | None = None) -> None:
        """Lines, each a sequence of (x, y), in the pen's colour, width and dashes."""
        path = Path.make_compound_path(*(Path(np.asarray(line, dtype=float)) for line in lines))
        patch = PathPatch(path, fill=False, edgecolor=pen.colour, linewidth=pen.width, joinstyle="round")
        if pen.dashes:
            patch.set_linestyle((0, [length / pen.width for length in pen.dashes]))
        self._add(patch, clip)

    def fill(
        self, rings: Sequence[ArrayLike], colour: str, alpha: float = 1, clip: Bbox | None = None
    ) -> None:
        """Polygons, each a sequence of (x, y). One that runs the other way round cuts a hole."""
        path = Path.make_compound_path(*(Path(np.asarray(ring, dtype=float)) for ring in rings))
        self._add(PathPatch(path, facecolor=(colour, alpha), linewidth=0), clip)

    def marks(self, points: ArrayLike, pen: Pen, alpha: float = 1, clip: Bbox | None = None) -> None:
        """The pen's marker at each (x, y), all in one path."""
        dot = pen.marker == "o" and not pen.hollow
        shape = _STROKE if dot else _outline(pen.marker or "o")
        # Marks that would hide each other exactly are drawn once.
        centres = np.unique(np.asarray(points, dtype=float).reshape(-1, 2).round(2), axis=0)[:, None]
        vertices = centres + pen.size * np.asarray(shape.vertices)
        path = Path(vertices.reshape(-1, 2), np.tile(np.asarray(shape.codes), len(centres)))
        edge = pen.size if dot else min(0.6, pen.size / 12 + 0.1) if pen.hollow else 0
        patch = PathPatch(path, color=(pen.colour, alpha), fill=not edge, linewidth=edge, capstyle="round")
        path.should_simplify = False
        self._add(patch, clip)

    def axes(self, box: Bbox) -> Axes:
        axes = self._figure.add_axes((0, 0, 1, 1), zorder=1)
        axes.set_axis_off()
        self._axes.append((axes, box))
        return axes

    def legend_width(self, entries: Sequence[tuple[Pen, str]]) -> float:
        """The width of these entries in one column."""
        return _key_length(entries) + 3 + self.widest([text for _, text in entries], NORMAL)

    def legend(self, entries: Sequence[tuple[Pen, str]]) -> None:
        """A legend centred under all that is drawn so far, in as few rows as will fit."""
        extent, gap = self.extent, 11
        for rows in range(1, len(entries) + 1):
            count = math.ceil(len(entries) / rows)
            columns = [entries[column::count] for column in range(count)]
            widths = [self.legend_width(column) + gap for column in columns]
            if sum(widths) - gap <= TEXT_WIDTH - 2 * _BORDER:
                break
        left = (extent.x0 + extent.x1 - sum(widths) + gap) / 2
        for index, column in enumerate(columns):
            middle = extent.y0 - 9 - KEY_PITCH * (len(column) - 1) / 2
            self.side_legend(column, left + sum(widths[:index]), middle)

    def side_legend(self, entries: Sequence[tuple[Pen, str]], left: float, middle: float) -> None:
        """A legend in one column."""
        length = _key_length(entries)
        for index, (pen, text) in enumerate(entries):
            y = middle + KEY_PITCH * ((len(entries) - 1) / 2 - index)
            if pen.width:
                self.lines([[(left, y), (left + length, y)]], pen)
            if pen.marker:
                self.marks([(left + length / 2, y)], pen)
            self.text(left + length + 3, y, text, "left", size=NORMAL)

    def _add(self, patch: PathPatch, clip: Bbox | None) -> None:
        vertices = np.asarray(patch.get_path().vertices)
        if not len(vertices):
            return
        patch.set_transform(self._to_page)
        patch.set_zorder(2)
        self._figure.add_artist(patch)
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        if clip is None:
            self._corners += [tuple(low - patch.get_linewidth() / 2), tuple(high + patch.get_linewidth() / 2)]
        elif not (clip.contains(*low) and clip.contains(*high)):
            patch.set_clip_box(TransformedBbox(clip, self._to_page))

    def finish(self, numbers: Numbers) -> Drawing:
        page = self.extent.padded(_BORDER)
        width, height = math.ceil(page.width), math.ceil(page.height)
        self._to_page.translate(-page.x0, -page.y0)
        self._figure.set_size_inches(width / 72, height / 72)
        for axes, box in self._axes:
            axes.set_position(box.transformed(self._to_page + Affine2D().scale(1 / width, 1 / height)))
        text = "".join(sorted({char for label in self.labels for char in label.text}))
        svg = to_svg(self._figure, self.labels, (page.x0, page.y0 + height), self.lettering.faces(text))
        return Drawing(svg, width, height, numbers, text)


@cache
def _outline(marker: str) -> Path:
    """A marker that looks as large as a circle of diameter 1."""
    if marker == "o":
        quarter = np.array([1 + 0.5523j, 0.5523 + 1j, 1j]) / 2  # four curves, where Matplotlib has eight
        points = np.concatenate([[0.5], *(quarter * 1j**turn for turn in range(4))])
        return Path(np.column_stack([points.real, points.imag]), [Path.MOVETO, *[Path.CURVE4] * 12])
    style = MarkerStyle(marker)
    enlarge = Affine2D().scale({"s": 0.88, "D": 0.85, "*": 1.45}.get(marker, 1.12))
    return style.get_path().transformed(style.get_transform() + enlarge)


def _key_length(entries: Sequence[tuple[Pen, str]]) -> float:
    return max(18 if pen.width else max(pen.size, 5) for pen, _ in entries)


@contextmanager
def blank_sheet(look: Look) -> Iterator[Sheet]:
    """A sheet under Matplotlib's defaults, whatever the user's own settings are."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"svg.hashsalt": "reportgen", "path.snap": False})
        yield Sheet(look)
