"""A note, as it is saved with the report."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from reportgen.errors import InputError, NoteError
from reportgen.report.fonts import missing_glyphs, require_glyphs
from reportgen.spec import Record

REPLACE = re.compile(r"\s*<!--\s*replace\s*-->", re.IGNORECASE)


class Note(Record):
    file: str
    text: str  # Markdown
    replaces: bool  # the generated text; otherwise it is added after it
    pictures: dict[str, str]  # a data URI for each link
    # False in what release 1.0 saved. Whatever cannot be set then stays as typed, so that it always opens.
    strict: bool = False

    def place(self, line: int) -> str:
        return self.file if self.from_word else f"{self.file}, line {line}"

    @property
    def from_word(self) -> bool:
        return self.file.lower().endswith(".docx")


def picture_file(link: str) -> str:
    """The path that a link to a picture stands for, from the notes folder."""
    return posixpath.normpath(unquote(link).replace("\\", "/").replace("\0", ""))


def require_note_glyphs(notes: Iterable[Note], font: Path | None) -> None:
    for note in notes:
        visible = re.sub(
            r"(?s)<!--.*?-->|\]\([^)\n]*\)|\uf0b7", lambda match: "\n" * match[0].count("\n"), note.text
        )
        for missing in missing_glyphs(visible, font)[:1]:
            try:
                require_glyphs(missing, font)
            except InputError as error:
                raise NoteError(
                    note.place(visible.count("\n", 0, visible.index(missing)) + 1), error
                ) from None
