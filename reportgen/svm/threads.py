"""Sharing independent pieces of work among threads. No result depends on how many there are."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from queue import Empty, SimpleQueue

# In multiply-adds. A smaller share is over before another thread has woken up.
SMALLEST_SHARE = 2_000_000


class Team:
    """Keeps up to `size()` threads busy. They are counted and started when first needed, and end with it."""

    def __init__(self, size: Callable[[], int]) -> None:
        self._count = size
        self._drainers: set[int] = set()

    @cached_property
    def _size(self) -> int:
        return self._count()

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self._size)

    def share(self, task: Callable[[int, int], object], n: int, cost: float) -> None:
        """Cover range(n) with calls of task(start, stop). `cost` is the multiply-adds of them all."""
        parts = min(n, int(cost // SMALLEST_SHARE))
        if parts > 1:
            parts = min(parts, 1 + self._size - max(1, len(self._drainers)))
        if parts < 2:
            task(0, n)
            return
        first, *others = pairwise(n * part // parts for part in range(parts + 1))
        futures = [self._pool.submit(task, *span) for span in others]
        task(*first)
        for span, future in zip(others, futures, strict=True):
            # Taking back what no thread has begun lets a task share its own work without deadlock.
            if future.cancel():
                task(*span)
            else:
                future.result()

    def each(self, task: Callable[[int], object], items: Iterable[int], at_once: int) -> None:
        """Call task(item) for each item, on the next free thread. Idle threads help the tasks that remain."""
        waiting: SimpleQueue[int] = SimpleQueue()
        for item in items:
            waiting.put(item)
        stopped = False

        def drain(drainer: int, _: int) -> None:
            nonlocal stopped
            self._drainers.add(drainer)
            try:
                with suppress(Empty):
                    while not stopped:
                        task(waiting.get_nowait())
            finally:  # After an error or Ctrl-C, the other threads begin nothing new either.
                stopped = True
                self._drainers.discard(drainer)

        self.share(drain, at_once, at_once * SMALLEST_SHARE)


ALONE = Team(lambda: 1)
