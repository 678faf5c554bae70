"""What the user's solvers did, beside ours and SVC."""

from reportgen.report.content.language import capital
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import label_edges, legend, panels, plain_ticks
from reportgen.report.figures.contrasts import contrast
from reportgen.report.figures.style import DASHED, GREY, RING, Look, Plot, class_look
from reportgen.report.figures.words import NORMAL, Words, shorten
from reportgen.results.assignment import Own
from reportgen.results.experiments import OURS, REFERENCE

REFERENCES: dict[str, Look] = {
    OURS: {"color": GREY, "linestyle": DASHED},
    REFERENCE: RING | {"markersize": 6},
}


def _looks(part: Own) -> dict[str, Look]:
    return {
        one.solver: class_look(at) | {"linestyle": "-"} for at, one in enumerate(part.adapters)
    } | REFERENCES


def history(part: Own, words: Words) -> Plot | None:
    _ = words.language.gettext
    if not part.histories:
        return None
    figure, axes = panels(len(part.histories), 130, margin=44, gap=44, widest_panel=220)
    for panel, one in zip(axes, part.histories, strict=True):
        panel.plot(one.steps, one.values, **_looks(part)[one.solver] | {"marker": ""})
        title = _("{}, {}").format(words.language.solver(one.solver), words.language.kernel(one.kernel))
        panel.set(title=capital(title), xlabel=_("Recorded step"), ylabel=shorten([one.name], 95 / NORMAL)[0])
        panel.grid(axis="y")
        plain_ticks(panel.xaxis, 4)
        plain_ticks(panel.yaxis)
    rows: Numbers = [
        (one.solver, one.kernel, one.name, *step)
        for one in part.histories
        for step in zip(one.steps, one.values, strict=True)
    ]
    return Plot(figure, [("solver", "kernel", "name", "step", "value"), *rows])


def kernels(part: Own, words: Words) -> Plot | None:
    return contrast(part.kernels, words) if part.kernels else None


def sizes(part: Own, words: Words) -> Plot | None:
    _, looks = words.language.gettext, _looks(part)
    if not part.sizes or not part.kernels:
        return None
    names = list(dict.fromkeys(curve.kernel for curve in part.sizes.curves))
    drawn = {curve.solver for curve in part.sizes.curves}
    figure, axes = panels(len(names), 130, sharex=True, sharey=True)
    for curve in part.sizes.curves:
        panel = axes[names.index(curve.kernel)]
        panel.plot(part.sizes.sizes, [100 * at.mean for at in curve.test], **looks[curve.solver])
        panel.set_title(words.title(curve.kernel))
        panel.grid(True, axis="y")
        plain_ticks(panel.xaxis, 4)
        plain_ticks(panel.yaxis)
    label_edges(axes, _("Training samples"), words.score(part.kernels.metric))
    legend(figure, [(look, words.language.solver(name)) for name, look in looks.items() if name in drawn])
    rows: Numbers = [
        (curve.kernel, curve.solver, size, at.mean, at.sd)
        for curve in part.sizes.curves
        for size, at in zip(part.sizes.sizes, curve.test, strict=True)
    ]
    return Plot(figure, [("kernel", "solver", "n_train", "test_mean", "test_sd"), *rows])
