"""Runs Typst on given files and our fonts, and on nothing else that the machine has."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import typst

from reportgen.report import fonts

FAMILIES = {path: f'"{fonts.family(path)}"' for path in fonts.regular_fonts(None)}
# For what is set apart from the report's own style. The user's font is found as a last resort.
PLAIN = f"""#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: ({", ".join(FAMILIES.values())}))
#show math.equation: set text(font: ({FAMILIES[fonts.SYMBOLS]}, {FAMILIES[fonts.SONG]}))
"""


@contextmanager
def compiler(source: str, files: Mapping[str, bytes], own_font: Path | None) -> Iterator[typst.Compiler]:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for file, content in {"main.typ": source.encode(), **files}.items():
            (root / file).write_bytes(content)
        if own_font:
            shutil.copyfile(own_font, root / "own.otf")  # Typst takes folders of fonts, not files
        known = typst.Fonts(False, False, [fonts.FOLDER, root])
        yield typst.Compiler(root / "main.typ", root=root, font_paths=known)


def pages(made: bytes | list[bytes] | None) -> list[bytes]:
    """Typst gives a list only when there are several."""
    return made if isinstance(made, list) else [made] if made else []


def string(text: str) -> str:
    """Text as a Typst string."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "") + '"'
