"""One look for every figure, and the SVG that it becomes. Lengths are points on paper."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine

from reportgen.report import fonts
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.words import NORMAL, SMALL
from reportgen.spec import KERNELS

TEXT_WIDTH = 450.0
NARROWEST = 128.0  # a panel: 4.5 cm
INK, GREY, GRID = "#1a1a1a", "#707070", "#e4e4e4"
DASHED, DOTTED = (0, (4, 2)), (0, (1, 1.6))

Look = Any  # a dict of the keywords of Matplotlib's `Line2D`
BASELINE: Look = {"color": GREY, "linestyle": DOTTED, "linewidth": 0.9}
RING: Look = {"marker": "o", "linestyle": "", "markerfacecolor": "none", "color": INK, "markeredgewidth": 0.6}

# Okabe and Ito's colours for colour-blind readers, then some of Paul Tol's.
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#332288", "#999933", "#882255", "#555555"),
)
_MARKERS = "o^sDvPX<>p*"
_KERNEL_COLOURS = ("#0072b2", "#e69f00", "#d55e00", "#cc79a7", "#009e73", "#332288")
_KERNEL_DASHES = (DASHED, (0, (5, 1.5, 1, 1.5)), "-", (0, (2, 1.2)), (0, (8, 1.5)), (0, (3, 1, 1, 1)))

STYLE: dict[str, Any] = {
    **dict.fromkeys(("font.size", "xtick.labelsize", "ytick.labelsize", "legend.fontsize"), SMALL),
    **dict.fromkeys(("axes.titlesize", "axes.labelsize"), NORMAL),
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK),
    **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width", "grid.linewidth"), 0.5),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size", "xtick.major.pad", "ytick.major.pad"), 2.2),
    **{f"mathtext.{face}": fonts.family(fonts.SERIF) for face in ("rm", "bf", "bfit", "cal", "sf", "tt")},
    "mathtext.it": f"{fonts.family(fonts.ITALIC)}:italic",
    "mathtext.fontset": "custom",
    "text.parse_math": False,  # users' names stay text
    "text.hinting": "no_hinting",
    "axes.titlepad": 3.5,
    "axes.labelpad": 2.5,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": GRID,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.8,
    "lines.markeredgewidth": 0,
    "lines.scale_dashes": False,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0.3,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.5,
    "legend.labelspacing": 0.4,
    "svg.fonttype": "none",
    "svg.hashsalt": "reportgen",
}


class Plot(NamedTuple):
    figure: Figure
    numbers: Numbers


def class_look(index: int) -> Look:
    """Marks without a line. Ten colours and eleven markers give 110 different pairs."""
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": "",
    }


def kernel_look(kernel: str) -> Look:
    index = KERNELS.index(kernel)
    return {"color": _KERNEL_COLOURS[index], "marker": _MARKERS[index], "linestyle": _KERNEL_DASHES[index]}


@contextmanager
def styled(own_font: Path | None) -> Iterator[None]:
    """Our style over Matplotlib's defaults, whatever the user's matplotlibrc says."""
    regular = fonts.regular_fonts(own_font)
    for path in (*regular, fonts.ITALIC):
        slant = "italic" if path == fonts.ITALIC else "normal"
        entry = FontEntry(fname=str(path), name=fonts.family(path), style=slant, size="scalable")
        if entry not in fontManager.ttflist:
            fontManager.ttflist.append(entry)
    style = STYLE | {"font.family": list(map(fonts.family, regular))}
    with matplotlib.style.context(style, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the build names it, from `Drawing.text`
        yield


@contextmanager
def styled_for_user(own_font: Path | None) -> Iterator[None]:
    # A label that holds a formula is set in the first font alone, so that must have Chinese.
    families = [*map(fonts.family, (fonts.SONG, *fonts.regular_fonts(own_font))), "DejaVu Sans"]
    look = {"font.family": families, "font.size": 9, "figure.figsize": (4.6, 3), "svg.hashsalt": "reportgen"}
    with styled(own_font), matplotlib.style.context(look, after_reset=True):
        warnings.filterwarnings("error", "Glyph .* missing")
        yield


def new_figure(width: float, height: float) -> Figure:
    figure = Figure(figsize=(min(width, TEXT_WIDTH) / 72, height / 72), dpi=72)
    FigureCanvasAgg(figure)
    return figure


def to_svg(figure: Figure) -> tuple[str, str]:
    """The SVG, and the text in it."""
    ConstrainedLayoutEngine(w_pad=3 / 72, h_pad=2 / 72, wspace=0.01, hspace=0.06).execute(figure)
    for axes in figure.axes:  # the layout's last digits vary from run to run
        axes.set_position(tuple(np.round(axes.get_position(original=True).bounds, 5)))
    stream = io.StringIO()
    figure.savefig(stream, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = stream.getvalue()[stream.getvalue().index("<svg") :]
    svg = svg.replace("', 'Reportgen", "','Reportgen")  # WeasyPrint takes the space for part of the name
    labels = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return svg, "".join(piece for label in labels for piece in label.itertext())
