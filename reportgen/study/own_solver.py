"""Loads and calls a student's own two-class solver."""

import inspect
import random
import sys
import tokenize
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import ModuleType
from typing import Any

import numpy as np

from reportgen.errors import InputError, unknown
from reportgen.results.saved import Listing
from reportgen.spec import solver_parts
from reportgen.study.prepare import Table
from reportgen.svm.kernels import Kernel

MODULE = "reportgen_own_solver"


class OwnSolver:
    def __init__(self, reference: str) -> None:
        self.path, name = solver_parts(reference)
        module = sys.modules[MODULE] = ModuleType(MODULE)  # dataclasses look their module up there
        module.__file__ = str(self.path)
        try:
            with tokenize.open(self.path) as stream:
                source = stream.read()
        except (OSError, SyntaxError, UnicodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not saved as UTF-8"
            raise InputError(f"{self.path}: cannot read the solver: {cause}.") from None
        self._lines = source.split("\n")
        with self._guarded("loading the file"):
            exec(compile(source, self.path, "exec"), module.__dict__)
        classes = {key: value for key, value in vars(module).items() if inspect.isclass(value)}
        if name not in classes:
            raise InputError(f"{self.path}: {unknown('class', name, classes)}")
        self._class: Any = classes[name]
        for method in ("fit", "decision_function"):
            if not callable(getattr(self._class, method, None)):
                raise InputError(
                    f"{self.path}: {name} has no {method} method. It needs fit and decision_function."
                )
        self._accepted = inspect.signature(self._class).parameters
        self.listing = Listing(name=f"{self.path.name}:{name}", source=source)

    def supports(self, kernel: str) -> bool:
        """Those in its `kernels` attribute; without one, what its arguments allow."""
        if isinstance(listed := getattr(self._class, "kernels", None), list | tuple | set | dict):
            return kernel in listed
        return self._takes("kernel") or kernel == ("rbf" if self._takes("gamma") else "linear")

    def fit(self, X: Table, y: Table, kernel: Kernel, C: float, seed: int) -> Any:
        offered = {"kernel": kernel.name, "C": C, "gamma": kernel.gamma, "degree": kernel.degree}
        offered |= {"coef0": kernel.coef0}
        arguments = {name: value for name, value in offered.items() if self._takes(name)}
        arguments |= {name: seed for name in ("seed", "random_state") if name in self._accepted}
        # Course code draws from the global generators; seeding them keeps the report repeatable.
        random.seed(seed)
        np.random.seed(seed)
        with self._guarded(f"training with the {kernel.name} kernel"):
            model = self._class(**arguments)
            model.fit(X.copy(), y.astype(int))
        return model

    def decide(self, model: Any, X: Table) -> Table:
        with self._guarded("in decision_function"):
            values = np.asarray(model.decision_function(X.copy()), dtype=np.float64).ravel()
        if len(values) != len(X) or not np.isfinite(values).all():
            raise InputError(
                f"{self.path}: decision_function must return a finite number for each of {len(X)} rows, "
                f"but {np.isfinite(values).sum()} of the {len(values)} values it returned are finite."
            )
        return values

    def _takes(self, name: str) -> bool:
        return name in self._accepted or any(p.kind is p.VAR_KEYWORD for p in self._accepted.values())

    @contextmanager
    def _guarded(self, activity: str) -> Iterator[None]:
        """Turns any failure into a message that shows the student's own line."""
        try:
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            numbers = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            if isinstance(error, SyntaxError) and not numbers:
                numbers = [error.lineno]
            line = numbers[-1] if numbers else None
            place = f", line {line}" if line else ""
            code = f"\n    {self._lines[line - 1].strip()}" if line else ""
            raise InputError(
                f"{self.path}{place}: {type(error).__name__}: {error} ({activity}){code}"
            ) from None


def multipliers(model: Any, n_rows: int) -> Table | None:
    """The model's α, if it keeps them under a usual name."""
    alpha = _numbers(model, ("alpha", "alphas", "alpha_"), n_rows)
    return None if alpha is None else np.abs(alpha)


def offset(model: Any) -> float | None:
    b = _numbers(model, ("b", "b_", "intercept_"), 1)
    return None if b is None else float(b[0])


def _numbers(model: Any, names: tuple[str, ...], size: int) -> Table | None:
    for name in names:
        values = np.asarray(getattr(model, name, None)).ravel()
        if values.dtype.kind in "fiu" and len(values) == size and np.isfinite(values).all():
            return values.astype(np.float64)
    return None
