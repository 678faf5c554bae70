"""Measures and shortens text in the bundled fonts."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path

from matplotlib.ft2font import FT2Font, LoadFlags

from reportgen.report.fonts import figure_fonts, font_rule, require_glyphs

# A line of text reaches this far above and below its baseline, in ems.
ASCENT, DESCENT = 0.84, 0.2


@dataclass(frozen=True)
class Label:
    """A line of text whose baseline starts at (x, y) and runs at `angle` degrees."""

    text: str
    x: float
    y: float
    width: float
    size: float
    colour: str
    angle: float

    @property
    def corners(self) -> list[tuple[float, float]]:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        low, high = -DESCENT * self.size, ASCENT * self.size
        box = ((0, low), (self.width, low), (self.width, high), (0, high))
        return [(self.x + along * cos - up * sin, self.y + along * sin + up * cos) for along, up in box]


@cache
def _font(path: Path) -> FT2Font:
    return FT2Font(str(path))


def one_line(text: str) -> str:
    """The text without line breaks, or characters that print nothing or that XML forbids."""
    spaced = re.sub(r"[\s\ufffe\uffff]+", " ", unicodedata.normalize("NFC", text))
    return "".join(char for char in spaced if unicodedata.category(char) not in ("Cc", "Cf", "Cs")).strip()


def _shared_start(name: str, other: str) -> int:
    """Where two names first differ; 0 for equal names."""
    return next((at for at, (a, b) in enumerate(zip_longest(name, other)) if a != b), 0)


class Lettering:
    def __init__(self, extra_font: Path | None) -> None:
        if extra_font:
            require_glyphs("", extra_font)  # refuses a file that is no font, in plain words
        self._fonts = {path: _font(path) for path in figure_fonts(extra_font)}
        self._advance = cache(self._measure)

    def _measure(self, char: str) -> float:
        for font in self._fonts.values():
            if font.get_char_index(ord(char)):
                return font.load_char(ord(char), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM
        return 1.0  # the build reports the missing character, from `Drawing.text`

    def faces(self, text: str) -> dict[str, str]:
        """For each font that the text needs, a family name and the CSS that embeds those glyphs."""
        faces, left = {}, set(text)
        for path, font in self._fonts.items():
            if found := {char for char in left if font.get_char_index(ord(char))}:
                # WeasyPrint pools the fonts of all figures, so different subsets need different names.
                family = sha256("".join(sorted(found)).encode()).hexdigest()[:10]
                faces[f"Report f{family}"] = font_rule(f"f{family}", path, found)
                left -= found
        return faces

    def width(self, text: str, size: float) -> float:
        return size * sum(map(self._advance, text))

    def shorten(self, names: Sequence[str], room: float, size: float) -> list[str]:
        """The names cut to fit `room`, keeping the part in which each differs from the others."""
        names = [one_line(name) for name in names]
        short = [self._cut(name, 0, room, size) for name in names]
        counts = Counter(short)
        for index, name in enumerate(names):
            if short[index] != name and (counts[short[index]] > 1):
                shared = max(_shared_start(name, other) for other in names)
                short[index] = self._cut(name, shared, room, size)
        counts = Counter(short)
        for index, name in enumerate(names):
            if short[index] != name and counts[short[index]] > 1:
                place = f" #{index + 1}"
                short[index] = self._cut(name, 0, room - self.width(place, size), size) + place
        return short

    def _cut(self, name: str, telling: int, room: float, size: float) -> str:
        """As much of the start of the name as fits, and of the part around position `telling`."""
        if self.width(name, size) <= room:
            return name
        # No character is narrower than a fifth of an em, which bounds the search for a huge name.
        for kept in range(min(len(name) - 1, int(5 * room / size)), 0, -1):
            start = min(telling - kept // 6, len(name) - (kept - kept // 2))
            if start <= kept // 2:
                text = name[:kept].rstrip() + "…"
            else:
                end = start + kept - kept // 2
                text = f"{name[: kept // 2].rstrip()}…{name[start:end].strip()}{'…' * (end < len(name))}"
            if self.width(text, size) <= room:
                return text
        return "…"
