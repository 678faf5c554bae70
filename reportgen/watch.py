"""Builds again whenever an input is saved, in one warm process."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import watchfiles

from reportgen import pipeline
from reportgen.config import resolve
from reportgen.data.sources import is_builtin
from reportgen.errors import LockedError, ReportError
from reportgen.output.publish import LEDGER, PREVIOUS
from reportgen.own.program import Code
from reportgen.spec import SETTINGS, solver_parts
from reportgen.terminal import showing_log
from reportgen.wording import tr

Stamps = dict[Path, tuple[int, int]]
RETRY_SECONDS = 2  # while a viewer locks the report
log = logging.getLogger(__name__)


def watch(options: Callable[[], dict[str, Any]], tell: Callable[[list[Path] | Exception], object]) -> None:
    """Until Ctrl-C. `tell` gets what each build wrote, or its error."""
    inputs: set[Path] = set()
    written: list[Path] = []
    locked = False
    while True:
        inputs = _inputs(given := options(), inputs)
        before = _stamps(inputs)  # so that a save during the build counts
        outcome: list[Path] | Exception
        try:
            with showing_log(quietly=locked):
                outcome = written = pipeline.build(**given)
        except (ReportError, OSError, MemoryError) as error:
            outcome = error
        if not (locked and isinstance(outcome, LockedError)):
            tell(outcome)
            with showing_log():
                log.info(tr("Watching for changes. Ctrl-C stops."))
        locked = isinstance(outcome, LockedError)
        _wait(inputs, before, written, RETRY_SECONDS if locked else float("inf"))


def _inputs(options: dict[str, Any], known: set[Path]) -> set[Path]:
    """While the settings or the code cannot be read, those that were `known` stand."""
    flags, config = {key: value for key, value in options.items() if key != "config"}, options.get("config")
    found: list[Any] = [config or SETTINGS]
    try:
        spec = resolve(flags, config)
        files, tables = spec.files, (*spec.run.dataset, *spec.run.given.values())
        found += [table for table in tables if not is_builtin(table)]
        found += [files.notes, files.templates, files.word_template, files.logo, files.font, *files.include]
        found += [*files.experiment, *(solver_parts(reference)[0] for reference in files.solver)]
        found += [one.folder / name for one in Code.of(files).programs for name in one.helpers]
    except ReportError:
        if not config and len(found) == 1:  # no save can mend a flag
            raise
        found += known
    return {Path(path).absolute() for path in found if path}


def _stamps(inputs: Iterable[Path]) -> Stamps:
    stamps = {}
    for given in inputs:
        for path in (given, *given.rglob("*")):
            # Editors keep locks and backups beside a file.
            aside = any(
                part.startswith((".", "~$")) or part.endswith("~") for part in path.relative_to(given).parts
            )
            with suppress(OSError):
                if path.is_file() and not aside:
                    stamps[path] = path.stat().st_mtime_ns, path.stat().st_size
    return stamps


def _wait(inputs: set[Path], before: Stamps, written: list[Path], most_seconds: float) -> None:
    """Events only wake it, and the stamps decide. Folders are watched, since editors save by renaming."""
    ours = {path.absolute() for path in written}
    ours |= {path.with_name(name) for path in ours for name in (LEDGER, PREVIOUS)}
    folders = {folder for path in (*inputs, *before) for folder in (path, path.parent) if folder.is_dir()}
    deadline = time.monotonic() + most_seconds
    events = watchfiles.watch(
        *folders,
        watch_filter=None,
        step=20,
        debounce=200,
        rust_timeout=300,
        yield_on_timeout=True,
        recursive=False,
    )
    for _ in events:
        changed = (path for path, _ in _stamps(inputs).items() ^ before.items())
        if any(ours.isdisjoint((path, *path.parents)) for path in changed) or time.monotonic() > deadline:
            return
