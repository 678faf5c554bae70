"""What an experiment is given: the problem, and what the experiments before it found."""

from dataclasses import dataclass, field
from typing import Any

from reportgen.results.experiments import Fit, KernelComparison, headline
from reportgen.study.own_solver import OwnSolver
from reportgen.study.problem import Problem
from reportgen.study.scores import Outcome


@dataclass(frozen=True)
class Progress:
    problem: Problem
    own: OwnSolver | None = None
    parts: dict[str, Any] = field(default_factory=dict)  # by the experiment's name
    outcomes: list[Outcome] = field(default_factory=list)

    @property
    def given(self) -> KernelComparison:
        comparison: KernelComparison = self.parts["kernels"]
        return comparison

    @property
    def headline(self) -> KernelComparison:
        return headline(self.given, self.parts.get("tuning"), self.problem.settings)

    def fitted(self, experiment: str, splits: int, *, renamed: str | None = None) -> list[Outcome]:
        """An earlier experiment's fits on the first splits, to stand in another without being made again."""
        update = {"experiment": renamed or experiment}
        return [
            Outcome(Fit.model_copy(one.fit, update=update), one.seconds, one.training)
            for one in self.outcomes
            if one.fit.experiment == experiment and one.fit.split < splits
        ]
