"""Verifies any number of submissions. Each distinct study runs once, and no submission can stop the rest."""

import glob
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

from joblib import cpu_count

from reportgen.config import resolve, stated_in
from reportgen.data.sources import Source, as_sources, is_builtin, locate, names
from reportgen.errors import InputError
from reportgen.marking.likeness import Work
from reportgen.marking.submission import Submission, Teacher, check, read_submission, run_again
from reportgen.marking.verdict import Verdict
from reportgen.marking.workers import Workers
from reportgen.own.program import Code
from reportgen.report.notes.folder import read_notes
from reportgen.spec import PERSONAL_SEED, seed_of
from reportgen.wording import one_language, tr

Location = str | Path
TIME_LIMIT = 600  # seconds, for each step of one submission


def verify(folder: Location, datasets: "Source | Sequence[Source]" = (), **options: Any) -> Verdict:
    """Of one folder or zip, with the options of `verify_all`. Raises if it cannot be read."""
    (verdict,) = _verified([Path(folder)], datasets, **options)
    if verdict.error:
        raise verdict.error
    return verdict


def verify_all(
    paths: Location | Sequence[Location], datasets: "Source | Sequence[Source]" = (), **options: Any
) -> list[Verdict]:
    """Of folders, zips and patterns such as *.zip, which no shell expands on Windows."""
    found: list[Path] = []
    for path in [paths] if isinstance(paths, str | Path) else paths:
        matches = [] if Path(path).exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        found += map(Path, matches or [str(path)])
    return _verified(list(dict.fromkeys(found)), datasets, **options)


@one_language()
def _verified(
    paths: list[Path],
    datasets: "Source | Sequence[Source]",
    *,
    config: Location | None = None,
    time_limit: float | str | None = None,
    **options: Any,
) -> list[Verdict]:
    """`options` are solver, experiment, jobs, scheduler and lang. An author's code runs only if named."""
    run = resolve(options | {"time_limit": time_limit or TIME_LIMIT}, None).run
    teacher, cores = _teacher(as_sources(datasets), config, options), run.jobs or cpu_count()
    # Someone who checks a single folder sits beside their own data, and can press Ctrl-C.
    alone = len(paths) == 1 and not paths[0].is_file()
    inline = alone and not time_limit
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        Workers(min(cores, len(paths)), None if inline else run.time_limit) as workers,
    ):
        read = workers.each(
            tr("opening"),
            lambda at: workers.call(read_submission, paths[at], Path(scratch, str(at)), teacher, alone),
            len(paths),
        )
        distinct = len({one.key for one in read if isinstance(one, Submission)})
        # A lone study takes as many threads as its table can afford, as in a build.
        studies = _Studies(workers, max(1, cores // distinct) if distinct > 1 else run.jobs)

        def checked(at: int) -> Any:
            one = read[at]
            return workers.call(check, one, studies.of(one), teacher) if isinstance(one, Submission) else one

        outcomes = workers.each(tr("checking"), checked, len(paths))
    return _side_by_side(paths, read, outcomes)


def _teacher(tables: list[Source], config: Location | None, options: dict[str, Any]) -> Teacher:
    for table in tables:
        if isinstance(table, Location) and not is_builtin(table):
            locate(table)
    if not config:
        return Teacher(options, tables)
    stated, spec = (
        stated_in(Path(config)),
        resolve({"student_id": PERSONAL_SEED, "lang": options.get("lang")}, config),
    )
    asked = [*(spec.run.dataset if "dataset" in stated else ()), *filter(None, spec.run.given.values())]
    notes, texts, sources = spec.files.notes, [], []
    # The file is the students' too, so it may name notes and code that only they have.
    if notes and notes.is_dir():
        texts = [
            note.text
            for note in read_notes(notes, names(spec.run.dataset), spec.presentation.outline).values()
        ]
    with suppress(InputError):
        sources = [program.source for program in Code.of(spec.files).programs]
    files = [locate(table) for table in asked if not is_builtin(table)]
    return Teacher(
        options | {"lang": spec.presentation.lang}, [*tables, *files], spec.study, asked, texts, sources
    )


class _Studies:
    def __init__(self, workers: Workers, jobs: int | None) -> None:
        self._workers, self._jobs = workers, jobs
        self._locks: dict[str, Lock] = {}
        self._known: dict[str, str | Exception] = {}

    def of(self, submission: Submission) -> str | None:
        if submission.options is None:
            return None
        with self._locks.setdefault(submission.key, Lock()):
            if submission.key not in self._known:
                try:
                    shared = replace(submission, options=submission.options | {"jobs": self._jobs})
                    self._known[submission.key] = self._workers.call(run_again, shared)
                except Exception as error:
                    self._known[submission.key] = error
        if isinstance(fresh := self._known[submission.key], Exception):
            raise fresh
        return fresh


def _side_by_side(paths: list[Path], read: list[Any], outcomes: list[Any]) -> list[Verdict]:
    plain = [path.resolve().name for path in paths]
    repeated = Counter(plain)
    titles = [name if repeated[name] == 1 else str(path) for name, path in zip(plain, paths, strict=True)]
    works = [one[1] if isinstance(one, tuple) else Work() for one in outcomes]
    owners = {
        seed_of(one.facts.student_id): one.facts.student_id
        for one in read
        if isinstance(one, Submission) and one.facts.student_id
    }
    verdicts = []
    for title, one, outcome, work in zip(titles, read, outcomes, works, strict=True):
        verdict = Verdict(title, facts=one.facts) if isinstance(one, Submission) else Verdict(title)
        if not isinstance(outcome, tuple):
            verdicts.append(replace(verdict, error=outcome))
            continue
        checked, facts = outcome[0], replace(verdict.facts, own_words=work.words)
        if facts.seed in owners and facts.seed != seed_of(facts.student_id):
            checked.differences.insert(0, tr("its seed is that of the student ID '{}'", owners[facts.seed]))
        alike = tuple(
            name
            for name, other in zip(titles, works, strict=True)
            if name != title and work.shares_with(other)
        )
        verdicts.append(
            Verdict(
                title,
                tuple(checked.differences),
                tuple(checked.unchecked),
                tuple(checked.remarks),
                facts,
                same_as=alike,
            )
        )
    return verdicts
