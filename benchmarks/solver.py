"""Times SMOClassifier beside scikit-learn's SVC, and scikit-learn-intelex's if it is installed.

Prints Markdown tables. A ratio is the faster peer's time over ours, so above 1 we are faster.
"""

import argparse
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import combinations, product
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter
from types import SimpleNamespace

import numpy as np
import sets
from reading import peak_megabytes
from sklearn import svm
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from tables import print_table
from timing import OURS, PREDICTED_ROWS, SOLVERS, SVC, Run, Stopwatch

from reportgen import SMOClassifier
from reportgen.svm.audit import audit_outputs
from reportgen.svm.kernels import KERNEL_NAMES, Kernel, resolve_gamma
from reportgen.svm.panels import pack
from reportgen.svm.sweep import sweep

TABLES = "fit", "grid", "memory", "hard", "untuned"
# The peers take the Laplacian kernel as a whole matrix.
MOST_LAPLACIAN_ROWS = 5000
HARD_CASES = [
    ("noisy", "linear", 1000.0),
    ("unscaled", "linear", 1.0),
    ("unscaled", "rbf", 32.0),
    *product(["100-classes", "wide"], ["linear", "rbf"], [1.0]),
]
TOL = 1e-3

Case = tuple[str, str, float]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f}"


def audit_model(model: SimpleNamespace, kernel: Kernel, C: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each class pair's dual objective and KKT gap, recomputed from the public coefficients."""
    coefficients = np.zeros((len(model.dual_coef_), len(X)))
    coefficients[:, model.support_] = np.abs(model.dual_coef_)
    found = []
    for first, second in combinations(range(len(model.n_support_)), 2):
        rows = np.flatnonzero((y == first) | (y == second))
        signs = np.where(y[rows] == first, 1.0, -1.0)
        alpha = coefficients[np.where(signs > 0, second - 1, first), rows]
        outputs = kernel.expand((alpha * signs)[None, alpha > 0].copy(), X[rows[alpha > 0]], pack(X[rows]))
        found.append(audit_outputs(outputs[0, : len(rows)], signs, alpha, C))
    return np.array(found).T


def check(runs: dict[str, Run], name: str, C: float, X: np.ndarray, y: np.ndarray) -> tuple[str, bool]:
    kernel = Kernel(name, resolve_gamma("scale", X, name))
    objectives, gaps = audit_model(runs[OURS].model, kernel, C, X, y)
    text, right = f"gap {gaps.max():.1e}", gaps.max() <= 1.01 * TOL
    if kernel.positive_semidefinite and SVC in runs:
        worst = (objectives / audit_model(runs[SVC].model, kernel, C, X, y)[0]).min()
        text, right = f"{text}, objective {worst:.5f}", right and worst >= 1 - TOL
    return text if right else f"**WRONG**: {text}", right


def compare(
    title: str, cases: list[Case], sources: dict[str, sets.Source], stopwatch: Stopwatch
) -> tuple[list[float], bool]:
    """Prints tables of fits and predictions. Gives the fits' ratios, and whether all answers were right."""
    ratios, predictions, verdicts = [], [], []

    def fits() -> Iterator[list[object]]:
        for name, kernel, C in cases:
            X, y = sources[name]()
            runs = stopwatch.race({"kernel": kernel, "C": C}, X, y)
            label = [f"{name}, {len(X):,} × {X.shape[1]:,}", kernel, f"{C:g}"]
            peers = [run for solver, run in runs.items() if solver != OURS]
            ratios.append(min((run.fit for run in peers), default=stopwatch.limit) / runs[OURS].fit)
            answer, right = check(runs, kernel, C, X, y)
            verdicts.append(right)
            stopped = f"> {milliseconds(stopwatch.limit)}"
            times = [milliseconds(runs[solver].fit) if solver in runs else stopped for solver in SOLVERS]
            yield [*label, *times, f"{'' if peers else '> '}{ratios[-1]:.1f}", answer]
            if len(X) >= 1000 and peers:
                times = [
                    milliseconds(runs[solver].predict) if solver in runs else "not fitted"
                    for solver in SOLVERS
                ]
                predictions.append(
                    [*label, *times, f"{min(run.predict for run in peers) / runs[OURS].predict:.1f}"]
                )

    header = ["Set", "Kernel", "C", *(f"{solver}, ms" for solver in SOLVERS), "Ratio"]
    print_table(f"{title}: fit", [*header, "Our largest KKT gap; lowest objective over SVC's"], fits())
    print(
        f"\nGeometric mean {geometric_mean(ratios):.1f}, lowest {min(ratios):.1f}. `>`: the peer was stopped."
    )
    if predictions:
        print_table(f"{title}: predict, up to {PREDICTED_ROWS:,} rows", header, predictions)
    return ratios, all(verdicts)


def grid(X: np.ndarray, y: np.ndarray) -> bool:
    Cs, gammas = 2.0 ** np.arange(-5, 8, 2), 2.0 ** np.arange(-3, 3) / X.shape[1]
    folds, kernels = (
        list(StratifiedKFold(5, shuffle=True, random_state=42).split(X, y)),
        [Kernel("rbf", gamma) for gamma in gammas],
    )

    def scores(fold: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        a, b = fold
        return (sweep(X[a], y[a], X[b], kernels, Cs).predictions == y[b]).mean(axis=2)

    def ours() -> np.ndarray:
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            return np.mean(list(threads.map(scores, folds)), axis=0).T.ravel()

    def peer() -> np.ndarray:
        search = GridSearchCV(svm.SVC(), {"C": Cs, "gamma": gammas}, cv=folds, n_jobs=-1, refit=False)
        return search.fit(X, y).cv_results_["mean_test_score"]

    difference = np.abs(ours() - peer()).max()
    times: dict[object, list[float]] = {ours: [], peer: []}
    for search in [ours, peer] * 5:
        start = perf_counter()
        search()
        times[search].append(perf_counter() - start)
    fast, slow = map(median, times.values())
    header = ["ours, ms", "GridSearchCV on all cores, ms", "Ratio", "Largest difference of mean scores"]
    row = [milliseconds(fast), milliseconds(slow), f"{slow / fast:.0f}", f"{difference:.4f}"]
    print_table("210-fit grid on sonar", header, [row])
    return difference <= 0.005


def memory(sources: dict[str, sets.Source]) -> None:
    name, (X, y) = max(
        ((name, source()) for name, source in sources.items()), key=lambda item: len(item[1][1])
    )

    def peak(step: int) -> float:
        rows, labels = X[::step].copy(), y[::step].copy()
        SMOClassifier().fit(rows, labels)  # Loading compiled code is no part of a fit.
        return peak_megabytes(lambda: SMOClassifier().fit(rows, labels))

    rows = [[f"{len(y[::step]):,}", f"{peak(step):.1f}"] for step in (4, 2, 1)]
    print_table(f"Memory for an RBF fit on {name}", ["Rows", "Peak allocated above the data, MB"], rows)


def main(arguments: Sequence[str] | None = None) -> tuple[dict[str, list[float]], bool]:
    """The ratios in each table of fits, and whether every answer was right."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="CSV files, label last; default: generated data")
    parser.add_argument("--table", action="append", choices=TABLES, help="fit includes predict; repeats")
    parser.add_argument("--set", action="append", help="only this set; repeats")
    parser.add_argument("--kernel", action="append", choices=KERNEL_NAMES, help="repeats")
    parser.add_argument("--C", action="append", type=float, help="repeats; default: 1 and 32")
    parser.add_argument("--limit", type=float, default=10, help="seconds before a peer's fit is stopped")
    options = parser.parse_args(arguments)
    if options.folder and not any(options.folder.glob("*.csv*")):
        parser.error(f"no CSV files in {options.folder}")
    tables, kernels, Cs = options.table or TABLES, options.kernel or KERNEL_NAMES, options.C or (1.0, 32.0)
    real = sets.main_sets(options.folder)
    sources = real | sets.HARD | sets.UNTUNED
    if unknown := set(options.set or ()) - set(sources):
        parser.error(f"unknown set {min(unknown)!r}; choose from: {', '.join(sources)}")
    races = {
        "fit": ("Main sets", product(real, kernels, Cs)),
        "hard": ("Hard cases", HARD_CASES),
        "untuned": (
            "Generated data",
            [*product(sets.UNTUNED, ["linear"], Cs[:1]), *product(sets.UNTUNED, ["rbf"], Cs)],
        ),
    }
    ratios, right = {}, True
    for table in tables:
        if table == "grid":
            right &= grid(*real["sonar"]())
        elif table == "memory":
            memory(real)
        else:
            title, cases = races[table]
            if chosen := [
                (name, kernel, C)
                for name, kernel, C in cases
                if name in (options.set or sources) and kernel in kernels
                if kernel != "laplacian" or len(sources[name]()[1]) <= MOST_LAPLACIAN_ROWS
            ]:
                with closing(Stopwatch(options.limit)) as stopwatch:
                    ratios[table], correct = compare(title, chosen, sources, stopwatch)
                right &= correct
    return ratios, right


if __name__ == "__main__":
    raise SystemExit(not main()[1])  # times never decide the status
