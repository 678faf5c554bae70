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

import numpy as np
import pandas as pd
import psutil
import sets

REPORTGEN = (str(Path(sys.executable).with_name("reportgen")),)
SONAR = (*REPORTGEN, "build", "--dataset", "sonar")
EVERY_FORMAT = ("--format", "html", "--format", "pdf", "--format", "docx")
Command = Sequence[object]


def measure(command: Command, folder: str, status: int = 0, **environment: str) -> tuple[float, float]:
    """Seconds, and the peak of the process tree's resident gigabytes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {"REPORTGEN_CACHE": f"{folder}/cache"} | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while process.poll() is None:
        if time.perf_counter() - start < 1:
            time.sleep(0.001)
            continue
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
        time.sleep(0.1)
    if process.returncode != status:
        raise SystemExit(f"exit status {process.returncode} from {command}")
    return time.perf_counter() - start, peak / 1e9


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


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="holds letter.csv.gz and shuttle.csv.gz")
    parser.add_argument("--baseline", type=Path, help="a script that takes TABLE OUT_DIR; else seconds only")
    parser.add_argument("--limits", action="store_true", help="also the largest tables that are accepted")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        fresh = (f"{folder}/new{number}" for number in count())
        runs: dict[str, list[tuple[float, float]]] = {}

        def run(name: str, command: Command, status: int = 0, **environment: str) -> None:
            runs.setdefault(name, []).append(measure(command, folder, status, **environment))

        measure(SONAR, folder)
        for turn in range(options.turns):
            if options.baseline:
                table = files("reportgen.data") / "sonar.csv"
                run("Baseline", (sys.executable, options.baseline.resolve(), table, "baseline"))
            run("Sonar, uncached, English", (*SONAR, "--no-cache"))
            run("Sonar, uncached, Chinese", (*SONAR, "--no-cache", "--lang", "zh"))
            run("Sonar, only the cover changed", (*SONAR, "--author", turn))
            Path(folder, "notes").mkdir(exist_ok=True)
            Path(folder, "notes/conclusions.md").write_text(f"Turn {turn}: $w_{turn}^2$ in @fig:kernels.")
            run("Sonar, only a note changed", (*SONAR, "--notes", "notes"))
            run("The same, with Word too", (*SONAR, "--notes", "notes", *EVERY_FORMAT))
            runs.setdefault("Under --watch, from saving a note", []).append((watched(folder, turn), 0))
            cold = {name: next(fresh) for name in ("NUMBA_CACHE_DIR", "MPLCONFIGDIR", "REPORTGEN_CACHE")}
            run("Sonar, first build after installing", SONAR, **cold)
        tables = large_tables(options.folder, Path(folder))
        for name, table in (tables | (largest_tables(Path(folder)) if options.limits else {})).items():
            run(name, (*REPORTGEN, "build", "--dataset", table, "--no-cache"))
        print_table("Whole build", runs, "Baseline", memory=True)

        runs.clear()
        for _ in range(5 * options.turns):
            run("import typer", (sys.executable, "-c", "import typer"))
            run("--help", (*REPORTGEN, "--help"))
            run("--version", (*REPORTGEN, "--version"))
            run("An unknown option", (*REPORTGEN, "build", "--kernal"), 2)
            run("An unknown kernel", (*REPORTGEN, "build", "--kernel", "gauss"), 2)
            run("An unknown dataset", (*REPORTGEN, "build", "--dataset", "sonr"), 2)
        print_table("Starting up", runs, "import typer", memory=False)


def large_tables(data: Path | None, scratch: Path) -> dict[str, Path]:
    X, y = sets.generate(10_000, 20, 2, flip_y=0.1)
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(scratch / "generated.csv", index=False)
    tables = {"10,000 × 20, generated": scratch / "generated.csv"}
    return tables | {name: data.resolve() / f"{name}.csv.gz" for name in ("letter", "shuttle") if data}


def largest_tables(scratch: Path) -> dict[str, Path]:
    """Clusters that overlap heavily, so that most rows are support vectors."""
    generator, tables = np.random.default_rng(0), {}
    for rows, columns, classes in ((200_000, 10, 2), (20_000, 20, 200), (1_000, 10_000, 2)):
        y = np.arange(rows) % classes
        X = generator.normal(size=(rows, columns)) + generator.normal(0, 0.3, (classes, columns))[y]
        path = tables[f"{rows:,} × {columns:,}, {classes} classes"] = scratch / f"largest{rows}.csv"
        pd.DataFrame(X.round(3)).add_prefix("x").assign(label=[f"c{one}" for one in y]).to_csv(
            path, index=False
        )
    return tables


def print_table(title: str, runs: dict[str, list[tuple[float, float]]], unit: str, *, memory: bool) -> None:
    seconds = {name: median(took for took, _ in measured) for name, measured in runs.items()}
    print(f"\n### {title}\n\n| Command | Seconds | Ratio |" + " Peak GB |" * memory)
    print("|---|---|---|" + "---|" * memory)
    for name, measured in runs.items():
        ratio = f"{seconds[name] / seconds[unit]:.2f}" if unit in seconds else ""
        peak = f" {max(size for _, size in measured):.2f} |" * memory
        print(f"| {name} | {seconds[name]:.2f} | {ratio} |{peak}", flush=True)


if __name__ == "__main__":
    main()
