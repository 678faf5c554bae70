"""Sets several ways to classify beside a reference, on the same splits and under one family of tests."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from reportgen.results.assignment import Entrant
from reportgen.study.problem import Problem
from reportgen.study.scores import Outcome, baselines, scores_of
from reportgen.study.statistics import compare, spread

Key = tuple[str, str | None]  # a name and a kernel


def contrast(
    problem: Problem,
    runs: Mapping[Key, Sequence[Outcome]],
    against: Mapping[Key, Key],
    more: Mapping[Key, Mapping[str, Any]] | None = None,
) -> dict[str, Any]:
    """The fields of a `Contrast`. `runs` are on the first splits, and `more` has other fields of entrants."""
    scores = {key: scores_of(outcomes, problem.metric) for key, outcomes in runs.items()}
    gaps = compare({key: scores[key] - scores[other] for key, other in against.items()}, problem.overlap)
    splits = len(next(iter(runs.values())))
    return {
        "metric": problem.metric,
        "baseline": baselines(problem, problem.splits[:splits], problem.metric).mean(),
        "splits": splits,
        "entrants": tuple(
            Entrant(
                name=key[0],
                kernel=key[1],
                score=spread(scores[key], problem.overlap),
                training=float(np.mean([one.training for one in outcomes])),
                gap=gaps.get(key),
                **(more or {}).get(key, {}),
            )
            for key, outcomes in runs.items()
        ),
        "seconds": {
            f"{kernel}/{name}": (float(np.mean([one.seconds for one in outcomes])),)
            for (name, kernel), outcomes in runs.items()
        },
    }
