"""Looks for a feature that nearly gives the label away, and scores the best kernel without it."""

from dataclasses import replace

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from reportgen.results.experiments import Leak
from reportgen.study.candidates import our_solver
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.experiments.tuning import tune_on
from reportgen.study.findings.rule import GIVEN_AWAY
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baselines, score, scores_of
from reportgen.study.splits import Rows, Split
from reportgen.wording import later

MOST_SUSPECTS = 3
# The share of the baseline's errors that one feature must remove.
TELLING = 0.8


@experiment(later("leaving a telling feature out"))
def run(progress: Progress) -> tuple[Leak | None, list[Outcome]]:
    problem, data = progress.problem, progress.problem.data
    folds = problem.splits[: problem.plan.folds]
    errors = 1 - baselines(problem, folds, problem.metric).mean()
    alone = {at: float(np.mean([_alone(problem, at, fold) for fold in folds])) for at in _suspects(problem)}
    telling = sorted(
        (at for at in alone if 1 - alone[at] <= (1 - TELLING) * errors), key=lambda at: -alone[at]
    )
    left_out = telling[:1] + [at for at in telling[1:] if 1 - alone[at] <= (1 - GIVEN_AWAY) * errors]
    kept = [at for at in range(len(data.features)) if at not in left_out]
    if not left_out or not kept:
        return None, []
    best = progress.headline.ranked[0]
    without = replace(
        problem, data=data.only(kept), settings=problem.settings.model_copy(update={"kernel": (best.kernel,)})
    )
    splits = problem.splits[: len(best.values)]
    if progress.headline is progress.given:
        outcomes = [one[0] for one in on_splits(our_solver, without, splits, "without")]
    else:
        outcomes = [one[0].outcome for one in on_splits(tune_on, without, splits, [best.kernel], "without")]
    part = Leak(
        alone={data.features[at].name: alone[at] for at in left_out},
        kernel=best.kernel,
        score=best.score.mean,
        score_without=scores_of(outcomes, problem.metric).mean(),
    )
    return part, outcomes


def _suspects(problem: Problem) -> list[int]:
    """Sorted by a telling feature, the rows fall into few runs of one class."""
    # Shuffled, so that equal values do not inherit the order of a file that is sorted by class.
    order = np.random.default_rng(problem.settings.seed).permutation(len(problem.y))
    y, breaks = problem.y[order], []
    for feature, column in zip(problem.data.features, problem.data.X.T, strict=True):
        values = _commonest_class(column[order], y, slice(None)) if feature.categories else column[order]
        breaks.append(np.count_nonzero(np.diff(y[np.argsort(values, kind="stable")])))
    return np.argsort(breaks, kind="stable")[:MOST_SUSPECTS].tolist()  # type: ignore[no-any-return]


def _alone(problem: Problem, at: int, split: Split) -> float:
    """By each category's commonest class, or by a threshold between each two classes."""
    column, y = problem.data.X[:, at], problem.y
    if problem.data.features[at].categories:
        predicted = _commonest_class(column, y, split.train)[split.test]
    else:
        ranks = np.unique(column, return_inverse=True)[1][:, None]  # a missing value ranks last
        leaves = len(problem.classes) + int(np.isnan(column).any())
        weights = "balanced" if problem.metric == "balanced_accuracy" else None
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, class_weight=weights, random_state=0)
        predicted = tree.fit(ranks[split.train], y[split.train]).predict(ranks[split.test])
    return float(score(problem.metric, y[split.test], predicted))


def _commonest_class(categories: Table, y: Rows, learnt_from: Rows | slice) -> Rows:
    levels = np.unique(np.nan_to_num(categories, nan=-1), return_inverse=True)[1]
    counts = np.zeros((levels.max() + 1, y.max() + 1))
    np.add.at(counts, (levels[learnt_from], y[learnt_from]), 1)
    commonest: Rows = counts.argmax(axis=1)[levels]
    return commonest
