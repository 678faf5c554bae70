"""Times our solver and its peers by turns, in one worker process that can be stopped."""

import multiprocessing
import warnings
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from statistics import median
from time import perf_counter
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.metrics import euclidean_distances

from reportgen.svm.kernels import resolve_gamma

OURS, SVC, INTELEX = "ours", "SVC", "intelex"
_CLASSES = {
    OURS: ("reportgen", "SMOClassifier"),
    SVC: ("sklearn.svm", "SVC"),
    INTELEX: ("sklearnex.svm", "SVC"),
}
SOLVERS = [name for name, (module, _) in _CLASSES.items() if find_spec(module.split(".")[0])]
PREDICTED_ROWS = 5000

_SECONDS_FOR_REPEATS = 4.5
_MOST_REPEATS = 15
_fitted: dict[str, Any] = {}


@dataclass
class Run:
    fit: float
    predict: float
    model: SimpleNamespace
    """The fitted attributes that describe the solution."""


class _Precomputed:
    """No peer has the Laplacian kernel, so it is given the matrix, whose time counts as its own."""

    def __init__(self, peer: Any) -> None:
        self._peer = peer.set_params(kernel="precomputed")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._peer, name)

    def _matrix(self, X: np.ndarray) -> np.ndarray:
        K = euclidean_distances(X, self._X)
        K *= -self._gamma
        return np.exp(K, out=K)

    def fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self._X, self._gamma = X, resolve_gamma("scale", X, "laplacian")
        self._peer.fit(self._matrix(X), y)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._peer.predict(self._matrix(X))


def _fit(solver: str, settings: dict[str, Any], X: np.ndarray, y: np.ndarray) -> float:
    module, name = _CLASSES[solver]
    model = getattr(import_module(module), name)(**settings)
    if solver != OURS and model.kernel == "laplacian":
        model = _Precomputed(model)
    _fitted[solver] = model
    start = perf_counter()
    model.fit(X, y)
    return perf_counter() - start


def _predict(solver: str, X: np.ndarray) -> float:
    start = perf_counter()
    _fitted[solver].predict(X)
    return perf_counter() - start


def _solution(solver: str) -> SimpleNamespace:
    names = "support_", "n_support_", "dual_coef_", "intercept_"
    return SimpleNamespace(**{name: np.array(getattr(_fitted[solver], name)) for name in names})


def _by_turns(
    repeats: dict[str, int], settings: dict[str, Any], X: np.ndarray, y: np.ndarray, shown: np.ndarray
) -> dict[str, tuple[float, float]]:
    times: dict[str, list[tuple[float, float]]] = {solver: [] for solver in repeats}
    for turn in range(_MOST_REPEATS):
        for solver in repeats:
            if turn < repeats[solver]:
                times[solver].append((_fit(solver, settings, X, y), _predict(solver, shown)))
    return {solver: tuple(map(median, zip(*pairs, strict=True))) for solver, pairs in times.items() if pairs}


def _warm_up() -> None:
    warnings.simplefilter("ignore")
    random = np.random.default_rng(0)
    for solver in SOLVERS:
        for shape in (100, 4), (700, 4), (700, 64):
            X = random.normal(size=shape)
            _fit(solver, {}, X, X[:, 0] > 0)
            _predict(solver, X)


class Stopwatch:
    """A peer that is still fitting after `limit` seconds is stopped, and left out of the result."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self._start()

    def _start(self) -> None:
        self._worker = multiprocessing.get_context("spawn").Pool(1)
        self._worker.apply(_warm_up)

    def close(self) -> None:
        self._worker.terminate()

    def race(self, settings: dict[str, Any], X: np.ndarray, y: np.ndarray) -> dict[str, Run]:
        """A first run warms up and medians follow. A solver too slow to repeat keeps its first time."""
        shown = X[np.random.default_rng(0).permutation(len(X))[:PREDICTED_ROWS]]
        runs = {}
        for solver in SOLVERS:
            try:
                fit = self._worker.apply_async(_fit, (solver, settings, X, y)).get(
                    None if solver == OURS else self.limit
                )
            except multiprocessing.TimeoutError:
                self.close()
                self._start()
            else:
                predict = self._worker.apply(_predict, (solver, shown))
                runs[solver] = Run(fit, predict, self._worker.apply(_solution, (solver,)))
        share = _SECONDS_FOR_REPEATS / len(runs)
        repeats = {solver: int(share / (run.fit + run.predict)) for solver, run in runs.items()}
        for solver, times in self._worker.apply(_by_turns, (repeats, settings, X, y, shown)).items():
            runs[solver].fit, runs[solver].predict = times
        return runs
