"""The theory chapter's diagrams. Panels of points have one scale on both axes, so right angles are true."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle

from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import Floats, legend, scatter
from reportgen.report.figures.style import (
    DASHED,
    DOTTED,
    GREY,
    INK,
    RING,
    TEXT_WIDTH,
    Look,
    Plot,
    class_look,
    new_figure,
)
from reportgen.report.figures.words import NORMAL, Words
from reportgen.results.theory import LinearFit, Plane, Theory, WorkedStep

BOUNDARY: Look = {"color": INK, "linewidth": 1.2}
EDGE: Look = {"color": INK, "linestyle": DASHED, "linewidth": 0.6}
RIVAL: Look = {"color": GREY, "linestyle": DOTTED, "linewidth": 1}
SUPPORT: Look = RING | {"markersize": 8.5}
ACCENT: Look = {"color": "#d55e00", "linewidth": 1.4}
BEFORE: Look = {"color": INK, "marker": "s", "linestyle": "", "markersize": 4.5}
AFTER: Look = {"color": ACCENT["color"], "marker": "o", "linestyle": "", "markersize": 5}
PEAK: Look = RING | {"marker": "D", "markersize": 6}
CLASSES = [(class_look(0), "𝑦 = −1"), (class_look(1), "𝑦 = +1")]
SHADE = "#efefef"
SUBSCRIPTED: dict[str, Any] = {"parse_math": True, "fontsize": 11.5}  # a subscript is 0.7 of it


def margin(theory: Theory, words: Words) -> Plot:
    _, fit = words.language.gettext, theory.widest
    figure = new_figure(420, 140)
    many, best = figure.subplots(1, 2)
    _plane(many, 3.7, _("(a) Separating lines"))
    for rival in theory.rivals:
        many.plot(*_line(rival).T, **RIVAL)
    many.plot(*_line(fit).T, **BOUNDARY)
    _points(many, fit)

    _band(_plane(best, 3.7, _("(b) The widest margin")), fit)
    start, end = (tuple(_on_line(fit, level, -1.75)) for level in (-1, 1))
    arrow = {"arrowstyle": "<->", "linewidth": 0.6, "color": INK, "shrinkA": 0, "shrinkB": 0}
    best.annotate("", end, start, arrowprops=arrow)
    for text, at, side in (
        ("2/‖𝐰‖", end, 1),
        ("𝑓 = −1", tuple(_on_line(fit, -1, 2.2)), -1),
        ("𝑓 = +1", tuple(_on_line(fit, 1, -2.5)), 1),
    ):
        align = "left" if side > 0 else "right"
        best.annotate(text, at, (6 * side, 0), textcoords="offset points", ha=align, va="center", size=NORMAL)
    lines = [(BOUNDARY, _("SVM boundary")), (RIVAL, _("other separating lines"))]
    legend(figure, [*CLASSES, *lines, (SUPPORT, _("support vector"))])
    rivals = {f"rival_{index}": rival for index, rival in enumerate(theory.rivals, 1)}
    return Plot(figure, _numbers(widest=fit, **rivals))


def slack(theory: Theory, words: Words) -> Plot:
    _, fit = words.language.gettext, theory.soft
    figure = new_figure(TEXT_WIDTH, 150)
    hard, soft, loss = figure.subplots(1, 3)
    _band(_plane(hard, 2.9, _("(a) Hard margin")), theory.hard)
    _band(_plane(soft, 2.9, _("(b) Soft margin")), fit)
    points, w, labels = np.array(fit.points), np.array(fit.w), np.array(fit.labels)
    shortfalls = np.maximum(0, 1 - labels * (points @ w + fit.b))
    feet = points + (labels * shortfalls)[:, None] * w / (w @ w)
    for segment in np.stack([points, feet], axis=1)[shortfalls > 1e-3]:
        soft.plot(*segment.T, **ACCENT)

    loss.plot([-1.5, 0, 0, 2.5], [1, 1, 0, 0], **EDGE | {"linewidth": 0.9})
    loss.plot([-1.5, 1, 2.5], [2.5, 0, 0], **ACCENT)
    loss.text(-0.6, 1.9, _("hinge loss"), size=NORMAL)
    loss.text(-0.75, 0.9, _("0–1 loss"), ha="center", va="top", size=NORMAL)
    loss.set(xlim=(-1.5, 2.5), xticks=range(-1, 3), yticks=range(3), xlabel="𝑦 𝑓(𝐱)")
    loss.set_title(_("(c) Loss of one sample"))
    entries = [(EDGE, _("edge of the margin")), (SUPPORT, _("support vector")), (ACCENT, _("slack"))]
    legend(figure, [*CLASSES, *entries])
    return Plot(figure, _numbers(hard=theory.hard, soft=fit))


def lift(theory: Theory, words: Words) -> Plot:
    _, fit = words.language.gettext, theory.lifted
    points, labels, (w_1, w_2, w_3) = np.array(fit.points), np.array(fit.labels), fit.w
    figure = new_figure(TEXT_WIDTH, 146)
    rings, space, back = figure.subplots(1, 3, width_ratios=(1, 1.28, 1))
    _points(_plane(rings, 2.2, _("(a) Two rings")), fit)

    corners = 2.0 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
    floor = _project(np.column_stack([corners, np.zeros(5)]))
    plane = _project(np.column_stack([corners, -(corners @ (w_1, w_2) + fit.b) / w_3]))
    space.plot(*np.vstack([floor, floor[0] + (0, 4.2)]).T, color=GREY, linewidth=0.5)
    space.text(floor[0, 0] + 0.1, floor[0, 1] + 4.2, "‖𝐱‖²", va="center", size=NORMAL)
    space.plot(*_project(points[labels < 0]).T, **class_look(0), zorder=1)
    space.fill(*plane.T, facecolor=(GREY, 0.25), edgecolor=INK, linewidth=0.7, zorder=2)
    space.plot(*_project(points[labels > 0]).T, **class_look(1), zorder=3)
    space.set(xlim=(-3.2, 3.2), ylim=(-0.75, 4.2), title=_("(b) Lifted, and cut by a plane"))
    space.set_axis_off()

    centre = -np.array([w_1, w_2]) / (2 * w_3)
    back.add_patch(Circle(tuple(centre), np.sqrt(centre @ centre - fit.b / w_3), fill=False, **BOUNDARY))
    _points(_plane(back, 2.2, _("(c) The plane seen in (a)")), fit)
    return Plot(figure, _numbers(lifted=fit))


def box(theory: Theory, words: Words) -> Plot:
    _, step = words.language.gettext, theory.unlike
    figure = new_figure(TEXT_WIDTH, 176)
    unlike, alike, curve = figure.subplots(1, 3)
    _box(unlike, theory.unlike, _("(a) Labels differ"))
    _box(alike, theory.alike, _("(b) Labels agree"))

    def parabola(*alphas: float) -> tuple[Floats, Floats]:
        at = np.array(alphas)
        return at, step.eta / 2 * ((step.alpha[1] - step.unclipped) ** 2 - (at - step.unclipped) ** 2)

    low, high = min(step.L, step.unclipped), max(step.H, step.unclipped)
    span = (low - 0.22 * (high - low), high + 0.22 * (high - low))
    gains = parabola(step.L, step.H, step.unclipped)[1]
    curve.axvspan(step.L, step.H, color=SHADE, linewidth=0)
    curve.plot(*parabola(*np.linspace(*span, 31)), **RIVAL)
    curve.plot(*parabola(*np.linspace(step.L, step.H, 21)), **BOUNDARY)
    for alpha, look in _stages(step):
        curve.plot(*parabola(alpha), **look)
    curve.set_xticks([step.L, step.H], ["𝐿", "𝐻"], size=NORMAL)
    curve.set(
        xlim=span, ylim=(gains.min() - 0.2 * np.ptp(gains), gains.max() + 0.2 * np.ptp(gains)), yticks=[]
    )
    curve.set_title(_("(c) Along the line of (a)"))
    curve.set_ylabel("𝑊", rotation=0, labelpad=7, va="center")
    curve.set_xlabel(r"$\alpha_j$", labelpad=-2, **SUBSCRIPTED)
    stages = [(BEFORE, _("before")), (PEAK, _("top of the parabola")), (AFTER, _("after"))]
    legend(figure, [(BOUNDARY, _("feasible segment")), *stages])
    header = ("y_i", "y_j", "alpha_i", "alpha_j", "eta", "L", "H", "unclipped", "new_alpha_i", "new_alpha_j")
    rows: Numbers = [
        (*s.y, *s.alpha, s.eta, s.L, s.H, s.unclipped, *s.new_alpha) for s in (step, theory.alike)
    ]
    return Plot(figure, [header, *rows])


def _box(axes: Axes, step: WorkedStep, title: str) -> None:
    """The square of two multipliers, with alpha_j across."""
    C, (old_i, old_j) = step.C, step.alpha

    def on_line(*alphas: float) -> tuple[Floats, Floats]:
        return np.array(alphas), old_i + step.y[0] * step.y[1] * (old_j - np.array(alphas))

    axes.add_patch(Rectangle((0, 0), C, C, facecolor=SHADE, edgecolor=GREY, linewidth=0.5))
    axes.plot(*on_line(min(step.L - 0.1, step.unclipped), max(step.H + 0.1, step.unclipped)), **RIVAL)
    axes.plot(*on_line(step.L, step.H), **BOUNDARY)
    for alpha, look in _stages(step):
        axes.plot(*on_line(alpha), **look)
    axes.set(xlim=(-0.33 * C, 1.33 * C), ylim=(-0.33 * C, 1.33 * C), title=title)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks([0, C], ["0", "𝐶"], size=NORMAL)
    axes.set_xlabel(r"$\alpha_j$", labelpad=-2, **SUBSCRIPTED)
    axes.set_ylabel(r"$\alpha_i$", rotation=0, labelpad=-2, va="center", **SUBSCRIPTED)


def _stages(step: WorkedStep) -> list[tuple[float, Look]]:
    return [(step.alpha[1], BEFORE), (step.unclipped, PEAK), (step.new_alpha[1], AFTER)]


def _plane(axes: Axes, half_width: float, title: str) -> Axes:
    axes.set(xlim=(-half_width, half_width), ylim=(-2.2, 2.2), xticks=[], yticks=[], title=title)
    axes.set_aspect("equal", anchor="N")
    return axes


def _points(axes: Axes, fit: LinearFit) -> None:
    scatter(axes, np.array(fit.points)[:, :2], np.greater(fit.labels, 0).astype(int), alpha=1)


def _band(axes: Axes, fit: LinearFit) -> None:
    edges = [_line(fit, -1), _line(fit, 1)]
    axes.fill(*np.vstack([edges[0], edges[1][::-1]]).T, color=SHADE, linewidth=0)
    for edge in edges:
        axes.plot(*edge.T, **EDGE)
    axes.plot(*_line(fit).T, **BOUNDARY)
    _points(axes, fit)
    axes.plot(*np.array(fit.points)[list(fit.support)].T, **SUPPORT)


def _on_line(plane: Plane, level: float, along: float) -> Floats:
    """The point with w·x + b = level that lies `along` from the one nearest the origin."""
    w = np.array(plane.w)
    point: Floats = (level - plane.b) * w / (w @ w) + along * np.array([-w[1], w[0]]) / np.hypot(*w)
    return point


def _line(plane: Plane, level: float = 0) -> Floats:
    return np.array([_on_line(plane, level, along) for along in (-6, 6)])


def _project(points: Floats) -> Floats:
    """An oblique view from a little above."""
    view: Floats = points @ np.array([(1, 0), (0.5, 0.27), (0, 1)])
    return view


def _numbers(**planes: Plane) -> Numbers:
    rows: list[list[str | float | None]] = [["fit", "item", "label_or_b", "x1", "x2", "x3"]]
    for name, plane in planes.items():
        rows.append([name, "w", plane.b, *plane.w])
        if isinstance(plane, LinearFit):
            for index, (label, point) in enumerate(zip(plane.labels, plane.points, strict=True)):
                rows.append([name, "support vector" if index in plane.support else "point", label, *point])
    return [[*row, None][:6] for row in rows]
