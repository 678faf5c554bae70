"""Tells the user of a large table what the study will do, and about how long it has left."""

import logging
import time

from reportgen.study.plan import MEDIUM_UP_TO, table_size
from reportgen.study.problem import Problem
from reportgen.wording import tr

# The time of the long experiments on large tables, in that of comparing the kernels. The rest add little.
COSTS = {"kernels": 1.0, "holdout": 0.5, "tuning": 2.0, "sizes": 1.2, "weighting": 0.5}
WORTH_SAYING = 30  # seconds
log = logging.getLogger(__name__)


class Pace:
    def __init__(self, problem: Problem) -> None:
        plan, rows = problem.plan, len(problem.y)
        absent = {"tuning": not plan.tuned_splits, "weighting": problem.metric == "accuracy"}
        self._left = {name: cost for name, cost in COSTS.items() if not absent.get(name)}
        # On fewer rows, the experiments that sample theirs weigh more.
        if "tuning" in self._left:
            self._left["tuning"] = min(6.0, 0.5 + 25_000 / rows)
        self._name, self._done, self._spent, self._since = problem.data.name, 0.0, 0.0, time.monotonic()
        self._large = (
            bool(plan.folds) and table_size(rows, problem.columns, len(problem.classes)) > MEDIUM_UP_TO
        )
        if self._large:
            message = tr(
                "{}: with {:,} rows this can take minutes. Splits: {} to compare the kernels, "
                "{} to tune them, "
                "{} for the size curves. --quick and --sample N take less.",
                self._name,
                rows,
                len(problem.splits),
                plan.tuned_splits,
                plan.size_splits,
            )
            log.info(message)

    def finished(self, experiment: str) -> None:
        took, self._since = time.monotonic() - self._since, time.monotonic()
        if self._large and (cost := self._left.pop(experiment, 0)):
            self._done, self._spent = self._done + cost, self._spent + took
            left = self._spent * sum(self._left.values()) / self._done
            if left > WORTH_SAYING:
                log.info(tr("{}: about {:.0f} s left.", self._name, round(left, -1)))
