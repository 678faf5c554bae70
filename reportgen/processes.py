"""Worker processes that leave Ctrl-C to their parent, and end when it does."""

import atexit
import gc
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from threading import Thread
from threading import enumerate as threads
from typing import Any, TypeVar

from reportgen.wording import speak, spoken

Value = TypeVar("Value")


def collect_seldom() -> None:
    """For our own processes. A full collection walks every imported module, and takes a third of a second."""
    gc.set_threshold(50_000, 10, 10)
    atexit.register(gc.freeze)


def new_pool(workers: int, most_growth: float = 1e15, **environment: str) -> Any:
    """A worker that has grown by `most_growth` bytes is replaced between tasks, and loses what it holds."""
    # Unlike the standard library's pool, loky's does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    environment |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    environment["LOKY_MAX_MEMORY_LEAK_SIZE"] = str(most_growth)
    return ProcessPoolExecutor(workers, initializer=_serve, initargs=(os.getpid(), spoken()), env=environment)


def close_pool(pool: Any) -> None:
    pool.shutdown(kill_workers=True)
    # A thread frees its semaphores afterwards. If the exit cuts that short, loky warns of a leak.
    for thread in threads():
        if thread.name == "QueueFeederThread":
            thread.join(0.1)  # another pool's would never end


def run_apart(task: Callable[[], Value]) -> Value:
    """In a process of its own, which takes with it all the memory that the task has freed."""
    pool = new_pool(1)
    try:
        value: Value = pool.submit(task).result()
    except BrokenExecutor:
        raise MemoryError from None
    finally:
        close_pool(pool)
    return value


def _serve(parent: int, language: str) -> None:
    collect_seldom()
    import psutil

    def follow() -> None:
        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    speak(language)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow, daemon=True).start()
