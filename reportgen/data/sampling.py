"""Takes the random sample of rows that --sample asks for."""

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.spec import Reading


def sample_rows(y: NDArray[np.intp], reading: Reading) -> NDArray[np.intp]:
    """The rows to keep, in order. Each class keeps its share, and at least two rows."""
    if reading.sample is None or reading.sample >= len(y):
        return np.arange(len(y))
    counts = np.bincount(y)
    if reading.sample < 2 * len(counts):
        raise InputError(f"--sample is too small for {len(counts)} classes. Give {2 * len(counts)} or more.")
    generator = np.random.default_rng(reading.seed)
    # Spread each class's shuffled rows evenly from 0 to 1: any head of that queue is stratified.
    place = np.empty(len(y))
    for label, count in enumerate(counts):
        rank = generator.permutation(count)
        place[y == label] = np.where(rank < 2, 0, (rank + 0.5) / count)
    return np.sort(np.argsort(place, kind="stable")[: reading.sample])
