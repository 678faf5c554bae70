"""The whole study, from datasets to results."""

import inspect
import json
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from reportgen.data.dataset import Dataset
from reportgen.own.program import Code
from reportgen.own.workbench import Workbench
from reportgen.results.experiments import OURS
from reportgen.results.saved import (
    EXPERIMENTS,
    LED,
    DatasetResults,
    Listing,
    Overview,
    Results,
    Standing,
    builtin_name,
    settings_digest,
)
from reportgen.results.versions import library_versions
from reportgen.spec import Record, Study
from reportgen.study import catalogue
from reportgen.study.execute import default_jobs, workers
from reportgen.study.experiments.check import one_step
from reportgen.study.findings.decide import decide
from reportgen.study.hard_margin import with_margins
from reportgen.study.own_solver import open_solvers
from reportgen.study.pace import Pace
from reportgen.study.problem import pose_all
from reportgen.study.progress import Progress
from reportgen.study.table_findings import of_table
from reportgen.study.theory import demonstrations
from reportgen.svm.textbook import LISTING
from reportgen.wording import tr

Remember = Callable[[str, Callable[[], Any]], Any]


class Observer(Protocol):
    def started(self, activity: str) -> None: ...

    def finished(self, part: Record, builtin: str | None) -> None:
        """A part of the results is ready, so its figures can be drawn while the fits go on."""


def run_study(
    datasets: list[Dataset],
    settings: Study,
    observer: Observer,
    *,
    workbench: Workbench | None = None,
    remember: Remember = lambda _name, make: make(),
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Results:
    """`remember` may keep, by its name, each experiment that does not depend on the user's code."""
    code = workbench.code if workbench else Code()
    with workers(jobs or default_jobs(datasets), scheduler):
        problems, inseparable = with_margins(pose_all(datasets, settings))
        studied_settings = problems[0].settings
        # The user's code goes first, so that a fault in it shows at once.
        solvers = open_solvers(workbench.solvers, workbench.options) if workbench else []
        started = [Progress(one, [solver.prepared(one) for solver in solvers], workbench) for one in problems]
        theory = demonstrations(settings.seed)
        observer.finished(theory, None)
        studied = [_study(progress, observer, remember) for progress in started]
        of_tables = [of_table(*both) for both in zip(problems, studied, strict=True)]
        standings = tuple(_standing(one, studied_settings) for one in studied if one.kernels)
        listings = [Listing(name=one.title, source=one.source, helpers=one.helpers) for one in code.programs]
        return Results(
            versions=library_versions(),
            settings=settings,
            settings_sha256=settings_digest(json.loads(settings.model_dump_json())),
            findings=tuple(decide(studied, studied_settings, of_tables)),
            textbook=Listing(name="SMO", source="\n\n".join(map(inspect.getsource, LISTING))),
            own_solver=listings.pop(0) if code.solvers else None,
            own_code=tuple(listings),
            solver_options=dict(workbench.options) if workbench and code.solvers else {},
            inseparable=tuple(inseparable),
            theory=theory,
            step=one_step(problems[0]),
            overview=Overview(datasets=standings) if len(standings) > 1 else None,
            datasets=tuple(studied),
        )


def _study(progress: Progress, observer: Observer, remember: Remember) -> DatasetResults:
    data, pace = progress.problem.data, Pace(progress.problem)
    for name in EXPERIMENTS:
        experiment = catalogue.named(name)
        observer.started(f"{data.name}: {tr(experiment.activity)}")
        run = partial(experiment, progress)
        part, outcomes = run() if experiment.runs_own else remember(f"{data.name}/{name}", run)
        progress.parts[name] = part
        progress.outcomes.extend(outcomes)
        pace.finished(name)
        if part and not (progress.own and name in LED):
            observer.finished(part, builtin_name(data.origin))
    return DatasetResults(**dict(progress.so_far))


def _standing(results: DatasetResults, settings: Study) -> Standing:
    kernels = results.headline(settings)
    return Standing(
        name=results.name,
        builtin=results.origin.kind == "builtin",
        metric=kernels.metric,
        baseline=kernels.baseline,
        scores={score.kernel: score.score for score in kernels.scores if score.solver == OURS},
    )
