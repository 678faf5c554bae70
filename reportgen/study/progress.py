"""What an experiment is given: the problem, and what the experiments before it found."""

from dataclasses import dataclass, field
from typing import Any

from reportgen.own.workbench import Workbench
from reportgen.results.experiments import Fit, KernelComparison
from reportgen.results.saved import DatasetResults
from reportgen.spec import Setting
from reportgen.study.own_solver import OwnSolver
from reportgen.study.problem import Problem
from reportgen.study.scores import Outcome


@dataclass(frozen=True)
class Progress:
    problem: Problem
    own: list[OwnSolver]
    workbench: Workbench | None
    parts: dict[str, Any] = field(default_factory=dict)  # by the experiment's name
    outcomes: list[Outcome] = field(default_factory=list)

    @property
    def so_far(self) -> DatasetResults:
        """Without the records of the experiments that are still to come."""
        data = self.problem.data
        parts: dict[str, Any] = {"tuning": None} | self.parts
        return DatasetResults.model_construct(
            name=data.name,
            sha256=data.origin.sha256,
            origin=data.origin,
            positive=self.problem.positive,
            plan=self.problem.plan,
            fits=tuple(outcome.fit for outcome in self.outcomes),
            **parts,
        )

    @property
    def given(self) -> KernelComparison:
        return self.so_far.given

    @property
    def headline(self) -> KernelComparison:
        return self.so_far.headline(self.problem.settings)

    @property
    def worked(self) -> list[Setting]:
        """Each kernel's setting in the worked example: the best of the lists, or else the given one."""
        grid = self.parts.get("grid")
        return [grid.best(one.kernel).setting if grid else one for one in self.problem.given]

    def fitted(self, experiment: str, splits: int, *, renamed: str | None = None) -> list[Outcome]:
        """An earlier experiment's fits on the first splits, to stand in another without being made again."""
        update = {"experiment": renamed or experiment}
        return [
            Outcome(Fit.model_copy(one.fit, update=update), one.seconds, one.training)
            for one in self.outcomes
            if one.fit.experiment == experiment and one.fit.split < splits
        ]
