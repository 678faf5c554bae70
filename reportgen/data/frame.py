"""Reads a pandas DataFrame. Its index is not data."""

import numpy as np
import pandas as pd

from reportgen.data.limits import check_table
from reportgen.data.naming import clean
from reportgen.data.table import RawColumn, Table, pack


def read_frame(frame: pd.DataFrame, sample: int | None) -> Table:
    check_table(len(frame), len(frame.columns), sample)
    columns = []
    for position, (key, series) in enumerate(frame.items(), 1):
        header = clean(" ".join(map(str, key)) if isinstance(key, tuple) else str(key))
        if series.dtype.kind in "iuf":
            columns.append(RawColumn(position, header, series.to_numpy(dtype=np.float64, na_value=np.nan)))
        else:
            cells = pack(None if gap else value for value, gap in zip(series, series.isna(), strict=True))
            columns.append(RawColumn(position, header, cells, isinstance(series.dtype, pd.CategoricalDtype)))
    return Table(columns, np.arange(1, len(frame) + 1), None)
