"""The same fits with and without standardisation."""

from itertools import chain

from reportgen.results.experiments import Scaling
from reportgen.study.evaluate import Outcome, Trial, baselines
from reportgen.study.execute import on_splits
from reportgen.study.experiments.changes import measure_changes
from reportgen.study.problem import Problem
from reportgen.study.splits import Split

# Raw features can need millions of steps. The report says where this limit was hit.
RAW_MAX_ITER = 200_000


def vary_scaling(problem: Problem) -> tuple[Scaling, list[Outcome]]:
    splits = problem.side_splits(problem.plan.side_splits)
    raw, scaled = (list(chain(*on_splits(_fit, problem, splits, flag))) for flag in (False, True))
    baseline = baselines(problem, splits, problem.metric).mean()
    return Scaling(baseline=baseline, changes=measure_changes(problem, raw, scaled)), raw + scaled


def _fit(problem: Problem, split: Split, standardise: bool) -> list[Outcome]:
    trial = Trial(problem, split, "standardised" if standardise else "raw", standardise=standardise)
    limit = -1 if standardise else RAW_MAX_ITER
    return [trial.smo(kernel, problem.settings.C, limit)[0] for kernel in trial.kernels()]
