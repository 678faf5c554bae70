"""Counts how often the headline says `no_better_than_chance`, where it should and where it should not."""

from dataclasses import replace

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from reportgen import read_table
from reportgen.data.dataset import Dataset
from reportgen.data.load import load
from reportgen.spec import Study
from reportgen.study.execute import workers
from reportgen.study.experiments import kernels, tuning
from reportgen.study.problem import pose_all
from reportgen.study.progress import Progress

SEEDS = range(20)


def table(name: str, seed: int, shuffle: bool) -> Dataset:
    random = np.random.default_rng(seed)
    if name != "people":
        data = read_table(name)
        return replace(data, y=random.permutation(data.y)) if shuffle else data
    # 30 people with 8 similar rows each. A person's label is drawn at random, or shifts their features.
    person, labels = np.repeat(np.arange(30), 8), random.permutation(30) % 2
    centres = random.normal(size=(30, 8)) + (0 if shuffle else 1.5) * labels[:, None]
    frame = pd.DataFrame(centres[person] + random.normal(scale=0.3, size=(240, 8))).add_prefix("x")
    return load([frame.assign(person_id=person, label=labels[person])], Study())[0]


def at_chance(name: str, seed: int, shuffle: bool) -> bool:
    """Runs only the experiments that the headline rests on."""
    (problem,) = pose_all([table(name, seed, shuffle)], Study(seed=seed))
    progress = Progress(replace(problem, plan=problem.plan.model_copy(update={"svc_splits": 0})))
    with workers(1):
        for part, experiment in (("kernels", kernels), ("tuning", tuning)):
            progress.parts[part], outcomes = experiment.run(progress)
            progress.outcomes.extend(outcomes)
    return not progress.headline.learnt


if __name__ == "__main__":
    print("| Table | Random labels | True labels |\n|---|---|---|")
    for name in ("sonar", "iris", "wine", "people"):
        counts = [
            sum(Parallel(n_jobs=-1)(delayed(at_chance)(name, seed, shuffle) for seed in SEEDS))
            for shuffle in (True, False)
        ]
        print(f"| {name} | {counts[0]} of {len(SEEDS)} | {counts[1]} of {len(SEEDS)} |", flush=True)
