"""A note typed in Word, as Markdown."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from reportgen.errors import InputError, ReportError
from reportgen.report import pandoc
from reportgen.report.pictures import LARGEST_FILE, checked_uri
from reportgen.wording import later, tr

# Nothing but what our own reader knows. Raw HTML stays on, so that what has no other form can be noticed.
MARKDOWN = "commonmark+pipe_tables+strikeout+tex_math_dollars+footnotes"
# Pandoc leaves these out without a word.
_LOST = {
    b"<w:txbxContent": later("a text box"),
    b"<o:OLEObject": later("an embedded object, such as a MathType formula"),
    b"<c:chart": "a chart",
    b"<dgm:relIds": later("a SmartArt diagram"),
}


def read_word(path: Path) -> tuple[str, dict[str, str]]:
    """The text, and a data URI for each picture."""
    try:
        with zipfile.ZipFile(path) as package:
            if sum(entry.file_size for entry in package.infolist()) > 5 * LARGEST_FILE:
                raise InputError(
                    tr("{} holds over {} MB. Make its pictures smaller.", path, 5 * LARGEST_FILE >> 20)
                )
            body = package.read("word/document.xml")
            media = {
                name[5:]: package.read(name) for name in package.namelist() if name.startswith("word/media/")
            }
        text = pandoc.run(path.read_bytes(), "--from=docx", f"--to={MARKDOWN}").output.decode()
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ReportError):
        raise InputError(tr("{} is not a Word file, or is damaged. Save it again as .docx.", path)) from None
    lost = [tr(what) for sign, what in _LOST.items() if sign in body]
    lost += [tr("a table with merged cells, or several paragraphs in a cell")] * ("\n<table" in f"\n{text}")
    if lost:
        raise InputError(
            tr("{} holds {}, which a note cannot. Retype it, or paste it as a picture.", path, lost[0])
        )
    for pattern, replacement in _AS_TYPED:
        text = re.sub(pattern, replacement, text)
    used = ((name, data) for name, data in media.items() if name in text)
    return text, {name: checked_uri(data, f"{name.partition('/')[2]} in {path}") for name, data in used}


def _captioned(figure: re.Match[str]) -> str:
    caption = re.sub("<[^>]*>", "", figure[3]).strip().replace('"', "&quot;")
    return f'{figure[1]} alt="{caption}" />'


def _unescaped(match: re.Match[str]) -> str:
    return re.sub(r"\\(.)", r"\1", match[0])


def _plain_bracket(match: re.Match[str]) -> str:
    """Outside formulas. With its backslash it would start one."""
    return f"&#{ord(match[1])};" if match[1] else match[0]


_AS_TYPED: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r'(?s)<figure>\s*(<img [^>]*?)( alt="[^"]*")? />\s*<figcaption[^>]*>(.*?)</figure>', _captioned),
    (r"(?<!\\)</?(span|div)\b[^>]*>", ""),
    (r"(?<!\\)</?mark>", "=="),
    # Values, comments, references and TeX that the author typed for us.
    (r"\{\{[^{}\n]+\}\}|\\<\\?!--.*?--\\>|@\w+:[\w\\-]+", _unescaped),
    (r"\\\$\\\$.+?\\\$\\\$|\\\$\S(?:.*?\S)??\\\$(?!\d)", _unescaped),
    (r"\$\$.+?\$\$|\$.+?\$|\\([\[(])", _plain_bracket),
)
