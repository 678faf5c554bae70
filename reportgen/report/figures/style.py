"""One look for every figure. Lengths are points on paper."""

from dataclasses import dataclass

from reportgen.spec import KERNELS

TEXT_WIDTH = 450.0
SMALL = 7.0  # tick labels and annotations; nothing is smaller
NORMAL = 8.0  # axis labels, titles and legends
KEY_PITCH = 11.0  # between the rows of a legend

INK = "#1a1a1a"
GREY = "#707070"
GRID = "#e4e4e4"
WHITE = "#ffffff"

SOLID: tuple[float, ...] = ()
DASHED = (4.0, 2.0)
DOTTED = (1.0, 1.6)


@dataclass(frozen=True)
class Pen:
    """How a series is drawn. With no width it has no line, and with no marker no marks."""

    colour: str = INK
    marker: str | None = None  # one of Matplotlib's filled markers
    dashes: tuple[float, ...] = SOLID
    width: float = 1.0
    size: float = 3.4  # of the marker
    hollow: bool = False


BASELINE = Pen(GREY, dashes=DOTTED, width=0.8)

# Okabe and Ito's colours for colour-blind readers, then some of Paul Tol's.
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#332288", "#999933", "#882255", "#555555"),
)
_MARKERS = "o^sDvPX<>p*"
_KERNEL_COLOURS = ("#0072b2", "#e69f00", "#d55e00", "#cc79a7", "#009e73", "#332288")
_KERNEL_DASHES = (DASHED, (5.0, 1.5, 1.0, 1.5), SOLID, (2.0, 1.2), (8.0, 1.5), (3.0, 1.0, 1.0, 1.0))


def class_pen(index: int) -> Pen:
    """Marks without a line. Ten colours and eleven markers give 110 different pairs."""
    return Pen(_COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)], width=0)


def kernel_pen(kernel: str) -> Pen:
    index = KERNELS.index(kernel)
    return Pen(_KERNEL_COLOURS[index], _MARKERS[index], _KERNEL_DASHES[index])


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white; a strength of 1 leaves it as it is."""
    return "#" + bytes(round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:])).hex()
