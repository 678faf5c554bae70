"""Remembers work by its content, in the user's cache folder."""

import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from joblib import Memory
from platformdirs import user_cache_path

Value = TypeVar("Value")
SIZE_LIMIT = 200 * 2**20
CODE, TEMPLATES = (Path(str(files(package))) for package in ("reportgen", "reportgen_templates"))


class Makers(NamedTuple):
    """The files and libraries on which one kind of work depends."""

    sources: tuple[Path, ...]
    libraries: tuple[str, ...]


_SHARED = ("numpy", "pandas", "scipy", "pydantic")
STUDY = Makers(
    tuple(CODE / name for name in ("__init__.py", "spec.py", "data", "svm", "study", "results", "own")),
    (*_SHARED, "numba", "scikit-learn", "python-calamine", "chardet"),
)
FIGURES = Makers(
    (CODE / "spec.py", CODE / "results", CODE / "report", TEMPLATES / "locale", TEMPLATES / "fonts"),
    (*_SHARED, "matplotlib", "seaborn", "contourpy", "uharfbuzz", "jinja2", "typst"),
)


def _entry(key: str, make: Callable[[], Any]) -> Any:
    return make()


@cache
def _code_digest(makers: Makers) -> bytes:
    digest = sha256(repr([version(name) for name in makers.libraries]).encode())
    for path in sorted(path for source in makers.sources for path in (source, *source.rglob("*"))):
        if path.suffix in (".py", ".csv", ".po", ".otf", ".ttf"):
            digest.update(path.read_bytes())
    return digest.digest()


class Cache:
    """A key joins the content to the source and libraries that make it, so a hit is never stale."""

    _grown = False  # since the last trim. All caches share one folder.

    def __init__(self, makers: Makers, *, enabled: bool) -> None:
        self._makers, self._memory = makers, Memory(None)
        if enabled:
            folder = os.environ.get("REPORTGEN_CACHE") or user_cache_path("reportgen", appauthor=False)
            with suppress(OSError):  # a read-only home only costs time
                # Compression brings a checksum, so that a damaged entry fails to load and is made again.
                memory = Memory(folder, compress=1, verbose=0)
                memory.cache(_entry)
                self._memory = memory
        self._entry = self._memory.cache(_entry, ignore=["make"])
        self._entry.warn = lambda _message: None  # it would log a damaged entry with a traceback

    @property
    def enabled(self) -> bool:
        return bool(self._memory.location)

    def key(self, content: str) -> str:
        return sha256(_code_digest(self._makers) + content.encode(errors="surrogatepass")).hexdigest()

    def has(self, content: str) -> bool:
        return self.enabled and bool(self._entry.check_call_in_cache(self.key(content), None))

    def get(self, content: str, make: Callable[[], Value]) -> Value:
        if not self.enabled:
            return make()

        def made() -> Value:
            Cache._grown = True
            return make()

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")
            value: Value = self._entry(self.key(content), made)
        return value

    def put(self, content: str, value: object) -> None:
        if self.enabled:
            Cache._grown = True
            self._entry.call(self.key(content), lambda: value)

    def trim(self) -> None:
        """Drops the least recently used entries past the size limit."""
        if Cache._grown and self.enabled:
            Cache._grown = False
            with suppress(OSError):
                self._memory.reduce_size(bytes_limit=SIZE_LIMIT)
