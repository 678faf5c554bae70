"""What goes into a figure and what comes out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from reportgen.report.figures.sheet import Sheet

Part = TypeVar("Part")
Numbers = Sequence[Sequence[str | float | int | None]]  # a header row, then the values


@dataclass(frozen=True)
class Look:
    lang: str
    builtin: str | None = None  # the built-in dataset whose names are translated
    font: Path | None = None  # the user's own, for characters that the bundled fonts lack
    timings: bool = True


@dataclass(frozen=True)
class Figure(Generic[Part]):
    """An entry in a family's `FIGURES`. `draw` fills the sheet and returns the numbers it shows."""

    name: str
    draw: Callable[[Sheet, Part], Numbers]
    when: Callable[[Part], bool] = lambda part: True
    timed: bool = False  # it shows the part's `seconds`


@dataclass(frozen=True)
class Drawing:
    svg: str
    width: float  # on paper, in points
    height: float
    numbers: Numbers
    text: str  # every character drawn
