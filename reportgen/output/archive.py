"""The submission archive: the report, and all that is needed to build it again."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from reportgen.data.sources import is_builtin, read_bytes
from reportgen.errors import InputError
from reportgen.output.publish import LEDGER, ledger_of
from reportgen.report.content.language import Language
from reportgen.report.document import Document
from reportgen.report.notes.note import picture_file
from reportgen.report.zipping import repeatable_zip
from reportgen.spec import Spec, solver_parts


def require_packable(spec: Spec) -> None:
    if spec.run.zip and not all(isinstance(source, str | Path) for source in spec.run.dataset):
        raise InputError("a zip holds data files, not a DataFrame. Save it with to_csv and pass the path.")


def pack(spec: Spec, document: Document, written: Mapping[str, bytes]) -> bytes:
    has_pdf = any(name.endswith(".pdf") for name in written)
    outputs = {
        name: content
        for name, content in written.items()
        if name.endswith((".pdf", ".docx", ".json", "/fits.csv")) or (name.endswith(".html") and not has_pdf)
    }
    inputs, paths = _inputs(spec, document)
    settings = spec.study.as_options() | document.presentation.model_dump(exclude_none=True)
    entries = inputs | outputs | {LEDGER: ledger_of(outputs)}
    entries["report.toml"] = tomli_w.dumps(paths | settings).encode()
    entries["README.txt"] = _read_me(document, paths.get("solver")).encode("utf-8-sig")
    return repeatable_zip(dict(sorted(entries.items())))


def _inputs(spec: Spec, document: Document) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The user's files that the build used, and the settings that name them inside the archive."""
    entries: dict[str, bytes] = {}
    files, paths = spec.files, dict[str, Any](dataset=[])
    for at, source in enumerate(spec.run.dataset, 1):
        name = str(source).lower()
        if not is_builtin(source):
            clash = f"data/{Path(source).name}".lower() in map(str.lower, entries)
            name = f"data/{at}/{Path(source).name}" if clash else f"data/{Path(source).name}"
            entries[name] = read_bytes(source)
        paths["dataset"].append(name)
    if files.solver:
        path, class_name = solver_parts(files.solver)
        entries[f"solver/{path.name}"], paths["solver"] = (
            path.read_bytes(),
            f"solver/{path.name}:{class_name}",
        )
    for key, file in (("logo", files.logo), ("font", files.font), ("word_template", files.word_template)):
        if file:
            entries[key + file.suffix], paths[key] = file.read_bytes(), key + file.suffix
    note_files = [note.file for note in document.notes.values()]
    note_files += [
        picture_file(link) for n in document.notes.values() if not n.from_word for link in n.pictures
    ]
    for key, folder, names in (
        ("notes", files.notes, note_files),
        ("templates", files.templates, document.own_templates),
    ):
        if folder and names:
            entries |= {f"{key}/{name}": (folder / name).read_bytes() for name in names}
            paths[key] = key
    return entries, paths


def _read_me(document: Document, solver: str | None) -> str:
    _ = Language(document.presentation.lang).gettext
    lines = [
        _("To check the numbers, install reportgen and run this in the unpacked folder:"),
        "    reportgen verify .",
        _("To build the report again:"),
        "    reportgen build",
    ]
    if solver:
        lines.append(_("Building runs the author's code, {}; checking does not.").format(solver))
    return "\n".join(lines) + "\n"
