"""How reading time and memory grow from 10,000 to 100,000 rows. Linear growth gives ratios near 10."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from reportgen.data.load import load
from reportgen.spec import Reading

SIZES = (10_000, 100_000)


def write_table(path: Path, rows: int) -> None:
    """An identifier, ten measurements (one with gaps), a category and a label."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 10)).round(4)).add_prefix("x")
    table["x0"] = table["x0"].mask(random.random(rows) < 0.05)
    table["site"] = random.choice(["north", "south", "east"], rows)
    table["label"] = random.choice(["yes", "no"], rows)
    table.to_csv(path, index_label="id")


def seconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(action: Callable[[], object]) -> float:
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main(sizes: tuple[int, int] = SIZES) -> dict[str, float]:
    """Prints the measurements and returns the ratios of the larger table to the smaller."""
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in sizes:
            path = Path(folder, f"{rows}.csv")
            write_table(path, rows)
            read = partial(load, [path], Reading())
            measured.append((seconds(read), peak_megabytes(read)))
            print(f"{rows:>9,} rows  {measured[-1][0]:6.2f} s  {measured[-1][1]:6.1f} MB")
    (small_time, small_memory), (large_time, large_memory) = measured
    ratios = {"time": large_time / small_time, "memory": large_memory / small_memory}
    print(f"rows ×{sizes[1] / sizes[0]:g}: time ×{ratios['time']:.1f}, memory ×{ratios['memory']:.1f}")
    return ratios


if __name__ == "__main__":
    main()
