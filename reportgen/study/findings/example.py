"""Findings about the worked example and the decision regions."""

from collections.abc import Mapping

import numpy as np

from reportgen.results.saved import DatasetResults
from reportgen.spec import Study
from reportgen.study.findings.rule import Found, Values, about, found

FEW_TEST_ROWS = 200
NO_WEIGHT = 1e-3  # the solver's tolerance
FEW_WEIGHTS = 2


def _extremes(values: Mapping[str, float]) -> Values:
    high, low = max(values.values()), min(values.values())
    best, worst = ([name for name, value in values.items() if value == end] for end in (high, low))
    return {"high": high, "low": low, "best": best, "worst": worst, "equal": high == low}


@about("holdout")
def counts(results: DatasetResults, settings: Study) -> Found:
    part = results.holdout
    step = 1 / part.n_test if part.n_test <= FEW_TEST_ROWS and part.scored_on != "training" else None
    yield found("holdout_scores", **_extremes({run.kernel: run.correct for run in part.runs}), step=step)
    if told := {run.kernel: sum(run.n_support) for run in part.runs if run.n_support}:
        yield found("holdout_support", **_extremes(told))


@about("holdout")
def confusion(results: DatasetResults, settings: Study) -> Found:
    holdout = results.holdout
    run = next(run for run in holdout.runs if run.kernel == holdout.featured)
    mistakes = np.array(run.confusion)
    np.fill_diagonal(mistakes, 0)
    if mistakes.any():
        true, predicted = np.unravel_index(mistakes.argmax(), mistakes.shape)
        yield found(
            "confused_classes",
            kernel=run.kernel,
            true=holdout.classes[true],
            predicted=holdout.classes[predicted],
            count=int(mistakes.max()),
            errors=int(mistakes.sum()),
            tied=bool(np.count_nonzero(mistakes == mistakes.max()) > 1),
        )


@about("holdout")
def areas(results: DatasetResults, settings: Study) -> Found:
    if known := {run.kernel: round(run.auc, 3) for run in results.holdout.runs if run.auc is not None}:
        yield found("roc_areas", **_extremes(known))


@about("holdout")
def weights(results: DatasetResults, settings: Study) -> Found:
    if planes := results.holdout.hyperplanes:
        sizes = np.abs([plane.w for plane in planes]).max(axis=0).round(4)
        columns = np.array(results.holdout.columns)
        used = columns[sizes > NO_WEIGHT].tolist()
        yield found(
            "linear_weights",
            heaviest=columns[sizes == sizes.max()].tolist() if used else [],
            only=used if len(used) <= FEW_WEIGHTS and len(used) < len(columns) else [],
        )


@about("regions")
def regions(results: DatasetResults, settings: Study) -> Found:
    part = results.regions
    assert part
    scores = _extremes({model.kernel: model.correct / part.n_test for model in part.models})
    full = max(run.correct for run in results.holdout.runs) / part.n_test
    loses = full - scores["high"] > 1.5 / part.n_test  # more than one row
    yield found(
        "region_scores", **scores, full=full if results.exploration.encoded_width > 2 else None, loses=loses
    )
