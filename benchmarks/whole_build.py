"""Times whole commands beside a baseline script, by turns. A ratio is our time over the baseline's."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from itertools import count
from pathlib import Path
from statistics import median
from threading import Event, Thread

import numpy as np
import pandas as pd
import psutil
import sets
from tables import print_table

REPORTGEN = (str(Path(sys.executable).with_name("reportgen")),)
SONAR = (*REPORTGEN, "build", "--dataset", "sonar")
EVERY_FORMAT = ("--format", "html", "--format", "pdf", "--format", "docx")
Command = Sequence[object]
Runs = dict[str, list[tuple[float, float]]]  # what `measure` gave in each turn

BASELINE = "Baseline"
ENGLISH, CHINESE = "Sonar, uncached, English", "Sonar, uncached, Chinese"
COVER, NOTE = "Sonar, only the cover changed", "Sonar, only a note changed"
WITH_WORD = {name: f"{name}, with Word too" for name in (ENGLISH, NOTE)}
WATCHED, FIRST = "Under --watch, from saving a note", "Sonar, first build after installing"
GENERATED = "10,000 × 20, generated"


def measure(command: Command, folder: str, status: int = 0, **environment: str) -> tuple[float, float]:
    """Seconds, and the peak of the process tree's resident gigabytes."""
    start, sizes, ended = time.perf_counter(), [0], Event()
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {"REPORTGEN_CACHE": f"{folder}/cache"} | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )

    def sample(root: psutil.Process) -> None:
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                sizes.append(sum(one.memory_info().rss for one in (root, *root.children(recursive=True))))

    Thread(target=sample, args=[psutil.Process(process.pid)], daemon=True).start()
    found, seconds = process.wait(), time.perf_counter() - start
    ended.set()
    if found != status:
        raise SystemExit(f"exit status {found} from {command}")
    return seconds, max(sizes) / 1e9


def watched(folder: str, turn: int) -> float:
    """Seconds from a save to the paths of the next build."""
    command, environment = (*SONAR, "--notes", "notes", "--watch"), {"REPORTGEN_CACHE": f"{folder}/cache"}
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, env=os.environ | environment, **pipes) as process:
        builds = (line for line in process.stderr if line.startswith(b"Watching"))
        next(builds)
        time.sleep(0.5)
        Path(folder, "notes/conclusions.md").write_text(f"Edited: $w_{turn}^2$ in @fig:kernels.")
        start = time.perf_counter()
        next(builds)
        process.kill()
        return time.perf_counter() - start


def main(arguments: Sequence[str] | None = None) -> Runs:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="holds letter.csv.gz and shuttle.csv.gz")
    parser.add_argument("--baseline", type=Path, help="a script that takes TABLE OUT_DIR; else seconds only")
    parser.add_argument("--limits", action="store_true", help="also the largest tables that are accepted")
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        fresh = (f"{folder}/new{number}" for number in count())
        runs: Runs = {}

        def run(name: str, command: Command, status: int = 0, **environment: str) -> None:
            runs.setdefault(name, []).append(measure(command, folder, status, **environment))

        measure(SONAR, folder)
        for turn in range(options.turns):
            if options.baseline:
                table = files("reportgen.data") / "sonar.csv"
                run(BASELINE, (sys.executable, options.baseline.resolve(), table, "baseline"))
            run(ENGLISH, (*SONAR, "--no-cache"))
            run(WITH_WORD[ENGLISH], (*SONAR, "--no-cache", *EVERY_FORMAT))
            run(CHINESE, (*SONAR, "--no-cache", "--lang", "zh"))
            run(COVER, (*SONAR, "--author", turn))
            Path(folder, "notes").mkdir(exist_ok=True)
            Path(folder, "notes/conclusions.md").write_text(f"Turn {turn}: $w_{turn}^2$ in @fig:kernels.")
            run(NOTE, (*SONAR, "--notes", "notes"))
            run(WITH_WORD[NOTE], (*SONAR, "--notes", "notes", *EVERY_FORMAT))
            runs.setdefault(WATCHED, []).append((watched(folder, turn), 0))
            cold = {name: next(fresh) for name in ("NUMBA_CACHE_DIR", "MPLCONFIGDIR", "REPORTGEN_CACHE")}
            run(FIRST, SONAR, **cold)
        tables = large_tables(options.folder, Path(folder))
        for name, table in (tables | (largest_tables(Path(folder)) if options.limits else {})).items():
            run(name, (*REPORTGEN, "build", "--dataset", table, "--no-cache"))
        print_runs("Whole build", runs, BASELINE, memory=True)
        print_runs("Starting up", starting_up(folder, 3 * options.turns), "import typer", memory=False)
    return runs


def starting_up(folder: str, turns: int) -> Runs:
    commands = {
        "import typer": ((sys.executable, "-c", "import typer"), 0),
        "--help": ((*REPORTGEN, "--help"), 0),
        "--version": ((*REPORTGEN, "--version"), 0),
        "An unknown option": ((*REPORTGEN, "build", "--kernal"), 2),
        "An unknown kernel": ((*REPORTGEN, "build", "--kernel", "gauss"), 2),
        "An unknown dataset": ((*REPORTGEN, "build", "--dataset", "sonr"), 2),
    }
    runs: Runs = {name: [] for name in commands}
    for _ in range(turns):
        for name, (command, status) in commands.items():
            runs[name].append(measure(command, folder, status))
    return runs


def large_tables(data: Path | None, scratch: Path) -> dict[str, Path]:
    X, y = sets.generate(10_000, 20, 2, flip_y=0.1)
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(scratch / "generated.csv", index=False)
    tables = {GENERATED: scratch / "generated.csv"}
    return tables | {name: data.resolve() / f"{name}.csv.gz" for name in ("letter", "shuttle") if data}


def largest_tables(scratch: Path) -> dict[str, Path]:
    """Clusters that overlap heavily, so that most rows are support vectors. The last file has 200 MB."""
    generator, tables = np.random.default_rng(0), {}
    for rows, columns, classes in ((200_000, 10, 2), (20_000, 20, 200), (5_000, 10_000, 2)):
        y = np.arange(rows) % classes
        X = generator.normal(size=(rows, columns)) + generator.normal(0, 0.3, (classes, columns))[y]
        path = tables[f"{rows:,} × {columns:,}, {classes} classes"] = scratch / f"largest{rows}.csv"
        table = pd.DataFrame((100 * X + 500).clip(0, 998).astype(np.int16)).add_prefix("x")
        table.assign(label=[f"c{one}" for one in y]).to_csv(path, index=False)
    return tables


def medians(runs: Runs) -> dict[str, float]:
    return {name: median(took for took, _ in measured) for name, measured in runs.items()}


def print_runs(title: str, runs: Runs, unit: str, *, memory: bool) -> None:
    seconds, rows = medians(runs), []
    for name, measured in runs.items():
        ratio = f"{seconds[name] / seconds[unit]:.3f}" if unit in seconds else ""
        peak = max(size for _, size in measured)
        rows.append([name, f"{seconds[name]:.2f}", ratio, *[f"{peak:.2f}" if peak else ""] * memory])
    print_table(title, ["Command", "Seconds", "Ratio", *["Peak GB"] * memory], rows)


if __name__ == "__main__":
    main()
