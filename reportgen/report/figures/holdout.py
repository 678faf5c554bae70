"""The worked example: confusion matrices and ROC curves."""

from collections.abc import Sequence

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import depth, label_edges, name_columns, panels, side_legend
from reportgen.report.figures.style import BASELINE, NARROWEST, TEXT_WIDTH, Plot, kernel_look, new_figure
from reportgen.report.figures.words import Words, widest
from reportgen.results.experiments import Holdout, HoldoutRun

SIDE_BY_SIDE = 4  # with up to this many classes, every kernel has a matrix
MOST_CLASSES = 26
NAME_ROOM = 62.0


def confusion(part: Holdout, words: Words) -> Plot:
    _, few = words.language.gettext, len(part.classes) <= SIDE_BY_SIDE
    runs = [run for run in part.runs if few or run.kernel == part.featured]
    figure = _side_by_side(part, words) if few else _featured(part, runs[0], words)
    label_edges(figure.axes, _("Predicted class"), _("True class"))
    classes = words.names(part.classes)
    rows: Numbers = [
        (run.kernel, name, *row) for run in runs for name, row in zip(classes, run.confusion, strict=True)
    ]
    return Plot(figure, [("kernel", "true_class", *classes), *rows])


def _side_by_side(part: Holdout, words: Words) -> Figure:
    names = words.names(part.classes, NAME_ROOM)
    pitch = NARROWEST / len(names)
    height = 36 + max(52, 19 * len(names)) + depth(names, pitch)
    margin = widest(names) + 20
    figure, axes = panels(len(part.runs), height, margin=margin, gap=6, widest_panel=145, sharey=True)
    for panel, run in zip(axes, part.runs, strict=True):
        _matrix(panel, run.confusion, names, pitch)
        panel.set_title(words.title(run.kernel))
    return figure


def _featured(part: Holdout, run: HoldoutRun, words: Words) -> Figure:
    """One matrix. Where it cannot hold every class, those with the fewest errors are pooled."""
    _, title = words.language.gettext, words.title(run.kernel)
    counts, names = np.array(run.confusion), words.names(part.classes, NAME_ROOM)
    margin = widest([*names, _("all others")]) + 22
    room = TEXT_WIDTH - margin
    if len(names) > MOST_CLASSES or len(names) * _cell_width(counts) > room:
        shown = min(20, int(room / _cell_width(counts.sum()))) - 1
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
    pitch = min(room / len(names), max(_cell_width(counts), 210 / len(names), 17))
    figure = new_figure(margin + len(names) * pitch, max(165, 12 * len(names)) + depth(names, pitch) + 36)
    _matrix(figure.subplots(), counts, names, pitch)
    figure.axes[0].set_title(title)
    return figure


def _cell_width(counts: ArrayLike) -> float:
    return widest([str(np.max(np.asarray(counts)))]) + 2


def _matrix(axes: Axes, confusion: ArrayLike, names: Sequence[str], pitch: float) -> None:
    """Counts, shaded by their share of the row. A large matrix leaves its zeros out."""
    counts = np.asarray(confusion)
    texts = [[str(n) if n or len(names) <= SIDE_BY_SIDE else "" for n in row] for row in counts]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    unnamed = {"cbar": False, "xticklabels": False, "yticklabels": False}
    sns.heatmap(
        shares, annot=texts, fmt="", cmap="Blues", vmin=0, vmax=1.1, linewidths=0.5, ax=axes, **unnamed
    )
    axes.set_yticks(np.arange(len(names)) + 0.5, names)
    name_columns(axes, names, pitch)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)


def roc(part: Holdout, words: Words) -> Plot | None:
    _, runs = words.language.gettext, [run for run in part.runs if run.auc is not None]
    if not runs:
        return None
    figure = new_figure(205, 190)
    axes, entries = figure.subplots(), []
    axes.plot([0, 100], [0, 100], **BASELINE)
    for index, run in enumerate(runs):
        look = kernel_look(run.kernel)
        x, y = 100 * np.array([run.false_positive_rate, run.true_positive_rate])
        axes.plot(x, y, **look | {"marker": ""})
        # x + y grows along the curve. Each kernel's marks are staggered, to show on curves that coincide.
        along = 50 * (np.arange(4) + (index + 0.5) / len(runs))
        axes.plot(np.interp(along, x + y, x), np.interp(along, x + y, y), **look | {"linestyle": ""})
        values = {"kernel": words.language.kernel(run.kernel), "auc": run.auc}
        entries.append((look, _("%(kernel)s (AUC %(auc).3f)") % values))
    ticks = range(0, 101, 20)
    axes.set(xlim=(-3, 103), ylim=(-3, 103), xticks=ticks, yticks=ticks)
    axes.set(xlabel=_("False positive rate (%)"), ylabel=_("True positive rate (%)"))
    side_legend(axes, [*entries, (BASELINE, _("guessing"))])
    rows: Numbers = [
        (run.kernel, *point)
        for run in runs
        for point in zip(run.false_positive_rate, run.true_positive_rate, strict=True)
    ]
    return Plot(figure, [("kernel", "false_positive_rate", "true_positive_rate"), *rows])
