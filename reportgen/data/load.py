"""Turns dataset arguments into datasets."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from reportgen.data.builtin import load_builtin
from reportgen.data.dataset import Dataset
from reportgen.data.naming import clean, find_column
from reportgen.data.sources import Source, fingerprint, is_builtin, names, read_bytes
from reportgen.data.vocabulary import label_rank
from reportgen.errors import InputError, unknown
from reportgen.spec import Reading


def load(sources: Sequence[Source], reading: Reading) -> list[Dataset]:
    """One dataset for each source. A column that an option names need only be in one of them."""
    loaded = [_load(source, name, reading) for source, name in zip(sources, names(sources), strict=True)]
    datasets = [dataset for dataset, _ in loaded]
    named = [
        ("drop", reading.drop),
        ("keep", reading.keep),
        ("group", [reading.group] if reading.group else []),
    ]
    for option, wanted in ((option, one) for option, columns in named for one in columns):
        if all(find_column(wanted, columns) is None for _, columns in loaded):
            choices = dict.fromkeys(name for _, columns in loaded for name in columns.values())
            raise InputError(f"--{option}: {unknown('column', wanted, choices)}")
    if reading.group and not any(dataset.origin.groups for dataset in datasets):
        raise InputError("--group applies to your own tables. The built-in datasets have no groups.")
    fixed = all(dataset.origin.target_rule == "format" for dataset in datasets)
    if fixed and reading.target is not None and label_rank(reading.target) not in (0, 1):
        raise InputError(
            f"--target {reading.target}: the label of {', '.join(dataset.name for dataset in datasets)} is "
            "fixed. Leave --target out, or save the data as a CSV file."
        )
    return datasets


def _load(source: Source, name: str, reading: Reading) -> tuple[Dataset, dict[int, str]]:
    if is_builtin(source):
        with _about(name):
            return load_builtin(str(source).lower(), name, reading)

    from reportgen.data.assemble import assemble

    if isinstance(source, str | Path):
        from reportgen.data.files import read_file

        data = read_bytes(source)
        file_name, sha256 = clean(Path(source).name), hashlib.sha256(data).hexdigest()
        with _about(str(source)):
            table = read_file(data, reading)
        sheet = table.layout and table.layout.sheet
        with _about(f"{source}, sheet '{sheet}'" if sheet else str(source)):
            return assemble(table, name, reading, kind="file", source=file_name, sha256=sha256)

    from reportgen.data.frame import read_frame

    sha256 = fingerprint(source)
    with _about(f"the DataFrame '{name}'"):
        table = read_frame(source, reading.sample)
        return assemble(table, name, reading, kind="frame", source=name, sha256=sha256)


@contextmanager
def _about(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
