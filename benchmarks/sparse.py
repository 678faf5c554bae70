"""Times `fit` beside SVC's on generated word counts, which must stay sparse."""

import argparse
import time
from collections.abc import Sequence
from functools import partial

import numpy as np
from reading import peak_megabytes
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import SVC
from tables import print_table

from reportgen import SMOClassifier

TESTED = 500


def texts(rows: int, features: int, words: int = 60) -> tuple[csr_matrix, np.ndarray]:
    """Words follow Zipf's law, and one in ten depends on the class."""
    generator, y = np.random.default_rng(0), np.arange(rows) % 2
    used = (features ** generator.random((rows, words))).astype(np.int32)
    used[:, : words // 10] += 50 * y[:, None].astype(np.int32)
    places = np.repeat(np.arange(rows, dtype=np.int32), words), used.ravel() % features
    return TfidfTransformer().fit_transform(csr_matrix((np.ones(used.size), places), (rows, features))), y


def main(arguments: Sequence[str] | None = None) -> list[tuple[float, float]]:
    """For each kernel, SVC's time over ours, and the gigabytes that we allocate."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--features", type=int, default=100_000)
    options = parser.parse_args(arguments)
    X, y = texts(options.rows + TESTED, options.features)
    figures, rows = [], []
    for kernel in ("linear", "rbf"):
        SMOClassifier(kernel).fit(X[:2000], y[:2000])
        seconds, models = [], (SMOClassifier(kernel), SVC(kernel=kernel))
        for model in models:
            start = time.perf_counter()
            model.fit(X[TESTED:], y[TESTED:])
            seconds.append(time.perf_counter() - start)
        same = np.mean(np.equal(*(model.predict(X[:TESTED]) for model in models)))
        ours, theirs = seconds
        peak = peak_megabytes(partial(models[0].fit, X[TESTED:], y[TESTED:])) / 1000
        figures.append((theirs / ours, peak))
        rows.append(
            [kernel, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}", f"{peak:.2f}", f"{same:.1%}"]
        )
    header = ["Kernel", "ours, s", "SVC, s", "Ratio", "Our peak GB", "Same predictions"]
    print_table(f"Sparse, {options.rows:,} × {options.features:,}", header, rows)
    return figures


if __name__ == "__main__":
    main()
