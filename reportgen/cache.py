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
from typing import Any, TypeVar

from joblib import Memory
from platformdirs import user_cache_path

Value = TypeVar("Value")
SIZE_LIMIT = 200 * 2**20
SOURCES = [Path(str(files(package))) for package in ("reportgen", "reportgen_templates")]
LIBRARIES = (
    *("numba", "numpy", "pandas", "scikit-learn", "scipy", "python-calamine", "charset-normalizer"),
    *("matplotlib", "seaborn", "ziamath", "latex2mathml", "jinja2", "pydantic"),
    *("contourpy", "liac-arff", "uharfbuzz"),
)


def _entry(key: str, make: Callable[[], Any]) -> Any:
    return make()


@cache
def _code_digest() -> bytes:
    digest = sha256(repr([version(name) for name in LIBRARIES]).encode())
    for path in sorted(path for folder in SOURCES for path in folder.rglob("*")):
        if path.suffix in (".py", ".j2", ".css", ".csv", ".po", ".otf", ".ttf"):
            digest.update(path.read_bytes())
    return digest.digest()


class Cache:
    """A key joins the content to all our source and the library versions, so a hit is never stale."""

    def __init__(self, *, enabled: bool) -> None:
        self._memory = Memory(None)
        if enabled:
            folder = os.environ.get("REPORTGEN_CACHE") or user_cache_path("reportgen", appauthor=False)
            with suppress(OSError):  # a read-only home only costs time
                # Compression brings a checksum, so that a damaged entry fails to load and is made again.
                memory = Memory(folder, compress=1, verbose=0)
                memory.cache(_entry)
                self._memory = memory
        self._entry = self._memory.cache(_entry, ignore=["make"])
        self._entry.warn = lambda _message: None  # it would log a damaged entry with a traceback

    def _key(self, content: str) -> str:
        return sha256(_code_digest() + content.encode(errors="surrogatepass")).hexdigest()

    def has(self, content: str) -> bool:
        return bool(self._memory.location and self._entry.check_call_in_cache(self._key(content), None))

    def get(self, content: str, make: Callable[[], Value]) -> Value:
        if not self._memory.location:
            return make()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")
            value: Value = self._entry(self._key(content), make)
        return value

    def trim(self) -> None:
        """Drops the least recently used entries past the size limit."""
        with suppress(OSError):
            self._memory.reduce_size(bytes_limit=SIZE_LIMIT)
