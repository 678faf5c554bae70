"""Compares the kernels by repeated cross-validation."""

from itertools import chain, combinations

import numpy as np

from reportgen.results.experiments import KernelComparison, KernelPair, KernelScore
from reportgen.study.evaluate import Outcome, baselines, both_solvers, pick, scores_of
from reportgen.study.execute import on_splits
from reportgen.study.problem import Problem
from reportgen.study.statistics import compare, spread


def compare_kernels(problem: Problem) -> tuple[KernelComparison, list[Outcome]]:
    outcomes = list(chain(*on_splits(both_solvers, problem, problem.splits, "kernels")))
    metric, overlap, kernels = problem.metric, problem.overlap, problem.settings.kernel
    ours = {kernel: scores_of(pick(outcomes, kernel), metric) for kernel in kernels}
    guessed = baselines(problem, problem.splits, metric)
    ranked = sorted(kernels, key=lambda kernel: -ours[kernel].mean())
    pairs = compare({(a, b): ours[a] - ours[b] for a, b in combinations(ranked, 2)}, overlap)
    comparison = KernelComparison(
        metric=metric,
        baseline=guessed.mean(),
        baseline_accuracy=baselines(problem, problem.splits, "accuracy").mean(),
        n_train=float(np.mean([len(split.train) for split in problem.splits])),
        scores=tuple(
            _summarise(problem, runs)
            for kernel in kernels
            for solver in ("smo", "svc")
            if (runs := pick(outcomes, kernel, solver))
        ),
        over_baseline=compare({k: values - guessed for k, values in ours.items()}, overlap, one_sided=True),
        pairs=tuple(KernelPair(better=a, worse=b, difference=d) for (a, b), d in pairs.items()),
    )
    return comparison, outcomes


def _summarise(problem: Problem, runs: list[Outcome]) -> KernelScore:
    values, first = scores_of(runs, problem.metric), runs[0].fit
    return KernelScore(
        kernel=first.kernel,
        solver=first.solver,
        values=tuple(values),
        score=spread(values, problem.overlap),
        accuracy=scores_of(runs, "accuracy").mean(),
        training=float(np.mean([run.training for run in runs])) if first.solver == "smo" else None,
        n_support=float(np.mean([run.fit.n_support or 0 for run in runs])),
    )
