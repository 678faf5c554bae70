"""The worked example: confusion matrices and ROC curves."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reportgen.report.figures.heatmap import Shading, grid_panel, paint, rectangle
from reportgen.report.figures.layout import (
    USABLE_WIDTH,
    label_all,
    name_columns,
    name_rows,
)
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.panel import RULE, Panel
from reportgen.report.figures.scale import Scale, percent
from reportgen.report.figures.style import (
    BASELINE,
    NORMAL,
    kernel_pen,
)
from reportgen.report.language import capital
from reportgen.results.experiments import (
    Holdout,
    HoldoutRun,
)

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

SIDE_BY_SIDE = 4  # with up to this many classes, every kernel has a matrix
MOST_CLASSES = 26
NAME_ROOM = 62.0


def confusion(sheet: Sheet, part: Holdout) -> Numbers:
    _ = sheet.language.gettext
    few = len(part.classes) <= SIDE_BY_SIDE
    runs = [run for run in part.runs if few or run.kernel == part.featured]
    panels = _side_by_side(sheet, part) if few else [_featured(sheet, part, runs[0])]
    label_all(sheet, panels, _("Predicted class"), _("True class"))
    classes = sheet.names(part.classes)
    rows: Numbers = [
        (run.kernel, name, *row) for run in runs for name, row in zip(classes, run.confusion, strict=True)
    ]
    return [("kernel", "true_class", *classes), *rows]


def _side_by_side(sheet: Sheet, part: Holdout) -> list[Panel]:
    count, gap = len(part.classes), 10
    names = sheet.names(part.classes, NAME_ROOM)
    room = USABLE_WIDTH - sheet.widest(names) - NORMAL + gap
    narrowest = max(_cell_width(sheet, [run.confusion for run in part.runs]), 46 / count)
    rows = math.ceil(len(part.runs) / (room // (narrowest * count + gap)))
    columns = math.ceil(len(part.runs) / rows)
    width = min((room / columns - gap) / count, max(32, narrowest))
    panels, top = [], 0.0
    for index, run in enumerate(part.runs):
        if index and index % columns == 0:
            top = sheet.extent.y0 - 18
        left = index % columns * (width * count + gap)
        panel = grid_panel(sheet, left, top, (count, count), (width, min(width, 24)))
        _matrix(panel, run.confusion, names, capital(sheet.language.kernel(run.kernel)))
        if index % columns == 0:
            name_rows(panel, names)
        panels.append(panel)
    return panels


def _featured(sheet: Sheet, part: Holdout, run: HoldoutRun) -> Panel:
    """One matrix. Where it cannot hold every class, those with the fewest errors are pooled."""
    _ = sheet.language.gettext
    counts, names = np.array(run.confusion), sheet.names(part.classes, NAME_ROOM)
    title = capital(sheet.language.kernel(run.kernel))
    room = USABLE_WIDTH - sheet.widest([*names, _("all others")]) - NORMAL
    if len(names) > MOST_CLASSES or len(names) * _cell_width(sheet, counts) > room:
        shown = min(20, int(room / _cell_width(sheet, counts.sum()))) - 1
        errors = counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal()
        kept = np.sort(np.argsort(-errors, kind="stable")[:shown])
        groups = np.eye(len(names), dtype=int)[kept]
        groups = np.vstack([groups, 1 - groups.sum(axis=0)])
        title = _("%(kernel)s: the %(shown)d of %(count)d classes with the most errors") % {
            "kernel": title,
            "shown": shown,
            "count": len(names),
        }
        counts, names = groups @ counts @ groups.T, [*(names[index] for index in kept), _("all others")]
    width = min(room / len(names), max(_cell_width(sheet, counts), 170 / len(names), 14))
    panel = grid_panel(sheet, 0, 0, (len(names), len(names)), (width, max(10, min(20, 140 / len(names)))))
    _matrix(panel, counts, names, title)
    name_rows(panel, names)
    return panel


def _cell_width(sheet: Sheet, counts: ArrayLike) -> float:
    return sheet.widest([str(np.max(np.asarray(counts)))]) + 2.5


def _matrix(panel: Panel, confusion: ArrayLike, names: Sequence[str], title: str) -> None:
    """Counts, shaded by their share of the row. A large matrix leaves its zeros out."""
    counts = np.asarray(confusion)
    texts = [[str(n) if n or len(names) <= SIDE_BY_SIDE else "" for n in row] for row in counts]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    paint(panel, shares, texts, Shading("Blues", Scale(0, 1.15)))
    panel.sheet.lines([rectangle(*panel.box.extents)], RULE)
    panel.title(title)
    name_columns(panel, names)


def roc(sheet: Sheet, part: Holdout) -> Numbers:
    _ = sheet.language.gettext
    scale = replace(percent([0, 1]), low=-0.025, high=1.025)
    panel = sheet.panel(0, 0, 130, 130, scale, scale)
    panel.plot([0, 1], [0, 1], BASELINE)
    runs = [run for run in part.runs if run.auc is not None]
    entries = []
    for index, run in enumerate(runs):
        pen = kernel_pen(run.kernel)
        x, y = np.array(run.false_positive_rate), np.array(run.true_positive_rate)
        panel.plot(x, y, replace(pen, marker=None))
        # x + y grows along the curve. Each kernel's marks are staggered, to show on curves that coincide.
        along = (np.arange(4) + (index + 0.5) / len(runs)) / 2
        panel.plot(np.interp(along, x + y, x), np.interp(along, x + y, y), replace(pen, width=0))
        values = {"kernel": sheet.language.kernel(run.kernel), "auc": run.auc}
        entries.append((pen, _("%(kernel)s (AUC %(auc).3f)") % values))
    panel.frame(_("False positive rate (%)"), _("True positive rate (%)"))
    sheet.side_legend([*entries, (BASELINE, _("guessing"))], panel.box.x1 + 14, -65)
    return [
        ("kernel", "false_positive_rate", "true_positive_rate"),
        *(
            (run.kernel, *point)
            for run in runs
            for point in zip(run.false_positive_rate, run.true_positive_rate, strict=True)
        ),
    ]


FIGURES: tuple[Figure[Holdout], ...] = (
    Figure("confusion", confusion),
    Figure("roc", roc, lambda part: any(run.auc is not None for run in part.runs)),
)
