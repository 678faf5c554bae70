"""The datasets that need no file.

Sonar is by R. P. Gorman and T. J. Sejnowski (Neural Networks 1, 75-89, 1988), from the UCI Machine
Learning Repository, doi:10.24432/C5T01Q. The others come with scikit-learn.
"""

import hashlib
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from reportgen.data.dataset import Dataset, DroppedColumn, DroppedRows, Feature, Origin
from reportgen.data.naming import find_column
from reportgen.data.sampling import chosen_classes, sample_rows
from reportgen.errors import InputError
from reportgen.spec import Reading
from reportgen.wording import tr

DECIMALS = 6  # of generated points, whose last bits depend on the platform's sine


def load_builtin(source: str, name: str, reading: Reading) -> tuple[Dataset, dict[int, str]]:
    """The dataset and the names of all its columns, dropped ones too."""
    X, y, feature_names, classes = _values(source)
    columns = dict(enumerate(map(str, feature_names), 1))
    dropped = {find_column(wanted, columns) for wanted in reading.drop}
    kept = [position for position in columns if position not in dropped]
    if not kept:
        raise InputError(tr("--drop leaves no feature. Keep at least one."))
    chosen = chosen_classes(list(map(str, classes)), reading)
    codes, wanted = (np.cumsum(chosen) - 1)[y], np.flatnonzero(chosen[y])
    rows = wanted[sample_rows(codes[wanted], reading)]
    left_out = (
        DroppedRows(reason="other_class", count=len(y) - len(wanted)),
        DroppedRows(reason="not_sampled", count=len(wanted) - len(rows)),
    )
    origin = Origin(
        kind="builtin",
        source=source,
        sha256=hashlib.sha256(np.column_stack([X, y]).astype("<f8").tobytes()).hexdigest(),
        target=None,
        target_rule="format",
        dropped_columns=tuple(
            DroppedColumn(column=columns[position], reason="requested")
            for position in columns
            if position in dropped
        ),
        dropped_rows=tuple(some for some in left_out if some.count),
    )
    dataset = Dataset(
        name=name,
        origin=origin,
        features=tuple(Feature(name=columns[position], position=position) for position in kept),
        classes=tuple(np.array(classes, dtype=str)[chosen].tolist()),
        X=np.ascontiguousarray(X[np.ix_(rows, np.array(kept) - 1)], dtype=np.float64),
        y=codes[rows].astype(np.intp),
        numbers=rows + 1,
        image=(8, 8) if source == "digits" and not dropped else None,
    )
    return dataset, columns


def _values(source: str) -> tuple[NDArray[np.float64], NDArray[np.intp], Sequence[str], Sequence[str]]:
    if source == "sonar":
        lines = files("reportgen.data").joinpath("sonar.csv").read_text("ascii").splitlines()
        header, *rows = (line.split(",") for line in lines)
        classes, y = np.unique([row[-1] for row in rows], return_inverse=True)
        return np.array([row[:-1] for row in rows], dtype=np.float64), y, header[:-1], classes.tolist()

    from sklearn import datasets

    if source == "moons":
        X, y = datasets.make_moons(300, noise=0.25, random_state=0)
        return X.round(DECIMALS), y, ("x1", "x2"), ("upper", "lower")
    if source == "circles":
        X, y = datasets.make_circles(300, noise=0.1, factor=0.5, random_state=0)
        return X.round(DECIMALS), y, ("x1", "x2"), ("outer", "inner")
    bunch = getattr(datasets, f"load_{source.replace('-', '_')}")()
    return bunch.data, bunch.target, bunch.feature_names, bunch.target_names
