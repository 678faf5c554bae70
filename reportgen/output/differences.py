"""Compares saved results with a fresh run."""

from collections.abc import Iterator
from math import isclose
from typing import Any

# Another CPU can round the last digits of a sum differently; no printed digit is this small.
RELATIVE, ABSOLUTE = 1e-7, 1e-9
_NAMING = ("name", "kind", "experiment", "kernel", "solver", "split")


def differences(saved: Any, fresh: Any, path: str = "") -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(fresh, dict):
        for key in fresh | saved:
            yield from differences(saved.get(key), fresh.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(saved, list) and isinstance(fresh, list):
        if len(saved) != len(fresh):
            yield f"{path}: {len(saved)} entries saved, {len(fresh)} now"
            return
        for at, (old, new) in enumerate(zip(saved, fresh, strict=True)):
            names = [str(new[key]) for key in _NAMING if key in new] if isinstance(new, dict) else []
            yield from differences(old, new, f"{path}[{' '.join(names) or at}]")
    elif not _same(saved, fresh):
        yield f"{path}: saved {_brief(saved)}, now {_brief(fresh)}"


def _same(saved: Any, fresh: Any) -> bool:
    if isinstance(saved, float) and isinstance(fresh, float):
        return isclose(saved, fresh, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return bool(saved == fresh)


def _brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) < 60 else text[:57] + "..."


def without_own_solver(value: Any) -> Any:
    """Results as they would be had no solver of the user's taken part."""
    if isinstance(value, dict):
        return {key: None if key == "own_solver" else without_own_solver(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_own_solver(item) for item in value if not _is_own(item)]
    return value


def _is_own(item: Any) -> bool:
    return isinstance(item, dict) and (
        item.get("solver") == "own" or str(item.get("kind")).startswith("own_solver")
    )
