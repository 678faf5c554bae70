"""The experiments, in the order in which they run. Nothing here imports a solver until one is run."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from reportgen.results.saved import LED, DatasetResults
from reportgen.spec import Record, Study
from reportgen.study.findings import assignment, causes, data, example, models, solvers, trends
from reportgen.study.findings.rule import Found
from reportgen.wording import later

if TYPE_CHECKING:
    from reportgen.study.progress import Progress
    from reportgen.study.scores import Outcome

Rule = Callable[[DatasetResults, Study], Found]


@dataclass(frozen=True)
class Experiment:
    name: str  # of its record in `DatasetResults`, and of its module in `experiments`
    activity: str
    rules: tuple[Rule, ...]  # applied only where it has a record

    resamples: bool = True  # so it is left out for a table too small to cross-validate
    runs_own: bool = False  # it calls the user's code

    def run(self, progress: "Progress") -> "tuple[Record | None, list[Outcome]]":
        """No record where the experiment does not apply."""
        if self.resamples and not progress.problem.splits:
            return None, []
        module = import_module(f"{__package__}.experiments.{self.name}")
        done: tuple[Record | None, list[Outcome]] = module.run(progress)
        return done


def _led(results: DatasetResults, settings: Study) -> Found:
    """Where the user's solver did an experiment too, its findings are that experiment's, under own_."""
    for experiment in EXPERIMENTS:
        for rule in (
            experiment.rules if experiment.name in LED and getattr(results.own, experiment.name) else ()
        ):
            yield from (one | {"kind": f"own_{one['kind']}"} for one in rule(results.shown, settings))


_HOLDOUT = (example.counts, example.confusion, example.areas, example.weights)
_CHECK = (solvers.agreement, solvers.own, solvers.convergence)
EXPERIMENTS = (
    Experiment(
        "exploration", later("exploring"), (data.features, data.correlation, data.radviz), resamples=False
    ),
    Experiment("authored", later("your experiments"), (), resamples=False, runs_own=True),
    Experiment(
        "kernels", later("comparing kernels"), (models.method, models.headline, models.given, solvers.scores)
    ),
    Experiment("grid", later("the listed settings"), (assignment.grid,), resamples=False),
    Experiment("holdout", later("worked example"), _HOLDOUT, resamples=False),
    Experiment("samples", later("support vectors and mistakes"), (assignment.samples,), resamples=False),
    Experiment("regions", later("decision regions"), (example.regions,), resamples=False),
    Experiment("check", later("solver check"), _CHECK, resamples=False, runs_own=True),
    Experiment("penalty", later("effect of C"), (trends.penalty,)),
    Experiment("tuning", later("tuning"), (models.tuning,)),
    Experiment("sizes", later("training-set size"), (trends.size, trends.cost)),
    Experiment("scaling", later("scaling"), (models.scaling,)),
    Experiment("weighting", later("class weights"), (models.weighting,)),
    Experiment("grouping", later("ignoring the groups"), (models.grouping,)),
    Experiment("leak", later("leaving a telling feature out"), (models.leak,)),
    Experiment("diagnosis", later("looking into the kernels"), (causes.separability, causes.kernels)),
    Experiment("tested", later("the given test rows"), (assignment.tested,), resamples=False),
    Experiment("multiclass", later("one against the rest"), (assignment.multiclass,)),
    Experiment("classifiers", later("other classifiers"), (assignment.classifiers,)),
    Experiment("own", later("your solver"), (_led, assignment.own), resamples=False, runs_own=True),
)


def apply_rules(results: DatasetResults, settings: Study) -> Found:
    """All that follows from saved results alone."""
    for experiment in EXPERIMENTS:
        for rule in experiment.rules if getattr(results, experiment.name) else ():
            yield from rule(results, settings)
