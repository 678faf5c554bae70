"""Trains on growing shares of each split's training rows."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from reportgen.errors import InputError
from reportgen.results.experiments import OURS, REFERENCE, Difference, Fit, SizeCurve, Sizes
from reportgen.spec import Setting
from reportgen.study.candidates import both_solvers, ours
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baselines, pick, scores_of
from reportgen.study.splits import Split
from reportgen.study.statistics import compare, spread
from reportgen.study.trial import Trial
from reportgen.wording import later, tr


@experiment(later("training-set size"))
def run(progress: Progress) -> tuple[Sizes, list[Outcome]]:
    problem, count = progress.problem, progress.problem.plan.size_splits
    by_size = _grow(problem, both_solvers, "size", progress.fitted("kernels", count, renamed="size"))
    sizes, steps, tuning = list(by_size), list(by_size.values()), progress.parts["tuning"]
    chosen = progress.fitted("tuned", count, renamed="size_tuned") if tuning and tuning.comparison else []
    tuned = list(_grow(problem, _as_tuned, [one.fit for one in chosen], chosen).values()) if chosen else []
    midpoint, kernels = int(np.abs(np.array(sizes) - sizes[-1] / 2).argmin()), problem.settings.kernel

    def curves(fits: list[list[Outcome]], *solvers: str) -> tuple[SizeCurve, ...]:
        return tuple(
            size_curve(problem, [pick(step, k, s) for step in fits]) for k in kernels for s in solvers
        )

    def late_gains(fits: list[list[Outcome]]) -> dict[str, Difference]:
        middle, last = (
            {k: scores_of(pick(fits[at], k), problem.metric) for k in kernels} for at in (midpoint, -1)
        )
        return compare({k: last[k] - middle[k] for k in kernels}, problem.overlap, one_sided=True)

    part = Sizes(
        metric=problem.metric,
        baseline=baselines(problem, problem.splits[:count], problem.metric).mean(),
        sizes=tuple(sizes),
        curves=curves(steps, OURS, REFERENCE) if problem.plan.svc_splits else curves(steps, OURS),
        midpoint=midpoint,
        late_gains=late_gains(steps),
        tuned=curves(tuned, OURS) if tuned else (),
        tuned_gains=late_gains(tuned) if tuned else {},
        seconds={
            kernel: tuple(float(np.median([one.seconds for one in pick(step, kernel)])) for step in steps)
            for kernel in kernels
        },
    )
    return part, list(chain(*steps, *tuned))


def _grow(
    problem: Problem, task: Callable[..., list[Outcome]], argument: object, whole: list[Outcome]
) -> dict[int, list[Outcome]]:
    """The fits at each size. `whole` are an earlier experiment's, which serve for all the training rows."""
    by_size = subsets(problem, problem.splits[: problem.plan.size_splits], problem.plan.size_steps)
    # All at once and the largest first, so that no core waits for the last fit of a size.
    done = on_splits(task, problem, [*chain(*by_size.values())][::-1], argument)
    return {size: [one for _ in smaller for one in done.pop()] or whole for size, smaller in by_size.items()}


def subsets(problem: Problem, splits: Sequence[Split], steps: int) -> dict[int, list[Split]]:
    """For each size, rising, the splits cut down to it; none where they stay whole."""
    most, by_size = min(len(split.train) for split in splits), {}
    if max(problem.settings.sizes, default=0) > most:
        raise InputError(
            tr(
                "{}: --sizes asks for {:.0f} rows, and a split of the cross-validation trains on {}. "
                "Give at most that, or 1 for all of them.",
                problem.data.name,
                max(problem.settings.sizes),
                most,
            )
        )
    asked = [(size, 1) if size <= 1 else (size, None) for size in problem.settings.sizes]
    for part, of in asked or [(step, steps) for step in range(1, steps + 1)]:
        smaller = [problem.shrunk(s, round(len(s.train) * part / of if of else part)) for s in splits]
        # On a tiny table two shares can come to the same size; the later one stands.
        by_size[round(np.mean([len(split.train) for split in smaller]))] = [] if part == of else smaller
    if len(by_size) < 2 and asked:
        raise InputError(
            tr("{}: --sizes needs two different sizes or more, such as 0.5,1.", problem.data.name)
        )
    return dict(sorted(by_size.items()))


def _as_tuned(problem: Problem, split: Split, chosen: list[Fit]) -> list[Outcome]:
    """With the settings that the search chose on this split's training rows."""
    trial = Trial.of(problem, split, "size_tuned")
    own = (fit for fit in chosen if fit.split == split.number)
    return [
        trial.run(ours(Setting.model_validate(fit.model_dump(include=set(Setting.model_fields)))))[0]
        for fit in own
    ]


def size_curve(problem: Problem, steps: list[list[Outcome]]) -> SizeCurve:
    first = steps[0][0].fit
    return SizeCurve(
        kernel=first.kernel or "",
        solver=first.solver,
        test=tuple(spread(scores_of(step, problem.metric), problem.overlap) for step in steps),
        training=tuple(
            spread([one.training for one in step], problem.overlap) for step in steps if first.solver == OURS
        ),
        n_support=tuple(float(np.mean([one.fit.n_support or 0 for one in step])) for step in steps),
    )
