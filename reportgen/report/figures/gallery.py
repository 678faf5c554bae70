"""The report's figures as jobs: begun as soon as their results exist, and collected for the page."""

from functools import partial
from pathlib import Path

from reportgen.report.figures.catalogue import Drawing, content_of, draw, figures_of
from reportgen.report.figures.words import Words
from reportgen.report.fonts import require_glyphs
from reportgen.report.jobs import Job, JobQueue
from reportgen.results.exploration import Exploration
from reportgen.results.saved import Results, builtin_name
from reportgen.spec import Presentation, Record

Drawings = dict[tuple[str | None, str], Drawing]  # by dataset and name


class Gallery:
    def __init__(self, queue: JobQueue, presentation: Presentation, font: Path | None) -> None:
        self._queue, self._font, self._shows_data = queue, font, presentation.shows("data")
        self._words = partial(Words, presentation.lang, font=font, timings=presentation.timings)

    def require_names(self, part: Record, builtin: str | None) -> None:
        """The exploration comes first, so names that cannot be printed are refused before any fit."""
        if isinstance(part, Exploration) and not builtin:
            features = (*part.correlated, *part.pairs.names, *part.radviz.names) if self._shows_data else ()
            require_glyphs("".join((*part.classes, *features)), self._font)

    def start(self, part: Record, builtin: str | None) -> None:
        for job in self._jobs(part, builtin).values():
            self._queue.start(job)

    def collect(self, results: Results) -> Drawings:
        parts: list[tuple[str | None, str | None, object]] = [(None, None, results.theory)]
        for dataset in results.shown.datasets:
            parts += [(dataset.name, builtin_name(dataset.origin), part) for _, part in dataset]
        jobs = {
            (owner, name): job
            for owner, builtin, part in [*parts, (None, None, results.overview)]
            if isinstance(part, Record)
            for name, job in self._jobs(part, builtin).items()
        }
        drawn = self._queue.collect(list(jobs.values()))
        return {key: drawing for key, drawing in zip(jobs, drawn, strict=True) if drawing}

    def _jobs(self, part: Record, builtin: str | None) -> dict[str, Job[Drawing | None]]:
        words = self._words(builtin=builtin)
        return {
            name: Job(content_of(name, part, words), partial(draw, name, part, words))
            for name in figures_of(part)
        }
