"""Counts how often the study finds `no_better_than_chance`, with shuffled labels and with the true ones."""

from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from reportgen import read_table
from reportgen.spec import Study
from reportgen.study.execute import workers
from reportgen.study.experiments.kernels import compare_kernels
from reportgen.study.findings.models import ranking
from reportgen.study.problem import pose_all

SEEDS = range(20)


def findings(name: str, seed: int, shuffle: bool) -> set[str]:
    """Of the default kernel comparison, which alone decides them. SVC takes no part in that."""
    data = read_table(name)
    if shuffle:
        data = replace(data, y=np.random.default_rng(seed).permutation(data.y))
    (problem,) = pose_all([data], Study(seed=seed))
    with workers(1):
        comparison, _ = compare_kernels(
            replace(problem, plan=problem.plan.model_copy(update={"svc_splits": 0}))
        )
    shown = {f"{pair.better} beats {pair.worse}" for pair in comparison.pairs if pair.difference.shown}
    return shown | {finding["kind"] for finding in ranking(comparison)}


def over_seeds(name: str, shuffle: bool) -> list[set[str]]:
    return Parallel(n_jobs=-1)(delayed(findings)(name, seed, shuffle) for seed in SEEDS)


if __name__ == "__main__":
    print("| Dataset | Shuffled labels | True labels |\n|---|---|---|")
    for name in ("sonar", "iris", "wine"):
        counts = [
            sum("no_better_than_chance" in run for run in over_seeds(name, flag)) for flag in (True, False)
        ]
        print(f"| {name} | {counts[0]} of {len(SEEDS)} | {counts[1]} of {len(SEEDS)} |")
    wins = sum("rbf beats linear" in run for run in over_seeds("circles", False))
    print(f"\nOn circles, RBF is shown to beat linear with {wins} of {len(SEEDS)} seeds.")
