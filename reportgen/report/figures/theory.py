"""The theory chapter's diagrams. Panels of points have one scale on both axes, so right angles are true."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.scale import Floats, Scale, linear
from reportgen.report.figures.style import DASHED, DOTTED, GREY, GRID, INK, NORMAL, Pen, class_pen, tint
from reportgen.results.theory import LinearFit, Plane, Theory, WorkedStep

if TYPE_CHECKING:
    from reportgen.report.figures.panel import Panel
    from reportgen.report.figures.sheet import Sheet

BOUNDARY = Pen(width=1.1)
EDGE = Pen(dashes=DASHED, width=0.6)
RIVAL = Pen(GREY, dashes=DOTTED, width=0.9)
THIN = Pen(GREY, width=0.5)
SUPPORT = Pen(marker="o", width=0, size=7.5, hollow=True)
ACCENT = Pen("#d55e00", width=1.3)
BEFORE = Pen(marker="s", width=0, size=4)
AFTER = Pen(ACCENT.colour, "o", width=0, size=4.6)
PEAK = Pen(marker="D", width=0, size=5.4, hollow=True)
BAND = tint(GRID, 0.7)
HALF_HEIGHT = 2.2  # of a panel of points, in their units


def margin(sheet: Sheet, theory: Theory) -> Numbers:
    _ = sheet.language.gettext
    fit = theory.widest
    many = _plane_panel(sheet, 0, 180, 104, _("(a) Separating lines"))
    many.lines([_line(rival) for rival in theory.rivals], RIVAL)
    many.lines([_line(fit)], BOUNDARY)
    _points(many, fit)

    best = _plane_panel(sheet, 200, 180, 104, _("(b) The widest margin"))
    _band(best, fit)
    start, end = (_on_line(fit, level, -1.75) for level in (-1, 1))
    _arrow(best, start, end)
    _arrow(best, end, start)
    best.text(end[0], end[1], "2/‖𝐰‖", "left", size=NORMAL, dx=6, dy=-1)
    top, bottom = _on_line(fit, -1, 2.2), _on_line(fit, 1, -2.5)
    best.text(top[0], top[1], "𝑓 = −1", "right", size=NORMAL, dx=-4, dy=-2)
    best.text(bottom[0], bottom[1], "𝑓 = +1", "left", size=NORMAL, dx=4, dy=2)
    sheet.legend(
        [
            *_classes(),
            (BOUNDARY, _("SVM boundary")),
            (RIVAL, _("other separating lines")),
            (SUPPORT, _("support vector")),
        ]
    )
    return _numbers(widest=fit, **{f"rival_{index}": rival for index, rival in enumerate(theory.rivals, 1)})


def slack(sheet: Sheet, theory: Theory) -> Numbers:
    _ = sheet.language.gettext
    _band(_plane_panel(sheet, 0, 138, 104, _("(a) Hard margin")), theory.hard)
    soft, fit = _plane_panel(sheet, 148, 138, 104, _("(b) Soft margin")), theory.soft
    _band(soft, fit)
    points, w, labels = np.array(fit.points), np.array(fit.w), np.array(fit.labels)
    shortfalls = np.maximum(0, 1 - labels * (points @ w + fit.b))
    feet = points + (labels * shortfalls)[:, None] * w / (w @ w)
    soft.lines(list(np.stack([points, feet], axis=1)[shortfalls > 1e-3]), ACCENT)

    loss = sheet.panel(312, 0, 122, 84, linear([-1.5, 2.5], pad=0), linear([0, 2.5], 3, whole=True))
    loss.plot([-1.5, 0, 0, 2.5], [1, 1, 0, 0], EDGE)
    loss.plot([-1.5, 1, 2.5], [2.5, 0, 0], ACCENT)
    loss.text(-0.7, 1.9, _("hinge loss"), "left", size=NORMAL, dx=3)
    loss.text(-0.75, 1, _("0–1 loss"), vertical="top", size=NORMAL, dy=-3)
    loss.frame(x_label="𝑦 𝑓(𝐱)", title=_("(c) Loss of one row"))
    sheet.legend(
        [*_classes(), (EDGE, _("edge of the margin")), (SUPPORT, _("support vector")), (ACCENT, _("slack"))]
    )
    return _numbers(hard=theory.hard, soft=fit)


def lift(sheet: Sheet, theory: Theory) -> Numbers:
    _ = sheet.language.gettext
    fit = theory.lifted
    points, labels, (w_1, w_2, w_3) = np.array(fit.points), np.array(fit.labels), fit.w
    _points(_plane_panel(sheet, 0, 104, 104, _("(a) Two rings")), fit)

    space = sheet.panel(118, 0, 170, 104, Scale(-3.2, 3.2), Scale(-0.75, 4.2))
    corners = 2.0 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
    floor = _project(np.column_stack([corners, np.zeros(5)]))
    plane = _project(np.column_stack([corners, -(corners @ (w_1, w_2) + fit.b) / w_3]))
    space.lines([floor, [floor[0], floor[0] + (0, 4.2)]], THIN)
    space.text(floor[0, 0], floor[0, 1] + 4.2, "‖𝐱‖²", "left", size=NORMAL, dx=3)
    _marks(space, _project(points[labels < 0]), class_pen(0))
    space.fill([plane], GREY, alpha=0.25)
    space.lines([plane], replace(BOUNDARY, width=0.7))
    _marks(space, _project(points[labels > 0]), class_pen(1))
    sheet.text(203, 3, _("(b) Lifted, and cut by a plane"), vertical="bottom", size=NORMAL)

    back = _plane_panel(sheet, 302, 104, 104, _("(c) The plane seen in (a)"))
    centre = -np.array([w_1, w_2]) / (2 * w_3)
    radius, angles = np.sqrt(centre @ centre - fit.b / w_3), np.linspace(0, 2 * np.pi, 49)
    back.plot(centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles), BOUNDARY)
    _points(back, fit)
    return _numbers(lifted=fit)


def box(sheet: Sheet, theory: Theory) -> Numbers:
    _ = sheet.language.gettext
    _box(sheet, 0, theory.unlike, _("(a) Labels differ"))
    _box(sheet, 125, theory.alike, _("(b) Labels agree"))

    step = theory.unlike
    old, new = step.alpha[1], step.new_alpha[1]
    span = linear([step.L, step.H, step.unclipped], pad=0.22)
    xs = np.linspace(span.low, span.high, 31)

    def gain(alpha: Floats) -> Floats:
        return step.eta / 2 * ((old - step.unclipped) ** 2 - (alpha - step.unclipped) ** 2)

    allowed = np.linspace(step.L, step.H, 21)
    height = linear(gain(np.append(allowed, step.unclipped)), pad=0.2)
    ends = replace(span, ticks=((step.L, "𝐿"), (step.H, "𝐻")))
    curve = sheet.panel(250, 0, 130, 92, ends, replace(height, ticks=()))
    curve.fill(
        [[(step.L, height.low), (step.H, height.low), (step.H, height.high), (step.L, height.high)]], BAND
    )
    curve.plot(xs, gain(xs), RIVAL)
    curve.plot(allowed, gain(allowed), BOUNDARY)
    for alpha, pen in ((old, BEFORE), (step.unclipped, PEAK), (new, AFTER)):
        curve.plot([alpha], gain(np.array([alpha])), pen)
    curve.frame(y_label="𝑊", title=_("(c) Along the line of (a)"))
    _alpha(sheet, curve.place((step.L + step.H) / 2, 0)[0, 0], -100, "𝑗")
    sheet.legend(
        [
            (BOUNDARY, _("feasible segment")),
            (BEFORE, _("before")),
            (PEAK, _("top of the parabola")),
            (AFTER, _("after")),
        ]
    )
    return [
        ("y_i", "y_j", "alpha_i", "alpha_j", "eta", "L", "H", "unclipped", "new_alpha_i", "new_alpha_j"),
        *(
            (*s.y, *s.alpha, s.eta, s.L, s.H, s.unclipped, *s.new_alpha)
            for s in (theory.unlike, theory.alike)
        ),
    ]


def _box(sheet: Sheet, left: float, step: WorkedStep, title: str) -> None:
    """The square of two multipliers, with alpha_j across."""
    C, (old_i, old_j) = step.C, step.alpha
    scale = Scale(-0.33 * C, 1.33 * C, ((0, "0"), (C, "𝐶")))
    panel = sheet.panel(left, 0, 92, 92, scale, scale)

    def on_line(*alphas: float) -> tuple[Floats, Floats]:
        return np.array(alphas), old_i + step.y[0] * step.y[1] * (old_j - np.array(alphas))

    square = [(0, 0), (C, 0), (C, C), (0, C), (0, 0)]
    panel.fill([square], BAND)
    panel.lines([square], THIN)
    panel.plot(*on_line(min(step.L - 0.1, step.unclipped), max(step.H + 0.1, step.unclipped)), RIVAL)
    panel.plot(*on_line(step.L, step.H), BOUNDARY)
    for alpha, pen in ((old_j, BEFORE), (step.unclipped, PEAK), (step.new_alpha[1], AFTER)):
        panel.plot(*on_line(alpha), pen)
    panel.frame(title=title)
    _alpha(sheet, left + 47, -100, "𝑗")
    _alpha(sheet, left - 7, -46, "𝑖")


def _alpha(sheet: Sheet, x: float, y: float, index: str) -> None:
    sheet.text(x, y, "𝛼", "right", size=NORMAL + 1)
    sheet.text(x + 0.5, y - 2.5, index, "left")


def _plane_panel(sheet: Sheet, left: float, width: float, height: float, title: str) -> Panel:
    half_width = HALF_HEIGHT * width / height
    panel = sheet.panel(
        left, 0, width, height, Scale(-half_width, half_width), Scale(-HALF_HEIGHT, HALF_HEIGHT)
    )
    panel.frame(title=title)
    return panel


def _classes() -> list[tuple[Pen, str]]:
    return [(class_pen(0), "𝑦 = −1"), (class_pen(1), "𝑦 = +1")]


def _marks(panel: Panel, points: Floats, pen: Pen) -> None:
    panel.plot(points[:, 0], points[:, 1], pen)


def _points(panel: Panel, fit: LinearFit) -> None:
    for index, label in enumerate((-1, 1)):
        _marks(panel, np.array(fit.points)[np.array(fit.labels) == label], class_pen(index))


def _band(panel: Panel, fit: LinearFit) -> None:
    edges = [_line(fit, -1), _line(fit, 1)]
    panel.fill([[*edges[0], *edges[1][::-1]]], INK, alpha=0.07)
    panel.lines(edges, EDGE)
    panel.lines([_line(fit)], BOUNDARY)
    _points(panel, fit)
    _marks(panel, np.array(fit.points)[list(fit.support)], SUPPORT)


def _on_line(plane: Plane, level: float, along: float) -> Floats:
    """The point with w·x + b = level that lies `along` from the one nearest the origin."""
    w = np.array(plane.w)
    point: Floats = (level - plane.b) * w / (w @ w) + along * np.array([-w[1], w[0]]) / np.hypot(*w)
    return point


def _line(plane: Plane, level: float = 0) -> Floats:
    return np.array([_on_line(plane, level, along) for along in (-6, 6)])


def _arrow(panel: Panel, start: Floats, end: Floats) -> None:
    back = 0.17 * (start - end) / np.hypot(*(start - end))
    side = 0.4 * np.array([-back[1], back[0]])
    panel.lines(
        [np.array([start, end]), np.array([end + back + side, end, end + back - side])], Pen(width=0.6)
    )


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


FIGURES = (
    Figure("theory-margin", margin),
    Figure("theory-slack", slack),
    Figure("theory-lift", lift),
    Figure("theory-box", box),
)
