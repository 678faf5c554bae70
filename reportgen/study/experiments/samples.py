"""The worked example by row: its support vectors and its mistakes, and for pixels their images."""

from math import inf

import numpy as np

from reportgen.results.assignment import Image, Mistake, Samples, SupportVector
from reportgen.study.candidates import ours
from reportgen.study.catalogue import experiment
from reportgen.study.experiments.holdout import Trained, train_each
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome
from reportgen.study.splits import Rows, subset
from reportgen.study.trial import Trial
from reportgen.wording import later

MOST_IMAGES = 30
AT_BOUND = 1 - 1e-6


@experiment(later("support vectors and mistakes"), resamples=False)
def run(progress: Progress) -> tuple[Samples | None, list[Outcome]]:
    problem = progress.problem
    if not (problem.settings.details or problem.scored_on == "training" or problem.data.image):
        return None, []
    trial = Trial.of(problem, problem.holdout, "holdout")
    return samples_of(trial, train_each(trial, ours, progress.worked), progress.parts["holdout"].featured), []


def samples_of(trial: Trial, trained: dict[str, Trained], featured: str) -> Samples:
    problem = trial.problem
    support = {
        kernel: _support(trial, one) for kernel, one in trained.items() if one.model.support is not None
    }
    mistakes = {kernel: _mistakes(trial, one) for kernel, one in trained.items()}
    images = {}
    if problem.data.image:
        train, test = (
            dict(zip(problem.numbers[rows].tolist(), rows, strict=True))
            for rows in (trial.split.train, trial.split.test)
        )
        few = subset(trial.split.train, problem.y, MOST_IMAGES, problem.settings.seed, least=MOST_IMAGES)
        heaviest = sorted(support.get(featured, ()), key=lambda one: -round(one.alpha, 6))[:MOST_IMAGES]
        images = {
            "examples": [_image(problem, row) for row in _by_class(problem, few)],
            "support": [
                _image(problem, row)
                for row in _by_class(problem, np.array([train[one.row] for one in heaviest], np.intp))
            ],
            "mistakes": [
                _image(problem, test[one.row], one.predicted) for one in mistakes[featured][:MOST_IMAGES]
            ],
        }
    return Samples(
        solver=trained[featured].outcome.fit.solver,
        featured=featured,
        classes=problem.classes,
        support=support,
        mistakes=mistakes,
        shape=problem.data.image,
        images={name: tuple(some) for name, some in images.items() if some},
    )


def _support(trial: Trial, trained: Trained) -> tuple[SupportVector, ...]:
    alpha, bounded = np.zeros(len(trial.codes)), np.zeros(len(trial.codes), bool)
    contests, C = trained.model.contests, trained.outcome.fit.C or inf
    sources = trial.each_against_rest() if contests.against_rest else [trial] * len(contests.sides)
    for part, source in zip(trained.model.parts(), sources, strict=True):
        bounds = C * (1 if source.weights is None else source.weights[part.rows])
        alpha[part.rows] = np.maximum(alpha[part.rows], np.abs(part.signed))
        bounded[part.rows] |= np.abs(part.signed) >= AT_BOUND * bounds
    numbers, labels = trial.problem.numbers[trial.split.train], trial.classes[trial.codes]
    return tuple(
        SupportVector(row=numbers[at], label=labels[at], alpha=alpha[at], bounded=bounded[at])
        for at in sorted(np.flatnonzero(alpha), key=numbers.__getitem__)
    )


def _mistakes(trial: Trial, trained: Trained) -> tuple[Mistake, ...]:
    problem, rows = trial.problem, trial.split.test
    predicted = trial.classes[trained.model.predict(trial.X_test)]
    return tuple(
        Mistake(row=problem.numbers[rows[at]], label=_label(problem, rows[at]), predicted=predicted[at])
        for at in sorted(np.flatnonzero(predicted != trial.y_test), key=rows.__getitem__)
    )


def _label(problem: Problem, row: int) -> int | None:
    return int(problem.labels[row]) if problem.labels[row] < len(problem.classes) else None


def _by_class(problem: Problem, rows: Rows) -> Rows:
    return rows[np.argsort(problem.labels[rows], kind="stable")]


def _image(problem: Problem, row: int, predicted: int | None = None) -> Image:
    low, high = problem.value_range
    shades = np.nan_to_num((problem.X[row] - low) / (high - low or 1)).clip(0, 1) * 255
    return Image(
        row=problem.numbers[row],
        label=_label(problem, row),
        predicted=predicted,
        shades=bytes(shades.round().astype(np.uint8)).hex(),
    )
