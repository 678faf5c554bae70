"""The rows that --sample and --class ask for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reportgen.data.naming import find_label
from reportgen.errors import InputError, unknown
from reportgen.spec import Reading
from reportgen.wording import tr

RARE = 50  # rows that a class keeps in a sample that nobody asked for, where there is room


def sample_rows(y: NDArray[np.intp], reading: Reading, affordable: int | None = None) -> NDArray[np.intp]:
    """The rows to keep, in order. Each class keeps its share, and at least two rows."""
    size = reading.sample or affordable
    if size is None or size >= len(y):
        return np.arange(len(y))
    counts = np.bincount(y)
    if size < 2 * len(counts):
        raise InputError(
            tr("--sample is too small for {} classes. Give {} or more.", len(counts), 2 * len(counts))
        )
    least = 2 if reading.sample else max(2, min(RARE, size // (4 * len(counts))))
    generator = np.random.default_rng(reading.seed)
    # Spread each class's shuffled rows evenly from 0 to 1: any head of that queue is stratified.
    place = np.empty(len(y))
    for label, count in enumerate(counts):
        rank = generator.permutation(count)
        place[y == label] = np.where(rank < least, 0, (rank + 0.5) / count)
    return np.sort(np.argsort(place, kind="stable")[:size])


def chosen_classes(classes: Sequence[str], reading: Reading) -> NDArray[np.bool_]:
    """Those that --class names. A dataset that has none of the names keeps all its classes."""
    named = {find_label(name, classes) for name in reading.classes} - {None}
    if len(named) == 1:
        absent = [name for name in reading.classes if find_label(name, classes) is None]
        raise InputError(
            f"--class: {unknown('class', absent[0], classes)}"
            if absent
            else tr(
                "--class names one class, and a study needs two. Give it again for another, "
                "or give --positive for one class against the rest."
            )
        )
    return np.array([at in named or not named for at in range(len(classes))], dtype=bool)
