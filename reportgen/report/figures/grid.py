"""The user's lists of settings: the errors along one list, and each setting's boundary."""

import math

from reportgen.report.content.assignment_tables import SYMBOLS
from reportgen.report.content.numbers import setting
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import legend, name_columns, panels, plain_ticks
from reportgen.report.figures.regions import region_panels
from reportgen.report.figures.style import DASHED, DOTTED, GREY, INK, NARROWEST, Look, Plot
from reportgen.report.figures.words import Words
from reportgen.results.assignment import Grid
from reportgen.spec import Setting

TRAINING: Look = {"color": GREY, "linestyle": DASHED, "marker": "s"}
CHOOSING: Look = {"color": "#0072b2", "marker": "o"}
TEST: Look = {"color": INK, "linestyle": DOTTED, "marker": "^"}
MOST_PANELS, MOST_TICKS = 9, 10
LARGE_PANELS, MOST_ACROSS = 9, 8


def errors(part: Grid, words: Words) -> Plot | None:
    """A panel for each list of each kernel, with the other settings at their best."""
    _ = words.language.gettext
    lines = {
        (kernel, key): part.through(part.best(kernel), key) for kernel in part.kernels for key in part.varied
    }
    ranked = sorted((at for at in lines if len(lines[at]) > 1), key=lambda at: -part.merit(part.best(at[0])))
    drawn = [at for at in lines if at in ranked[:MOST_PANELS]]
    if not drawn:
        return None
    figure, axes = panels(len(drawn), 135, gap=24)
    chooser = _("cross-validation") if part.chosen_by == "folds" else _("validation")
    series = {"training": (TRAINING, _("training"))}
    series |= {"validation": (CHOOSING, chooser)} if part.chosen_by != "training" else {}
    series |= {"test": (TEST, _("test"))} if part.tested else {}
    rows = []
    for panel, (kernel, key) in zip(axes, drawn, strict=True):
        line = lines[kernel, key]
        values = [getattr(row.setting, key) for row in line]
        wrong = {
            "training": [1 - (row.train_correct or 0) / part.n_train for row in line],
            "validation": [1 - part.merit(row) for row in line],
            "test": [1 - (row.correct or 0) / part.n_test for row in line],
        }
        for name, (look, _label) in series.items():
            panel.plot([100 * share for share in wrong[name]], **look, clip_on=False)
        every = math.ceil(len(line) / MOST_TICKS)
        names = ["" if at % every else setting(value) for at, value in enumerate(values)]
        name_columns(panel, names, NARROWEST * every / len(line), offset=0)
        panel.set(title=words.title(kernel), xlabel=SYMBOLS[key], ylim=(0, max(1, panel.get_ylim()[1])))
        panel.grid(axis="y")
        plain_ticks(panel.yaxis)
        rows += [
            (kernel, key, value, *(wrong[name][at] for name in series)) for at, value in enumerate(values)
        ]
    for panel in axes[:: axes[0].get_gridspec().ncols]:  # type: ignore[union-attr]
        panel.set_ylabel(_("Error (%)"))
    legend(figure, list(series.values()))
    numbers: Numbers = [("kernel", "setting", "value", *(f"{name}_error" for name in series)), *rows]
    return Plot(figure, numbers)


def boundaries(part: Grid, words: Words, kernel: str) -> Plot | None:
    regions = next((one for one in part.boundaries if one.models[0].kernel == kernel), None)
    if not regions:
        return None
    settings = [model.setting for model in regions.models if model.setting]
    varied = [key for key in part.varied if getattr(settings[0], key) is not None]
    across = 0
    if len(settings) > LARGE_PANELS:
        # A row for each value of the first list, where the others fit across the page.
        others = len(settings) // len({getattr(one, varied[0]) for one in settings})
        across = (
            others if 4 <= others <= MOST_ACROSS else min(MOST_ACROSS, math.ceil(math.sqrt(len(settings))))
        )

    def title(one: Setting, separator: str) -> str:
        return separator.join(f"{SYMBOLS[key]} = {setting(getattr(one, key))}" for key in varied or ["C"])

    titles = [title(one, "\n" if across or len(varied) > 2 else ", ") for one in settings]
    return region_panels(regions, words, titles, [title(one, " ") for one in settings], across)
