"""The experiments, in the order in which they run. Nothing here imports a solver until one is run."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from reportgen.results.saved import DatasetResults
from reportgen.spec import Record, Study
from reportgen.study.findings import causes, data, example, models, solvers, trends
from reportgen.study.findings.rule import Found

if TYPE_CHECKING:
    from reportgen.study.progress import Progress
    from reportgen.study.scores import Outcome

Rule = Callable[[DatasetResults, Study], Found]


@dataclass(frozen=True)
class Experiment:
    name: str  # of its record in `DatasetResults`, and of its module in `experiments`
    activity: str
    rules: tuple[Rule, ...]  # applied only where it has a record

    def run(self, progress: "Progress") -> "tuple[Record | None, list[Outcome]]":
        """No record where the experiment does not apply."""
        done: tuple[Record | None, list[Outcome]] = import_module(
            f"{__package__}.experiments.{self.name}"
        ).run(progress)
        return done


EXPERIMENTS = (
    Experiment("exploration", "exploring", (data.features, data.correlation, data.radviz)),
    Experiment(
        "kernels", "comparing kernels", (models.method, models.headline, models.given, solvers.scores)
    ),
    Experiment(
        "holdout", "worked example", (example.counts, example.confusion, example.areas, example.weights)
    ),
    Experiment("regions", "decision regions", (example.regions,)),
    Experiment("check", "solver check", (solvers.agreement, solvers.own, solvers.convergence)),
    Experiment("penalty", "effect of C", (trends.penalty,)),
    Experiment("tuning", "tuning", (models.tuning,)),
    Experiment("sizes", "training-set size", (trends.size, trends.cost)),
    Experiment("scaling", "standardisation", (models.scaling,)),
    Experiment("weighting", "class weights", (models.weighting,)),
    Experiment("grouping", "ignoring the groups", (models.grouping,)),
    Experiment("leak", "leaving a telling feature out", (models.leak,)),
    Experiment("diagnosis", "looking into the kernels", (causes.separability, causes.kernels)),
)


def apply_rules(results: DatasetResults, settings: Study) -> Found:
    """All that follows from saved results alone."""
    for experiment in EXPERIMENTS:
        for rule in experiment.rules if getattr(results, experiment.name) else ():
            yield from rule(results, settings)
