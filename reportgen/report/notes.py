"""The student's own text: a Markdown file for each section."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING
from urllib.parse import unquote

from markupsafe import Markup

from reportgen.data.prose import read_prose
from reportgen.errors import InputError, unknown
from reportgen.report.listing import highlight
from reportgen.report.pictures import picture_uri
from reportgen.spec import DATASET_SECTIONS, TEXT_SECTIONS, Record

if TYPE_CHECKING:
    from markdown_it.token import Token

LARGEST_NOTE = 2**18
TOP_HEADING = 4  # the report's own headings take the levels above
DISPLAY = (
    '<span class="note-formula" style="display:block;margin:.6em 0;text-align:center;text-indent:0">{}</span>'
)
PICTURE = "display:block;margin:.6em auto;max-width:100%;max-height:200mm;object-fit:contain"

Typeset = Callable[[str, bool], str]


class Note(Record):
    file: str
    text: str
    replaces: bool  # the generated text; otherwise it is added after it
    pictures: dict[str, str]  # a data URI for each link


def read_notes(folder: Path, datasets: Sequence[str]) -> dict[str, Note]:
    """The notes that say something, under `section` or `section.dataset`."""
    names = [*TEXT_SECTIONS, *(f"{section}.{name}" for section in DATASET_SECTIONS for name in datasets)]
    keys = {f"{name}.md".lower(): name for name in names}
    notes: dict[str, Note] = {}
    for path, text in _texts(folder, keys):
        key = keys.get(path.name.lower())
        if key is None:
            raise InputError(f"{folder}: {unknown('note', path.name, (f'{name}.md' for name in names))}")
        if key in notes:
            raise InputError(f"{folder}: {notes[key].file} and {path.name} are the same note. Keep one.")
        replaces = re.match(r"\s*<!--\s*replace\s*-->", text, re.IGNORECASE)
        notes[key] = Note(file=path.name, text=text, replaces=bool(replaces), pictures=_pictures(path, text))
    return notes


def to_html(note: Note, values: Mapping[str, str], math: Typeset) -> Markup:
    from reportgen.report.markdown import parser

    blocks = parser().parse(note.text)
    headings = [block for block in blocks if block.type.startswith("heading_")]
    top = min((int(heading.tag[1]) for heading in headings), default=1)
    for heading in headings:
        heading.tag = f"h{min(int(heading.tag[1]) - top + TOP_HEADING, 6)}"
    for token, line in _walk(blocks):
        with _located(note.file, note.text, line, token.content):
            _resolve(token, note, values, math)
    for block in blocks:
        _drop_local_links(block.children or [])
        _join_chinese_lines(block.children or [])
    return Markup(parser().renderer.render(blocks, parser().options, {}))


def _texts(folder: Path, keys: Mapping[str, str]) -> Iterator[tuple[Path, str]]:
    """The files that are meant as notes, such as Notepad's `aim.md.txt`, unless they are empty."""
    try:
        for path in sorted(folder.iterdir()):
            name = path.name.lower()
            meant = (
                name.endswith((".md", ".md.txt", ".markdown")) or f"{name.removesuffix('.txt')}.md" in keys
            )
            if meant and not name.startswith((".", "readme.")) and path.is_file():
                text = _read(path)
                if re.sub(r"<!--.*?(-->|\Z)", _unless_open, text, flags=re.DOTALL).strip():
                    yield path, text
    except OSError as error:
        raise InputError(
            f"cannot read the notes at {error.filename}: {error.strerror}. Set `notes` to a folder."
        ) from error


def _unless_open(comment: re.Match[str]) -> str:
    return "" if comment[1] else comment[0]


def _read(path: Path) -> str:
    if path.stat().st_size > LARGEST_NOTE:
        raise InputError(f"{path} is over {LARGEST_NOTE >> 10} KB. Keep pictures in files of their own.")
    return read_prose(path)


def picture_file(link: str) -> str:
    """The path that a link to a picture stands for, from the notes folder."""
    return posixpath.normpath(unquote(link).replace("\\", "/").replace("\0", ""))


def _pictures(path: Path, text: str) -> dict[str, str]:
    from reportgen.report.markdown import parser

    folder, pictures = path.parent.resolve(), {}
    for token, line in _walk(parser().parse(text)):
        link = str(token.attrs.get("src", ""))
        if token.type != "image" or link in pictures:
            continue
        with _located(str(path), text, line, link):
            if re.match(r"[A-Za-z][\w+.-]+:|[/\\]{2}", link):
                raise InputError(
                    f"the picture {link[:80]} is a URL. Save it in the notes folder and link to that."
                )
            target = (folder / picture_file(link)).resolve()
            if not target.is_relative_to(folder) or PureWindowsPath(picture_file(link)).anchor:
                raise InputError(
                    f"the picture {link} is outside the notes folder, or named by its full path. "
                    "Copy it there and link to it by name."
                )
            pictures[link] = picture_uri(target)
    return pictures


def _walk(tokens: Sequence[Token], line: int = 0) -> Iterator[tuple[Token, int]]:
    """Every token, with the first line of its block, from 0."""
    for token in tokens:
        line = token.map[0] if token.map else line
        yield token, line
        yield from _walk(token.children or [], line)


@contextmanager
def _located(file: str, text: str, block_line: int, written: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        rest = text.split("\n", block_line)[-1]
        line = block_line + 1 + rest.count("\n", 0, max(rest.find(written), 0))
        raise type(error)(f"{file}, line {line}: {error}") from error


def _resolve(token: Token, note: Note, values: Mapping[str, str], math: Typeset) -> None:
    """Turn what is particular to notes into tokens that the stock renderer knows."""
    if token.type == "placeholder":
        token.type, token.content = "text", _value(token.content, values)
    elif token.type == "image":
        token.attrs.update({"src": note.pictures[str(token.attrs["src"])], "style": PICTURE})
    elif token.type == "table_open":
        token.attrs["style"] = "margin:.8em auto"
    elif token.type in ("fence", "code_block"):
        token.type, token.content = (
            "html_block",
            highlight(token.content, token.info.strip().partition(" ")[0]),
        )
    elif token.type.startswith("math_"):
        display = token.type != "math_inline"
        formula = math(_fill_formula(token.content, values).strip(), display)
        token.type, token.content = "html_inline", DISPLAY.format(formula) if display else formula
    token.content = str(token.content)  # Markup would escape what the renderer joins it to


def _value(written: str, values: Mapping[str, str]) -> str:
    name = written.strip()
    if name not in values:
        raise InputError(unknown("value", name, values))
    return values[name]


def _fill_formula(tex: str, values: Mapping[str, str]) -> str:
    from reportgen.report.markdown import PLACEHOLDER

    def fill(match: re.Match[str]) -> str:
        # Doubled braces are also TeX, as in x^{{2}}.
        if match[1].strip() not in values and not re.fullmatch(
            r" [^\\]+ |\w[\w-]*(\.[^\W\d][\w-]*)+", match[1]
        ):
            return match[0]
        value = _value(match[1], values)
        if set(value) & set("{}\\"):
            raise InputError(f"the value '{value}' cannot stand inside a formula. Move it outside.")
        text = re.sub(r"[%&_#$]", r"\\\g<0>", value)
        in_text = re.search(r"\\text\w*\{[^{}]*$", PLACEHOLDER.sub("", tex[: match.start()]))
        return text if in_text or not text else f"{{\\text{{{text}}}}}"

    return PLACEHOLDER.sub(fill, tex)


def _drop_local_links(tokens: Sequence[Token]) -> None:
    """Only a web or mail address leads anywhere from a report. Other links become their text."""
    for token in tokens:
        if token.type == "link_open" and not re.match("https?://|mailto:", str(token.attrs["href"]), re.I):
            del token.attrs["href"]


def _join_chinese_lines(tokens: Sequence[Token]) -> None:
    """A line end reads as a space, which Chinese does not want."""
    written = [token for token in tokens if token.content or token.type == "softbreak"]
    for before, token, after in zip(written, written[1:], written[2:], strict=False):
        ends = [end for end in (before.content[-1:], after.content[:1]) if token.type == "softbreak" and end]
        wide = [end for end in ends if unicodedata.east_asian_width(end) in "WF" or end in "“”"]
        has_chinese = any(end not in "“”" for end in wide)
        if has_chinese and (len(wide) == 2 or unicodedata.category(wide[0]).startswith("P")):
            token.type = "text"
