"""The data that the solver benchmark runs on."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_moons
from sklearn.preprocessing import scale

Table = tuple[np.ndarray, np.ndarray]
Source = Callable[[], Table]


def read(path: Path) -> Table:
    """A CSV file with a header, and the label in its last column."""
    table = pd.read_csv(path)
    return table.iloc[:, :-1].to_numpy(float), np.unique(table.iloc[:, -1], return_inverse=True)[1]


def generate(rows: int, features: int, classes: int, **options: float) -> Table:
    informative = min(features, max(8, features // 4))
    return make_classification(
        rows, features, n_informative=informative, n_redundant=0, n_classes=classes, random_state=0, **options
    )


def _standardised(source: Source) -> Table:
    X, y = source()
    return np.ascontiguousarray(scale(X)), y


def _unscaled() -> Table:
    X, y = generate(2000, 20, 2)
    return (X + 5) * np.geomspace(0.01, 100, 20), y


def _standardise_all(sources: dict[str, Source]) -> dict[str, Source]:
    return {name: partial(_standardised, source) for name, source in sources.items()}


def main_sets(folder: Path | None) -> dict[str, Source]:
    """Sonar, then the CSV files in `folder`, or without a folder generated sets."""
    sources: dict[str, Source] = {"sonar": partial(read, Path(str(files("reportgen.data") / "sonar.csv")))}
    if folder is None:
        for shape in (800, 18, 4), (3000, 180, 3), (5000, 57, 2), (20_000, 9, 7):
            sources["generated-{}x{}".format(*shape)] = partial(generate, *shape, class_sep=2)
    else:
        paths = sorted(folder.glob("*.csv*"), key=lambda path: path.stat().st_size)
        sources |= {path.name.split(".")[0]: partial(read, path) for path in paths}
    return _standardise_all(sources)


HARD = {
    "unscaled": _unscaled,
    **_standardise_all(
        {
            "noisy": partial(generate, 1000, 20, 2, flip_y=0.1),
            "100-classes": partial(generate, 3000, 40, 100, class_sep=2),
            "wide": partial(generate, 300, 5000, 2),
        }
    ),
}

UNTUNED = _standardise_all(
    {
        "moons": partial(make_moons, 10_000, noise=0.3, random_state=0),
        "overlapping": partial(generate, 6000, 20, 2),
        "imbalanced": partial(generate, 8000, 12, 3, weights=[0.9, 0.07, 0.03], class_sep=1.5),
        "ten-classes": partial(generate, 4000, 100, 10, class_sep=2),
    }
)
