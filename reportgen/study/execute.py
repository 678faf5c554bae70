"""Runs independent fits on threads or on a Dask cluster, with the same numbers either way."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import starmap
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from reportgen.data.dataset import Dataset
from reportgen.data.limits import affordable_threads
from reportgen.errors import InputError, ReportError
from reportgen.processes import close_pool, new_pool
from reportgen.study.prepare import encoded_columns
from reportgen.study.problem import Problem
from reportgen.study.splits import Split
from reportgen.wording import tr

Result = TypeVar("Result")
CONNECT_SECONDS = 5
MOST_PROCESSES = 4  # each takes 0.25 GB
WORTH_SAYING = 3  # cores. A large table's five splits gain little from more.
log = logging.getLogger(__name__)
_local_jobs = ContextVar("local_jobs", default=1)
_thread_pools = cache(ThreadpoolController)


@contextmanager
def _steady() -> Iterator[None]:
    # The number of BLAS threads changes rounding. The data were checked when they were read.
    with _thread_pools().limit(limits=1), config_context(assume_finite=True, skip_parameter_validation=True):
        yield


def _run_steadily(task: Callable[..., Result], *arguments: Any) -> Result:
    with _steady():
        return task(*arguments)


def on_splits(
    task: Callable[..., Result], problem: Problem, splits: Iterable[Split | str | None], *more: Any
) -> list[Result]:
    """A task for each split, or for each kernel's name."""
    results: list[Result] = Parallel()(
        delayed(_run_steadily)(task, problem, split, *more) for split in splits
    )
    return results


def on_splits_apart(
    task: Callable[..., Result], problem: Problem, splits: Iterable[Split | None], *more: Any
) -> list[Result]:
    """For a task that holds the GIL, and is long enough to repay the start of a few processes."""
    if (count := min(_local_jobs.get(), MOST_PROCESSES)) < 2:
        return on_splits(task, problem, splits, *more)
    pool = new_pool(count)
    try:
        return [job.result() for job in [pool.submit(_run_alone, task, problem, s, *more) for s in splits]]
    finally:
        close_pool(pool)


def _run_alone(task: Callable[..., Result], *arguments: Any) -> Result:
    with workers(1):
        return task(*arguments)


def default_jobs(datasets: Iterable[Dataset]) -> int:
    """Every core, or as many as the largest table's fits can use within the memory."""
    cores = cpu_count()
    shapes = ((len(one.y), len(encoded_columns(one.features)), len(one.classes)) for one in datasets)
    jobs = min(cores, *starmap(affordable_threads, shapes))
    if jobs < min(cores, WORTH_SAYING):
        log.info(tr("To save memory, the fits use {} of {} cores. --jobs {} is faster.", jobs, cores, cores))
    return int(jobs)


@contextmanager
def workers(jobs: int, scheduler: str | None = None) -> Iterator[None]:
    """Sets where `on_splits` runs. Threads suffice on one machine: both solvers release the GIL."""
    with ExitStack() as stack:
        stack.enter_context(_steady())
        stack.enter_context(warnings.catch_warnings())
        # The report states both facts itself.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        # Compared classifiers meet classes of one row, and constant columns, and go on.
        warnings.filterwarnings(
            "ignore", module=r"sklearn\.(covariance|naive_bayes|linear_model|discriminant)"
        )
        if scheduler:
            stack.enter_context(_connect(scheduler))
            stack.enter_context(parallel_config(backend="dask", n_jobs=-1))
        else:
            stack.enter_context(parallel_config(backend="threading", n_jobs=jobs))
            stack.callback(_local_jobs.reset, _local_jobs.set(jobs))
        yield


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(tr('--scheduler needs Dask. Install it with: pip install ".[cluster]"')) from None
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(
            tr(
                "cannot reach a Dask scheduler at {} ({}). Start one with `dask scheduler`, "
                "or leave out --scheduler.",
                address,
                error,
            )
        ) from None
    try:
        client.wait_for_workers(1, timeout=2 * CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise ReportError(
            tr("the Dask scheduler at {} has no workers. Start some with `dask worker {}`.", address, address)
        ) from None
    return client
