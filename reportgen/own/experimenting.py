"""In the other process: calls the functions in a file of the user's experiments."""

import inspect
import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from copy import deepcopy
from math import isfinite
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

import numpy as np

from reportgen.errors import InputError
from reportgen.own.loading import guarded, module_of, seed_globals
from reportgen.own.program import Program
from reportgen.results.assignment import Output
from reportgen.wording import later, tr

MOST_CELLS, MOST_SVG = 100_000, 10 * 2**20


def experiment_names(program: Program, offered: list[str]) -> list[str]:
    """Its public functions, less those that only serve another."""
    module = module_of(program)
    own = {
        name: one
        for name, one in vars(module).items()
        if inspect.isfunction(one) and one.__module__ == module.__name__
    }
    names = []
    for name, function in own.items():
        used = any(
            name in _names_in(other.__code__) for key, other in own.items() if key not in (name, "main")
        )
        if not name.startswith("_") and name != "main" and not used:
            names.append(name)
            _arguments(program, function, dict.fromkeys(offered))
    if not names:
        raise InputError(
            tr("{} holds no experiment. Write a function such as def mine(X_train, y_train).", program.path)
        )
    return names


def _names_in(code: Any) -> set[str]:
    return set(code.co_names).union(*(_names_in(one) for one in code.co_consts if inspect.iscode(one)))


def _arguments(program: Program, function: Any, offered: Mapping[str, Any]) -> dict[str, Any]:
    """By name. A first argument of any other name gets them all, as attributes."""
    by_lower, arguments = {name.lower(): name for name in offered}, {}
    for at, one in enumerate(inspect.signature(function).parameters.values()):
        if one.kind in (one.VAR_KEYWORD, one.VAR_POSITIONAL):
            continue
        if one.name.lower() in by_lower:
            arguments[one.name] = deepcopy(offered[by_lower[one.name.lower()]])
        elif one.default is one.empty and at == 0:
            arguments[one.name] = SimpleNamespace(**deepcopy(offered))
        elif one.default is one.empty:
            raise InputError(
                tr(
                    "{}: {} takes '{}', which is not on offer. Choose from: {}. "
                    "If it is no experiment, start its name with _.",
                    program.path,
                    function.__name__,
                    one.name,
                    ", ".join(offered),
                )
            )
    return arguments


def run_experiment(
    program: Program, name: str, offered: Mapping[str, Any], style: Callable[[], AbstractContextManager[Any]]
) -> list[Output]:
    from matplotlib import pyplot

    function = getattr(module_of(program), name)
    caption = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
    seed_globals(offered["seed"])
    pyplot.close("all")
    with style(), guarded(program, tr("in {}", name)):
        made = function(**_arguments(program, function, offered))
        if made is None and pyplot.get_fignums():
            made = pyplot.gcf()
        if made is None:
            raise InputError(tr("{}: {} returns nothing. {}", program.path, name, tr(_ADVICE)))
        return list(_outputs(program, name, caption, made))


_ADVICE = later("Return a Matplotlib figure, a DataFrame, a number or text, or a dict of those.")


def _outputs(program: Program, name: str, caption: str, made: Any) -> Iterator[Output]:
    import pandas as pd
    from matplotlib.figure import Figure

    if isinstance(made, Mapping) or (isinstance(made, tuple) and not all(map(np.isscalar, made))):
        for key, one in made.items() if isinstance(made, Mapping) else enumerate(made, 1):
            yield from _outputs(program, f"{name}.{re.sub(r'[{}]', '', str(key)).strip()}", caption, one)
    elif isinstance(made, pd.DataFrame | pd.Series) or np.ndim(made) == 2:
        frame = made.to_frame(made.name or name) if isinstance(made, pd.Series) else pd.DataFrame(made)
        if not 0 < frame.size <= MOST_CELLS:
            raise InputError(
                tr(
                    "{}: {} has {:,} cells. A table holds 1 to {:,}.",
                    program.path,
                    name,
                    frame.size,
                    MOST_CELLS,
                )
            )
        if any(frame.index.names) or frame.index.dtype.kind not in "iu":
            frame = frame.reset_index(names=[one or " " * at for at, one in enumerate(frame.index.names, 1)])
        header = [
            " ".join(map(str, one if isinstance(one, tuple) else [one])).strip() for one in frame.columns
        ]
        rows = [tuple(map(_cell, row)) for row in frame.astype(object).where(frame.notna(), None).to_numpy()]
        yield Output(name=name, caption=caption, table=(tuple(header), *rows))
    elif isinstance(figure := getattr(made, "figure", None), Figure):  # of a figure, axes or a seaborn grid
        stream = io.StringIO()
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(stream, format="svg", bbox_inches="tight", dpi=200, metadata=metadata)
        if stream.tell() > MOST_SVG:
            raise InputError(
                tr("{}: {} draws over {} MB. Plot with rasterized=True.", program.path, name, MOST_SVG >> 20)
            )
        yield Output(name=name, caption=caption, svg=stream.getvalue()[stream.getvalue().index("<svg") :])
    elif np.isscalar(made):
        yield Output(name=name, caption=caption, value=_cell(made))
    elif np.ndim(made) == 1 and all(map(np.isscalar, made)):
        cells = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in map(_cell, made))
        yield Output(name=name, caption=caption, value=", ".join(cells))
    else:
        raise InputError(tr("{}: {} returns a {}. {}", program.path, name, type(made).__name__, tr(_ADVICE)))


def _cell(value: Any) -> str | int | float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Real) or not isfinite(value):
        return str(value)
    return int(value) if isinstance(value, Integral) else float(value)
