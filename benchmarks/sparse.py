"""Times `fit` beside SVC's on generated word counts, which must stay sparse."""

import argparse
import time
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import SVC

from reportgen import SMOClassifier

TESTED = 500


def texts(rows: int, features: int, words: int = 60) -> tuple[csr_matrix, np.ndarray]:
    """Words follow Zipf's law, and one in ten depends on the class."""
    generator, y = np.random.default_rng(0), np.arange(rows) % 2
    used = (features ** generator.random((rows, words))).astype(np.int32)
    used[:, : words // 10] += 50 * y[:, None].astype(np.int32)
    places = np.repeat(np.arange(rows, dtype=np.int32), words), used.ravel() % features
    return TfidfTransformer().fit_transform(csr_matrix((np.ones(used.size), places), (rows, features))), y


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--features", type=int, default=100_000)
    options = parser.parse_args(arguments)
    X, y = texts(options.rows + TESTED, options.features)
    print(f"\n### Sparse, {options.rows:,} × {options.features:,}\n")
    print("| Kernel | ours, s | SVC, s | Ratio | Same predictions |\n" + "|---" * 5 + "|")
    for kernel in ("linear", "rbf"):
        SMOClassifier(kernel).fit(X[:2000], y[:2000])
        seconds, models = [], (SMOClassifier(kernel), SVC(kernel=kernel))
        for model in models:
            start = time.perf_counter()
            model.fit(X[TESTED:], y[TESTED:])
            seconds.append(time.perf_counter() - start)
        same = np.mean(np.equal(*(model.predict(X[:TESTED]) for model in models)))
        ours, theirs = seconds
        print(f"| {kernel} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.1f} | {same:.1%} |")


if __name__ == "__main__":
    main()
