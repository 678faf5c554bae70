"""The verdicts of a class: on the terminal, and as a table for Excel."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from reportgen.data.naming import clean
from reportgen.data.spreadsheet import Cell, to_csv
from reportgen.errors import InputError
from reportgen.marking.verdict import Verdict
from reportgen.wording import tr

FAULTS_SHOWN = 4


def identity(verdict: Verdict) -> str:
    facts, seed = verdict.facts, "" if verdict.facts.seed is None else tr("seed {}", verdict.facts.seed)
    parts = verdict.status.ljust(10), clean(verdict.submission), facts.author, facts.student_id, facts.data
    return "  ".join(filter(None, (*parts, seed)))


def lines(verdicts: Sequence[Verdict]) -> Iterator[str]:
    for verdict in verdicts:
        yield identity(verdict)
        alike = [tr("Its text or code is like that of: {}", ", ".join(verdict.same_as))] * bool(
            verdict.same_as
        )
        unchecked = verdict.remarks[: len(verdict.not_checked)]
        yield from (f"    {clean(line)}" for line in (*verdict.faults(FAULTS_SHOWN), *unchecked, *alike))
    counts = Counter(verdict.status for verdict in verdicts)
    yield tr("{} ok, {} differs, {} unreadable.", counts["ok"], counts["differs"], counts["unreadable"])


def require_writable(path: Path) -> None:
    """Before the checks, which take minutes. A table of marks is never overwritten."""
    try:
        if path.exists():
            with path.open("r+b") as stream:
                header = stream.readline().decode("utf-8-sig", "replace").strip()
            if header and header.encode() != to_csv([_row(Verdict(""))]).strip():
                raise InputError(
                    tr(
                        "{} is not a summary as verify wrote it, so it is left alone. Choose another name.",
                        path,
                    )
                )
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            tr("cannot write {}: {}. Close it if it is open in Excel.", path, error.strerror)
        ) from None


def write_summary(path: Path, verdicts: Sequence[Verdict]) -> None:
    rows = list(map(_row, verdicts))
    path.write_bytes(to_csv([rows[0], *(row.values() for row in rows)]))


def _row(verdict: Verdict) -> dict[str, Cell]:
    facts = vars(verdict.facts)
    return {
        "submission": clean(verdict.submission),
        **{key: facts[key] for key in ("author", "student_id")},
        "status": verdict.status,
        "detail": clean("; ".join(verdict.faults(FAULTS_SHOWN))),
        "not_checked": clean(" ".join(verdict.not_checked)),
        **facts,
        "same_as": clean("; ".join(verdict.same_as)),
    }
