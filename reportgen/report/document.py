"""Everything but the results that a report is made from, as saved in `document.json`."""

import datetime
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from reportgen.errors import InputError
from reportgen.report.formulas.tex import DEFINITION, Definitions, definitions
from reportgen.report.metadata import without_metadata
from reportgen.report.notes.folder import read_notes
from reportgen.report.notes.note import Note
from reportgen.report.pictures import picture_uri
from reportgen.report.release import Release, this_release
from reportgen.results.storage import damaged, parse
from reportgen.spec import Presentation, Record, Spec
from reportgen.wording import tr

DOCUMENT = "document.json"
SUFFIXES = (".j2", ".css", ".typ", ".xml")  # of template files
log = logging.getLogger(__name__)


class Document(Record):
    """Notes and logo are kept by content, so that `render` needs no path."""

    format: Literal[1] = 1
    presentation: Presentation
    day: datetime.date
    notes: dict[str, Note] = {}
    logo: str | None = None
    own_templates: tuple[str, ...] = ()  # names only: templates are code, and run only when asked for
    word_template: str | None = None  # its name, likewise
    font: str | None = None  # likewise
    release: Release | None = None

    @property
    def shown_notes(self) -> dict[str, Note]:
        chapters = {f"chapter.{chapter.title}" for chapter in self.presentation.outline}
        return {
            key: note
            for key, note in self.notes.items()
            if (
                key in chapters
                if key.startswith("chapter.")
                else self.presentation.shows(key.partition(".")[0])
            )
        }

    @property
    def definitions(self) -> Definitions:
        """As in Jupyter, a command that one note defines is known in all."""
        return definitions("\n".join(note.text for note in self.notes.values()))


def gather(spec: Spec, datasets: Sequence[str], saved: Document | None = None) -> Document:
    files = spec.files
    if files.templates and not files.templates.is_dir():
        raise InputError(tr("{}: there is no such folder of templates. Check --templates.", files.templates))
    if saved and saved.notes and not files.notes:
        log.info(tr("Using the notes saved with the results. To read edited ones, give --notes."))
    if saved and saved.own_templates and not files.templates:
        log.warning(tr("the last report used templates of its own. To use them again, give --templates."))
    if saved and saved.word_template and not files.word_template and "docx" in spec.presentation.format:
        log.warning(
            tr("the last report used %s. To use it again, give --word-template."), saved.word_template
        )
    document = Document(
        presentation=spec.presentation,
        day=saved.day if saved else _today(),
        notes=read_notes(files.notes, datasets, spec.presentation.outline)
        if files.notes
        else saved.notes
        if saved
        else {},
        logo=picture_uri(files.logo) if files.logo else saved.logo if saved else None,
        own_templates=_own_templates(files.templates) if files.templates else (),
        word_template=files.word_template.name if files.word_template else None,
        font=files.font.name if files.font else None,
        release=this_release(),
    )
    return _as_published(document)


def _as_published(document: Document) -> Document:
    """Without what the report does not show. A hidden note leaves only the commands that it defines."""
    notes, shown = {}, document.shown_notes
    for key, note in document.notes.items():
        text = note.text
        if "<!--" in text:
            from reportgen.report.notes.pieces import without_comments

            text = without_comments(text)
        if key in shown:
            pictures = {link: without_metadata(uri) for link, uri in note.pictures.items()}
            notes[key] = note.model_copy(update={"text": text, "pictures": pictures})
            continue
        if document.presentation.sections.get(key.partition(".")[0], True):
            log.warning(tr("%s is not in the report, since the outline has no place for it."), note.file)
        if commands := "\n".join(match[0] for match in DEFINITION.finditer(text)):
            notes[key] = note.model_copy(update={"text": commands, "pictures": {}, "replaces": False})
    logo = document.logo and without_metadata(document.logo)
    return document.model_copy(update={"notes": notes, "logo": logo})


def read_document(folder: Path) -> Document | None:
    path = folder / DOCUMENT
    try:
        return Document.model_validate(parse(path.read_bytes(), path, newest=1)) if path.exists() else None
    except (ValidationError, OSError) as error:
        raise damaged(path, error) from None


def _own_templates(folder: Path) -> tuple[str, ...]:
    found = (path for path in folder.rglob("*") if path.suffix in SUFFIXES)
    return tuple(sorted(path.relative_to(folder).as_posix() for path in found))


def _today() -> datetime.date:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if not epoch:
        return datetime.date.today()
    try:
        return datetime.datetime.fromtimestamp(int(epoch), datetime.UTC).date()
    except (ValueError, OverflowError, OSError):
        raise InputError(
            tr("SOURCE_DATE_EPOCH must be a whole number of seconds, not '{}'.", epoch)
        ) from None
