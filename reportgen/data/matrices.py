"""Reads the formats that keep a matrix of numbers and its labels apart: LIBSVM and MATLAB."""

import io
import math
from typing import Any

import numpy as np
from scipy.io import loadmat, whosmat
from scipy.sparse import issparse

from reportgen.data.dataset import Layout
from reportgen.data.limits import MAX_FEATURES, MIN_ROWS, check_table
from reportgen.data.table import LABEL_APART, RawColumn, Table, pack
from reportgen.data.text import Text
from reportgen.data.vocabulary import label_rank
from reportgen.errors import InputError


def read_libsvm(text: Text, sample: int | None) -> Table:
    from sklearn.datasets import load_svmlight_file

    rows, labels, content = [], [], io.BytesIO()
    for number, line in enumerate(text.lines(), 1):
        if fields := line.partition("#")[0].split():
            rows.append(number)
            labels.append(fields[0])
            index = fields[-1].partition(":")[0] if len(fields) > 1 else ""
            if index.isdecimal() and float(index) > MAX_FEATURES:
                raise InputError(
                    f"row {number} has index {index[:20]}, and the limit is {MAX_FEATURES:,} features. "
                    "Save fewer features; --sample N only reduces the rows."
                )
            check_table(len(rows), len(fields), sample)
            content.write(" ".join(["0", *fields[1:]]).encode() + b"\n")
    content.seek(0)
    try:
        X, _ = load_svmlight_file(content)
    except (ValueError, OverflowError) as error:
        row = rows[content.getvalue().count(b"\n", 0, content.tell()) - 1]
        raise InputError(
            f"row {row} is not in LIBSVM's form ({error}). Write 'label index:value ...' with rising indexes."
        ) from error
    check_table(X.shape[0], X.shape[1], sample)
    columns = [RawColumn(LABEL_APART, None, pack(labels)), *_columns(X)]
    return Table(columns, np.array(rows), Layout(format="LIBSVM", encoding=text.encoding))


def read_matlab(data: bytes, sample: int | None) -> Table:
    if data.startswith(b"MATLAB 7.3"):
        raise InputError(
            "MATLAB's version 7.3 files cannot be read. Save it with save(name, 'X', 'y', '-v7')."
        )
    variables = whosmat(io.BytesIO(data))
    shapes = {name: shape for name, shape, _ in variables}
    numeric = [name for name, shape, kind in variables if len(shape) == 2 and kind not in ("cell", "struct")]
    matrix = _one([name for name in numeric if name.lower() in ("x", "data", "features", "fea")]) or _one(
        [name for name in numeric if min(shapes[name]) > 1 and max(shapes[name]) >= MIN_ROWS]
    )
    vectors = [
        name
        for name, shape in shapes.items()
        if matrix and name != matrix and 1 < math.prod(shape) == max(shape) and max(shape) in shapes[matrix]
    ]
    label = _one([name for name in vectors if label_rank(name) in (0, 1)]) or _one(vectors)
    if matrix is None or (label is None and len(shapes) > 1):
        found = ", ".join(f"{name} ({'×'.join(map(str, shape))})" for name, shape in shapes.items())
        raise InputError(
            f"it is not clear which variables hold features and labels; there are: {found or 'none'}. "
            "Save a matrix X with a row for each sample, and a vector y."
        )
    turned = label is not None and max(shapes[label]) != shapes[matrix][0]
    height, width = shapes[matrix][:: -1 if turned else 1]
    check_table(height, width, sample)
    values = loadmat(io.BytesIO(data), variable_names=[matrix, label or matrix])
    if np.iscomplexobj(values[matrix]):
        raise InputError(f"{matrix} holds complex numbers. Save their real and imaginary parts as columns.")
    columns = _columns(values[matrix].T if turned else values[matrix])
    if label:
        labels = (np.asarray(cell).item() if np.size(cell) else None for cell in _dense(values[label]).flat)
        columns.insert(0, RawColumn(LABEL_APART, None, pack(labels)))
    described = f"MATLAB, features in {matrix} and labels in {label}" if label else f"MATLAB, matrix {matrix}"
    return Table(columns, np.arange(1, height + 1), Layout(format=described))


def _one(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _dense(matrix: Any) -> Any:
    return matrix.toarray(order="F") if issparse(matrix) else matrix


def _columns(matrix: Any) -> list[RawColumn]:
    by_column = np.asarray(_dense(matrix), dtype=np.float64, order="F").T
    return [RawColumn(position, None, cells) for position, cells in enumerate(by_column, 1)]
