"""Gives the data and the splits to the functions in the user's files of experiments."""

from typing import Any

import joblib

from reportgen.errors import InputError
from reportgen.own.experimenting import experiment_names, run_experiment
from reportgen.results.assignment import Authored, Output
from reportgen.study.catalogue import experiment
from reportgen.study.prepare import encoded_columns, prepare, whole_table
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome
from reportgen.wording import later, tr


@experiment(later("your experiments"), resamples=False, runs_own=True)
def run(progress: Progress) -> tuple[Authored | None, list[Outcome]]:
    workbench = progress.workbench
    if not workbench or not workbench.experiments:
        return None, []
    offered, outputs = _offered(progress.problem), list[Output]()
    key = joblib.hash(offered)
    for memo in workbench.experiments:
        for name in memo.call("names", "loading", experiment_names, list(offered), short=True):
            if any(one.name.partition(".")[0] == name for one in outputs):
                raise InputError(
                    tr("{}: another file also has an experiment {}. Rename one.", memo.program.path, name)
                )
            outputs += memo.call(key + name, name, run_experiment, name, offered, workbench.style)
    return Authored(outputs=tuple(outputs)), []


def _offered(problem: Problem) -> dict[str, Any]:
    data, train = problem.data, problem.holdout.train
    held = {
        "test": problem.holdout.test,
        "validation": train[:0] if problem.validation is None else problem.validation,
    }
    offered: dict[str, Any] = {"X": whole_table(data), "y": problem.y, "y_train": problem.y[train]}
    for role, rows in held.items():
        offered["X_train"], offered[f"X_{role}"] = prepare(
            data.features, data.X[train], problem.X[rows], problem.settings.scale
        )
        offered[f"y_{role}"] = problem.labels[rows]
    return offered | {
        "splits": [(split.train, split.test) for split in problem.splits],
        "classes": list(problem.classes),
        "features": [name for _, name in encoded_columns(data.features)],
        "name": data.name,
        "seed": problem.settings.seed,
    }
