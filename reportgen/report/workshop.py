"""Makes figures and formulas in other processes while the fits run, and never makes one twice."""

import os
import signal
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from threading import Thread
from types import TracebackType
from typing import Any, Generic, Self, TypeVar

from reportgen.cache import Cache
from reportgen.errors import ReportError

Value = TypeVar("Value")
MOST_WORKERS = 3  # each pays for its own imports, and there are only some twenty figures


@dataclass(frozen=True)
class Job(Generic[Value]):
    content: str  # everything but code that decides the result
    make: Callable[[], Value]  # must pickle


class Workshop:
    def __init__(self, cache: Cache, jobs: int) -> None:
        self.cache = cache
        self._workers = min(jobs - 1, MOST_WORKERS)
        self._pool: Any = None
        self._started: dict[str, Future[Any]] = {}
        self._made: dict[str, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise ReportError("a worker process died, perhaps for lack of memory. Try --jobs 1.") from None

    def start(self, job: Job[Any]) -> None:
        if self._workers and job.content not in self._started and not self.cache.has(job.content):
            if not self._pool:
                from joblib.externals.loky import ProcessPoolExecutor

                quiet = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
                self._pool = ProcessPoolExecutor(
                    self._workers, initializer=_serve, initargs=(os.getpid(),), env=quiet
                )
            self._started[job.content] = self._pool.submit(job.make)

    def collect(self, jobs: Sequence[Job[Value]]) -> list[Value]:
        """The workers take jobs from the front; this process takes what is left from the back."""
        if len(jobs) > 1:
            for job in jobs:
                self.start(job)
        for job in reversed(jobs):
            if job.content not in self._made:
                future = self._started.get(job.content)
                make = future.result if future and not future.cancel() else job.make
                self._made[job.content] = self.cache.get(job.content, make)
        return [self._made[job.content] for job in jobs]


def _serve(parent: int) -> None:
    """Ctrl-C is the parent's to handle, and a worker goes when the parent does, even by a kill."""
    import psutil

    def follow() -> None:
        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow, daemon=True).start()
