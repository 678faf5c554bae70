"""The data before any model: correlations, RadViz and the pair plot."""

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.patches import Circle

from reportgen.report.content.numbers import fixed
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import (
    Floats,
    class_entries,
    depth,
    legend,
    name_columns,
    plain_ticks,
    scatter,
    side_legend,
)
from reportgen.report.figures.style import GREY, GRID, INK, TEXT_WIDTH, Plot, class_look, new_figure
from reportgen.report.figures.words import NORMAL, SMALL, Words, widest, wrapped
from reportgen.results.exploration import Columns, Exploration

Cell = tuple[int, int | None] | None  # the columns across and up; none up for a density


def correlation(part: Exploration, words: Words) -> Plot | None:
    _, count = words.language.gettext, len(part.correlated)
    if count < 2:
        return None
    names = words.names(part.correlated, 100)
    margins = widest(names) + 60
    pitch = min((TEXT_WIDTH - margins) / count, max(28, 160 / count, min(widest(names) + 7, 75)))
    figure = new_figure(margins + count * pitch, max(count * 16, 110) + depth(names, pitch) + 12)
    axes = sns.heatmap(
        part.correlation,
        mask=~np.tri(count, dtype=bool),  # the upper triangle would only repeat the lower one
        annot=[[fixed(value, 2) for value in row] for row in part.correlation],
        fmt="",
        cmap=sns.color_palette("RdBu_r", 21),
        vmin=-1,
        vmax=1,
        linewidths=0.5,
        xticklabels=False,
        yticklabels=False,
        cbar=False,
        ax=figure.subplots(),
    )
    axes.set_yticks(np.arange(count) + 0.5, names)
    name_columns(axes, names, pitch)
    axes.tick_params(length=0)
    bar = axes.inset_axes((1 + 8 / (count * pitch), 0, 8 / (count * pitch), 1))
    figure.colorbar(axes.collections[0], cax=bar, ticks=[-1, -0.5, 0, 0.5, 1], label=_("Correlation"))
    full = words.names(part.correlated)
    rows: Numbers = [(name, *row) for name, row in zip(full, part.correlation, strict=True)]
    return Plot(figure, [("feature", *full), *rows])


def radviz(part: Exploration, words: Words) -> Plot | None:
    if len(part.radviz.names) < 3:
        return None
    anchors, points = part.radviz_anchors(), part.radviz_points()
    names, radius = words.names(part.radviz.names, 88), 92
    # The axes reach past the circle far enough to hold the names.
    across, up = radius + widest(names) + 10, radius + 2.2 * SMALL
    figure = new_figure(2 * across, 2 * up)
    axes = figure.subplots()
    axes.set(xlim=(-across / radius, across / radius), ylim=(-up / radius, up / radius), aspect="equal")
    axes.set_axis_off()
    axes.add_patch(Circle((0, 0), 1, fill=False, edgecolor=GREY, linewidth=0.6))
    for (x, y), name in zip(anchors, names, strict=True):
        axes.plot([0, x], [0, y], color=GRID, linewidth=0.5)
        axes.plot(x, y, "o", color=INK, markersize=3)
        side = "left" if x > 0.1 else "right" if x < -0.1 else "center"
        axes.annotate(name, (x, y), (5 * x, 9 * y), textcoords="offset points", ha=side, va="center")
    scatter(axes, points, part.point_classes, markersize=3.2 if len(points) < 300 else 2.6)
    side_legend(axes, class_entries(words, part.classes))
    return Plot(figure, _rows(part, Columns(names=("x", "y"), values=points.tolist()), words))


def pairs(part: Exploration, words: Words) -> Plot | None:
    """Seaborn's own pair plot has a column for each feature, which is too narrow from four of them."""
    _, values, count = words.language.gettext, np.array(part.pairs.values), len(part.pairs.names)
    if not count:
        return None
    cells, corner = _arrangement(count), count <= 4
    height = (150, 125, 105, 92, 96, 76)[count - 1]
    figure = new_figure(50 + len(cells[0]) * (220 if count == 1 else 175), len(cells) * height + 15)
    grid = figure.add_gridspec(len(cells), len(cells[0]))
    names = words.names(part.pairs.names)
    room = (height - (8 if corner else 22)) / NORMAL
    across, up = words.names(part.pairs.names, 124, NORMAL), wrapped(names, room)
    for row, line in enumerate(cells):
        for column, cell in enumerate(line):
            if cell is None:
                continue
            axes, (x, y) = figure.add_subplot(grid[row, column]), cell
            axes.set_xlim(*_limits(values[:, x]))
            if y is None:
                _densities(axes, values[:, x], np.array(part.point_classes))
            else:
                size = 3.4 if count == 2 else 2.6 if len(values) < 300 else 2.1
                scatter(axes, values[:, [x, y]], part.point_classes, markersize=size)
                axes.set_ylim(*_limits(values[:, y]))
                _inner_ticks(axes.yaxis)
                if widest(["", *(label.get_text() for label in axes.get_yticklabels())]) > 2 * SMALL:
                    axes.set_yticks(np.unique(axes.get_yticks()[[0, -1]]))
                    for label in axes.get_yticklabels():
                        label.set(rotation=90, va="center")
            _inner_ticks(axes.xaxis)
            # In a corner, panels of one column share their x axis.
            named = not corner or row == len(cells) - 1 or column > row
            axes.set_xlabel(across[x] if named else "")
            axes.set_ylabel("" if column else _("Density") if y is None else up[y])
            axes.tick_params(labelbottom=named, labelleft=column == 0)
            if column > row and corner:  # the density that has no place on the diagonal
                axes.xaxis.set(ticks_position="top", label_position="top")
    entries = class_entries(words, part.classes)
    if count == 1:
        side_legend(figure.axes[0], entries)
    else:
        legend(figure, entries, {2: (0, 1), 3: (0, 2), 4: (1, 2)}.get(count))
    figure.align_ylabels()
    return Plot(figure, _rows(part, part.pairs, words))


def _arrangement(count: int) -> list[list[Cell]]:
    """Every pair once and every density, in rows of up to three that share their y axis."""
    if count <= 4:
        cells: list[list[Cell]] = [
            [(x, y) if x < y else (x, None) if x == y else None for x in range(min(count, 3))]
            for y in range(count)
        ]
        if count == 4:
            cells[0][2] = (3, None)
        return cells
    # Round a ring of five, each column meets the next two; a sixth meets them all.
    ring: list[list[Cell]] = [
        [((y + 1) % 5, y), ((y + 2) % 5, y), (5, y) if count == 6 else (y, None)] for y in range(5)
    ]
    densities: list[list[Cell]] = [[(x, None) for x in range(first, first + 3)] for first in (0, 3)]
    return ring + densities * (count == 6)


def _inner_ticks(axis: Axis) -> None:
    """None so near an end that its number would stand out past the panel."""
    plain_ticks(axis)
    low, high = axis.get_view_interval()
    axis.set_ticks([at for at in axis.get_majorticklocs() if 0.07 < (at - low) / (high - low) < 0.93])


def _limits(values: Floats) -> tuple[float, float]:
    pad = 0.1 * (np.ptp(values) or abs(values[0]) or 1)
    return values.min() - pad, values.max() + pad


def _densities(axes: Axes, values: Floats, classes: Floats) -> None:
    """Each class's density estimate, with its marker on the peak."""
    (low, high), present = axes.get_xlim(), np.unique(classes).tolist()
    # A floor on the bandwidth stops a class with one value from flattening all the others.
    floor = (high - low) / 40
    for index in present:
        own, look = values[classes == index], class_look(index)
        if own.std() < floor / 10:
            own = own.mean() + floor * np.array([-1, 1])
        factor = max(len(own) ** -0.2, floor / own.std(ddof=1))
        sns.kdeplot(
            x=own, bw_method=factor, clip=(low, high), gridsize=60, color=look["color"], lw=0.8, ax=axes
        )
        x, y = np.transpose(axes.lines[-1].get_xydata())
        if len(present) <= 4:
            axes.fill_between(x, y, color=look["color"], alpha=0.15, linewidth=0)
        axes.plot(x[(y / y.max()).round(6).argmax()], y.max(), **look)
    axes.set(yticks=[], xlim=(low, high), ylim=(0, 1.06 * axes.get_ylim()[1]))


def _rows(part: Exploration, columns: Columns, words: Words) -> Numbers:
    classes = words.names(part.classes)
    rows: Numbers = [(classes[at], *row) for at, row in zip(part.point_classes, columns.values, strict=True)]
    return [("class", *words.names(columns.names)), *rows]
