"""Turns dataset arguments into datasets."""

from collections.abc import Sequence

from reportgen.data.builtin import load_builtin
from reportgen.data.dataset import Dataset
from reportgen.data.sources import Source, fingerprint, is_builtin, names
from reportgen.errors import InputError
from reportgen.spec import Reading


def load(sources: Sequence[Source], reading: Reading) -> list[Dataset]:
    datasets = []
    for source, name in zip(sources, names(sources), strict=True):
        if not is_builtin(source):
            fingerprint(source)
            raise InputError(f"{name}: only built-in datasets can be read so far.")
        datasets.append(load_builtin(str(source).lower(), name, reading)[0])
    return datasets
