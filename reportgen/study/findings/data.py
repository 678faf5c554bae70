"""Findings about the features and their plots."""

from itertools import combinations

import numpy as np

from reportgen.results.saved import DatasetResults
from reportgen.spec import Study
from reportgen.study.findings.rule import Found, about, found

WEAK_SEPARATION = 0.02
UNEQUAL_SCALES = 3
STRONG_CORRELATION = 0.8
APART = 0.9


@about("exploration")
def features(results: DatasetResults, settings: Study) -> Found:
    top = results.exploration.most_telling[0]
    weak = top.separation < WEAK_SEPARATION
    yield found(
        "feature_ranking", column=top.name, share=top.separation, weak=weak, threshold=WEAK_SEPARATION
    )
    spreads = [feature.sd for feature in results.exploration.features if feature.sd]
    if spreads and max(spreads) >= UNEQUAL_SCALES * min(spreads):
        yield found("unequal_scales", ratio=max(spreads) / min(spreads))


@about("exploration")
def correlation(results: DatasetResults, settings: Study) -> Found:
    exploration = results.exploration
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


@about("exploration")
def radviz(results: DatasetResults, settings: Study) -> Found:
    exploration = results.exploration
    if len(exploration.radviz.names) > 2:
        points, y = exploration.radviz_points(), np.array(exploration.point_classes)
        centres = np.array([points[y == label].mean(axis=0) for label in range(len(exploration.classes))])
        home = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1) == y
        share, baseline = float(home.mean()), float(np.bincount(y).max() / len(y))
        yield found(
            "radviz_grouping", share=share, baseline=baseline, apart=share >= APART and share > baseline
        )
