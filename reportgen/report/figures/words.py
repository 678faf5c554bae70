"""The words of a figure: in the report's language, and short enough to fit."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from reportgen.report import fonts
from reportgen.report.content.language import Language, capital

SMALL, NORMAL = 8.0, 9.0  # points: ticks, legends and cells; titles and axis labels


@dataclass(frozen=True)
class Words:
    lang: str
    builtin: str | None = None  # the built-in dataset whose names are translated
    font: Path | None = None  # the user's own, for characters that the bundled fonts lack
    timings: bool = True

    @property
    def language(self) -> Language:
        return Language(self.lang)

    def names(self, names: Sequence[str], room: float = math.inf, size: float = SMALL) -> list[str]:
        """Class or feature names, each cut to `room` points."""
        return shorten([self.language.name(self.builtin, name) for name in names], room / size)

    def title(self, kernel: str) -> str:
        return capital(self.language.kernel(kernel))

    def score(self, metric: str) -> str:
        _ = self.language.gettext
        return capital(_("%(metric)s (%%)") % {"metric": self.language.metric(metric)})


def widest(texts: Sequence[str], size: float = SMALL) -> float:
    """In points."""
    return size * max(map(fonts.width, texts))


def shorten(names: Sequence[str], room: float) -> list[str]:
    """The names cut to `room` ems, keeping the part in which each differs from the others."""
    names = [_one_line(name) for name in names]
    short = [_cut(name, 0, room) for name in names]
    counts = Counter(short)
    for index, name in enumerate(names):
        if short[index] != name and counts[short[index]] > 1:
            short[index] = _cut(name, max(_shared_start(name, other) for other in names), room)
    counts = Counter(short)
    for index, name in enumerate(names):
        if short[index] != name and counts[short[index]] > 1:
            place = f" #{index + 1}"
            short[index] = _cut(name, 0, room - fonts.width(place)) + place
    return short


def wrapped(names: Sequence[str], room: float) -> list[str]:
    """Each name on one line of `room` ems or two, broken at a space or a bracket if that fits."""
    broken = []
    for name in shorten(names, 2 * room - 2):
        ways = [[name], *([name[:at].rstrip(), name[at:].lstrip()] for at in range(1, len(name)))]
        # Best is no break at all, then one before a unit in brackets, then one between words.
        costs = [0, *(1 if char in "(（" else 2 if char in " _" else 3 for char in name[1:])]
        widths = [widest(lines, 1) for lines in ways]
        best = min(range(len(ways)), key=lambda at: (widths[at] > room, costs[at], widths[at]))
        broken.append("\n".join(ways[best]))
    return broken


def _one_line(text: str) -> str:
    """The text without line breaks, or characters that print nothing or that XML forbids."""
    spaced = re.sub(r"[\s\ufffe\uffff]+", " ", unicodedata.normalize("NFC", text))
    return "".join(char for char in spaced if unicodedata.category(char) not in ("Cc", "Cf", "Cs")).strip()


def _shared_start(name: str, other: str) -> int:
    """Where two names first differ; 0 for equal names."""
    return next((at for at, (a, b) in enumerate(zip_longest(name, other)) if a != b), 0)


def _cut(name: str, telling: int, room: float) -> str:
    """As much of the start of the name as fits, and of the part around position `telling`."""
    if fonts.width(name) <= room:
        return name
    # No character is narrower than a fifth of an em, which bounds the search for a huge name.
    for kept in range(min(len(name) - 1, int(5 * room)), 0, -1):
        start = min(telling - kept // 6, len(name) - (kept - kept // 2))
        if start <= kept // 2:
            text = name[:kept].rstrip() + "…"
        else:
            end = start + kept - kept // 2
            text = f"{name[: kept // 2].rstrip()}…{name[start:end].strip()}{'…' * (end < len(name))}"
        if fonts.width(text) <= room:
            return text
    return "…"
