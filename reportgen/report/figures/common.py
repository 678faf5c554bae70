"""What several figures share: grids of panels, legends, score axes and points by class."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike, NDArray

from reportgen.report.content.numbers import MINUS
from reportgen.report.figures.style import BASELINE, NARROWEST, TEXT_WIDTH, Look, class_look, new_figure
from reportgen.report.figures.words import SMALL, Words, widest

Floats = NDArray[np.float64]
Entries = Sequence[tuple[Look, str]]  # of a legend
MOST_ENTRIES = 30
HANDLE, LEGEND_ROW = 4 * SMALL, 1.5 * SMALL  # a legend's sample with its gaps, and the pitch of its rows


def panels(
    count: int,
    height: float,
    *,
    margin: float = 36,
    gap: float = 10,
    widest_panel: float = 200,
    **shared: Any,
) -> tuple[Figure, list[Axes]]:
    """As many in a row as stay wide enough, with `margin` at the left and `gap` between them."""
    fitting = max(1, int((TEXT_WIDTH - margin + gap) // (NARROWEST + gap)))
    rows = math.ceil(count / fitting)
    columns = math.ceil(count / rows)
    figure = new_figure(margin + columns * (widest_panel + gap), rows * height)
    grid = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for spare in grid[count:]:
        spare.remove()
    return figure, grid[:count]


def label_edges(axes: Sequence[Axes], x_label: str, y_label: str) -> None:
    """Labels the first panel of each row, and the panels of the last row."""
    columns = _grid(axes[0]).ncols
    for panel in axes[::columns]:
        panel.set_ylabel(y_label)
    for panel in axes[(len(axes) - 1) // columns * columns :]:
        panel.set_xlabel(x_label)
    for panel in axes:
        panel.tick_params(labelbottom=True)


def legend(figure: Figure, entries: Entries, spare: tuple[int, int] | None = None) -> None:
    """In the grid's empty cell, `spare` or the last, if it fits there. Otherwise under everything."""
    # Handles are passed one by one, since Matplotlib would hide a name that starts with "_".
    handles, labels = [Line2D([], [], **look) for look, _ in entries], [label for _, label in entries]
    grid, (width, height) = _grid(figure.axes[0]), 72 * figure.get_size_inches()
    if spare is None and len(figure.axes) < grid.nrows * grid.ncols:
        spare = (-1, -1)
    column = widest(labels) + HANDLE
    columns = math.ceil(len(entries) / max(1, (height / grid.nrows - 10) // LEGEND_ROW))
    in_cell = sum(widest(part.tolist()) + HANDLE for part in np.array_split(np.array(labels), columns))
    if spare and in_cell <= width / grid.ncols:
        cell = figure.add_subplot(grid[spare])
        cell.set_axis_off()
        cell.legend(handles, labels, loc="center", ncols=columns).set_in_layout(False)
        return
    in_one_row = sum(widest([label]) + HANDLE for label in labels) <= TEXT_WIDTH
    rows = 1 if in_one_row else math.ceil(len(entries) / max(1, TEXT_WIDTH // column))
    drawn = figure.legend(handles, labels, loc="outside lower center", ncols=math.ceil(len(entries) / rows))
    needed = drawn.get_window_extent()
    figure.set_size_inches(
        max(width, math.ceil(needed.width) + 6) / 72, (height + math.ceil(needed.height)) / 72
    )


def side_legend(axes: Axes, entries: Entries) -> None:
    """To the right of a lone panel, in a figure that widens to hold it."""
    figure, labels = axes.get_figure(root=True), [label for _, label in entries]
    assert figure
    (width, height), column = 72 * figure.get_size_inches(), widest(labels) + HANDLE
    if width + column > TEXT_WIDTH or len(entries) * LEGEND_ROW > height - 30:
        legend(figure, entries)
        return
    figure.set_figwidth(math.ceil(width + column) / 72)
    figure.legend([Line2D([], [], **look) for look, _ in entries], labels, loc="outside right center")


def class_entries(words: Words, classes: Sequence[str]) -> list[tuple[Look, str]]:
    """The more classes there are, the less room each name gets."""
    _ = words.language.gettext
    names = words.names(classes, 95 if len(classes) <= 6 else 56)
    entries = [(class_look(index) | {"markersize": 4.5}, name) for index, name in enumerate(names)]
    if len(entries) > MOST_ENTRIES:
        entries[MOST_ENTRIES - 1 :] = [
            ({"linestyle": ""}, _("{} more").format(len(names) - MOST_ENTRIES + 1))
        ]
    return entries


def scatter(axes: Axes, points: Floats, classes: ArrayLike, **look: Any) -> None:
    """Rows of (x, y) in their classes' markers. The largest class lies at the back, hiding no rare one."""
    for index, _ in Counter(np.asarray(classes).tolist()).most_common():
        axes.plot(*points[np.equal(classes, index)].T, **class_look(index) | {"alpha": 0.85} | look)


def score_axis(
    axes: Sequence[Axes], scores: Sequence[float], baseline: float, words: Words
) -> tuple[Look, str]:
    """Sets a y axis in percent, and gives the baseline's entry in the legend.

    A baseline so far below that it would flatten the scores is left off the axis, and the entry says so.
    """
    _ = words.language.gettext
    low, high = max(0.0, min(scores)), min(1.0, max(scores))
    distant = low - baseline > max(1.5 * (high - low), 0.1)
    if not distant:
        low, high = min(low, baseline), max(high, baseline)
    pad = max(0.05 * (high - low), 0.004)
    for panel in axes:
        panel.set_ylim(100 * (low - pad), 100 * (high + pad))
        panel.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        panel.grid(axis="y")
        if not distant:
            panel.axhline(100 * baseline, **BASELINE)
    if distant:
        return {"linestyle": ""}, _("baseline: %(score).1f%%, below the axis") % {"score": 100 * baseline}
    return BASELINE, _("baseline")


def plain_ticks(axis: Axis, most: int = 5) -> None:
    """Numbers written out in full, with no exponent in a corner and no mathematics to typeset."""
    if axis.get_scale() == "log":
        low, high = axis.get_view_interval()
        subs: Any = (
            (1,)
            if high > 100 * low
            else (1, 3)
            if high > 12 * low
            else (1, 2, 5)
            if high > 4 * low
            else "all"
        )
        axis.set_major_locator(LogLocator(subs=subs, numticks=most + 1))
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], min_n_ticks=2))
    axis.set_major_formatter(FuncFormatter(_tick))


def name_columns(axes: Axes, names: Sequence[str], pitch: float, offset: float = 0.5) -> None:
    """A name under each column: level if they all fit, or else slanted."""
    slant = {
        "rotation": 45 if pitch > 1.8 * SMALL else 90,
        "ha": "right",
        "va": "center",
        "rotation_mode": "anchor",
    }
    axes.set_xticks(
        np.arange(len(names)) + offset, names, **(slant if depth(names, pitch) > SMALL else {"rotation": 0})
    )


def depth(names: Sequence[str], pitch: float) -> float:
    """The height that `name_columns` takes."""
    if widest(names) + 6 <= pitch:
        return SMALL
    return SMALL + widest(names) * (0.71 if pitch > 1.8 * SMALL else 1)


def _tick(value: float, _position: int) -> str:
    texts = f"{value + 0:.12g}", np.format_float_scientific(value, 10, unique=False, exp_digits=1, trim="-")
    text = texts[0] if len(texts[0].lstrip("-")) <= 6 and "e" not in texts[0] else min(texts, key=len)
    return text.replace("e+", "e").replace("-", MINUS)


def _grid(axes: Axes) -> Any:
    return axes.get_gridspec()
