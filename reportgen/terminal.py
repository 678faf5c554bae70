"""Shows the build's log: progress only on a terminal, notices and warnings everywhere."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from reportgen.wording import tr


class _Handler(logging.Handler):
    def __init__(self, status: Any) -> None:
        super().__init__()
        self._status = status

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno > logging.DEBUG:
            prefix = tr("Warning: ") if record.levelno >= logging.WARNING else ""
            print(prefix + record.getMessage(), file=sys.stderr)
        elif self._status:
            task, counted = self._status.task_ids[0], getattr(record, "progress", None)
            if counted and counted[1] > 1:
                self._status.update(
                    task, completed=counted[0], total=counted[1], count="{}/{}".format(*counted)
                )
            self._status.update(task, description=record.getMessage())


@contextmanager
def showing_log(*, quietly: bool = False) -> Iterator[None]:
    logger = logging.getLogger("reportgen")
    with ExitStack() as stack:
        handler = _Handler(stack.enter_context(_progress()) if sys.stderr.isatty() and not quietly else None)
        handler.setLevel(logging.ERROR if quietly else logging.DEBUG)
        logger.addHandler(handler)
        stack.callback(logger.removeHandler, handler)
        logger.setLevel(logging.DEBUG)
        logger.propagate = False  # ziamath gives the root logger a handler, which would repeat every line
        stack.callback(setattr, logger, "propagate", True)
        stack.callback(logger.setLevel, logging.NOTSET)
        yield


def _progress() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    class Bar(BarColumn):
        def render(self, task: Any) -> Any:
            return super().render(task) if task.total else ""

    progress = Progress(
        SpinnerColumn("line"),  # ASCII, for any console
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        Bar(),
        TextColumn("{task.fields[count]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    progress.add_task("starting", total=None, count="")
    return progress
