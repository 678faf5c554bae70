"""The first build compiles the solver in two processes at once. Numba's cache on disk joins the halves."""

import numpy as np

from reportgen.cache import Cache
from reportgen.report.content.templating import compiling
from reportgen.report.jobs import Job, JobQueue


def first_jobs(study: Cache) -> list[Job[None]]:
    """The cache remembers that this version has been compiled, which spares asking Numba."""
    return [Job(study.key(__file__), _compile_optimiser)] if study.enabled else []


def finish(study: Cache, queue: JobQueue) -> None:
    """Does the other half, and then waits for the worker's."""
    for job in filter(queue.is_pending, first_jobs(study)):
        from reportgen.svm.kernels import Kernel
        from reportgen.svm.textbook import solve_textbook

        kernel, rows = Kernel("rbf"), np.eye(2)
        kernel.expand(kernel.square(rows)[:, :2].copy(), rows, kernel.pack(rows))
        solve_textbook(rows, np.array([1.0, -1.0]), 1.0, seed=0)
        queue.get(compiling())
        queue.get(job)


def _compile_optimiser() -> None:
    from reportgen.svm.dense import solve_dense

    solve_dense(np.eye(2), np.arange(3), np.ones(2), [1.0], 1e-3, 1)
