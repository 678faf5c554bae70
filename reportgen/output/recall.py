"""Finds the data of a saved study again. Results keep a file's name and digest, but not its path."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from glob import escape
from pathlib import Path, PureWindowsPath
from typing import Any

from reportgen.data.dataset import Dataset, GivenOrigin, Origin
from reportgen.data.packed import record_of
from reportgen.data.sources import Source, fingerprint, is_builtin
from reportgen.errors import InputError, unknown
from reportgen.results.saved import DatasetResults, Results
from reportgen.spec import BUILTIN_DATASETS
from reportgen.wording import tr


class DataChangedError(InputError):
    """A file has the saved name, and other content."""


def saved_options(
    results: Results, folder: Path, offered: Sequence[Source], *, nearby: bool
) -> dict[str, Any]:
    """Those that run the study again, on the `offered` tables or else the folder's own.

    With `nearby`, a file outside it will do too. That must have the saved digest: results can name any file.
    """
    offered = [source for source in offered if not is_builtin(source)]
    packed = {record.name: path for path in sorted(folder.glob("data/*.csv")) if (record := record_of(path))}
    options: dict[str, Any] = results.settings.as_options() | {
        "dataset": [],
        "validation": False,
        "test": False,
    }
    for dataset in results.datasets:
        origin = dataset.origin
        if origin.kind == "builtin" and not is_builtin(origin.source):
            raise InputError(unknown("dataset", origin.source, BUILTIN_DATASETS))
        if dataset.name in packed and not offered:
            options["dataset"].append(packed[dataset.name])
            options |= dict.fromkeys(origin.given)
            continue
        options["dataset"].append(
            origin.source if origin.kind == "builtin" else _find(origin, folder, offered, nearby)
        )
        for role, rows in origin.given.items():
            same = [source for source in offered if fingerprint(source) == rows.sha256]
            if role in ("validation", "test"):
                options[role] = None if rows.kind == "inside" else _find(rows, folder, same, nearby)
    return options | (_read_as_before(results.datasets) if results.migrated else {})


def _read_as_before(datasets: Sequence[DatasetResults]) -> dict[str, Any]:
    """Format 1's label and features stand, where today's rules would ask or choose others."""
    own = [one for one in datasets if one.origin.kind != "builtin"]
    left_out = {column.column for one in own for column in one.origin.dropped_columns}
    targets = {one.origin.target for one in own} - {None}
    keep = [
        feature.name for one in own for feature in one.exploration.features if feature.name not in left_out
    ]
    return {"keep": keep} | ({"target": targets.pop()} if len(targets) == 1 else {})


def _find(origin: Origin | GivenOrigin, folder: Path, offered: Sequence[Source], nearby: bool) -> Source:
    """Only the nearest place with such a file counts: a better match farther off must not hide a change."""
    name = escape(PureWindowsPath(origin.source).name or "?")

    def places(*searches: tuple[Path, list[str]]) -> Iterator[list[Path]]:
        for place, folders in searches:
            yield [path for below in folders for path in sorted(place.glob(below + name)) if path.is_file()]

    trusted: Sequence[Source] = offered or next(places((folder, ["data/", "data/*/", ""])))
    around = [(Path(), ["", "*/"]), *((parent, ["", "data/"]) for parent in folder.resolve().parents[:2])]
    candidates = trusted or next(filter(None, places(*around * nearby)), [])
    for source in (*(one for one in candidates if fingerprint(one) == origin.sha256), *trusted):
        return source
    if candidates:
        raise DataChangedError(
            tr(
                "Data: changed ({}). {} is not the file that was studied.",
                Path(origin.source).stem,
                candidates[0],
            )
        )
    raise InputError(
        tr("cannot find the data file {}. Give its path with --dataset, or in report.toml.", origin.source)
    )


def named_as_saved(datasets: list[Dataset], results: Results) -> list[Dataset]:
    """A renamed file is the same data."""
    named = []
    for data, saved in zip(datasets, results.datasets, strict=True):
        names = {role: {"source": rows.source} for role, rows in saved.origin.given.items()}
        given = {role: rows.model_copy(update=names.get(role)) for role, rows in data.origin.given.items()}
        origin = data.origin.model_copy(update={"source": saved.origin.source, "given": given})
        named.append(replace(data, name=saved.name, origin=origin))
    return named
