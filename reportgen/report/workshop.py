"""Makes figures, formulas and the PDF in other processes while the fits run, and nothing twice."""

import os
import signal
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread
from types import TracebackType
from typing import Any, Generic, Self, TypeVar

from joblib.externals.loky import ProcessPoolExecutor

from reportgen.cache import Cache
from reportgen.errors import ReportError

Value = TypeVar("Value")
MOST_WORKERS = 3  # each pays for its own imports, and there are only some twenty figures


@dataclass(frozen=True)
class Job(Generic[Value]):
    content: str  # everything but code that decides the result
    make: Callable[[], Value]  # must pickle


class Workshop:
    """With one job, everything is made in this process when it is collected."""

    def __init__(self, cache: Cache, jobs: int, warm_up: Callable[[], object] | None = None) -> None:
        self._cache = cache
        self._started: dict[str, Future[Any]] = {}
        self._made: dict[str, Any] = {}
        self._pool = None
        if jobs > 1:
            self._pool = ProcessPoolExecutor(
                min(jobs - 1, MOST_WORKERS),
                initializer=_serve,
                initargs=(os.getpid(), warm_up),
                env=dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
            )
            if warm_up:
                self._pool.submit(int)  # workers start at the first task

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._cache.trim()
        if isinstance(error, BrokenExecutor):
            raise ReportError("a worker process died, perhaps for lack of memory. Try --jobs 1.") from None

    def start(self, job: Job[Any]) -> None:
        if self._pool and job.content not in self._started and not self._cache.has(job.content):
            self._started[job.content] = self._pool.submit(job.make)

    def get(self, job: Job[Value]) -> Value:
        """Waits for a worker that has begun the job; otherwise makes it here."""
        if job.content not in self._made:
            future = self._started.get(job.content)
            make = future.result if future and not future.cancel() else job.make
            self._made[job.content] = self._cache.get(job.content, make)
        made: Value = self._made[job.content]
        return made

    def collect(self, jobs: Sequence[Job[Value]]) -> list[Value]:
        """The workers take jobs from the front, and this process from the back."""
        return [self.get(job) for job in reversed(jobs)][::-1]

    def delegate(self, task: Callable[[], Value]) -> Value:
        """Runs a task on a worker, which has warmed up for it."""
        made: Value = self._pool.submit(task).result() if self._pool else task()
        return made


def _serve(parent: int, warm_up: Callable[[], object] | None) -> None:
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
    if warm_up:
        with suppress(ReportError):  # the task that needs it will meet it again
            warm_up()
