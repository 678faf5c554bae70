"""The same fits with and without scaling."""

from itertools import chain

from reportgen.results.experiments import Scaling
from reportgen.study.candidates import as_given
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.experiments.changes import measure_changes
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baselines
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.wording import later

# Raw features can need millions of steps. The report says where this limit was hit.
RAW_MAX_ITER = 200_000
NAMES = {"none": "raw", "standard": "standardised", "minmax": "minmax"}


@experiment(later("scaling"))
def run(progress: Progress) -> tuple[Scaling, list[Outcome]]:
    problem = progress.problem
    splits = problem.side_splits(problem.plan.side_splits)
    raw, scaled = (list(chain(*on_splits(_fit, problem, splits, flag))) for flag in (False, True))
    baseline = baselines(problem, splits, problem.metric).mean()
    return Scaling(baseline=baseline, changes=measure_changes(problem, raw, scaled)), raw + scaled


def _fit(problem: Problem, split: Split, scaled: bool) -> list[Outcome]:
    scale = "none" if not scaled else "minmax" if problem.settings.scale == "minmax" else "standard"
    trial = Trial.of(problem, split, NAMES[scale], scale=scale)
    return as_given(trial, -1 if scale in ("standard", problem.settings.scale) else RAW_MAX_ITER)
