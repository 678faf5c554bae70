"""The whole study, from datasets to results."""

import inspect
from typing import Protocol

from reportgen.data.dataset import Dataset
from reportgen.errors import InputError
from reportgen.results.experiments import OURS
from reportgen.results.saved import (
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
from reportgen.study.catalogue import EXPERIMENTS
from reportgen.study.execute import workers
from reportgen.study.experiments.check import one_step
from reportgen.study.findings.decide import decide
from reportgen.study.findings.table import of_table
from reportgen.study.own_solver import OwnSolver
from reportgen.study.problem import pose_all
from reportgen.study.progress import Progress
from reportgen.study.theory import demonstrations
from reportgen.svm.textbook import LISTING


class Observer(Protocol):
    def started(self, activity: str) -> None: ...

    def finished(self, part: Record, builtin: str | None) -> None:
        """A part of the results is ready, so its figures can be drawn while the fits go on."""


def run_study(
    datasets: list[Dataset],
    settings: Study,
    observer: Observer,
    *,
    solver: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Results:
    own = OwnSolver(solver) if solver else None
    if own and not any(map(own.supports, settings.kernel)):
        raise InputError(f"{solver} offers none of the kernels studied: {', '.join(settings.kernel)}.")
    with workers(jobs, scheduler):
        problems = pose_all(datasets, settings)
        theory = demonstrations(settings.seed)
        observer.finished(theory, None)
        studied = [_study(Progress(problem, own), observer) for problem in problems]
        return Results(
            versions=library_versions(),
            settings=settings,
            settings_sha256=settings_digest(settings.model_dump(mode="json")),
            findings=tuple(
                decide(studied, settings, [of_table(*both) for both in zip(problems, studied, strict=True)])
            ),
            textbook=Listing(name="SMO", source="\n\n".join(map(inspect.getsource, LISTING))),
            own_solver=own.listing if own else None,
            theory=theory,
            step=one_step(problems[0]),
            overview=Overview(datasets=tuple(_standing(one, settings) for one in studied))
            if len(studied) > 1
            else None,
            datasets=tuple(studied),
        )


def _study(progress: Progress, observer: Observer) -> DatasetResults:
    problem, data = progress.problem, progress.problem.data
    for experiment in EXPERIMENTS:
        observer.started(f"{data.name}: {experiment.activity}")
        progress.parts[experiment.name], outcomes = experiment.run(progress)
        progress.outcomes.extend(outcomes)
        if part := progress.parts[experiment.name]:
            observer.finished(part, builtin_name(data.origin))
    return DatasetResults(
        name=data.name,
        sha256=data.origin.sha256,
        origin=data.origin,
        positive=problem.positive,
        plan=problem.plan,
        fits=tuple(outcome.fit for outcome in progress.outcomes),
        **progress.parts,
    )


def _standing(results: DatasetResults, settings: Study) -> Standing:
    kernels = results.headline(settings)
    return Standing(
        name=results.name,
        builtin=results.origin.kind == "builtin",
        metric=kernels.metric,
        baseline=kernels.baseline,
        scores={score.kernel: score.score for score in kernels.scores if score.solver == OURS},
    )
