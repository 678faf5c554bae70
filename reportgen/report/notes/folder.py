"""Reads the notes folder: Markdown, plain text or Word files, each named for its section."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from reportgen.data.prose import read_prose
from reportgen.errors import InputError, NoteError, unknown
from reportgen.report.notes.note import REPLACE, Note, picture_file
from reportgen.report.pictures import picture_uri
from reportgen.spec import CHINESE_SECTIONS, DATASET_SECTIONS, OWN_NUMBER, TEXT_SECTIONS, Chapter
from reportgen.wording import tr

LARGEST_NOTE = 2**18
_READ = re.compile(r"(?i)(\.md)?\.(md|markdown|txt|docx)$")
_UNREAD = (".doc", ".rtf", ".odt", ".wps", ".pages", ".tex", ".ipynb")  # they too hold what someone wrote


def read_notes(folder: Path, datasets: Sequence[str], outline: Sequence[Chapter] = ()) -> dict[str, Note]:
    """The notes that say something, under `section`, `section.dataset` or `chapter.title`."""
    names = [*TEXT_SECTIONS, *(f"{section}.{name}" for section in DATASET_SECTIONS for name in datasets)]
    keys = {name.lower(): name for name in names} | CHINESE_SECTIONS
    placed = {name for chapter in outline for name in chapter.sections}
    for title in (chapter.title for chapter in outline if chapter.title):
        names.append(bare := OWN_NUMBER.sub("", title, 1))
        keys |= {
            name: f"chapter.{title}" for name in (title.lower(), bare.lower()) if keys.get(name) not in placed
        }
    notes: dict[str, Note] = {}
    for path, text, embedded in _texts(folder):
        key = keys.get(_READ.sub("", path.name).lower())
        if key is None:
            choices = unknown("note", path.name, (f"{name}.md" for name in names))
            raise InputError(tr("{}: {} If it is no note, start its name with _.", folder, choices))
        if key in notes:
            raise InputError(
                tr("{}: {} and {} are the same note. Keep one.", folder, notes[key].file, path.name)
            )
        replaces = bool(REPLACE.match(text))
        pictures = _linked_pictures(path, text) if embedded is None else embedded
        notes[key] = Note(file=path.name, text=text, replaces=replaces, pictures=pictures, strict=True)
    return notes


def _texts(folder: Path) -> Iterator[tuple[Path, str, dict[str, str] | None]]:
    """The files that are meant as notes, unless they are empty. A Word file brings its pictures."""
    try:
        for path in sorted(folder.iterdir(), key=lambda path: path.name):
            if path.name.lower().startswith((".", "_", "~", "readme.")) or not path.is_file():
                continue
            if path.suffix.lower() in _UNREAD:
                raise InputError(
                    tr(
                        "{} cannot be read as a note. Save it as .md or .docx, or start its name with _.",
                        path,
                    )
                )
            if _READ.search(path.name):
                text, embedded = _read(path)
                if re.sub(r"<!--.*?(-->|\Z)", _unless_open, text, flags=re.DOTALL).strip():
                    yield path, text, embedded
    except OSError as error:
        raise InputError(
            tr("cannot read the notes at {}: {}. Set `notes` to a folder.", error.filename, error.strerror)
        ) from error


def _unless_open(comment: re.Match[str]) -> str:
    return "" if comment[1] else comment[0]


def _read(path: Path) -> tuple[str, dict[str, str] | None]:
    if path.suffix.lower() == ".docx":
        from reportgen.report.notes.word import read_word

        return read_word(path)
    if path.stat().st_size > LARGEST_NOTE:
        raise InputError(
            tr("{} is over {} KB. Keep pictures in files of their own.", path, LARGEST_NOTE >> 10)
        )
    return read_prose(path), None


def _linked_pictures(path: Path, text: str) -> dict[str, str]:
    if "![" not in text and "<img" not in text:
        return {}
    from reportgen.report.notes.render import picture_links

    pictures = {}
    for link, line in picture_links(text).items():
        try:
            pictures[link] = picture_uri(_inside(path.parent.resolve(), link))
        except InputError as error:
            raise NoteError(tr("{}, line {}", path, line), error) from None
    return pictures


def _inside(folder: Path, link: str) -> Path:
    if re.match(r"[A-Za-z][\w+.-]+:|[/\\]{2}", link):
        raise InputError(
            tr("the picture {} is a URL. Save it in the notes folder and link to that.", link[:80])
        )
    # The full path is judged first: on Windows, resolving one can reach another machine.
    if not PureWindowsPath(picture_file(link)).anchor:
        target = (folder / picture_file(link)).resolve()
        if target.is_relative_to(folder):
            return target
    raise InputError(
        tr(
            "the picture {} is outside the notes folder, or named by its full path. "
            "Copy it there and link to it by name.",
            link,
        )
    )
