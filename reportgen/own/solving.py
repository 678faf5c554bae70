"""In the other process: trains the user's two-class solver, whatever its form, and asks it for decisions."""

import inspect
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError, unknown
from reportgen.own.arguments import CHOSEN_BY_US, SETTINGS, adapter_lines, roles
from reportgen.own.loading import guarded, module_of, seed_globals
from reportgen.own.program import Program
from reportgen.wording import tr

Floats = NDArray[np.float64]
TRAINERS = ("fit", "train", "solve", "smo", "SMO", "optimize", "run")
DECIDERS = ("decision_function", "project", "predict", "classify")
_KEPT = {
    "alpha": ("alpha", "alphas", "a", "lambdas", "multipliers"),
    "b": ("b", "intercept", "bias"),
    "w": ("w", "coef", "weights", "weight"),
}
_HISTORY = re.compile(r"(?i)loss|cost|obj|hist|dual(?!_?coef)|primal|curve")
_MODELS: dict[str, list[Any]] = {}
_MODELS_KEPT = 12


@dataclass(frozen=True)
class Form:
    """What a solver's signatures tell."""

    roles: dict[str, str | None]  # of each argument; one that [solver_options] sets has none
    unset: tuple[str, ...]  # arguments without a default, for which we choose a value
    kernels: tuple[str, ...] | None  # as it lists them
    named_kernel: bool  # it takes the kernel by name, and not as a function


@dataclass(frozen=True)
class Request:
    """Two-class problems, and how to put them."""

    key: str
    problems: list[tuple[Floats, Floats, Floats, Floats]]  # X and y to train on, and to watch
    kernel: str
    values: dict[str, Any]  # by role
    options: Mapping[str, Any]
    column: bool  # y is given as one


@dataclass
class Solution:
    seconds: float
    decides: bool
    alpha: Floats | None = None
    b: float | None = None
    w: Floats | None = None
    histories: dict[str, Floats] = field(default_factory=dict)


def _target(program: Program) -> Any:
    module = module_of(program)
    if not callable(target := getattr(module, program.name, None)):
        own = (
            name
            for name, one in vars(module).items()
            if callable(one) and getattr(one, "__module__", "") == module.__name__
        )
        raise InputError(f"{program.path}: {unknown('class or function', program.name, own)}")
    return target


def _method(owner: Any, names: tuple[str, ...]) -> Any:
    return next((method for name in names if callable(method := getattr(owner, name, None))), None)


def _steps(program: Program) -> Iterator[dict[inspect.Parameter, str | None]]:
    """The roles of a function's arguments; or of a constructor's, and then of the method that trains."""
    target = _target(program)
    yield (first := roles(target, takes_rows=not inspect.isclass(target)))
    if inspect.isclass(target):
        if train := _method(target, TRAINERS):
            bound = train.__get__(target) if inspect.isfunction(train) else train
            yield roles(bound, takes_rows=True)
        elif "X" not in first.values():
            raise InputError(
                tr("{}: {} has no fit method. {}", program.path, program.name, adapter_lines(program.name))
            )


def describe(program: Program, options: Mapping[str, Any]) -> Form:
    steps = list(_steps(program))
    found = {one: role for step in steps for one, role in step.items() if role != "**" or step is steps[0]}
    required = [
        one
        for one, role in found.items()
        if one.default is one.empty and role != "**" and one.name not in options
    ]
    if strange := [one.name for one in required if not found[one]]:
        lines = "".join(f"\n    {name} = ..." for name in strange)
        raise InputError(
            tr(
                "{}: {} needs {}, which reportgen does not know. Give values in report.toml:\n    "
                "[solver_options]{}\nOr, if it stands for the data or a setting: {}",
                program.path,
                program.name,
                ", ".join(strange),
                lines,
                adapter_lines(program.name, (one.name for one in required)),
            )
        )
    listed = getattr(_target(program), "kernels", None)
    return Form(
        roles={one.name: None if one.name in options else role for one, role in found.items()},
        unset=tuple(one.name for one in required if found[one] in CHOSEN_BY_US),
        kernels=tuple(listed) if isinstance(listed, list | tuple | set | dict) else None,
        named_kernel=not any(role == "kernel" and _takes_function(one) for one, role in found.items()),
    )


def _takes_function(parameter: inspect.Parameter) -> bool:
    default = parameter.default is not parameter.empty and callable(parameter.default)
    return default or bool(re.search("(?i)func|fn", parameter.name))


def _kernel_function(request: Request) -> Callable[[Any, Any], Any]:
    """For two rows, or two tables of them."""
    from reportgen.svm.kernels import Kernel

    kernel = Kernel(request.kernel, *(request.values[key] for key in ("gamma", "degree", "coef0")))

    def between(first: Any, second: Any) -> Any:
        values = kernel(np.atleast_2d(np.asarray(first)), np.atleast_2d(np.asarray(second)))
        return values[tuple(0 if np.ndim(rows) == 1 else slice(None) for rows in (first, second))]

    return between


def _called(
    function: Any,
    step: dict[inspect.Parameter, str | None],
    request: Request,
    values: dict[str, Any],
    first: bool,
) -> Any:
    arguments: dict[str, Any] = {}
    for one, role in step.items():
        if role == "**":
            named = {*step.values(), *(other.name for other in step)}
            extra = {key: values[key] for key in SETTINGS} | dict(request.options) if first else {}
            arguments |= {key: value for key, value in extra.items() if key not in named}
        elif one.name in request.options:
            arguments[one.name] = request.options[one.name]
        elif role == "kernel" and _takes_function(one):
            arguments[one.name] = _kernel_function(request)
        elif role and (role not in CHOSEN_BY_US or one.default is one.empty):
            arguments[one.name] = values[role]
    return function(**arguments)


def train(program: Program, request: Request) -> list[Solution]:
    target, steps = _target(program), list(_steps(program))
    solutions, deciders = [], []
    for X, y, X_watched, y_watched in request.problems:
        shape = (-1, 1) if request.column else (-1,)
        values: dict[str, Any] = request.values | {
            "X": X.copy(),
            "y": y.astype(int).reshape(shape),
            "labelled_rows": np.column_stack([X, y]),
            "X_watched": X_watched.copy(),
            "y_watched": y_watched.astype(int).reshape(shape),
            "dim": X.shape[1],
            "kernel_pair": (request.values["kernel"], request.values["sigma"]),
        }
        seed_globals(values["seed"])
        with guarded(program, tr("training with the {} kernel", request.kernel)):
            start = time.perf_counter()
            made = [_called(target, steps[0], request, values, first=True)]
            if steps[1:]:
                made.append(_called(_method(made[0], TRAINERS), steps[1], request, values, first=False))
            solution, decider = _read(made, X.shape, time.perf_counter() - start)
        if not decider and (solution.b is None or (solution.alpha is None and solution.w is None)):
            raise InputError(
                tr(
                    "{}: {} gives no way to predict. It needs a decision_function or a predict, "
                    "or to return or keep b with alpha or w. {}",
                    program.path,
                    program.name,
                    adapter_lines(program.name),
                )
            )
        solutions.append(solution)
        deciders.append(decider)
    _MODELS[request.key] = deciders
    if len(_MODELS) > _MODELS_KEPT:
        del _MODELS[next(iter(_MODELS))]
    return solutions


def _read(made: list[Any], shape: tuple[int, ...], seconds: float) -> tuple[Solution, Any]:
    """What the solver returned or keeps: by name where it has one, and otherwise by size."""
    named: dict[str, Any] = {}
    loose, decider = [], None
    for piece in (piece for one in made for piece in (one if isinstance(one, tuple) else [one])):
        if isinstance(piece, dict) or (hasattr(piece, "__dict__") and not isinstance(piece, np.ndarray)):
            named |= {
                str(key): value for key, value in (piece if isinstance(piece, dict) else vars(piece)).items()
            }
            decider = decider or _method(piece, DECIDERS) or (piece if inspect.isfunction(piece) else None)
        elif (numbers := _numbers(piece)) is not None:
            loose.append((numbers, isinstance(piece, list | int)))
    kept = {
        key.strip("_").lower(): numbers
        for key, one in named.items()
        if (numbers := _numbers(one)) is not None
    }
    sizes, found = {"alpha": shape[0], "b": 1, "w": shape[1]}, {}
    for role, size in sizes.items():
        found[role] = next(
            (kept[name] for name in _KEPT[role] if name in kept and len(kept[name]) == size), None
        )
    # Beside a method that predicts, a list or a whole number is more likely a history or a count.
    for role in ("alpha", "w", "b"):
        fitting = [
            at for at, (one, plain) in enumerate(loose) if len(one) == sizes[role] and not (plain and decider)
        ]
        if found[role] is None and fitting:
            found[role] = loose.pop(min(fitting, key=lambda at: loose[at][1]))[0]
    inner = {
        f"{key}: {name}": one
        for key, some in named.items()
        if isinstance(some, dict)
        for name, one in some.items()
    }
    histories = {
        key.strip("_"): numbers
        for key, one in (named | inner).items()
        if _HISTORY.search(key) and np.ndim(numbers := _numbers(one, flat=False)) == 1 and len(numbers) > 2
    }
    for at, (numbers, _) in enumerate(one for one in loose if len(one[0]) > 2 and one[1]):
        if not any(np.array_equal(numbers, known) for known in histories.values()):
            histories[f"history {at + 1}" if at else "history"] = numbers
    alpha, b = found["alpha"], found["b"]
    solution = Solution(
        seconds,
        decider is not None,
        None if alpha is None else np.abs(alpha),
        None if b is None else float(b[0]),
        found["w"],
        histories,
    )
    return solution, decider


def _numbers(value: Any, *, flat: bool = True) -> Any:
    with suppress(Exception):  # anything at all can be kept on a model
        array = np.asarray(value)
        if array.dtype.kind in "fiu" and array.size and np.isfinite(array).all():
            return array.astype(np.float64).ravel() if flat else array.astype(np.float64).squeeze()
    return None


def decide(program: Program, request: Request, X: Floats) -> Floats:
    """A column for each problem: decision values, or +1 and -1."""
    if request.key not in _MODELS:
        train(program, request)
    module_of(program)
    columns = []
    for decider in _MODELS[request.key]:
        with guarded(program, tr("in {}", decider.__name__)):
            values = _for_rows(decider, X)
        if len(values) != len(X) or not np.isfinite(values).all():
            raise InputError(
                tr(
                    "{}: {} must return a finite number for each of {} rows, "
                    "but {} of the {} values it returned are finite.",
                    program.path,
                    decider.__name__,
                    len(X),
                    np.isfinite(values).sum(),
                    len(values),
                )
            )
        columns.append(2 * values - 1 if np.isin(values, (0, 1)).all() else values)
    return np.column_stack(columns)


def _for_rows(decider: Any, X: Floats) -> Floats:
    """All rows at once or, for a method that takes a single row, one by one."""

    def one_by_one() -> Floats:
        return np.array([np.asarray(decider(row.copy()), dtype=np.float64).item() for row in X])

    try:
        values = np.asarray(decider(X.copy()), dtype=np.float64).ravel()
    except Exception:
        with suppress(Exception):
            return one_by_one()
        raise
    if len(values) != len(X) or len(X) == X.shape[1]:  # a square table can pass for one row's arithmetic
        with suppress(Exception):
            return one_by_one()
    return values


def sigma_of(kernel: str, gamma: float, *, plain: bool) -> float:
    return 1 / gamma if kernel == "laplacian" else 1 / sqrt(gamma if plain else 2 * gamma)
