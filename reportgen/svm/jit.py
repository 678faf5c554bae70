"""How the solver's loops are compiled, and how a caller learns that it is happening."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]

_P = ParamSpec("_P")
_R = TypeVar("_R")

if getattr(numba.config, "DISABLE_JIT", False):
    from reportgen.errors import ReportError  # only here, since the solver works without the rest

    raise ReportError("the solver runs only when compiled. Unset NUMBA_DISABLE_JIT, and start Python again.")

_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_DIGEST = sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:8]
# No fastmath: every operation is rounded as written, so every CPU gives the same bits.
_jit: Any = numba.njit
# Compiled code allocates nothing, so it does without the runtime and its reference counting.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def compiled(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile on first use, release the GIL, and keep the machine code on disk."""
    # Numba's cache watches the function's own file alone. It names entries by __qualname__,
    # so this makes a change in any file of the solver a miss.
    function.__qualname__ += f"_{_DIGEST}"
    dispatcher = _jit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable: each process compiles for itself.
        dispatcher.enable_caching()
    return cast(Callable[_P, _R], dispatcher)


def internal(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile a function that only compiled code may call. Leaving out Python's entry saves time."""
    return cast(Callable[_P, _R], _jit(no_cpython_wrapper=True, **_OPTIONS)(function))


def native(array: ArrayLike) -> Floats:
    """The array as writable float64 in C order. Any other kind would be compiled for afresh."""
    result = np.ascontiguousarray(array, np.float64)
    return result if result.flags.carray else result.copy()


class _FirstCompilation(event.Listener):
    def __init__(self, callback: Callable[[], object]) -> None:
        self._pending = [callback]

    def on_start(self, event: event.Event) -> None:
        if self._pending:
            self._pending.pop()()

    def on_end(self, event: event.Event) -> None:
        pass


@contextmanager
def on_compile(callback: Callable[[], object]) -> Iterator[None]:
    """Call `callback` once, just before any thread starts compiling. Loading from the cache is silent."""
    with event.install_listener("numba:compile", _FirstCompilation(callback)):
        yield
