"""What each feature adds to an uncached build, by the command line and by Python, on generated tables."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import sets
from tables import print_table
from whole_build import REPORTGEN, measure

from reportgen import build

RIVALS = ["logistic", "least-squares", "lda", "bayes", "knn", "tree", "forest", "mlp"]
PARAGRAPH = (
    "The margin $2/\\|w_{{{0}}}\\|$ of @fig:kernels is **wide**, and 间隔很大. " + "So it goes on. " * 25
)
FEATURES = {
    "none": {},
    "weights": {"class_weight": "balanced"},
    "groups": {"group": "site"},
    "lists": {"C": "0.1,1,10,100", "gamma": "0.01,0.1,1", "degree": "2,3"},
    "one against the rest": {"multiclass": ["ovo", "ovr"]},
    "compared classifiers": {"compare": RIVALS},
    "Word": {"format": ["html", "pdf", "docx"]},
    "50,000 words of notes": {"notes": "long", "format": ["html", "pdf", "docx"]},
    "a 1,500-word table cell": {"notes": "cell", "format": ["html", "pdf", "docx"]},
}


def write_inputs(folder: Path, rows: int) -> None:
    X, y = sets.generate(rows, 14, 5, class_sep=1.5, flip_y=0.03)
    table = pd.DataFrame(X.round(4)).add_prefix("x").assign(site=np.arange(rows) % (rows // 10), label=y)
    table.to_csv(folder / "table.csv", index=False)
    notes = {
        "long": "\n\n".join(map(PARAGRAPH.format, range(450))),
        "cell": "| Case | Remark |\n|---|---|\n| one | " + "The wide margin helps here. " * 300 + "|\n",
    }
    for name, text in notes.items():
        (folder / name).mkdir()
        (folder / name / "conclusions.md").write_text(text, "utf-8")


def timed(folder: Path, feature: dict) -> list[float]:
    options = ({} if "group" in feature else {"drop": "site"}) | feature
    options |= {"notes": str(folder / options["notes"])} if "notes" in options else {}
    flags = [
        f"--{key.replace('_', '-')}={value}"
        for key, values in options.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    command = measure((*REPORTGEN, "build", "--dataset=table.csv", "--no-cache", *flags), str(folder))
    start = time.perf_counter()
    build(folder / "table.csv", tempfile.mkdtemp(dir=folder), cache=False, **options)
    return [command[0], time.perf_counter() - start, command[1]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, action="append", help="repeats; default: 300 and 6,000")
    parser.add_argument("--feature", action="append", choices=FEATURES, help="repeats")
    chosen = parser.parse_args()
    for rows in chosen.rows or (300, 6000):
        with tempfile.TemporaryDirectory() as folder:
            write_inputs(Path(folder), rows)
            print_table(
                f"{rows:,} × 14, five classes",
                ["Feature", "Command line, s", "Python, s", "Peak GB"],
                (
                    [name, *(f"{value:.1f}" for value in timed(Path(folder), FEATURES[name]))]
                    for name in chosen.feature or FEATURES
                ),
            )
