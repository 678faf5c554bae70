"""The kernel comparison again, on splits that ignore the groups, to show what that mistake would claim."""

from dataclasses import replace
from itertools import chain

import numpy as np

from reportgen.results.experiments import Grouping
from reportgen.study.candidates import our_solver
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, pick, scores_of
from reportgen.wording import later


@experiment(later("ignoring the groups"))
def run(progress: Progress) -> tuple[Grouping | None, list[Outcome]]:
    problem = progress.problem
    if problem.data.groups is None:
        return None, []
    careless = replace(problem.scheme, groups=np.arange(len(problem.y)))
    outcomes = list(chain(*on_splits(our_solver, problem, careless.splits, "ungrouped")))
    means = {
        kernel: scores_of(pick(outcomes, kernel), problem.metric).mean() for kernel in problem.settings.kernel
    }
    return Grouping(ungrouped=means), outcomes
