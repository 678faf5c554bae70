"""Runs the checks on every core, where one that crashes or overruns can be stopped."""

import logging
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, wait
from importlib import import_module
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from reportgen.errors import InputError, ReportError
from reportgen.processes import close_pool, new_pool
from reportgen.wording import tr

Value = TypeVar("Value")
MOST_GROWTH = 8e8  # bytes. A process grows with each report that it makes.
log = logging.getLogger(__name__)


class Workers:
    """Processes that are replaced when a task crashes or overruns. With no limit, tasks run in this one."""

    def __init__(self, size: int, limit: float | None) -> None:
        self._size, self._limit, self._closed = size, limit, False
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._pools: set[Any] = set()

    def __enter__(self) -> "Workers":
        warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
        return self

    def __exit__(self, *error: object) -> None:
        self._closed = True
        while self._pools:
            close_pool(self._pools.pop())

    def call(self, task: Callable[..., Value], *arguments: Any) -> Value:
        if self._limit is None:
            return task(*arguments)
        if self._closed:
            raise ReportError("stopped.")
        try:
            pool = self._idle.get_nowait()
        except Empty:
            self._pools.add(pool := new_pool(1, MOST_GROWTH))
            pool.submit(_warm_up).result()  # importing is not the submission's time
        future = pool.submit(task, *arguments)
        if wait([future], self._limit).done and not isinstance(future.exception(), BrokenExecutor):
            self._idle.put(pool)
            value: Value = future.result()
            return value
        overran = not future.done()
        self._pools.discard(pool)
        close_pool(pool)
        if overran:
            raise ReportError(
                tr(
                    "its check did not finish in {:g} s. Check it alone, with a higher --time-limit.",
                    self._limit,
                )
            )
        raise ReportError(tr("its check crashed, perhaps for lack of memory. Check it alone."))

    def each(self, activity: str, task: Callable[[int], Any], total: int) -> list[Any]:
        """What each gives, or the error that it raises."""
        done = count(1)

        def guarded(at: int) -> Any:
            try:
                return task(at)
            except ReportError as error:
                return error
            except Exception as error:  # a file that was edited by hand can break anything
                return InputError(
                    tr("it is damaged ({}: {}). Ask for it again.", type(error).__name__, str(error)[:200])
                )
            finally:
                log.debug(activity, extra={"progress": (next(done), total)})

        log.debug(activity, extra={"progress": (0, total)})
        if self._limit is None:
            return list(map(guarded, range(total)))
        threads = ThreadPoolExecutor(self._size)
        try:
            return list(threads.map(guarded, range(total)))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def _warm_up() -> None:
    import_module("reportgen.marking.submission")
    logging.getLogger("reportgen").addHandler(logging.NullHandler())
