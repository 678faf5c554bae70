"""The whole study, from datasets to results."""

import inspect
from collections.abc import Callable
from typing import Protocol, TypeVar

from reportgen.data.dataset import Dataset
from reportgen.errors import InputError
from reportgen.results.exploration import Exploration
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
from reportgen.study.evaluate import Outcome
from reportgen.study.execute import workers
from reportgen.study.experiments.check import check_solvers, one_step
from reportgen.study.experiments.holdout import work_example
from reportgen.study.experiments.kernels import compare_kernels
from reportgen.study.experiments.penalty import vary_penalty
from reportgen.study.experiments.regions import map_regions
from reportgen.study.experiments.scaling import vary_scaling
from reportgen.study.experiments.sizes import vary_size
from reportgen.study.experiments.tuning import tune
from reportgen.study.explore import explore
from reportgen.study.findings.decide import decide
from reportgen.study.own_solver import OwnSolver
from reportgen.study.problem import Problem, pose_all
from reportgen.study.theory import demonstrations
from reportgen.svm.textbook import LISTING

Part = TypeVar("Part", bound=Record | None)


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
        explorations = [explore(problem) for problem in problems]
        for problem, exploration in zip(problems, explorations, strict=True):
            observer.finished(exploration, builtin_name(problem.data.origin))
        theory = demonstrations(settings.seed)
        observer.finished(theory, None)
        studied = [
            _study(problem, exploration, own, observer)
            for problem, exploration in zip(problems, explorations, strict=True)
        ]
        return Results(
            versions=library_versions(),
            settings=settings,
            settings_sha256=settings_digest(settings.model_dump(mode="json")),
            findings=tuple(decide(problems, studied)),
            textbook=Listing(name="SMO", source="\n\n".join(map(inspect.getsource, LISTING))),
            own_solver=own.listing if own else None,
            theory=theory,
            step=one_step(problems[0]),
            overview=Overview(datasets=tuple(map(_standing, studied))) if len(studied) > 1 else None,
            datasets=tuple(studied),
        )


def _study(
    problem: Problem, exploration: Exploration, own: OwnSolver | None, observer: Observer
) -> DatasetResults:
    data = problem.data
    outcomes: list[Outcome] = []

    def run(activity: str, experiment: Callable[..., tuple[Part, list[Outcome]]], *more: object) -> Part:
        observer.started(f"{data.name}: {activity}")
        part, fitted = experiment(problem, *more)
        outcomes.extend(fitted)
        if part is not None:
            observer.finished(part, builtin_name(data.origin))
        return part

    kernels = run("comparing kernels", compare_kernels)
    sizes = run("training-set size", vary_size, list(outcomes))
    return DatasetResults(
        name=data.name,
        sha256=data.origin.sha256,
        origin=data.origin,
        positive=problem.positive,
        plan=problem.plan,
        exploration=exploration,
        kernels=kernels,
        sizes=sizes,
        holdout=run("worked example", work_example, kernels.ranked[0].kernel),
        regions=run("decision regions", map_regions),
        check=run("solver check", check_solvers, own),
        penalty=run("effect of C", vary_penalty, kernels),
        tuning=run("tuning", tune),
        scaling=run("standardisation", vary_scaling),
        fits=tuple(outcome.fit for outcome in outcomes),
    )


def _standing(results: DatasetResults) -> Standing:
    kernels = results.kernels
    return Standing(
        name=results.name,
        builtin=results.origin.kind == "builtin",
        metric=kernels.metric,
        baseline=kernels.baseline,
        scores={score.kernel: score.score for score in kernels.scores if score.solver == "smo"},
    )
