"""Reads a pandas DataFrame. Its index is not data."""

from typing import Any

import numpy as np
import pandas as pd

from reportgen.data.limits import check_table
from reportgen.data.naming import clean
from reportgen.data.table import LABEL_APART, RawColumn, Table, pack
from reportgen.errors import InputError
from reportgen.wording import tr

LABELS = "\0labels"  # the column that was y


def frame_of(X: Any, y: Any, features: Any = None, classes: Any = None) -> pd.DataFrame:
    """Of scikit-learn's pair of arrays, with a Bunch's names if there are any."""
    labels = np.asarray(y).squeeze()
    if np.ndim(X) != 2 or labels.shape != np.shape(X)[:1]:
        raise InputError(
            tr(
                "X has the shape {} and y {}. Give a row of X, and one label, for each sample.",
                np.shape(X),
                np.shape(y),
            )
        )
    check_table(len(labels), np.shape(X)[1], sample=1)  # before a sparse X is made dense
    frame = pd.DataFrame(X.toarray() if hasattr(X, "toarray") else X).reset_index(drop=True)
    if not isinstance(X, pd.DataFrame):
        numbered = [f"column {at + 1}" for at in range(frame.shape[1])]
        frame.columns = pd.Index(numbered if features is None else list(features))
    if (
        classes is not None
        and labels.dtype.kind in "iu"
        and 0 <= labels.min() <= labels.max() < len(classes) > 1
    ):
        labels = np.asarray(classes)[labels]
    return pd.concat([frame, pd.Series(labels, name=LABELS)], axis=1)


def _texts(series: "pd.Series[Any]") -> str:
    return pack(None if gap else value for value, gap in zip(series, series.isna(), strict=True))


def read_frame(frame: pd.DataFrame, sample: int | None) -> Table:
    check_table(len(frame), len(frame.columns), sample)
    columns: list[RawColumn] = []
    for position, (key, series) in enumerate(frame.items(), 1):
        header = clean(" ".join(map(str, key)) if isinstance(key, tuple) else str(key))
        if series.dtype.kind == "m":
            series = series.dt.total_seconds()
        if key == LABELS:
            columns.insert(0, RawColumn(LABEL_APART, None, _texts(series)))
        elif series.dtype.kind in "iuf":
            columns.append(RawColumn(position, header, series.to_numpy(dtype=np.float64, na_value=np.nan)))
        else:
            columns.append(
                RawColumn(position, header, _texts(series), isinstance(series.dtype, pd.CategoricalDtype))
            )
    return Table(columns, np.arange(1, len(frame) + 1), None)
