"""Measures every speed goal, and prints its rows and then the summary. Run nothing else meanwhile."""

import argparse
from collections.abc import Iterator
from statistics import geometric_mean

import solver
import sparse
import whole_build as builds
from tables import print_table

Goal = tuple[str, str, str, bool]  # the measure, its goal, the figure, and whether that meets the goal
MOST_GIGABYTES = 1.5


def build_goals(runs: builds.Runs) -> Iterator[Goal]:
    seconds = builds.medians(runs)

    def timed(measure: str, goal: float, took: float) -> Goal:
        ratio = took / seconds[builds.BASELINE]
        return measure, f"{goal:g}", f"{ratio:.3f} ({took:.2f} s)", ratio <= goal

    def slower(*names: str) -> float:
        return max(seconds[name] for name in names)

    word = max(seconds[with_word] - seconds[without] for without, with_word in builds.WITH_WORD.items())
    yield timed("Rebuild after a change to a note or the cover", 0.07, slower(builds.COVER, builds.NOTE))
    yield timed("The same under `--watch`, from saving", 0.035, seconds[builds.WATCHED])
    yield timed("Uncached sonar", 0.33, slower(builds.ENGLISH, builds.CHINESE))
    yield timed("First build after installing", 0.5, seconds[builds.FIRST])
    yield timed("What Word adds to a build", 0.07, word)
    yield timed("10,000 × 20", 1, seconds[builds.GENERATED])
    large = list(runs)[list(runs).index(builds.GENERATED) :]
    yield timed("The slowest table within the limits", 20, slower(*large))
    peak = max(size for name in large for _, size in runs[name])
    yield "The most memory for such a table", f"{MOST_GIGABYTES} GB", f"{peak:.2f} GB", peak < MOST_GIGABYTES


def solver_goals(ratios: dict[str, list[float]], sparse_fits: list[tuple[float, float]]) -> Iterator[Goal]:
    mean, rows = geometric_mean(ratios["fit"]), [ratio for table in ratios.values() for ratio in table]
    yield "`fit` against the faster peer, geometric mean", "7×", f"{mean:.1f}×", mean >= 7
    reached = f"{sum(ratio >= 3 for ratio in rows)} of {len(rows)} rows; lowest {min(rows):.1f}×"
    yield "The same on every row, with hard and generated cases", "3×", reached, min(rows) >= 3
    speedups, gigabytes = zip(*sparse_fits, strict=True)
    yield (
        "`fit` on sparse 20,000 × 100,000",
        "Stays sparse; faster than SVC",
        f"{max(gigabytes):.2f} GB; {min(speedups):.0f}× or more",
        min(speedups) > 1 and max(gigabytes) < MOST_GIGABYTES,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="CSV files, label last; default: generated data")
    parser.add_argument(
        "--baseline", help="a script that takes TABLE OUT_DIR; without it builds give seconds only"
    )
    options = parser.parse_args()
    data = [options.folder] if options.folder else []
    baseline = ["--baseline", options.baseline] if options.baseline else []
    runs = builds.main([*data, *baseline, "--limits"])
    ratios, right = solver.main(data)
    goals = [*(build_goals(runs) if baseline else ()), *solver_goals(ratios, sparse.main([]))]
    print_table(
        "Goals",
        ["Measure", "Goal", "Measured", "Met"],
        ([*goal, "yes" if met else "no"] for *goal, met in goals),
    )
    raise SystemExit(not right)
