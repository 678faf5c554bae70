"""Runs jobs in other processes while the fits go on, and none whose result is in the cache."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from types import TracebackType
from typing import Any, Generic, Self, TypeVar

from reportgen.cache import Cache
from reportgen.errors import ReportError
from reportgen.processes import close_pool, new_pool
from reportgen.wording import tr

Value = TypeVar("Value")
MOST_WORKERS = 3  # each pays for its own imports, and there are only some twenty figures


@dataclass(frozen=True)
class Job(Generic[Value]):
    content: str  # everything but code that decides the result
    make: Callable[[], Value]  # must pickle


class JobQueue:
    """With one core, every job runs in this process when it is collected."""

    def __init__(self, cache: Cache, cores: int) -> None:
        self._cache, self._workers = cache, min(cores - 1, MOST_WORKERS)
        self._started: dict[str, Future[Any]] = {}
        self._made: dict[str, Any] = {}
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._pool:
            close_pool(self._pool)
        self._cache.trim()
        if isinstance(error, BrokenExecutor):
            raise ReportError(
                tr("a worker process died, perhaps for lack of memory. Try --jobs 1.")
            ) from None

    def start(self, job: Job[Any]) -> None:
        if self._workers and job.content not in self._started and not self._cache.has(job.content):
            self._pool = self._pool or new_pool(self._workers)
            self._started[job.content] = self._pool.submit(job.make)

    def is_pending(self, job: Job[Any]) -> bool:
        """Whether it was given to the workers, and is not yet collected."""
        return job.content in self._started and job.content not in self._made

    def get(self, job: Job[Value]) -> Value:
        """Waits for a worker that has begun the job; otherwise runs it here."""
        if job.content not in self._made:
            future = self._started.get(job.content)
            make = future.result if future and not future.cancel() else job.make
            self._made[job.content] = self._cache.get(job.content, make)
        made: Value = self._made[job.content]
        return made

    def forget_past(self, most: int) -> None:
        """For a queue that lives long."""
        if len(self._made) > most:
            self._made = dict(list(self._made.items())[: most // 2])

    def collect(self, jobs: Sequence[Job[Value]]) -> list[Value]:
        """The workers take jobs from the front, and this process from the back."""
        for job in jobs:
            self.start(job)
        return [self.get(job) for job in reversed(jobs)][::-1]
