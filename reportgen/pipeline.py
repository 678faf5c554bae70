"""Build and render: each a short function that shows its stages."""

import functools
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from joblib import cpu_count

from reportgen import warming
from reportgen.cache import FIGURES, STUDY, Cache
from reportgen.config import require_presentation_only, resolve
from reportgen.data import sources
from reportgen.data.dataset import Dataset
from reportgen.data.packed import fingerprints
from reportgen.data.sources import Source
from reportgen.data.summary import notices
from reportgen.errors import InputError, NoPangoError, ReportError
from reportgen.output import alerts, archive
from reportgen.output.publish import publish, require_ours
from reportgen.output.recall import named_as_saved, saved_options
from reportgen.own.program import Code
from reportgen.processes import run_apart
from reportgen.report.content.cover import cover_fields, file_stem, safe_name
from reportgen.report.content.page import Page, compose
from reportgen.report.content.templating import compiling, require_known_templates
from reportgen.report.document import DOCUMENT, Document, gather, read_document
from reportgen.report.figures.catalogue import own_style
from reportgen.report.figures.gallery import Gallery
from reportgen.report.fonts import family, require_glyphs
from reportgen.report.jobs import Job, JobQueue
from reportgen.report.notes.note import require_note_glyphs
from reportgen.report.writers import has_css, pdf_engine, writer
from reportgen.results import storage
from reportgen.results.saved import DatasetResults, Results
from reportgen.results.storage import LOG, RESULTS, TIMINGS, Stored
from reportgen.spec import Files, Presentation, Record, Spec, seed_of
from reportgen.wording import one_language, tr

log = logging.getLogger(__name__)
Location = str | Path
READ_APART = 8 * 2**20  # bytes. Reading leaves up to ten times a file's size with the allocator.


@one_language()
def build(
    datasets: "Source | Sequence[Source] | None" = None,
    out: Location | None = None,
    *,
    config: Location | None = None,
    **options: Any,
) -> list[Path]:
    """Runs the study, writes the report and gives the paths. `options` are the keys of `report.toml`."""
    spec = resolve({"datasets": datasets, "out": out, **options}, config)
    code, names = Code.of(spec.files), sources.names(spec.run.dataset)
    content = repr((_study_content(spec), _code_content(spec, code)))
    folder = spec.run.out or Path("output", safe_name("-".join(names)))
    document = _checked(gather(spec, names), spec, folder)
    cache, read = Cache(STUDY, enabled=spec.run.cache), functools.cache(partial(_read, spec))
    # With cached results their faults show at once anyway. The user's experiments can name anything.
    if document.notes and not code.experiments and not cache.has(content):
        from reportgen.report.notes.check import check_notes

        check_notes(document, spec, names)
    with _queue(spec, *([] if cache.has(content) else warming.first_jobs(cache))) as queue:
        gallery = Gallery(queue, spec.presentation, spec.files.font)
        observer = _Observer(gallery, partial(warming.finish, cache, queue))
        stored = cache.get(
            content, lambda: storage.store(*_study(_told(read()), spec, code, observer, cache))
        )
        stored, results = restored(stored, spec.presentation, folder)
        if not observer.used:
            _tell_reading(results.datasets)
        packed = archive.data_entries(read(), results) if spec.run.zip and archive.needs_data(results) else {}
        written = _write(stored, results, document, spec, queue, folder, packed)
    alerts.require_agreement(results, written)
    return written


@one_language()
def render(
    folder: Location, out: Location | None = None, *, config: Location | None = None, **options: Any
) -> list[Path]:
    """Writes the report again from the results saved in `folder`. Trains nothing."""
    require_presentation_only(options)
    folder, target = Path(folder), Path(out or folder)
    stored, saved = storage.read_stored(folder), read_document(folder)
    spec = resolve(options, config, saved.presentation if saved else None)
    stored, results = restored(stored, spec.presentation, folder)
    if results.settings.personal_seed and results.settings.seed != seed_of(spec.presentation.student or ""):
        log.warning(
            tr(
                "the seed of these results belongs to another student ID, which `verify` will say. "
                "Use `build`."
            )
        )
    document = _checked(gather(spec, [dataset.name for dataset in results.datasets], saved), spec, target)
    packed = {}
    if spec.run.zip and archive.needs_data(results):
        packed = archive.earlier_data(folder, results, stored.results) or _packed_again(results, folder, spec)
    with _queue(spec) as queue:
        return _write(stored, results, document, spec, queue, target, packed)


def study_again(saved: Results, options: Mapping[str, Any]) -> Results:
    """Uncached, and with no report."""
    spec = resolve(options, None)
    read, uncached = named_as_saved(_read(spec), saved), Cache(STUDY, enabled=False)
    return _study(read, spec, Code.of(spec.files), _Observer(None), uncached)[0]


def restored(stored: Stored, presentation: Presentation, folder: Path) -> tuple[Stored, Results]:
    """Even a fresh report is made from the saved form alone."""
    kept = stored if presentation.timings else storage.without_timings(stored)
    results = storage.restore(kept, folder)
    if results.migrated:
        from reportgen.study.findings.decide import decided_again

        results = decided_again(results)
    return kept, results


def page_of(results: Results, document: Document, files: Files, queue: JobQueue) -> Page:
    drawings = Gallery(queue, document.presentation, files.font).collect(results)
    return compose(results, document, drawings, files, queue)


@dataclass
class _Observer:
    gallery: Gallery | None
    prepare: Callable[[], None] = lambda: None
    used: bool = False

    def started(self, activity: str) -> None:
        self.used = True
        log.debug(activity)

    def finished(self, part: Record, builtin: str | None) -> None:
        if self.gallery:
            self.gallery.require_names(part, builtin)
            self.gallery.start(part, builtin)


def _study_content(spec: Spec) -> str:
    """Everything but code that decides the results."""
    return repr((fingerprints(spec.run.dataset, spec.run.given.values()), spec.study))


def _code_content(spec: Spec, code: Code) -> str:
    font = spec.files.font and code.experiments and family(spec.files.font)
    return repr(([program.digest for program in code.programs], spec.files.solver_options, font))


def _checked(document: Document, spec: Spec, folder: Path) -> Document:
    """Fails now on what would otherwise fail after the study."""
    fields = cover_fields(document)
    require_glyphs("".join([*fields, *fields.values()]), spec.files.font)
    require_known_templates(document, spec.files.templates)
    require_note_glyphs(document.shown_notes.values(), spec.files.font)
    if spec.files.word_template:
        from reportgen.report.writers.word.styles import open_template

        open_template(spec.files.word_template)
        if "docx" not in spec.presentation.format:
            log.warning(tr("%s is not used without --format docx."), spec.files.word_template)
    if "pdf" in spec.presentation.format and has_css(document, spec.files.templates):
        reads = pdf_engine(document, spec.files.templates) == "weasyprint"
        log.info(
            tr("WeasyPrint prints the PDF, with your CSS.")
            if reads
            else tr("Your CSS applies to the HTML alone.")
        )
    if archive.included(spec.files.include) and not spec.run.zip:
        log.warning(tr("--include has no use without --zip."))
    kinds = (*spec.presentation.format, *(["zip"] if spec.run.zip else []))
    require_ours(folder, [*(f"{file_stem(document)}.{kind}" for kind in kinds), RESULTS, TIMINGS, DOCUMENT])
    return document


@contextmanager
def _queue(spec: Spec, *first: Job[Any]) -> Iterator[JobQueue]:
    """Starts at once on what needs no results."""
    with JobQueue(Cache(FIGURES, enabled=spec.run.cache), spec.run.jobs or cpu_count()) as queue:
        for job in (*first, compiling()):
            queue.start(job)
        yield queue


def _read(spec: Spec) -> list[Dataset]:
    log.debug(tr("reading the data"))
    from reportgen.data.load import load

    read = partial(load, spec.run.dataset, spec.study, spec.run.given)
    size = sum(map(sources.size_of, (*spec.run.dataset, *spec.run.given.values())))
    return run_apart(read) if size > READ_APART and spec.run.jobs != 1 else read()


def _told(datasets: list[Dataset]) -> list[Dataset]:
    _tell_reading(datasets)
    return datasets


def _packed_again(results: Results, folder: Path, spec: Spec) -> dict[str, bytes]:
    named = [source for source in (*spec.run.dataset, *spec.run.given.values()) if source]
    datasets = named_as_saved(
        _read(resolve(saved_options(results, folder, named, nearby=True), None)), results
    )
    for data, saved in zip(datasets, results.datasets, strict=True):
        if (data.origin.sha256, data.origin.given) != (saved.sha256, saved.origin.given):
            raise InputError(
                tr("{} has changed since the study ran. Use `build --zip`.", saved.origin.source)
            )
    return archive.data_entries(datasets, results)


def _study(
    datasets: list[Dataset], spec: Spec, code: Code, observer: _Observer, cache: Cache
) -> tuple[Results, str]:
    """The results, and what the user's code printed."""
    from reportgen.own.workbench import Workbench
    from reportgen.study.run import run_study
    from reportgen.svm.jit import on_compile

    def remember(name: str, make: Callable[[], Any]) -> Any:
        """So that an edit to the user's code does not run our experiments again."""
        return cache.get(content + name, make) if code.programs else make()

    content, font = _study_content(spec), spec.files.font
    context = repr(([data.origin.sha256 for data in datasets], font and family(font)))
    workbench = Workbench(
        code, cache, spec.run.time_limit, spec.files.solver_options, partial(own_style, font), context
    )
    with (
        workbench,
        on_compile(partial(log.info, tr("Compiling the solver for this machine. Later builds skip this."))),
    ):
        observer.prepare()
        how: dict[str, Any] = {"jobs": spec.run.jobs, "scheduler": spec.run.scheduler}
        return run_study(
            datasets, spec.study, observer, workbench=workbench, remember=remember, **how
        ), workbench.log


def _tell_reading(datasets: Iterable[Dataset | DatasetResults]) -> None:
    for dataset in datasets:
        for line in notices(dataset.name, dataset.origin):
            log.info(line)


def _write(
    stored: Stored,
    results: Results,
    document: Document,
    spec: Spec,
    queue: JobQueue,
    folder: Path,
    packed: dict[str, bytes],
) -> list[Path]:
    for line in alerts.warnings_of(results):
        log.warning(line)
    for line in alerts.advice_of(results):
        log.info(line)
    log.debug(tr("typesetting"))
    page, stem = page_of(results, document, spec.files, queue), file_stem(document)
    files, no_pango = {}, None
    writers = {kind: writer(kind, page) for kind in sorted(spec.presentation.format, key="pdf".__eq__)}
    try:
        with ThreadPoolExecutor(spec.run.jobs) as threads:  # they mostly wait for Typst and pandoc
            for kind, made in [(kind, threads.submit(write, page)) for kind, write in writers.items()]:
                files[f"{stem}.{kind}"] = made.result()
    except NoPangoError as error:
        files[f"{stem}.html"], no_pango = writer("html", page)(page), str(error)
    files = dict(reversed(files.items()))
    files |= {RESULTS: stored.results, TIMINGS: stored.timings} | ({LOG: stored.log} if stored.log else {})
    files |= {DOCUMENT: document.model_dump_json(indent=1).encode() + b"\n", **page.files}
    if spec.run.zip:
        files[f"{stem}.zip"] = archive.pack(spec, results, document, files, packed)
    publish(folder, files)
    written = [folder / name for name in dict.fromkeys(name.partition("/")[0] for name in files)]
    if no_pango:
        raise ReportError(no_pango, written)
    return written
