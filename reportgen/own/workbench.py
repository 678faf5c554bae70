"""The user's code while a study runs: a process for each file, and a memory of what it answered."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self, TypeVar

from reportgen.cache import Cache
from reportgen.own.program import Code, Program
from reportgen.own.runner import Runner

Value = TypeVar("Value")
Style = Callable[[], AbstractContextManager[Any]]
MOST_LOG = 5 * 2**20


class Memo:
    """One program's answers, kept in the cache under its source. Its process starts at the first new call."""

    def __init__(self, program: Program, limit: float, cache: Cache, context: str) -> None:
        self.program, self._runner, self._cache = program, Runner(program, limit), cache
        self._content = repr((program.digest, context))
        self._known: dict[str, tuple[Any, str]] = (
            cache.get(self._content, dict) if cache.has(self._content) else {}
        )
        self._size = len(self._known)
        self.printed: dict[str, str] = {}

    def call(
        self, key: str, activity: str, task: Callable[..., Value], *arguments: Any, short: bool = False
    ) -> Value:
        if key not in self._known:
            self._known[key] = self._runner.call(activity, task, *arguments, short=short)
        value: Value
        value, self.printed[key] = self._known[key]
        return value

    def close(self) -> None:
        """Also after a failure, so that the fits before it need not be made again."""
        self._runner.close()
        if len(self._known) > self._size:
            self._cache.put(self._content, self._known)


class Workbench:
    def __init__(
        self,
        code: Code,
        cache: Cache,
        limit: float = 300,
        options: Mapping[str, Any] | None = None,
        style: Style = nullcontext,
        context: str = "",
    ) -> None:
        """`context` tells studies apart in the cache. Figures are drawn under `style`, which must pickle."""
        self.code, self.options, self.style = code, options or {}, style
        self.solvers = [Memo(one, limit, cache, repr((context, self.options))) for one in code.solvers]
        self.experiments = [Memo(one, limit, cache, context) for one in code.experiments]

    @property
    def log(self) -> str:
        text = "".join(text for memo in (*self.solvers, *self.experiments) for text in memo.printed.values())
        return text if len(text) <= MOST_LOG else text[:MOST_LOG] + "\n[...]\n"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for memo in (*self.solvers, *self.experiments):
            memo.close()
