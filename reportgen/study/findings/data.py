"""Findings about the table itself."""

from itertools import combinations

import numpy as np

from reportgen.results.exploration import Exploration
from reportgen.study.findings.rule import Found, Values, found
from reportgen.study.prepare import Table, encoded_columns, whole_table
from reportgen.study.problem import Problem
from reportgen.study.splits import FLATTERING_COPIES, Rows

SMALL_TABLE = 50
STRONG_CORRELATION = 0.8
LEAK_SLACK = 0.02


def table(problem: Problem) -> Found:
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
    if len(data.X) < SMALL_TABLE:
        yield found("small_table", rows=len(data.X))
    if len(data.features) > len(data.X):
        yield found("wide_table", features=len(data.features), rows=len(data.X))
    if constant := [
        f.name for f, span in zip(data.features, np.ptp(data.X, axis=0), strict=True) if span == 0
    ]:
        yield found("constant_features", columns=constant)


def leak(problem: Problem) -> Found:
    """Sorted by a leaking feature, the rows fall into about one run for each class."""
    # Shuffled, so that equal values do not inherit the order of a file that is sorted by class.
    order = np.random.default_rng(problem.settings.seed).permutation(len(problem.y))
    y, n_classes = problem.y[order], len(problem.classes)
    allowed = n_classes - 1 + LEAK_SLACK * (len(y) - np.bincount(y).max())
    breaks = {}
    for feature, column in zip(problem.data.features, problem.data.X.T, strict=True):
        values = _commonest_class(column[order], y) if feature.categories else column[order]
        breaks[feature.name] = np.count_nonzero(np.diff(y[np.argsort(values, kind="stable")]))
    for name in sorted(breaks, key=breaks.__getitem__)[:3]:
        if breaks[name] <= allowed:
            yield found("possible_leak", column=name)


def _commonest_class(categories: Table, y: Rows) -> Rows:
    levels = np.unique(np.nan_to_num(categories, nan=-1), return_inverse=True)[1]
    counts = np.zeros((levels.max() + 1, y.max() + 1))
    np.add.at(counts, (levels, y), 1)
    commonest: Rows = counts.argmax(axis=1)[levels]
    return commonest


def correlation(exploration: Exploration) -> Found:
    names, r = exploration.correlated, exploration.correlation
    if pairs := list(combinations(range(len(names)), 2)):
        a, b = max(pairs, key=lambda pair: abs(r[pair[0]][pair[1]]))
        yield found(
            "correlation",
            first=names[a],
            second=names[b],
            r=r[a][b],
            strong=sum(abs(r[i][j]) >= STRONG_CORRELATION for i, j in pairs),
            pairs=len(pairs),
            threshold=STRONG_CORRELATION,
        )


def separation(problem: Problem, exploration: Exploration) -> Found:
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
    yield found("class_separation", easiest=pairs[0], hardest=pairs[-1] if len(pairs) > 1 else None)


def _share_above(values: Table, others: Table) -> float:
    """The share of pairs, one of each, in which the first is larger; a tie counts half."""
    below = np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")
    return float(below.sum() / (2 * len(values) * len(others)))


def radviz(exploration: Exploration) -> Found:
    if len(exploration.radviz.names) > 2:
        points, y = exploration.radviz_points(), np.array(exploration.point_classes)
        centres = np.array([points[y == label].mean(axis=0) for label in range(len(exploration.classes))])
        home = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1) == y
        yield found(
            "radviz_grouping", share=float(home.mean()), baseline=float(np.bincount(y).max() / len(y))
        )
