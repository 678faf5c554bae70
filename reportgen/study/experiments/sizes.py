"""Trains on growing shares of each split's training rows."""

from dataclasses import replace
from itertools import chain

import numpy as np

from reportgen.results.experiments import SizeCurve, Sizes
from reportgen.study.evaluate import Outcome, baselines, both_solvers, pick, scores_of
from reportgen.study.execute import on_splits
from reportgen.study.problem import Problem
from reportgen.study.statistics import compare, spread


def vary_size(problem: Problem, whole: list[Outcome]) -> tuple[Sizes, list[Outcome]]:
    """`whole` are the kernel comparison's fits, which serve as the largest size."""
    plan, metric, kernels = problem.plan, problem.metric, problem.settings.kernel
    splits = problem.splits[: plan.size_splits]
    by_size: dict[int, list[Outcome]] = {}
    for step in range(1, plan.size_steps + 1):
        smaller = [problem.shrunk(s, round(len(s.train) * step / plan.size_steps)) for s in splits]
        size = round(np.mean([len(split.train) for split in smaller]))
        # On a tiny table two shares can come to the same size; the later one stands.
        by_size[size] = (
            list(chain(*on_splits(both_solvers, problem, smaller, "size")))
            if step < plan.size_steps
            else [
                replace(one, fit=one.fit.model_copy(update={"experiment": "size"}))
                for one in whole
                if one.fit.split < len(splits)
            ]
        )
    sizes, steps = list(by_size), list(by_size.values())
    midpoint = int(np.abs(np.array(sizes) - sizes[-1] / 2).argmin())
    gains = {
        kernel: scores_of(pick(steps[-1], kernel), metric) - scores_of(pick(steps[midpoint], kernel), metric)
        for kernel in kernels
    }
    part = Sizes(
        metric=metric,
        baseline=baselines(problem, splits, metric).mean(),
        sizes=tuple(sizes),
        curves=tuple(
            _curve(problem, [pick(step, kernel, solver) for step in steps])
            for kernel in kernels
            for solver in (("smo", "svc") if plan.svc_splits else ("smo",))
        ),
        midpoint=midpoint,
        late_gains=compare(gains, problem.overlap, one_sided=True),
        seconds={
            kernel: tuple(float(np.median([one.seconds for one in pick(step, kernel)])) for step in steps)
            for kernel in kernels
        },
    )
    return part, list(chain(*steps))


def _curve(problem: Problem, steps: list[list[Outcome]]) -> SizeCurve:
    first = steps[0][0].fit
    return SizeCurve(
        kernel=first.kernel,
        solver=first.solver,
        test=tuple(spread(scores_of(step, problem.metric), problem.overlap) for step in steps),
        training=tuple(
            spread([one.training for one in step], problem.overlap) for step in steps if first.solver == "smo"
        ),
        n_support=tuple(float(np.mean([one.fit.n_support or 0 for one in step])) for step in steps),
    )
