"""Finds each experiment: it is the `run` of the module that is named as its record."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from reportgen.spec import Record
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome

Done = tuple[Record | None, list[Outcome]]  # no record where the experiment does not apply


@dataclass(frozen=True)
class Experiment:
    activity: str  # what the terminal calls it
    function: Callable[[Progress], Done]
    resamples: bool  # so it is left out for a table too small to cross-validate
    runs_own: bool  # it calls the user's code

    def __call__(self, progress: Progress) -> Done:
        return (None, []) if self.resamples and not progress.problem.splits else self.function(progress)


def experiment(
    activity: str, *, resamples: bool = True, runs_own: bool = False
) -> Callable[[Callable[[Progress], Done]], Experiment]:
    return partial(Experiment, activity, resamples=resamples, runs_own=runs_own)


def named(name: str) -> Experiment:
    found: Experiment = import_module(f"{__package__}.experiments.{name}").run
    return found
