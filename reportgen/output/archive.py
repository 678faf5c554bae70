"""The submission archive: the report, and all that is needed to build it again."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from reportgen.data.sources import is_builtin, read_bytes
from reportgen.errors import InputError
from reportgen.output.publish import LEDGER, ledger_of
from reportgen.own.program import Code
from reportgen.report.content.language import Language
from reportgen.report.document import Document
from reportgen.report.notes.note import picture_file
from reportgen.report.zipping import repeatable_zip
from reportgen.spec import Spec


def require_packable(spec: Spec) -> None:
    tables = (*spec.run.dataset, *spec.run.given.values())
    if spec.run.zip and not all(isinstance(source, str | Path | bool | None) for source in tables):
        raise InputError("a zip holds data files, not a DataFrame. Save it with to_csv and pass the path.")


def pack(spec: Spec, document: Document, written: Mapping[str, bytes]) -> bytes:
    has_pdf = any(name.endswith(".pdf") for name in written)
    outputs = {
        name: content
        for name, content in written.items()
        if name.endswith((".pdf", ".docx", ".json", "/fits.csv", "predictions.csv"))
        or (name.endswith(".html") and not has_pdf)
    }
    inputs, paths = _inputs(spec, document)
    settings = spec.study.as_options() | document.presentation.model_dump(exclude_none=True)
    entries = inputs | outputs | {LEDGER: ledger_of(outputs)}
    entries["report.toml"] = tomli_w.dumps(paths | settings).encode()
    entries["README.txt"] = _read_me(
        document, ", ".join(paths.get("solver", []) + paths.get("experiment", []))
    ).encode("utf-8-sig")
    return repeatable_zip(dict(sorted(entries.items())))


def _inputs(spec: Spec, document: Document) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The user's files that the build used, and the settings that name them inside the archive."""
    entries: dict[str, bytes] = {}
    files, paths = spec.files, dict[str, Any](dataset=[])

    def packed(folder: str, file: str | Path, content: bytes, beside: Mapping[str, str] | None = None) -> str:
        """Two files of one name, or with different files beside them, go in folders of their own."""
        group = {Path(file).name: content} | {name: text.encode() for name, text in (beside or {}).items()}
        taken = {name.lower(): held for name, held in entries.items()}
        if any(taken.get(f"{folder}/{name}".lower(), held) != held for name, held in group.items()):
            folder += f"/{len(entries) + 1}"
        entries.update({f"{folder}/{name}": held for name, held in group.items()})
        return f"{folder}/{Path(file).name}"

    for source in spec.run.dataset:
        paths["dataset"].append(
            source.lower() if is_builtin(source) else packed("data", source, read_bytes(source))
        )
    for role, source in spec.run.given.items():
        if source is not None:
            paths[role] = source and packed("data", source, read_bytes(source))
    for program in Code.of(files).programs:
        key = "solver" if program.name else "experiment"
        name = packed("solver", program.path, program.path.read_bytes(), program.helpers)
        paths.setdefault(key, []).append(f"{name}:{program.name}" if program.name else name)
    if files.solver:
        paths |= {"solver_options": files.solver_options, "time_limit": spec.run.time_limit}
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


def _read_me(document: Document, solver: str) -> str:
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
