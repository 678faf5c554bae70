"""In the other process: loads the user's file, and turns its failures into messages that show their line."""

import linecache
import os
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

import numpy as np

from reportgen.errors import InputError
from reportgen.own.program import Program
from reportgen.wording import tr

_MODULES: dict[str, ModuleType] = {}


class CodeError(InputError):
    """The user's code raised an exception."""


def module_of(program: Program) -> ModuleType:
    os.chdir(program.folder)  # every time, since the code may have changed it
    if program.digest not in _MODULES:
        sys.path.insert(0, str(program.folder))
        module = ModuleType("reportgen_own_code")
        sys.modules[module.__name__] = module  # dataclasses look their module up there
        module.__file__ = str(program.folder / program.path.name)
        seed_globals(0)
        with guarded(program, tr("loading the file")):
            exec(compile(program.source, module.__file__, "exec"), vars(module))
        _MODULES[program.digest] = module
    return _MODULES[program.digest]


def seed_globals(seed: int) -> None:
    """Course code draws from the global generators. Seeding them keeps the report repeatable."""
    random.seed(seed)
    np.random.seed(seed)


@contextmanager
def guarded(program: Program, activity: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        main = str(program.folder / program.path.name)
        names = {str(program.folder / name): program.path.parent / name for name in program.helpers}
        names[main] = program.path
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        file, line = next((place for place in reversed(places) if place[0] in names), (main, None))
        lines = program.source.split("\n") if file == main else linecache.getlines(file)
        code = "".join(f"\n    {text.strip()}" for text in lines[line - 1 : line]) if line else ""
        place = tr(", line {}", line) if line and names[file].suffix != ".ipynb" else ""
        raise CodeError(f"{names[file]}{place}: {type(error).__name__}: {error} ({activity}){code}") from None
