"""Writes a sheet as SVG: Matplotlib's shapes, then the labels as real text in embedded fonts.

WeasyPrint prints text three times as fast as Matplotlib's outlines of it, and readers can search it.
"""

import io
import re
from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape

from matplotlib.figure import Figure

from reportgen.report.figures.lettering import Label
from reportgen.report.figures.style import INK, SMALL

# Within the PDF, labels share the document's own fonts wherever those have the glyph.
DOCUMENT_FAMILIES = ("Report Serif", "Report Symbols", "Report Chinese", "Report Extra")


def to_svg(
    figure: Figure, labels: Sequence[Label], top_left: tuple[float, float], faces: Mapping[str, str]
) -> str:
    stream = io.StringIO()
    figure.savefig(stream, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    families = ",".join(f"'{family}'" for family in (*DOCUMENT_FAMILIES, *faces))
    return "\n".join(
        [
            _lean(stream.getvalue()),
            f"<style>{' '.join(faces.values())}</style>",
            # Labels were measured letter by letter.
            f'<g font-family="{families},serif" font-size="{SMALL:g}" fill="{INK}" '
            'text-rendering="geometricPrecision" style="font-kerning: none; font-variant-ligatures: none">',
            *(_text(label, label.x - top_left[0], top_left[1] - label.y) for label in labels),
            "</g></svg>\n",
        ]
    )


def _lean(written: str) -> str:
    """Matplotlib's SVG, left open, without what is slow to print: CSS, needless groups and digits."""
    svg = written[written.index("<svg") : written.rindex("</svg>")]
    svg = re.sub(r"<style.*?</style>", "", svg).replace("<svg", '<svg stroke-linejoin="round"', 1)
    svg = re.sub(r'style="([^"]*)"', lambda css: re.sub(r"([\w-]+): ([^;]+);?", r'\1="\2"', css[1]), svg)
    svg = re.sub(r'<g id="patch_\d+">\s*(<path[^>]*>)\s*</g>', r"\1", svg)
    return re.sub(r' d="[^"]*"', lambda path: re.sub(r"(?<=\.\d\d)\d+|\n", "", path[0]), svg)


def _text(label: Label, x: float, y: float) -> str:
    attributes = f'x="{x:.2f}" y="{y:.2f}"'
    if label.angle:
        attributes += f' transform="rotate({-label.angle:g} {x:.2f} {y:.2f})"'
    if label.size != SMALL:
        attributes += f' font-size="{label.size:g}"'
    if label.colour != INK:
        attributes += f' fill="{label.colour}"'
    return f"<text {attributes}>{escape(label.text)}</text>"
