"""Times `verify` on a class's zips of the default sonar study, beside a baseline script."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from whole_build import BASELINE, REPORTGEN, Runs, measure, print_runs

from reportgen import build

CLASSES = {"a seed each": "student-id", "one seed": 42}


def hand_in(folder: Path, seed: str | int, students: int) -> None:
    for number in range(students):
        out = folder / str(number)
        build("sonar", out, author=f"Student {number}", student_id=f"2026{number:03}", seed=seed, zip=True)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="a script that takes TABLE OUT_DIR; else seconds only")
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the zips for another run")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        runs: Runs = {}
        classes = {name: (options.keep or Path(folder)).resolve() / name for name in CLASSES}
        for name, handed in classes.items():
            if not handed.exists():
                hand_in(handed, CLASSES[name], options.students)
        for name, handed in classes.items():
            if options.baseline:
                table = files("reportgen.data") / "sonar.csv"
                baseline = (sys.executable, options.baseline.resolve(), table, "baseline")
                runs.setdefault(BASELINE, []).append(measure(baseline, folder))
            command = (*REPORTGEN, "verify", handed / "*" / "*.zip")
            runs[f"{options.students} zips, {name}"] = [measure(command, folder)]
        print_runs("Verifying a class", runs, BASELINE, memory=True)


if __name__ == "__main__":
    main()
