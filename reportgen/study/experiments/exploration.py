"""Describes the whole table. Features are ranked here for display only; no model sees the ranking."""

import numpy as np
from numpy.typing import NDArray

from reportgen.data.dataset import Feature
from reportgen.results.exploration import Columns, Exploration, FeatureSummary
from reportgen.study.catalogue import experiment
from reportgen.study.prepare import Table, encoded_columns, whole_table
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome
from reportgen.study.splits import Rows, subset
from reportgen.wording import later

PLOTTED_ROWS = 600
HEATMAP_FEATURES, RADVIZ_FEATURES, PAIR_FEATURES = 12, 8, 4


def _varied(X: Table) -> NDArray[np.bool_]:
    """The square of a narrower range would underflow."""
    return np.asarray(np.ptp(X, axis=0) > 1e-150)


def separation(X: Table, y: Rows) -> Table:
    """R²: the share of each column's variance that lies between the class means."""
    centred = X - X.mean(axis=0)
    between = sum(centred[y == c].sum(axis=0) ** 2 / np.count_nonzero(y == c) for c in np.unique(y))
    total = np.where(_varied(X), (centred**2).sum(axis=0), np.inf)
    shares: Table = (between / total).round(10)  # so that rounding does not reorder equal columns
    return shares


@experiment(later("exploring"), resamples=False)
def run(progress: Progress) -> tuple[Exploration, list[Outcome]]:
    return _explore(progress.problem), []


def _explore(problem: Problem) -> Exploration:
    data = problem.data
    X = whole_table(data)
    columns, shares = encoded_columns(data.features), separation(X, data.y)
    ranked = np.argsort(-shares, kind="stable").tolist()
    # A categorical feature is shown by its most telling category.
    best: dict[int, int] = {}
    for column in ranked:
        best.setdefault(columns[column][0], column)
    varied = _varied(X)
    telling = [column for column in best.values() if varied[column]] or ranked[:1]
    numeric = [column for column in telling if not data.features[columns[column][0]].categories]
    scattered = numeric if len(numeric) > 1 else telling
    asked = [best[at] for at in problem.plotted]
    paired = list(dict.fromkeys(asked + scattered))[: max(2, len(asked)) if asked else PAIR_FEATURES]
    anchors = asked if len(asked) > 2 else sorted(telling[:RADVIZ_FEATURES])
    heat = sorted(telling[:HEATMAP_FEATURES])
    rows = subset(np.arange(len(X)), data.y, PLOTTED_ROWS, problem.settings.seed)

    def shown(chosen: list[int], values: Table) -> Columns:
        return Columns(names=tuple(columns[c][1] for c in chosen), values=values[rows].tolist())

    pulls = X[:, anchors] - X[:, anchors].min(axis=0)
    return Exploration(
        classes=data.classes,
        class_counts=np.bincount(data.y).tolist(),
        features=tuple(
            _summarise(feature, data.X[:, at], shares[best[at]]) for at, feature in enumerate(data.features)
        ),
        encoded_width=len(columns),
        correlated=tuple(columns[column][1] for column in heat),
        correlation=np.corrcoef(X[:, heat].T).round(10).tolist() if len(heat) > 1 else ((1.0,),),
        point_classes=data.y[rows].tolist(),
        radviz=shown(anchors, (pulls / np.where(varied[anchors], pulls.max(axis=0), 1)).round(5)),
        pairs=shown(paired, X[:, paired]),
    )


def _summarise(feature: Feature, column: Table, share: float) -> FeatureSummary:
    known = column[~np.isnan(column)]
    summary = FeatureSummary(
        name=feature.name,
        missing=len(column) - len(known),
        separation=share,
        categories=len(feature.categories),
    )
    if feature.categories or len(known) < 2:
        return summary
    measures = {"mean": known.mean(), "sd": known.std(ddof=1), "median": np.median(known)}
    measures |= {"low": known.min(), "high": known.max()}
    return summary.model_copy(update={name: float(value) for name, value in measures.items()})
