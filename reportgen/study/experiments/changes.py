"""Tests one change to the method, kernel by kernel."""

from reportgen.results.experiments import Change
from reportgen.study.evaluate import Outcome, pick, scores_of
from reportgen.study.problem import Problem
from reportgen.study.statistics import compare


def measure_changes(problem: Problem, before: list[Outcome], after: list[Outcome]) -> tuple[Change, ...]:
    kernels = problem.settings.kernel
    old = {kernel: scores_of(pick(before, kernel), problem.metric) for kernel in kernels}
    new = {kernel: scores_of(pick(after, kernel), problem.metric) for kernel in kernels}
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
