"""The kernel comparison again, with class weights if it had none, and without them if it had."""

from dataclasses import replace
from itertools import chain

from reportgen.results.experiments import Weighting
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


@experiment(later("class weights"))
def run(progress: Progress) -> tuple[Weighting | None, list[Outcome]]:
    problem = progress.problem
    if not problem.weighted and problem.metric == "accuracy":
        return None, []
    others, known = (
        list(chain(*on_splits(_fit, problem, problem.splits))),
        progress.fitted("kernels", len(problem.splits)),
    )
    without, weighted = (others, known) if problem.weighted else (known, others)
    part = Weighting(
        used=problem.weighted,
        baseline=baselines(problem, problem.splits, "balanced_accuracy").mean(),
        changes=measure_changes(problem, without, weighted, "balanced_accuracy"),
        plain=measure_changes(problem, without, weighted, "accuracy"),
    )
    return part, others


def _fit(problem: Problem, split: Split) -> list[Outcome]:
    trial = Trial.of(problem, split, "unweighted" if problem.weighted else "weighted")
    return as_given(replace(trial, weighted=not problem.weighted))
