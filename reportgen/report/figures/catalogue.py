"""Which figures each part of the results has. Nothing here imports Matplotlib until one is drawn."""

import gc
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, get_args

from reportgen.data.spreadsheet import Cell
from reportgen.report.figures.words import Words
from reportgen.report.fonts import family
from reportgen.results import assignment, experiments
from reportgen.results.exploration import Exploration
from reportgen.results.saved import EXPERIMENTS, DatasetResults, Overview
from reportgen.results.theory import Theory
from reportgen.spec import KERNELS, Record

Numbers = Sequence[Sequence[Cell]]  # a header row, then the values


class Entry(NamedTuple):
    part: type[Record]
    # In this package. It takes the part and the words, and gives a `Plot`, or None where none makes sense.
    function: str
    timed: bool = False  # it shows the part's `seconds`
    arguments: tuple[str, ...] = ()  # further ones for the function


FIGURES = {
    "theory-margin": Entry(Theory, "theory.margin"),
    "theory-slack": Entry(Theory, "theory.slack"),
    "theory-lift": Entry(Theory, "theory.lift"),
    "theory-box": Entry(Theory, "theory.box"),
    "correlation": Entry(Exploration, "exploration.correlation"),
    "radviz": Entry(Exploration, "exploration.radviz"),
    "pairs": Entry(Exploration, "exploration.pairs"),
    "confusion": Entry(experiments.Holdout, "holdout.confusion"),
    "roc": Entry(experiments.Holdout, "holdout.roc"),
    "convergence": Entry(experiments.SolverCheck, "convergence.convergence"),
    "sizes": Entry(experiments.Sizes, "sizes.sizes"),
    "size-cost": Entry(experiments.Sizes, "sizes.size_cost", timed=True),
    "grid": Entry(assignment.Grid, "grid.errors"),
    **{
        f"boundaries-{name}": Entry(assignment.Grid, "grid.boundaries", arguments=(name,)) for name in KERNELS
    },
    "multipliers": Entry(assignment.Samples, "samples.multipliers"),
    **{
        f"images-{name}": Entry(assignment.Samples, "samples.images", arguments=(name,))
        for name in ("examples", "support", "mistakes")
    },
    "multiclass": Entry(assignment.Multiclass, "contrasts.contrast"),
    "classifiers": Entry(assignment.Classifiers, "contrasts.contrast"),
    "own-history": Entry(assignment.Own, "own.history"),
    "own-kernels": Entry(assignment.Own, "own.kernels"),
    "own-sizes": Entry(assignment.Own, "own.sizes"),
    "datasets": Entry(Overview, "overview.datasets"),
}
# An experiment with one figure needs no line above: its module here, and the function in it, have its name.
FIGURES |= {
    name: Entry(record, f"{name}.{name}")
    for name in EXPERIMENTS
    for record in get_args(DatasetResults.model_fields[name].annotation)[:1]
    if find_spec(f"{__package__}.{name}") and all(entry.part is not record for entry in FIGURES.values())
}


@dataclass(frozen=True)
class Drawing:
    svg: str  # its text is text, and its fonts are not in it yet
    width: float  # on paper, in points
    numbers: Numbers
    text: str  # every character drawn


def figures_of(part: object) -> list[str]:
    return [name for name, entry in FIGURES.items() if isinstance(part, entry.part)]


def content_of(name: str, part: Record, words: Words) -> str:
    """Everything but code that decides the drawing."""
    seconds = getattr(part, "seconds", None) if FIGURES[name].timed and words.timings else None
    font = words.font and family(words.font)
    return repr((name, words.lang, words.builtin, font, seconds or None, part.model_dump_json()))


def own_style(font: Path | None) -> AbstractContextManager[None]:
    """For the user's own figures: Matplotlib's look, in our fonts, with the letters as outlines."""
    from reportgen.report.figures.style import styled_for_user

    return styled_for_user(font)


def draw(name: str, part: Record, words: Words) -> Drawing | None:
    from reportgen.report.figures.style import styled, to_svg

    module, _, function = FIGURES[name].function.partition(".")
    gc.collect(1)  # the last figure, which is full of cycles; a full collection would take too long
    with styled(words.font):
        plot = getattr(import_module(f"{__package__}.{module}"), function)(
            part, words, *FIGURES[name].arguments
        )
        if plot is None:
            return None
        svg, text = to_svg(plot.figure)
    return Drawing(svg, round(72 * plot.figure.get_figwidth(), 2), plot.numbers, text)
