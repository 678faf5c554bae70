"""Which figures a result has, and how to get each one drawn. Only `draw` imports Matplotlib."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from reportgen.report.figures.model import Drawing, Figure, Look
from reportgen.spec import Record

__all__ = ["Drawing", "Look", "Order", "draw", "orders"]

# For each type of result, the module whose `FIGURES` show it.
FAMILIES = {
    "Exploration": "exploration",
    "Holdout": "holdout",
    "SolverCheck": "convergence",
    "KernelComparison": "kernels",
    "Tuning": "tuning",
    "Penalty": "penalty",
    "Regions": "regions",
    "Sizes": "sizes",
    "Overview": "overview",
    "Theory": "theory",
}


@dataclass(frozen=True)
class Order:
    """One figure to draw. It can be pickled and sent to another process."""

    name: str
    part: Record
    look: Look

    @property
    def figure(self) -> Figure[Any]:
        return _figures(self.part)[self.name]

    @property
    def content(self) -> str:
        """Everything but code that decides the drawing."""
        seconds = getattr(self.part, "seconds", None) if self.figure.timed and self.look.timings else None
        font = self.look.font.stat() if self.look.font and self.look.font.is_file() else None
        edition = font and (font.st_size, font.st_mtime_ns)
        return f"{self.name}\n{self.look!r} {edition}\n{self.part.model_dump_json()}\n{seconds!r}"


def _figures(part: Record) -> dict[str, Figure[Any]]:
    family = FAMILIES.get(type(part).__name__)
    figures = import_module(f"{__package__}.{family}").FIGURES if family else ()
    return {figure.name: figure for figure in figures}


def orders(part: Record, look: Look) -> list[Order]:
    """The figures that make sense for this part of the results."""
    return [Order(name, part, look) for name, figure in _figures(part).items() if figure.when(part)]


def draw(order: Order) -> Drawing:
    from reportgen.report.figures.sheet import blank_sheet

    with blank_sheet(order.look) as sheet:
        return sheet.finish(order.figure.draw(sheet, order.part))
