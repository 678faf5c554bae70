"""The report's figures and formulas, as jobs for the workshop."""

import re
from contextlib import suppress
from functools import cached_property, partial
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from reportgen.errors import InputError
from reportgen.report.figures.catalogue import Drawing, Look, draw, orders
from reportgen.report.workshop import Job, Workshop
from reportgen.results.saved import Results, builtin_name
from reportgen.spec import Presentation, Record

Formula = tuple[str, bool]  # TeX, and whether it stands on a line of its own
DRAWN_HERE = {"datasets"}  # it uses seaborn, whose own imports this process has already paid for
INLINE = re.compile(r"\$([^$]+)\$")
_DISPLAYED = re.compile(r"\{%-? call equation\([^)]*\) -?%\}(.*?)\{%-? endcall", re.DOTALL)


class Artwork:
    def __init__(self, workshop: Workshop, presentation: Presentation, font: Path | None) -> None:
        self.workshop = workshop
        self._look = partial(Look, lang=presentation.lang, font=font, timings=presentation.timings)
        self._font_digest = sha256(font.read_bytes()).hexdigest() if font else ""
        workshop.start(self._standard_formulas)

    def start(self, part: Record, builtin: str | None) -> None:
        for job in self._figure_jobs(part, builtin).values():
            self.workshop.start(job)

    def figures(self, results: Results) -> dict[tuple[str | None, str], Drawing]:
        """Every figure, by dataset and name."""
        parts: list[tuple[str | None, str | None, object]] = [(None, None, results.theory)]
        for dataset in results.datasets:
            parts += [(dataset.name, builtin_name(dataset.origin), part) for _, part in dataset]
        jobs = {
            (owner, name): job
            for owner, builtin, part in [*parts, (None, None, results.overview)]
            if isinstance(part, Record)
            for name, job in self._figure_jobs(part, builtin).items()
        }
        for (_, name), job in jobs.items():
            if name not in DRAWN_HERE:
                self.workshop.start(job)
        return dict(zip(jobs, self.workshop.collect(list(jobs.values())), strict=True))

    def formula(self, tex: str, display: bool) -> str:
        formula = (" ".join(tex.split()), display)
        standard = self.workshop.get(self._standard_formulas)
        return standard.get(formula) or self.workshop.get(Job(repr(formula), partial(_typeset, formula)))

    def _figure_jobs(self, part: Record, builtin: str | None) -> dict[str, Job[Drawing]]:
        return {
            order.name: Job(self._font_digest + order.content, partial(draw, order))
            for order in orders(part, self._look(builtin=builtin))
        }

    @cached_property
    def _standard_formulas(self) -> Job[dict[Formula, str]]:
        """Those written in our templates, which can be set before there are results."""
        sections = (files("reportgen_templates") / "sections").iterdir()
        source = "".join(sorted(path.read_text(encoding="utf-8") for path in sections))
        formulas = sorted(
            {
                (" ".join(tex.split()), pattern is _DISPLAYED)
                for pattern in (INLINE, _DISPLAYED)
                for tex in pattern.findall(source)
                if "{{" not in tex and "{%" not in tex
            }
        )
        return Job(repr(formulas), partial(_typeset_all, formulas))


def _typeset(formula: Formula) -> str:
    from reportgen.report.formulas import typeset

    return typeset(*formula)


def _typeset_all(formulas: list[Formula]) -> dict[Formula, str]:
    made = {}
    for formula in formulas:
        with suppress(InputError):  # it is reported, with its place, if a template really uses it
            made[formula] = _typeset(formula)
    return made
