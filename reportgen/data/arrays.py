"""Reads the formats that hold named arrays: MATLAB's and NumPy's."""

import io
import math
import re
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import issparse

from reportgen.data.dataset import Layout
from reportgen.data.limits import MIN_ROWS, check_table
from reportgen.data.table import LABEL_APART, RawColumn, Table, pack
from reportgen.data.vocabulary import label_rank
from reportgen.errors import InputError
from reportgen.wording import tr

Shapes = Mapping[str, tuple[int, ...]]
_ROLES = {
    "validation": "validation|valid|val|cv|dev",
    "test": "testing|test|te",
    "train": "training|train|tr",
}
_FEATURES = "x|data|features?|fea|images?"


def read_matlab(data: bytes, sample: int | None) -> Table:
    from scipy.io import loadmat, whosmat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError(
            tr("MATLAB's version 7.3 files cannot be read. Save it with save(name, 'X', 'y', '-v7').")
        )
    shapes = {
        name: shape
        for name, shape, kind in whosmat(io.BytesIO(data))
        if kind not in ("cell", "struct") or _is_vector(shape)
    }

    def read(name: str) -> Any:
        return loadmat(io.BytesIO(data), variable_names=[name], spmatrix=False)[name]

    return _tables("MATLAB", shapes, read, sample)


def read_numpy(data: bytes, sample: int | None) -> Table:
    """An .npy file, or an .npz of several."""
    members = {"the array": data}
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    try:
        arrays = {name: np.load(io.BytesIO(content), allow_pickle=False) for name, content in members.items()}
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise InputError(
            tr(
                "it holds Python objects, and loading those could run code. "
                "Save arrays of numbers or strings."
            )
        ) from None
    return _tables("NumPy", {name: array.shape for name, array in arrays.items()}, arrays.__getitem__, sample)


def columns_of(matrix: Any) -> list[RawColumn]:
    dense = _dense(matrix)
    if dense.dtype.kind in "US":
        return [RawColumn(at, None, pack(cells)) for at, cells in enumerate(dense.astype(str).T.tolist(), 1)]
    by_column = np.asarray(dense, dtype=np.float64, order="F").T
    return [RawColumn(position, None, cells) for position, cells in enumerate(by_column, 1)]


def _tables(kind: str, shapes: Shapes, read: Callable[[str], Any], sample: int | None) -> Table:
    """The training rows. A file that holds only test rows gives those."""
    by_role: dict[str, dict[str, tuple[int, ...]]] = {}
    for name, shape in shapes.items():
        by_role.setdefault(_parts(name)[0], {})[name] = shape
    held = {role: some for role, some in by_role.items() if any(map(_is_matrix, some.values()))}
    main = next((role for role in ("train", "", "test", "validation") if role in held), "")
    table = _table(kind, held.get(main, shapes), read, sample, None)
    width = sum(column.position != LABEL_APART for column in table.columns)
    others = (role for role in ("validation", "test") if role in held and role != main)
    return replace(table, given={role: _table(kind, held[role], read, None, width) for role in others})


def _parts(name: str) -> tuple[str, str]:
    """The role and the rest of a name such as Xval, X_test or trainY."""
    plain = re.sub(r"[\W_]+", "", name.lower())
    for role, words in _ROLES.items():
        known = f"{_FEATURES}|y|labels?|targets?|gnd"
        if match := re.fullmatch(f"({known})(?:{words})|(?:{words})({known})?", plain):
            return role, match[1] or match[2] or "x"
    return "", plain


def _table(
    kind: str, shapes: Shapes, read: Callable[[str], Any], sample: int | None, width: int | None
) -> Table:
    matrices = [name for name, shape in shapes.items() if len(shape) > 1]
    matrix = _one([name for name in matrices if re.fullmatch(_FEATURES, _parts(name)[1])]) or _one(
        [name for name in matrices if _is_matrix(shapes[name]) and max(shapes[name]) >= MIN_ROWS]
    )
    vectors = [
        name
        for name, shape in shapes.items()
        if matrix and name != matrix and _is_vector(shape) and max(shape) in shapes[matrix][:2]
    ]
    label = _one([name for name in vectors if label_rank(_parts(name)[1]) in (0, 1)]) or _one(vectors)
    if matrix is None and len(shapes) == 1:
        matrix = _one(matrices)
    if matrix is None or (label is None and len(shapes) > 1):
        found = ", ".join(f"{name} ({'×'.join(map(str, shape))})" for name, shape in shapes.items())
        raise InputError(
            tr(
                "it is not clear which variables hold features and labels; there are: {}. "
                "Save a matrix X with a row for each sample, and a vector y.",
                found or "none",
            )
        )
    shape = shapes[matrix][0], math.prod(shapes[matrix][1:])  # an image becomes a row of pixels
    turned = max(shapes[label]) != shape[0] if label else shape[0] == width != shape[1]
    height, across = shape[:: -1 if turned else 1]
    check_table(height, across, sample)
    values = read(matrix).reshape(shape)
    if np.iscomplexobj(values):
        raise InputError(
            tr("{} holds complex numbers. Save their real and imaginary parts as columns.", matrix)
        )
    columns = columns_of(values.T if turned else values)
    if label:
        cells = _dense(read(label))
        cells = cells.astype(str) if cells.dtype.kind == "S" else cells
        labels = (np.asarray(cell).item() if np.size(cell) else None for cell in cells.flat)
        columns.insert(0, RawColumn(LABEL_APART, None, pack(labels)))
    described = f"{kind}, features in {matrix} and labels in {label}" if label else f"{kind}, matrix {matrix}"
    return Table(columns, np.arange(1, height + 1), Layout(format=described))


def _is_vector(shape: tuple[int, ...]) -> bool:
    return 1 < math.prod(shape) == max(shape)


def _is_matrix(shape: tuple[int, ...]) -> bool:
    return math.prod(shape) > max(shape, default=1)


def _one(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _dense(matrix: Any) -> Any:
    return matrix.toarray(order="F") if issparse(matrix) else matrix
