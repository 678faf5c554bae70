"""The rows and columns that a study used, as a zip holds them: CSV files, and how they were read.

The record lets them be read back exactly, with none of the guesses that a table of the user's needs.
"""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from reportgen.data.dataset import Dataset, Feature, Given, Origin
from reportgen.data.naming import distinct
from reportgen.data.sources import fingerprint, read_bytes
from reportgen.data.spreadsheet import Cell, inert, to_csv
from reportgen.errors import InputError
from reportgen.spec import Reading, Record
from reportgen.wording import tr

RECORD = ".json"  # after the table's whole name
OTHER = "(not in training)"


class Part(Record):
    sha256: str
    numbers: tuple[int, ...]  # none where they are 1, 2, 3 and so on


class Packed(Record):
    reading: dict[str, Any]
    name: str
    origin: Origin
    features: tuple[Feature, ...]
    classes: tuple[str, ...]
    image: tuple[int, int] | None
    parts: dict[str, Part]  # "train", and any given rows


def _reading(reading: Reading) -> dict[str, Any]:
    """The options that chose the rows and columns. A sample is drawn already, whatever the seed."""
    return reading.model_dump(mode="json", include=set(Reading.model_fields) - {"seed", "test_size"})


def _file(table: Path, role: str) -> Path:
    return table if role == "train" else table.with_name(f"{table.stem}-{role}.csv")


def pack_table(data: Dataset, reading: Reading, name: str) -> dict[str, bytes]:
    """Files by name. `name` is the training rows', and ends in .csv."""
    target, files, parts = data.origin.target, {}, {}
    extra = distinct(
        [target if isinstance(target, str) else "label", "group"], "{} ({})", [f.name for f in data.features]
    )
    tables: dict[str, Dataset | Given] = {"train": data, **data.given}
    for role, rows in tables.items():
        columns: dict[str, list[Cell]] = {
            f.name: _cells(x, f.categories) for f, x in zip(data.features, rows.X.T, strict=True)
        }
        if rows.y is not None:
            columns[extra[0]] = _cells(rows.y, data.classes)
        if rows is data and data.groups is not None:
            # Numbered as they first appear, since the order of the names would tell something of them.
            _, first, group = np.unique(data.groups, return_index=True, return_inverse=True)
            columns[extra[1]] = [f"G{code + 1}" for code in first.argsort().argsort()[group]]
        files[_file(Path(name), role).name] = content = to_csv(
            [list(columns), *zip(*columns.values(), strict=True)]
        )
        counted = rows.numbers[-1] == len(rows.numbers)
        parts[role] = Part(sha256=_digest(content), numbers=() if counted else rows.numbers.tolist())
    fields = {key: getattr(data, key) for key in ("name", "origin", "features", "classes", "image")}
    return files | {
        name + RECORD: Packed(reading=_reading(reading), parts=parts, **fields).model_dump_json().encode()
    }


def _cells(values: NDArray[Any], names: tuple[str, ...]) -> list[Cell]:
    if names:
        return [
            None if code != code else names[int(code)] if 0 <= code < len(names) else OTHER
            for code in values.tolist()
        ]
    return [None if x != x else int(x) if x.is_integer() and abs(x) < 1e15 else x for x in values.tolist()]


def _digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends


def record_of(source: object) -> Packed | None:
    """If the source is a table out of a zip."""
    path = Path(f"{source}{RECORD}") if isinstance(source, str | Path) else None
    try:
        return Packed.model_validate_json(read_bytes(path)) if path and path.is_file() else None
    except ValidationError:
        return None


def fingerprints(datasets: Sequence[Any], given: Iterable[Any]) -> list[tuple[str | None, str | bool | None]]:
    """The file name and digest of every table that a study reads, those packed beside a dataset included."""
    beside = (file for one in datasets if (record := record_of(one)) for file in _files_of(one, record))
    return [
        (
            Path(table).name if isinstance(table, str | Path) else None,
            table if table is None or table is False else fingerprint(table),
        )
        for table in (*datasets, *given, *beside)
    ]


def _files_of(source: str | Path, record: Packed) -> Iterator[Path]:
    yield from (_file(Path(source), role) for role in ("train", "validation", "test") if role in record.parts)
    yield Path(f"{source}{RECORD}")


def unpack_table(
    source: str | Path, record: Packed, reading: Reading, given: Mapping[str, Any]
) -> Dataset | None:
    """None if other options now choose the rows and columns, so that it must be read as any table is."""
    if _reading(reading) != record.reading:
        return None
    origin, parts = record.origin, dict[str, Any]()
    for role in (
        "train",
        *(role for role in ("validation", "test") if role in record.parts and role not in given),
    ):
        path, part = _file(Path(source), role), record.parts[role]
        content = read_bytes(path)
        try:
            parts[role] = X, *_ = _rows(content, record)
        except (ValueError, LookupError, csv.Error) as error:
            raise InputError(
                tr(
                    "{} has changed since it was packed ({}). Restore it or, "
                    "to read it as a new table, delete {}{}.",
                    path,
                    str(error)[:60],
                    Path(source).name,
                    RECORD,
                )
            ) from None
        if _digest(content) != part.sha256:
            origin = origin.model_copy(update={"sha256": _digest(content)})
        numbers = np.array(part.numbers) if len(part.numbers) == len(X) else np.arange(1, len(X) + 1)
        parts[role] += (numbers,)
    X, y, groups, numbers = parts.pop("train")
    origin = origin.model_copy(update={"given": {role: origin.given[role] for role in parts}})
    data = Dataset(record.name, origin, record.features, record.classes, X, y, numbers, groups, record.image)
    return replace(
        data,
        given={role: Given(X, y, numbers, data.repeated_in(X)) for role, (X, y, _, numbers) in parts.items()},
    )


def _rows(content: bytes, record: Packed) -> Any:
    """X, y and the groups."""
    _, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    columns, width = list(zip(*filter(None, rows), strict=True)), len(record.features)

    def coded(cells: tuple[str, ...], names: tuple[str, ...], other: int) -> list[float]:
        codes = {OTHER: other, "": np.nan} | {inert(name): at for at, name in enumerate(names)}
        return [codes[cell] if names else float(cell or "nan") for cell in cells]

    X = np.column_stack(
        [coded(columns[at], f.categories, -1) for at, f in enumerate(record.features)]
    ).astype(np.float64)
    y = [
        np.array(list(map(int, coded(cells, record.classes, len(record.classes)))), np.intp)
        for cells in columns[width:][:1]
    ]
    groups = [np.unique(cells, return_inverse=True)[1] for cells in columns[width + 1 :][:1]]
    return X, next(iter(y), None), next(iter(groups), None)
