"""Compares what a saved run holds with a fresh run. What only the fresh one has is no difference."""

from collections.abc import Callable, Iterator
from math import isclose
from typing import Any

from reportgen.results.experiments import OWN, REFERENCE
from reportgen.wording import tr

# Another CPU can round the last digits of a sum differently; no printed digit is this small.
RELATIVE, ABSOLUTE = 1e-7, 1e-9
_NAMING = ("name", "kind", "experiment", "kernel", "solver", "split")
# A later release may add kinds, or reorder them.
_GROUPED_BY = {"fits": ("experiment", "solver"), "findings": ("kind",)}
_UNCOMPARED = ("svg",)  # how a figure is drawn depends on Matplotlib's version
# Between AVX2 and AVX-512, about one in 10,000 of SVC's convex fits ends elsewhere.
_MOST_STRAYS = 5
_ROC = ("auc", "false_positive_rate", "true_positive_rate")


def differences(saved: Any, fresh: Any, path: str = "") -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(fresh, dict):
        for key, old in saved.items():
            new, place = fresh.get(key), f"{path}.{key}".lstrip(".")
            if key in _GROUPED_BY and isinstance(old, list):
                held, now = (_grouped(items, _GROUPED_BY[key]) for items in (old, new or []))
                for name, items in held.items():
                    yield from _lists(items, now.get(name, []), place, f" ({name})")
            elif key not in _UNCOMPARED:
                yield from differences(old, new, place)
    elif isinstance(saved, list) and isinstance(fresh, list):
        yield from _lists(saved, fresh, path)
    elif not _same(saved, fresh):
        yield tr("{}: saved {}, now {}", path, _brief(saved), _brief(fresh))


def _grouped(items: list[Any], keys: tuple[str, ...]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for item in items:
        groups.setdefault(" ".join(str(item.get(key)) for key in keys), []).append(item)
    return groups


def _lists(saved: list[Any], fresh: list[Any], path: str, which: str = "") -> Iterator[str]:
    if len(saved) != len(fresh):
        yield tr("{}{}: {} entries saved, {} now", path, which, len(saved), len(fresh))
        return
    for at, (old, new) in enumerate(zip(saved, fresh, strict=True)):
        names = [str(new[key]) for key in _NAMING if key in new] if isinstance(new, dict) else []
        yield from differences(old, new, f"{path}[{' '.join(names) or at}]")


def _same(saved: Any, fresh: Any) -> bool:
    if isinstance(saved, float) and isinstance(fresh, float):
        return isclose(saved, fresh, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return bool(saved == fresh)


def _brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) < 60 else text[:57] + "..."


def _without(
    value: Any, item: Callable[[dict[str, Any]], bool], key: Callable[[dict[str, Any], str], bool]
) -> Any:
    if isinstance(value, dict):
        return {name: _without(inner, item, key) for name, inner in value.items() if not key(value, name)}
    if isinstance(value, list):
        return [
            _without(inner, item, key) for inner in value if not (isinstance(inner, dict) and item(inner))
        ]
    return value


def without_own_solver(results: Any) -> Any:
    """As they would be had no solver of the user's taken part."""
    return _without(
        results,
        lambda item: str(item.get("solver")).startswith(OWN) or str(item.get("kind")).startswith(f"{OWN}_"),
        lambda _, key: key in ("own_solver", "own"),
    )


def strayed_kernels(saved: Any, fresh: Any) -> set[str]:
    """Those of the few SVC fits that differ. None if too many do for rounding to be the cause."""
    kernels = []
    for datasets in zip(saved["datasets"], fresh["datasets"], strict=True):
        held, now = (
            _grouped([fit for fit in one["fits"] if fit["solver"] == REFERENCE], ("experiment", "kernel"))
            for one in datasets
        )
        pairs = (pair for name, fits in held.items() for pair in zip(fits, now.get(name, []), strict=False))
        kernels += [old["kernel"] for old, new in pairs if any(differences(old, new))]
    convex = [kernel for kernel in kernels if kernel != "sigmoid"]
    return set(convex) if len(convex) <= _MOST_STRAYS else set()


def without_unsteady(results: Any, strayed: set[str]) -> Any:
    """SVC and the neural network take tanh and BLAS from the system, whose last bit can change their path.

    Without convexity that changes the answer, and all that is measured against it. With it, SVC's count
    of iterations may change, and now and then a fit, which moves SVC's means for that `strayed` kernel.
    """

    def depends(item: dict[str, Any]) -> bool:
        kind, sigmoid = str(item.get("kind")), "sigmoid" in (item.get("kernel"), *item.get("kernels", ()))
        solver = item.get("solver", item.get("name") if "gap" in item else None)
        by_svc = solver == REFERENCE or kind == "indefinite_kernel" or kind.startswith("own_solver")
        return (
            kind == "solver_scores"
            or (sigmoid and by_svc)
            or (solver == REFERENCE and item.get("kernel") in strayed)
            or solver == "mlp"
            or (kind == "classifier_ranking" and network)
        )

    def measured_against(item: dict[str, Any], key: str) -> bool:
        sigmoid = "sigmoid" in (item.get("kernel"), (item.get("setting") or {}).get("kernel"))
        adjusted = network and key == "gap" and "choice" in item and item.get("kernel") is None
        path = key == "iterations" and item.get("solver") == REFERENCE
        return adjusted or path or (sigmoid and key in ("agreement", "decision_error", "references"))

    network = any("mlp" in (one.get("classifiers") or {}).get("tried", ()) for one in results["datasets"])
    return _without(
        results,
        lambda item: bool({"kind", "solver", "gap"} & item.keys()) and depends(item),
        measured_against,
    )


def drop_untied_curves(saved: Any, fresh: Any) -> None:
    """Format 1 let rounding noise order the rows on the margin, which no later run can repeat."""
    for old, new in zip(saved["datasets"], fresh["datasets"], strict=True):
        tied = {run["kernel"] for run in new["holdout"]["runs"] if run["tied"]}
        runs = old["holdout"]["runs"]
        runs[:] = [
            _without(run, lambda _: False, lambda _, key: key in _ROC) if run["kernel"] in tied else run
            for run in runs
        ]
