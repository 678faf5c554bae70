"""Build, render and verify: each a short function that shows its stages."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import cpu_count

from reportgen.cache import Cache
from reportgen.config import require_presentation_only, resolve
from reportgen.data import sources
from reportgen.data.sources import Source
from reportgen.data.summary import notices
from reportgen.errors import ReportError
from reportgen.output import alerts, archive
from reportgen.output.publish import publish, require_ours
from reportgen.output.verdict import Verdict, find_data, judge
from reportgen.report.artwork import Artwork
from reportgen.report.cover import cover_fields, file_stem, safe_name
from reportgen.report.document import DOCUMENT, Document, gather, read_document
from reportgen.report.fonts import require_glyphs
from reportgen.report.html import compose, require_known_templates
from reportgen.report.pdf import NoPangoError, to_pdf
from reportgen.report.workshop import Workshop
from reportgen.results import storage
from reportgen.results.saved import Results
from reportgen.results.storage import RESULTS, TIMINGS, Stored
from reportgen.spec import Record, Spec

log = logging.getLogger(__name__)
Folder = str | Path


def build(
    datasets: "Source | Sequence[Source] | None" = None,
    out: Folder | None = None,
    *,
    config: Folder | None = None,
    **options: Any,
) -> list[Path]:
    """Runs the study and writes the report. `options` are the keys of `report.toml`. Gives the paths written."""
    spec = resolve({"datasets": datasets, "out": out, **options}, Path(config) if config else None)
    prints, names = list(map(sources.fingerprint, spec.run.dataset)), sources.names(spec.run.dataset)
    folder = spec.run.out or Path("output", safe_name("-".join(names)))
    archive.require_packable(spec)
    document = _checked(gather(spec, names), spec, folder)
    cache = Cache(enabled=spec.run.cache)
    with Workshop(cache, spec.run.jobs or cpu_count()) as workshop:
        artwork = Artwork(workshop, spec.presentation, spec.files.font)
        artwork.start_formulas()
        file_names = [Path(source).name for source in spec.run.dataset if isinstance(source, Folder)]
        content = repr((prints, names, file_names, spec.study))
        observer = _Observer(artwork)
        # A student's solver can read anything, so no key could vouch for its results.
        memory = Cache(enabled=False) if spec.files.solver else cache
        stored = memory.get(content, lambda: storage.store(_study(spec, observer)))
        results, written = _write(stored, document, spec, artwork, folder, announce=not observer.used)
    cache.trim()
    alerts.require_agreement(results, written)
    return written


def render(
    folder: Folder, out: Folder | None = None, *, config: Folder | None = None, **options: Any
) -> list[Path]:
    """Writes the report again from the results saved in `folder`. Trains nothing."""
    folder = Path(folder)
    stored, saved = storage.read_stored(folder), read_document(folder)
    results = storage.restore(stored, folder)
    require_presentation_only(options)
    spec = resolve(options, Path(config) if config else None, saved.presentation if saved else None)
    spec = spec.model_copy(update={"run": spec.run.model_copy(update={"zip": False})})
    target = Path(out) if out else folder
    document = _checked(gather(spec, [dataset.name for dataset in results.datasets], saved), spec, target)
    if saved and saved.notes and not spec.files.notes:
        log.warning("Using the notes saved with the results. To read edited ones, give --notes.")
    if saved and saved.own_templates and not spec.files.templates:
        log.warning("The last report used templates of its own. To use them again, give --templates.")
    cache = Cache(enabled=spec.run.cache)
    with Workshop(cache, spec.run.jobs or cpu_count()) as workshop:
        artwork = Artwork(workshop, spec.presentation, spec.files.font)
        artwork.start_formulas()
        _, written = _write(stored, document, spec, artwork, target, announce=False)
    cache.trim()
    return written


def verify(
    folder: Folder, datasets: Sequence[Source] = (), *, solver: str | None = None, jobs: int | None = None
) -> Verdict:
    """Runs the saved study again, uncached, and compares. No code of the author's runs but `solver`."""
    folder = Path(folder)
    stored = storage.read_stored(folder)
    saved = storage.restore(stored, folder)
    options = {"dataset": find_data(saved, folder, datasets), "solver": solver, "jobs": jobs}
    fresh = _study(resolve(saved.settings.model_dump() | options, None), _Observer(None))
    return judge(storage.parse(stored.results, folder / RESULTS), fresh)


@dataclass
class _Observer:
    artwork: Artwork | None
    used: bool = False

    def started(self, activity: str) -> None:
        self.used = True
        log.debug(activity)

    def finished(self, part: Record, builtin: str | None) -> None:
        if self.artwork:
            self.artwork.start(part, builtin)


def _checked(document: Document, spec: Spec, folder: Path) -> Document:
    """Fails now on what would otherwise fail after the study."""
    fields = cover_fields(document)
    require_glyphs("".join([*fields, *fields.values()]), spec.files.font)
    require_known_templates(document, spec.files.templates)
    kinds = (*spec.presentation.format, *(["zip"] if spec.run.zip else []))
    require_ours(folder, [*(f"{file_stem(document)}.{kind}" for kind in kinds), RESULTS, TIMINGS, DOCUMENT])
    return document


def _study(spec: Spec, observer: _Observer) -> Results:
    from reportgen.data.load import load

    observer.started("reading the data")
    datasets = load(spec.run.dataset, spec.study)
    for dataset in datasets:
        for line in notices(dataset.name, dataset.origin):
            log.info(line)

    from reportgen.study.run import run_study
    from reportgen.svm.jit import on_compile

    with on_compile(
        lambda: log.info("Compiling the solver for this machine. Only the first build waits for this.")
    ):
        jobs, scheduler = spec.run.jobs or cpu_count(), spec.run.scheduler
        return run_study(
            datasets, spec.study, observer, solver=spec.files.solver, jobs=jobs, scheduler=scheduler
        )


def _write(
    stored: Stored, document: Document, spec: Spec, artwork: Artwork, folder: Path, *, announce: bool
) -> tuple[Results, list[Path]]:
    if not spec.presentation.timings:
        stored = storage.without_timings(stored)
    results = storage.restore(stored, folder)
    for dataset in results.datasets if announce else ():
        for line in notices(dataset.name, dataset.origin):
            log.info(line)
    for line in alerts.warnings_of(results):
        log.warning(line)
    log.debug("typesetting")
    page, stem = (
        compose(results, document, artwork, spec.files.templates, spec.files.font),
        file_stem(document),
    )
    files, missing = {}, None
    if "pdf" in spec.presentation.format:
        try:
            files[f"{stem}.pdf"] = to_pdf(page.html)
        except NoPangoError as error:
            missing = error
    if "html" in spec.presentation.format or missing:
        files[f"{stem}.html"] = page.html.encode()
    files |= {RESULTS: stored.results, TIMINGS: stored.timings, **page.files}
    files[DOCUMENT] = document.model_dump_json(indent=1).encode() + b"\n"
    if spec.run.zip:
        files[f"{stem}.zip"] = archive.pack(spec, document, files)
    publish(folder, files)
    written = [folder / name for name in dict.fromkeys(name.partition("/")[0] for name in files)]
    if missing:
        raise ReportError(str(missing), written)
    return results, written
