"""How the two SMO solvers approach the optimum."""

import numpy as np

from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import Floats, label_edges, legend, panels, plain_ticks
from reportgen.report.figures.style import DASHED, Look, Plot
from reportgen.report.figures.words import Words, widest
from reportgen.results.experiments import SolverCheck

LOOKS: dict[str, Look] = {
    "smo": {"color": "#332288", "marker": "o"},
    "textbook": {"color": "#999933", "marker": "s", "linestyle": DASHED},
}


def convergence(part: SolverCheck, words: Words) -> Plot | None:
    _ = words.language.gettext
    traces: dict[str, dict[str, Floats]] = {}
    for run in part.runs:
        # The start, at no updates, has no place on a logarithmic axis.
        if run.solver in LOOKS and (steps := [step for step in run.trace if step[0] > 0]):
            traces.setdefault(run.kernel, {})[run.solver] = np.array(steps)
    if not traces:
        return None
    longest, highest = np.vstack([trace for runs in traces.values() for trace in runs.values()]).max(axis=0)
    ticks = max(widest([f"{1.2 * highest:.0f}"]), widest(["0.25"])) + 9
    figure, axes = panels(
        len(traces), 100 if len(traces) > 2 else 140, margin=ticks + 14, gap=ticks, sharex=True
    )
    axes[0].set(xscale="log", xlim=(0.7, 2 * max(10, longest)))
    for panel, (kernel, runs) in zip(axes, traces.items(), strict=True):
        for solver, trace in runs.items():
            panel.plot(*trace.T, **LOOKS[solver], markevery=[-1])
        panel.set(title=words.title(kernel), ylim=(min(0, panel.dataLim.y0), None))
        panel.grid(axis="y")
        plain_ticks(panel.xaxis)
        plain_ticks(panel.yaxis)
    label_edges(axes, _("Pair updates"), _("Dual objective"))
    legend(figure, [(look, words.language.solver(solver)) for solver, look in LOOKS.items()])
    rows: Numbers = [
        (run.kernel, run.solver, *step) for run in part.runs if run.solver in LOOKS for step in run.trace
    ]
    return Plot(figure, [("kernel", "solver", "pair_updates", "dual_objective"), *rows])
