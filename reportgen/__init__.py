"""Runs a support-vector-machine study and typesets it as a lab report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reportgen.example import read_table, worked_example
    from reportgen.marking.verification import verify, verify_all
    from reportgen.pipeline import build, render
    from reportgen.svm.estimator import SMOClassifier

__version__ = "1.0.0"
__all__ = ["SMOClassifier", "build", "read_table", "render", "verify", "verify_all", "worked_example"]

_HOMES = {
    "SMOClassifier": "svm.estimator",
    "build": "pipeline",
    "render": "pipeline",
    "verify": "marking.verification",
    "verify_all": "marking.verification",
    "read_table": "example",
    "worked_example": "example",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `reportgen --help` does not wait for scikit-learn.
    if name not in _HOMES:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    return getattr(import_module(f"reportgen.{_HOMES[name]}"), name)
