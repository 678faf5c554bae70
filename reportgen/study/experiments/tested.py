"""The chosen model on the given test rows, which have had no part in anything before."""

from dataclasses import replace

import numpy as np

from reportgen.results.assignment import Tested
from reportgen.spec import Setting
from reportgen.study.candidates import Solver, ours
from reportgen.study.catalogue import experiment
from reportgen.study.findings.models import advised
from reportgen.study.problem import Problem, given_rows
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baseline_correct
from reportgen.study.splits import Split
from reportgen.study.statistics import exact_interval
from reportgen.study.trial import Trial
from reportgen.wording import later


@experiment(later("the given test rows"), resamples=False)
def run(progress: Progress) -> tuple[Tested | None, list[Outcome]]:
    problem = progress.problem
    if "test" not in problem.data.given:
        return None, []
    return tested_by(problem, ours, advised(progress.so_far, problem.settings), weighted=problem.weighted)


def tested_by(
    problem: Problem, solver: Solver, setting: Setting, *, weighted: bool
) -> tuple[Tested, list[Outcome]]:
    split, given = (
        Split(0, np.arange(len(problem.y)), given_rows(problem.data)["test"]),
        problem.data.given["test"],
    )
    trial = replace(Trial.of(problem, split, "test"), weighted=weighted)
    outcome, model = trial.run(replace(solver(setting), scores_training=False))
    predicted, fit = trial.classes[model.predict(trial.X_test)], outcome.fit
    part = Tested(solver=fit.solver, setting=setting, n_train=fit.n_train, n_test=fit.n_test)
    if given.y is None:
        return part.model_copy(update={"predictions": tuple(predicted.tolist())}), []
    scores = {
        "correct": fit.correct,
        "balanced_accuracy": fit.balanced_accuracy,
        "baseline_correct": baseline_correct(problem, split),
        "interval": exact_interval(fit.correct, fit.n_test),
        "repeats": int(given.repeated.sum()),
        "fresh_correct": int(np.count_nonzero((predicted == trial.y_test)[~given.repeated])),
    }
    return part.model_copy(update=scores), [outcome]
