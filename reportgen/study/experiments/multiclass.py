"""One against the rest beside one against one."""

from dataclasses import replace
from itertools import chain

import numpy as np

from reportgen.results.assignment import AgainstRest, Multiclass
from reportgen.study.candidates import as_given, ours
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.experiments.contrasts import Key, contrast
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, pick
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.wording import later


@experiment(later("one against the rest"))
def run(progress: Progress) -> tuple[Multiclass | None, list[Outcome]]:
    problem = progress.problem
    if "ovr" not in problem.settings.multiclass or len(problem.classes) < 3:
        return None, []
    main, other = ("ovr", "ovo") if problem.against_rest else ("ovo", "ovr")
    fits = {main: progress.fitted("kernels", len(problem.splits))}
    fits[other] = list(chain(*on_splits(_other_way, problem, problem.splits, other)))
    trial, featured = (
        Trial.of(problem, problem.holdout, f"holdout_{other}"),
        progress.parts["holdout"].featured,
    )
    worked = {
        (scheme, one.kernel): replace(trial, against_rest=scheme == "ovr").run(ours(one))
        for one in progress.worked
        for scheme in ("ovo", "ovr")
    }
    runs: dict[Key, list[Outcome]] = {
        (scheme, kernel): pick(fits[scheme], kernel) for scheme, kernel in worked
    }
    against: dict[Key, Key] = {("ovr", kernel): ("ovo", kernel) for kernel in problem.settings.kernel}
    model = worked["ovr", featured][1]
    seen, unseen = (model.decide(X) >= 0 for X in (trial.X_train, trial.X_test))
    each = tuple(
        AgainstRest(
            label=label,
            train_errors=np.count_nonzero(seen[:, code] != (trial.codes == code)),
            errors=np.count_nonzero(unseen[:, code] != (trial.y_test == label)),
            n_support=len(part.rows),
        )
        for code, (label, part) in enumerate(zip(trial.classes, model.parts(), strict=False))
        if model.contests.against_rest
    )
    fields = contrast(
        problem, runs, against, {key: {"correct": one.right} for key, (one, _) in worked.items()}
    )
    outcomes = fits[other] + [outcome for (scheme, _), (outcome, _) in worked.items() if scheme == other]
    return Multiclass(**fields, kernel=featured, each=each), outcomes


def _other_way(problem: Problem, split: Split, scheme: str) -> list[Outcome]:
    return as_given(replace(Trial.of(problem, split, scheme), against_rest=scheme == "ovr"))
