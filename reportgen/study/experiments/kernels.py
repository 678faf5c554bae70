"""Compares the kernels by repeated cross-validation."""

from collections.abc import Sequence
from itertools import chain, combinations

import numpy as np

from reportgen.results.experiments import OURS, REFERENCE, KernelComparison, KernelPair, KernelScore
from reportgen.study.candidates import both_solvers
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baselines, pick, scores_of
from reportgen.study.splits import Split
from reportgen.study.statistics import compare, spread
from reportgen.wording import later


@experiment(later("comparing kernels"))
def run(progress: Progress) -> tuple[KernelComparison, list[Outcome]]:
    problem = progress.problem
    outcomes = list(chain(*on_splits(both_solvers, problem, problem.splits, "kernels")))
    return compare_kernels(problem, problem.splits, outcomes), outcomes


def compare_kernels(problem: Problem, splits: Sequence[Split], outcomes: list[Outcome]) -> KernelComparison:
    metric, overlap, kernels = problem.metric, problem.overlap, problem.settings.kernel
    own = {kernel: scores_of(pick(outcomes, kernel), metric) for kernel in kernels}
    guessed = baselines(problem, splits, metric)
    ranked = sorted(kernels, key=lambda kernel: -own[kernel].mean())
    pairs = compare({(a, b): own[a] - own[b] for a, b in combinations(ranked, 2)}, overlap)
    return KernelComparison(
        metric=metric,
        baseline=guessed.mean(),
        baseline_accuracy=baselines(problem, splits, "accuracy").mean(),
        n_train=float(np.mean([len(split.train) for split in splits])),
        scores=tuple(
            _summarise(problem, runs)
            for kernel in kernels
            for solver in (OURS, REFERENCE)
            if (runs := pick(outcomes, kernel, solver))
        ),
        over_baseline=compare({k: values - guessed for k, values in own.items()}, overlap, one_sided=True),
        pairs=tuple(KernelPair(better=a, worse=b, difference=d) for (a, b), d in pairs.items()),
    )


def _summarise(problem: Problem, runs: list[Outcome]) -> KernelScore:
    values, first = scores_of(runs, problem.metric), runs[0].fit
    return KernelScore(
        kernel=first.kernel or "",
        solver=first.solver,
        values=tuple(values),
        score=spread(values, problem.overlap),
        accuracy=scores_of(runs, "accuracy").mean(),
        training=float(np.mean([run.training for run in runs])) if first.solver == OURS else None,
        n_support=float(np.mean([run.fit.n_support or 0 for run in runs])),
    )
