"""Calls the user's code in a process of its own, with a time limit, and keeps what it prints."""

import io
import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

from reportgen.errors import InputError
from reportgen.own.program import Program
from reportgen.processes import close_pool, new_pool
from reportgen.wording import tr

Value = TypeVar("Value")
KEPT_BYTES = 20_000  # from each end of what one call prints
MOST_BYTES = 2**26  # on disk, before the middle is thrown away
NOTICE_EVERY = 30  # seconds
log = logging.getLogger(__name__)


class Runner:
    def __init__(self, program: Program, limit: float) -> None:
        self.program, self.limit = program, limit
        self._pool: Any = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def close(self) -> None:
        if self._pool:
            close_pool(self._pool)
        if self._folder:
            self._folder.cleanup()
        self._pool = self._folder = None

    def call(
        self, activity: str, task: Callable[..., Value], *arguments: Any, short: bool = False
    ) -> tuple[Value, str]:
        """The task's value, and what it printed. A `short` task gets a fifth of a long time limit."""
        limit = min(self.limit, max(self.limit / 5, 30)) if short else self.limit
        activity = f"{self.program.title}: {activity}"
        log.debug(activity)
        prints = self._started()
        future = self._pool.submit(_flushed, task, self.program, *arguments)
        start, told, head = time.monotonic(), 0.0, b""
        while not wait([future], min(1, limit)).done:
            spent = time.monotonic() - start
            if spent >= limit:
                raise InputError(
                    tr(
                        "{} did not finish in {:g} s. If it only needs longer, raise --time-limit, "
                        "which is {:g}. If not, look for a loop that never ends.{}",
                        activity,
                        limit,
                        self.limit,
                        _last(_taken(prints)),
                    )
                )
            if spent - told >= NOTICE_EVERY:
                log.info(tr("%s has run for %d s of the %g s allowed."), activity, told := spent, limit)
            if prints.stat().st_size > MOST_BYTES:
                head = (head + _taken(prints).encode())[:KEPT_BYTES]
        printed = head.decode(errors="replace") + _taken(prints)
        try:
            return future.result(), printed and f"--- {activity}\n{printed.rstrip()}\n"
        except BrokenExecutor:
            raise InputError(
                tr(
                    "{} ended Python itself, as a crash, a lack of memory or os._exit does. "
                    "Try it on fewer rows with --sample N.{}",
                    activity,
                    _last(printed),
                )
            ) from None

    def _started(self) -> Path:
        if not self._folder:
            self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self._pool = new_pool(1, MPLBACKEND="agg", PYTHONHASHSEED="0")
            self._pool.submit(_print_to, str(Path(self._folder.name, "prints"))).result()
        return Path(self._folder.name, "prints")


def _taken(prints: Path) -> str:
    with prints.open("r+b") as stream:
        text = stream.read(KEPT_BYTES)
        if prints.stat().st_size > 2 * KEPT_BYTES:
            stream.seek(-KEPT_BYTES, os.SEEK_END)
            text += b"\n[...]\n"
        text += stream.read(KEPT_BYTES)
        stream.truncate(0)
    return text.decode(errors="replace").replace("\r\n", "\n")


def _last(printed: str) -> str:
    return "".join(tr("\n    It last printed: {}", line[:200]) for line in printed.strip().splitlines()[-1:])


def _print_to(path: str) -> None:
    """At the level of the system too, where compiled libraries such as CVXOPT print."""
    sys.dont_write_bytecode = True
    stream = io.FileIO(path, "ab")
    for descriptor in (1, 2):
        os.dup2(stream.fileno(), descriptor)
    sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", "replace", line_buffering=True)
    sys.stdin = io.StringIO()  # input() fails at once, and does not wait unseen


def _flushed(task: Callable[..., Value], *arguments: Any) -> Value:
    try:
        return task(*arguments)
    finally:
        sys.stdout.flush()
