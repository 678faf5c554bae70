"""How the two SMO solvers approach the optimum."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen.report.figures.layout import (
    label_all,
    shared_row,
)
from reportgen.report.figures.model import Figure, Numbers
from reportgen.report.figures.scale import Floats, linear, logarithmic
from reportgen.report.figures.style import (
    Pen,
)
from reportgen.report.language import capital
from reportgen.results.experiments import (
    SolverCheck,
)

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

PENS = {"smo": Pen("#332288", "o"), "textbook": Pen("#999933", "s", (3.0, 1.5))}


def _traces(part: SolverCheck) -> dict[str, dict[str, Floats]]:
    """By kernel and solver. The start, at no updates, has no place on a logarithmic axis."""
    traces: dict[str, dict[str, Floats]] = {}
    for run in part.runs:
        if run.solver in PENS and (steps := [step for step in run.trace if step[0] > 0]):
            traces.setdefault(run.kernel, {})[run.solver] = np.array(steps)
    return traces


def convergence(sheet: Sheet, part: SolverCheck) -> Numbers:
    _ = sheet.language.gettext
    traces = _traces(part)
    steps = [np.vstack(list(runs.values())) for runs in traces.values()]
    x = logarithmic([1, 10, *(both[:, 0].max() for both in steps)])
    titles = [capital(sheet.language.kernel(kernel)) for kernel in traces]
    panels = shared_row(sheet, titles, x, [linear([0, *both[:, 1]], 5) for both in steps])
    for panel, runs in zip(panels, traces.values(), strict=True):
        for solver, trace in runs.items():
            panel.plot(trace[:, 0], trace[:, 1], replace(PENS[solver], marker=None))
            panel.plot(trace[-1, 0], trace[-1, 1], replace(PENS[solver], width=0))
    label_all(sheet, panels, _("Pair updates"), _("Dual objective"))
    sheet.legend([(pen, sheet.language.solver(solver)) for solver, pen in PENS.items()])
    return [
        ("kernel", "solver", "pair_updates", "dual_objective"),
        *((run.kernel, run.solver, *step) for run in part.runs if run.solver in PENS for step in run.trace),
    ]


FIGURES = (Figure("convergence", convergence, lambda part: bool(_traces(part))),)
