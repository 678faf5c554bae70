"""Findings that need the table itself, and so cannot be decided again from saved results."""

from itertools import combinations

import numpy as np

from reportgen.results.exploration import Exploration
from reportgen.results.saved import DatasetResults
from reportgen.study.findings.rule import Found, Values, contrast, found
from reportgen.study.prepare import Table, encoded_columns, whole_table
from reportgen.study.problem import Problem
from reportgen.study.splits import FLATTERING_COPIES

SMALL_TABLE = 50


def of_table(problem: Problem, results: DatasetResults) -> list[Values]:
    return [*_cautions(problem), *_separation(problem, results.exploration)]


def _cautions(problem: Problem) -> Found:
    counts, data = np.bincount(problem.y), problem.data
    if problem.metric == "balanced_accuracy":
        yield found(
            "class_imbalance",
            largest=problem.classes[counts.argmax()],
            smallest=problem.classes[counts.argmin()],
            ratio=float(counts.max() / counts.min()),
        )
    if rare := [name for name, n in zip(problem.classes, counts, strict=True) if n < problem.plan.folds]:
        yield found("rare_classes", classes=rare)
    if problem.copies:
        grouped, many = problem.plan.grouped, problem.copies > FLATTERING_COPIES * len(data.X)
        yield found("duplicate_rows", copies=problem.copies, grouped=grouped, forced=many and not grouped)
    if len(data.X) < SMALL_TABLE and problem.splits:
        yield found("small_table", rows=len(data.X))
    if len(data.features) > len(data.X):
        yield found("wide_table", features=len(data.features), rows=len(data.X))
    if constant := [
        f.name for f, span in zip(data.features, np.ptp(data.X, axis=0), strict=True) if span == 0
    ]:
        yield found("constant_features", columns=constant)


def _separation(problem: Problem, exploration: Exploration) -> Found:
    """The class pairs that one column of the pair plot tells apart best and worst, over all rows."""
    data, y = problem.data, problem.data.y
    columns = [name for _, name in encoded_columns(data.features)]
    points = whole_table(data)[:, [columns.index(name) for name in exploration.pairs.names]]
    by_class = [np.sort(points[y == label], axis=0).T for label in range(len(exploration.classes))]
    pairs: list[Values] = []
    for a, b in combinations(range(len(by_class)), 2):
        shares = [_share_above(*both) for both in zip(by_class[a], by_class[b], strict=True)]
        at = int(np.abs(np.array(shares) - 0.5).argmax())
        higher, lower = (a, b) if shares[at] >= 0.5 else (b, a)
        pairs.append(
            {
                "higher": exploration.classes[higher],
                "lower": exploration.classes[lower],
                "column": exploration.pairs.names[at],
                "share": max(shares[at], 1 - shares[at]),
            }
        )
    pairs.sort(key=lambda pair: pair["share"], reverse=True)
    yield contrast(pairs[0], pairs[-1] if len(pairs) > 1 else None)


def _share_above(values: Table, others: Table) -> float:
    """The share of pairs, one of each, in which the first is larger; a tie counts half."""
    below = np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")
    return float(below.sum() / (2 * len(values) * len(others)))
