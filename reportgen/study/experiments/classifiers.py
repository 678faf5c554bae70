"""Other classifiers beside the SVM: on its splits, tuned inside them as it is, and under the same tests."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.results.assignment import Classifiers
from reportgen.study.candidates import ours
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits, on_splits_apart
from reportgen.study.experiments.contrasts import Key, contrast
from reportgen.study.experiments.tuning import inner_trials, tune_on
from reportgen.study.findings.models import standing
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.rivals import RIVALS, rival
from reportgen.study.scores import Outcome, fit_score, pick
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.wording import later

INNER_FOLDS = 3
SMALL_CELLS = 100_000


@experiment(later("other classifiers"))
def run(progress: Progress) -> tuple[Classifiers | None, list[Outcome]]:
    problem, tuning = progress.problem, progress.parts["tuning"]
    if not problem.settings.compare:
        return None, []
    tuned = bool(tuning and tuning.comparison and problem.inner(problem.holdout))
    best = standing(tuning.comparison if tuned else progress.given)
    splits, svm = problem.splits[: best["splits"]], ("svm", best["best"])
    # On a small table, forests and networks spend seconds in Python itself.
    in_python = tuned and {"forest", "mlp"} & set(problem.settings.compare) and problem.X.size <= SMALL_CELLS
    found = (on_splits_apart if in_python else on_splits)(_on_split, problem, [*splits, None], tuned)
    worked = found.pop()
    runs: dict[Key, list[Outcome]] = {
        svm: pick(progress.fitted("tuned" if tuned else "kernels", len(splits)), svm[1])
    }
    # On the worked example too, the SVM is tuned if the others are.
    if tuned and not problem.settings.lists:
        own = tune_on(problem, problem.holdout, [svm[1]], "holdout_tuned")[0].outcome
    else:
        setting = next(one for one in progress.worked if one.kernel == svm[1])
        own = Trial.of(problem, problem.holdout, "holdout").run(ours(setting))[0]
    more: dict[Key, dict[str, Any]] = {svm: {"correct": own.right}}
    for name in problem.settings.compare:
        runs[name, None] = [one[name][0] for one in found]
        usual = Counter(one[name][1] for one in found).most_common(1)[0][0]
        more[name, None] = {"correct": worked[name][0].right, "choice": f"{RIVALS[name].parameter} = {usual}"}
    part = Classifiers(
        **contrast(problem, runs, {key: svm for key in runs if key != svm}, more),
        inner_folds=min(INNER_FOLDS, len(problem.inner(splits[0]))) if tuned else 0,
        tried={name: len(RIVALS[name].values) for name in problem.settings.compare},
    )
    return part, [outcome for one in (*found, worked) for outcome, _ in one.values()]


def _on_split(problem: Problem, split: Split | None, tuned: bool) -> dict[str, tuple[Outcome, Any]]:
    """Each classifier's fit, and the value that it chose. None stands for the worked example."""
    trial, found = Trial.of(problem, split or problem.holdout, "compare" if split else "holdout"), {}
    folds = inner_trials(problem, trial.split)[:INNER_FOLDS] if tuned else []
    for name in problem.settings.compare:
        values = RIVALS[name].values
        means = [
            np.mean(
                [
                    fit_score(
                        fold.run(replace(rival(name, value), scores_training=False))[0].fit, problem.metric
                    )
                    for fold in folds
                ]
            )
            for value in (values if folds else ())
        ]
        chosen = values[int(np.argmax(np.round(means, 12))) if means else 0]
        found[name] = trial.run(rival(name, chosen))[0], chosen
    return found
