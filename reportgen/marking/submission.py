"""The checks of one submission. Each may run in a process that can be stopped."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reportgen.data.naming import clean
from reportgen.data.packed import fingerprints
from reportgen.data.sources import Source, fingerprint, is_builtin
from reportgen.errors import InputError
from reportgen.marking.likeness import Work, work_of
from reportgen.marking.numbers import departures, judge
from reportgen.marking.reports import check_reports
from reportgen.marking.unpack import opened, unpacked
from reportgen.marking.verdict import Checked, Facts
from reportgen.output.alerts import model_of
from reportgen.output.recall import DataChangedError, saved_options
from reportgen.pipeline import restored, study_again
from reportgen.report.content.cover import cover_fields
from reportgen.report.document import Document, read_document
from reportgen.results import storage
from reportgen.results.saved import Results
from reportgen.results.storage import RESULTS
from reportgen.spec import Presentation, Study, seed_of
from reportgen.wording import tr


@dataclass(frozen=True)
class Teacher:
    """What the person who checks has given. Nothing here comes from a submission."""

    options: dict[str, Any]  # for running a study: any code to run, jobs and a scheduler
    tables: list[Source]
    study: Study | None = None
    datasets: list[Source] = field(default_factory=list)  # those that every student was to use
    texts: list[str] = field(default_factory=list)  # notes and code that every student was given
    sources: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Submission:
    folder: Path
    facts: Facts
    options: dict[str, Any] | None  # that run its study again; None if its data have changed
    key: str  # equal for submissions of one study
    checked: Checked


def _load(folder: Path) -> tuple[Results, Document | None]:
    document = read_document(folder)
    presentation = document.presentation if document else Presentation()
    return restored(storage.read_stored(folder), presentation, folder)[1], document


def read_submission(path: Path, scratch: Path, teacher: Teacher, nearby: bool) -> Submission:
    folder = opened(path, scratch / "zip")
    results, document = _load(folder)
    facts, checked = _facts(results, document), Checked()
    checked.differences += _against_teacher(results, facts, teacher)
    digests = {one.origin.sha256 for one in results.datasets}
    digests |= {rows.sha256 for one in results.datasets for rows in one.origin.given.values()}
    own = [one for one in teacher.tables if fingerprint(one) in digests]
    try:
        offered = own or teacher.datasets or (teacher.tables if nearby else [])
        options = _options(results, folder, scratch, offered, nearby)
    except DataChangedError as error:
        return Submission(folder, facts, None, "", checked + Checked([str(error)]))
    options |= {"solver_options": results.solver_options} if teacher.options.get("solver") else {}
    given = options["validation"], options["test"]
    prints = [digest for _, digest in fingerprints(options["dataset"], given)]
    names = [(one.name, one.origin.source, one.origin.given) for one in results.datasets]
    settings = {key: value for key, value in options.items() if key not in ("dataset", "validation", "test")}
    return Submission(folder, facts, options | teacher.options, repr((prints, names, settings)), checked)


def _options(
    results: Results, folder: Path, scratch: Path, offered: list[Source], nearby: bool
) -> dict[str, Any]:
    """An output folder that is handed in whole has its data inside its zip."""
    try:
        return saved_options(results, folder, offered, nearby=nearby)
    except DataChangedError:
        raise
    except InputError:
        if not (inner := next(folder.glob("*.zip"), None)):
            raise
        return saved_options(results, unpacked(inner, scratch / "inner"), offered, nearby=False)


def _facts(results: Results, document: Document | None) -> Facts:
    cover = cover_fields(document) if document else {}
    advice, tested = (
        [one for one in results.findings if one.kind == kind] for kind in ("recommendation", "test_score")
    )
    tested = [one for one in results.findings if one.kind == "own_test_score"] or tested
    kinds = {one.kind for one in results.findings if getattr(one, "fault", None) != "indefinite"}
    verdicts = [word for word in ("differs", "unchecked", "agrees") if f"own_solver_{word}" in kinds]
    return Facts(
        author=clean(cover.get("author", "")),
        student_id=clean(cover.get("student_id", "")),
        data=clean(", ".join(one.name for one in results.datasets)),
        seed=results.settings.seed,
        recommended=clean("; ".join(map(model_of, advice))),
        score="; ".join(f"{one.score:.4f}" for one in advice),
        test_score="; ".join(f"{one.score:.4f}" for one in tested),
        solver=clean(", ".join(one.name for one in results.programs if ":" in one.name)),
        solver_verdict=next(iter(verdicts), ""),
    )


def _against_teacher(results: Results, facts: Facts, teacher: Teacher) -> list[str]:
    found, settings = [], results.settings
    if (
        settings.personal_seed or (teacher.study and teacher.study.personal_seed)
    ) and settings.seed != seed_of(facts.student_id):
        found.append(
            tr(
                "the seed {} does not belong to the student ID on the cover, '{}'",
                settings.seed,
                facts.student_id,
            )
        )
    found += departures(settings, teacher.study) if teacher.study else ()
    used = [one.origin.source if one.origin.kind == "builtin" else one.sha256 for one in results.datasets]
    used += [
        rows.sha256 for one in results.datasets for rows in one.origin.given.values() if rows.kind != "inside"
    ]
    for table in teacher.datasets:
        if fingerprint(table) not in used:
            name = table if is_builtin(table) else Path(str(table)).name
            found.append(tr("the teacher's data, {}, were not used as they were given", name))
    return found


def run_again(submission: Submission) -> str:
    """The fresh results, as JSON."""
    saved = storage.restore(storage.read_stored(submission.folder), submission.folder)
    return study_again(saved, submission.options or {}).model_dump_json()


def check(submission: Submission, fresh: str | None, teacher: Teacher) -> tuple[Checked, Work]:
    folder, checked = submission.folder, submission.checked
    results, document = _load(folder)
    saved = storage.parse((folder / RESULTS).read_bytes(), folder / RESULTS)
    checked += judge(saved, json.loads(fresh) if fresh else None)
    of_reports, page = check_reports(folder, results, document)
    notes = document.shown_notes.values() if document else ()
    return checked + of_reports, work_of(notes, results.own_files, page, teacher.texts, teacher.sources)
