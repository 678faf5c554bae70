"""The submission archive: the report, and no more than is needed to build it again."""

import json
import logging
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from reportgen.data.dataset import Dataset
from reportgen.data.naming import distinct
from reportgen.data.packed import pack_table
from reportgen.errors import InputError
from reportgen.output.publish import LEDGER, ledger_of
from reportgen.report.content.cover import safe_name
from reportgen.report.content.language import Language
from reportgen.report.document import Document
from reportgen.report.notes.note import picture_file
from reportgen.report.pictures import Picture
from reportgen.report.zipping import repeatable_zip
from reportgen.results.saved import Results
from reportgen.results.storage import RESULTS
from reportgen.spec import PERSONAL_SEED, SETTINGS, Files, Spec
from reportgen.wording import tr

MOST_INCLUDED = 200 * 2**20
Entries = dict[str, bytes]
log = logging.getLogger(__name__)


def needs_data(results: Results) -> bool:
    return any(one.origin.kind != "builtin" or one.origin.given for one in results.datasets)


def data_entries(datasets: Sequence[Dataset], results: Results) -> Entries:
    entries: Entries = {}
    for data, name in zip(datasets, _tables(results), strict=True):
        if name.startswith("data/"):
            files = pack_table(data, results.settings, name.removeprefix("data/"))
            entries |= {f"data/{file}": content for file, content in files.items()}
    return entries


def earlier_data(folder: Path, results: Results, saved: bytes) -> Entries:
    """From a zip in the folder that holds these same results, if there is one."""
    for path in sorted(folder.glob("*.zip")):
        with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name.startswith("data/")]
            if archive.read(RESULTS) == saved and all(
                f"{name}.json" in names for name in _tables(results) if "/" in name
            ):
                return {name: archive.read(name) for name in names}
    return {}


def _tables(results: Results) -> list[str]:
    names = distinct((safe_name(one.name) for one in results.datasets), "{}-{}")
    return [
        one.origin.source if one.origin.kind == "builtin" and not one.origin.given else f"data/{name}.csv"
        for one, name in zip(results.datasets, names, strict=True)
    ]


def included(paths: Sequence[Path]) -> dict[str, Path]:
    """The files that --include names, by their names in the zip. A folder brings all but its hidden files."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(tr("--include: there is no file or folder {}. Check its name.", path))
        inside = [
            one
            for one in sorted(path.rglob("*"))
            if not re.search(r"(^|/)(\.|__pycache__)", one.relative_to(path).as_posix())
        ]
        for file in filter(Path.is_file, [path, *inside]):
            name = Path(path.resolve().name, file.relative_to(path)).as_posix()
            if found.setdefault(name, file) != file:
                raise InputError(
                    tr("--include: {} and {} would have one name in the zip. Rename one.", found[name], file)
                )
    if sum(file.stat().st_size for file in found.values()) > MOST_INCLUDED:
        raise InputError(tr("--include: the files come to over {} MB. Name fewer.", MOST_INCLUDED >> 20))
    return found


def pack(
    spec: Spec, results: Results, document: Document, written: Mapping[str, bytes], data: Entries
) -> bytes:
    has_pdf = any(name.endswith(".pdf") for name in written)
    outputs = {
        name: content
        for name, content in written.items()
        if name.endswith((".pdf", ".docx", ".json", "/fits.csv", "/predictions.csv"))
        or (name.endswith(".html") and not has_pdf)
    }
    options: dict[str, Any] = {"dataset": _tables(results)}
    entries = (
        data
        | _code(results, options)
        | _look(spec.files, document, options)
        | _notes(document, options)
        | outputs
    )
    options |= {"time_limit": spec.run.time_limit} if results.programs else {}
    settings = results.settings.as_options() | document.presentation.model_dump(exclude_none=True)
    settings |= {"seed": PERSONAL_SEED} if results.settings.personal_seed else {}
    entries |= {LEDGER: ledger_of(outputs), SETTINGS: tomli_w.dumps(options | settings).encode()}
    entries["README.txt"] = _read_me(document, results).encode("utf-8-sig")
    taken = {name.casefold() for name in entries}
    for name, path in included(spec.files.include).items():
        entries[f"included/{name}" if name.casefold() in taken else name] = path.read_bytes()
    log.info(tr("The zip holds: %s."), ", ".join(sorted(entries)))
    if data:
        log.info(
            tr("Its data are only the rows and columns that the study used. --include adds other files.")
        )
    return repeatable_zip(dict(sorted(entries.items())))


def _code(results: Results, options: dict[str, Any]) -> Entries:
    """As it was when it ran. A notebook's outputs and other cells could show the data, and stay behind."""
    entries: Entries = {}
    for at, program in enumerate(results.programs, 1):
        file, _, name = program.name.partition(":")
        cell: dict[str, Any] = {
            "cell_type": "code",
            "source": program.source,
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        notebook = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
        sources = {file: notebook if file.lower().endswith(".ipynb") else program.source, **program.helpers}
        group = {"/".join(map(safe_name, path.split("/"))): _in_utf8(text) for path, text in sources.items()}
        clashes = any(entries.get(f"solver/{path}", content) != content for path, content in group.items())
        folder = f"solver/{at}" if clashes else "solver"
        entries |= {f"{folder}/{path}": content for path, content in group.items()}
        options.setdefault("solver" if name else "experiment", []).append(
            f"{folder}/{safe_name(file)}{':' * bool(name)}{name}"
        )
    options |= {"solver_options": results.solver_options} if results.solver_options else {}
    return entries


def _in_utf8(source: str) -> bytes:
    return re.sub(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", source).encode()


def _look(files: Files, document: Document, options: dict[str, Any]) -> Entries:
    found: dict[str, tuple[str, bytes]] = {}
    if document.logo:
        found["logo"] = Picture.of(document.logo).suffix, Picture.of(document.logo).data
    if files.font:
        found["font"] = files.font.suffix, files.font.read_bytes()
    if files.word_template:
        from reportgen.report.writers.word.styles import emptied

        found["word_template"] = ".docx", emptied(files.word_template)
    options |= {key: key + suffix for key, (suffix, _) in found.items()}
    entries = {key + suffix: content for key, (suffix, content) in found.items()}
    if files.templates and document.own_templates:
        options["templates"] = "templates"
        entries |= {
            f"templates/{name}": (files.templates / name).read_bytes() for name in document.own_templates
        }
    return entries


def _notes(document: Document, options: dict[str, Any]) -> Entries:
    """As they are saved: without comments, a photo's camera data, or what else a Word file remembers."""
    entries = dict(_note_files(document))
    options |= {"notes": "notes"} if entries else {}
    return {f"notes/{name}": content for name, content in entries.items()}


def _note_files(document: Document) -> Iterator[tuple[str, bytes]]:
    for at, note in enumerate(document.notes.values(), 1):
        text = note.text
        for link, uri in note.pictures.items():
            # Every Word file calls its first picture media/image1.
            name = f"{at}-{picture_file(link)}" if note.from_word else picture_file(link)
            text = text.replace(link, name) if note.from_word else text
            if not name.startswith(("/", "..")):
                yield name, Picture.of(uri).data
        yield safe_name(f"{note.file[:-5]}.md" if note.from_word else note.file), text.encode()


def _read_me(document: Document, results: Results) -> str:
    _ = Language(document.presentation.lang).gettext
    lines = [
        _("To check the numbers, install reportgen and run this in the unpacked folder:"),
        "    reportgen verify .",
        _("To build the report again:"),
        "    reportgen build",
    ]
    if code := ", ".join(one.name for one in results.programs):
        lines.append(_("Building runs the author's code, {}; checking does not.").format(code))
    return "\n".join(lines) + "\n"
