"""Applies every rule to every dataset."""

from collections.abc import Iterator
from itertools import chain

from reportgen.results.saved import DatasetResults, Finding
from reportgen.study.findings import data, models, solvers, trends
from reportgen.study.problem import Problem


def decide(problems: list[Problem], studied: list[DatasetResults]) -> Iterator[Finding]:
    for problem, results in zip(problems, studied, strict=True):
        for values in chain(
            data.table(problem),
            data.leak(problem),
            data.correlation(results.exploration),
            data.separation(problem, results.exploration),
            data.radviz(results.exploration),
            models.confusion(results.holdout),
            models.ranking(results.kernels),
            models.fit_quality(results.kernels),
            models.scaling(results.scaling),
            models.tuning(results.tuning) if results.tuning else (),
            solvers.agreement(results.check, problem.settings.coef0),
            solvers.own(results.check, problem.settings.coef0),
            solvers.scores(results.kernels),
            solvers.convergence(results.fits, results.tuning),
            trends.penalty(results.penalty),
            trends.size(results.sizes),
        ):
            yield Finding(dataset=results.name, **values)
    if len(studied) > 1:
        yield Finding(dataset=None, **models.across({results.name: results.kernels for results in studied}))
