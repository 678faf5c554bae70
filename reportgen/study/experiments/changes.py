"""Tests one change to the method, kernel by kernel."""

from reportgen.results.experiments import Change, Metric
from reportgen.study.problem import Problem
from reportgen.study.scores import Outcome, pick, scores_of
from reportgen.study.statistics import compare


def measure_changes(
    problem: Problem, before: list[Outcome], after: list[Outcome], metric: Metric | None = None
) -> tuple[Change, ...]:
    kernels, metric = problem.settings.kernel, metric or problem.metric
    old = {kernel: scores_of(pick(before, kernel), metric) for kernel in kernels}
    new = {kernel: scores_of(pick(after, kernel), metric) for kernel in kernels}
    gains = compare({kernel: new[kernel] - old[kernel] for kernel in kernels}, problem.overlap)
    return tuple(
        Change(
            kernel=kernel,
            before=old[kernel].mean(),
            after=new[kernel].mean(),
            gain=gains[kernel],
            converged=all(one.fit.converged for one in pick(before + after, kernel)),
        )
        for kernel in kernels
    )
