"""The data as the study sees them, for scripts that repeat a report's numbers."""

from typing import Any

from reportgen.config import resolve
from reportgen.data.dataset import Dataset
from reportgen.data.load import load
from reportgen.data.sources import Source
from reportgen.study.prepare import Table
from reportgen.study.problem import pose_all
from reportgen.study.splits import Rows
from reportgen.study.trial import Trial
from reportgen.wording import one_language


@one_language()
def read_table(source: Source, **options: Any) -> Dataset:
    """Any dataset that `build` takes, read as it would be with the same options."""
    spec = resolve({"dataset": [source], **options}, None)
    return load(spec.run.dataset, spec.study, spec.run.given)[0]


@one_language()
def worked_example(source: Source, **options: Any) -> tuple[Table, Table, Rows, Rows]:
    """X_train, X_test, y_train and y_test of the worked example: imputed, encoded and scaled."""
    (problem,) = pose_all([read_table(source, **options)], resolve(options, None).study)
    trial = Trial.of(problem, problem.holdout, "holdout")
    return trial.X_train, trial.X_test, problem.y[problem.holdout.train], trial.y_test
