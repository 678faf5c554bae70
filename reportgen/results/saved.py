"""A whole study, as saved in `results.json`."""

import json
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ConfigDict, Field

from reportgen.data.dataset import Origin
from reportgen.results.experiments import (
    Diagnosis,
    Fit,
    Grouping,
    Holdout,
    KernelComparison,
    Leak,
    Metric,
    Penalty,
    Plan,
    Regions,
    Scaling,
    Sizes,
    SolverCheck,
    Spread,
    Tuning,
    Weighting,
    headline,
)
from reportgen.results.exploration import Exploration
from reportgen.results.theory import Theory, WorkedStep
from reportgen.spec import Record, Study


class Finding(Record):
    """A kind and its values. The study decides it; the templates word it."""

    model_config = ConfigDict(extra="allow")

    kind: str
    dataset: str | None  # None for a finding about several datasets

    if TYPE_CHECKING:

        def __init__(self, *, kind: str, dataset: str | None, **values: Any) -> None: ...
        def __getattr__(self, name: str) -> Any: ...


class DatasetResults(Record):
    name: str
    sha256: str
    origin: Origin
    positive: str | None  # with it, the classes studied are "rest" and this one
    plan: Plan
    exploration: Exploration
    holdout: Holdout
    check: SolverCheck
    kernels: KernelComparison
    scaling: Scaling
    tuning: Tuning | None
    penalty: Penalty
    regions: Regions | None  # None with a single column
    sizes: Sizes
    fits: tuple[Fit, ...]
    weighting: Weighting | None = None  # where classes are imbalanced
    grouping: Grouping | None = None
    leak: Leak | None = None
    diagnosis: Diagnosis | None = None

    def headline(self, settings: Study) -> KernelComparison:
        return headline(self.kernels, self.tuning, settings)


def settings_digest(settings: dict[str, Any]) -> str:
    return sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()


def builtin_name(origin: Origin) -> str | None:
    return origin.source if origin.kind == "builtin" else None


class Standing(Record):
    name: str
    builtin: bool
    metric: Metric
    baseline: float
    scores: dict[str, Spread]  # for each kernel


class Overview(Record):
    """Two or more datasets side by side."""

    datasets: tuple[Standing, ...]


class Listing(Record):
    """Source code, read when it ran."""

    name: str
    source: str


class Results(Record):
    format: Literal[2] = 2
    versions: dict[str, str]
    settings: Study
    settings_sha256: str  # tells an edited setting from an edited result
    findings: tuple[Finding, ...]
    textbook: Listing
    own_solver: Listing | None  # named FILE.py:Class
    theory: Theory
    step: WorkedStep | None  # on the first dataset
    overview: Overview | None
    datasets: tuple[DatasetResults, ...]
    migrated: bool = Field(default=False, exclude=True)  # its findings must be decided again
