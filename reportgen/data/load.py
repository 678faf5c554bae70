"""Turns dataset arguments into datasets."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from reportgen.data.builtin import load_builtin
from reportgen.data.dataset import Dataset
from reportgen.data.naming import clean, find_column, find_label
from reportgen.data.packed import record_of, unpack_table
from reportgen.data.sources import Source, fingerprint, is_builtin, names, read_bytes
from reportgen.data.table import Table
from reportgen.data.vocabulary import label_rank
from reportgen.errors import InputError, unknown
from reportgen.spec import Reading
from reportgen.wording import tr

if TYPE_CHECKING:
    from pandas import DataFrame


def load(
    sources: Sequence[Source], reading: Reading, given: Mapping[str, Any] | None = None
) -> list[Dataset]:
    """One dataset for each source. A column or class that an option names need only be in one of them.

    `given` has a table under "test" or "validation"; or False, to ignore those inside a dataset's file.
    """
    given = {role: source for role, source in (given or {}).items() if source is not None}
    if len(sources) > 1 and (roles := [role for role, source in given.items() if source is not False]):
        raise InputError(
            tr("--{} goes with one training table. Name that with a single --dataset.", roles[0])
        )
    loaded = [
        _load(source, name, reading, given) for source, name in zip(sources, names(sources), strict=True)
    ]
    datasets = [dataset for dataset, _ in loaded]
    if any(not is_builtin(source) and record_of(source) for source in sources):
        return datasets  # the options name columns that were not packed
    named = [
        ("drop", reading.drop),
        ("keep", reading.keep),
        ("group", [reading.group] if reading.group else []),
    ]
    for option, wanted in ((option, one) for option, columns in named for one in columns):
        if all(find_column(wanted, columns) is None for _, columns in loaded):
            choices = dict.fromkeys(name for _, columns in loaded for name in columns.values())
            raise InputError(f"--{option}: {unknown('column', wanted, choices)}")
    for wanted in reading.classes:
        if all(find_label(wanted, dataset.classes) is None for dataset in datasets):
            found = dict.fromkeys(name for dataset in datasets for name in dataset.classes)
            raise InputError(f"--class: {unknown('class', wanted, found)}")
    if reading.group and not any(dataset.origin.groups for dataset in datasets):
        raise InputError(tr("--group applies to your own tables. The built-in datasets have no groups."))
    fixed = all(dataset.origin.target_rule == "format" for dataset in datasets)
    if fixed and reading.target is not None and label_rank(reading.target) not in (0, 1):
        raise InputError(
            tr(
                "--target {}: the label of {} is fixed. Leave --target out, or save the data as a CSV file.",
                reading.target,
                ", ".join(dataset.name for dataset in datasets),
            )
        )
    return datasets


def _load(
    source: Source, name: str, reading: Reading, given: Mapping[str, Any]
) -> tuple[Dataset, dict[int, str]]:
    table, inside = None, {}
    record = None if is_builtin(source) else record_of(source)
    if record and (packed := unpack_table(str(source), record, reading, given)):
        data, columns = replace(packed, name=name), {one.position: one.name for one in packed.features}
    elif is_builtin(source):
        with _about(name):
            data, columns = load_builtin(str(source).lower(), name, reading)
    else:
        from reportgen.data.assemble import assemble

        table, place, identity = _read(source, name, reading)
        if reading.image and table.first_index is not None:
            table = table.filled_out(max(math.prod(reading.image), len(table.columns) - 1), table.first_index)
        inside = {role: rows for role, rows in table.given.items() if role not in given}
        all_train = reading.test_size == 0 or bool(inside) or any(one is not False for one in given.values())
        with _about(place, table.advice):
            data, columns = assemble(table, name, reading, all_train=all_train, **identity)
    for role in ("validation", "test"):
        if role in inside:
            rows, identity = inside[role], identity | {"kind": "inside"}
        elif given.get(role, False) is not False:
            rows, place, identity = _read(given[role], role, _for_given(given[role], source, reading, role))
            rows = rows.given.get(role, rows)
        else:
            continue
        from reportgen.data.given import with_given

        with _about(tr("{}, as {} rows", place, role)):
            data = with_given(data, table, columns, role, rows, reading, **identity)
    return _as_images(data, reading.image) if reading.image else data, columns


def _for_given(source: Source, training: Source, reading: Reading, role: str) -> Reading:
    """Given rows are never sampled. In the training rows' own workbook, they are the sheet of their name."""
    same = (
        isinstance(source, str | Path) and isinstance(training, str | Path) and Path(source) == Path(training)
    )
    return reading.model_copy(update={"sample": None, "sheet": role if same else None})


def _read(source: Source, name: str, reading: Reading) -> tuple[Table, str, dict[str, Any]]:
    """The table, what to call it in a message, and what its origin records."""
    if isinstance(source, str | Path):
        from reportgen.data.files import read_file

        data = read_bytes(source)
        with _about(str(source)):
            table = read_file(data, reading)
        sheet = table.layout and table.layout.sheet
        identity = {
            "kind": "file",
            "source": clean(Path(source).name),
            "sha256": hashlib.sha256(data).hexdigest(),
        }
        return table, tr("{}, sheet '{}'", source, sheet) if sheet else str(source), identity
    from reportgen.data.frame import read_frame

    place, identity = (
        tr("the DataFrame '{}'", name),
        {"kind": "frame", "source": name, "sha256": fingerprint(source)},
    )
    with _about(place):
        return read_frame(cast("DataFrame", source), reading.sample), place, identity


def _as_images(data: Dataset, shape: tuple[int, int]) -> Dataset:
    pixels = sum(not feature.categories for feature in data.features)
    if not shape[0] * shape[1] == pixels == len(data.features):
        raise InputError(
            tr(
                "{}: --image {}x{} needs {} numeric features and no others, and there are {}. "
                "Correct the size, or --drop the other columns.",
                data.origin.source,
                shape[0],
                shape[1],
                shape[0] * shape[1],
                len(data.features),
            )
        )
    return replace(data, image=shape)


@contextmanager
def _about(source: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}{advice}") from error
