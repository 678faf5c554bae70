"""A whole study, as saved in `results.json`."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ConfigDict, Field

from reportgen.data.dataset import Origin
from reportgen.results.assignment import Authored, Classifiers, Grid, Multiclass, Own, Samples, Tested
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

LED = ("grid", "holdout", "regions", "samples", "tested")  # by the user's solver, if there is one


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
    # A record for each experiment, in the order in which they run. None where it does not apply.
    exploration: Exploration
    authored: Authored | None = None
    kernels: KernelComparison | None  # None for a table too small to cross-validate
    grid: Grid | None = None
    holdout: Holdout
    samples: Samples | None = None
    regions: Regions | None  # None with a single column
    check: SolverCheck
    penalty: Penalty | None
    tuning: Tuning | None
    sizes: Sizes | None
    scaling: Scaling | None
    weighting: Weighting | None = None  # where classes are imbalanced
    grouping: Grouping | None = None
    leak: Leak | None = None
    diagnosis: Diagnosis | None = None
    tested: Tested | None = None
    multiclass: Multiclass | None = None
    classifiers: Classifiers | None = None
    own: Own | None = None
    fits: tuple[Fit, ...]

    @property
    def metric(self) -> Metric:
        return self.kernels.metric if self.kernels else "accuracy"

    @property
    def given(self) -> KernelComparison:
        """The kernels at the given settings, for code that runs only where they were compared."""
        assert self.kernels
        return self.kernels

    @property
    def shown(self) -> "DatasetResults":
        """With the user's solver in place of ours, wherever it did the same experiment."""
        parts = {name: part for name in LED if self.own and (part := getattr(self.own, name))}
        return self.model_copy(update=parts) if parts else self

    def headline(self, settings: Study) -> KernelComparison:
        return headline(self.given, self.tuning, settings)


_FIELDS = tuple(DatasetResults.model_fields)
EXPERIMENTS = _FIELDS[_FIELDS.index("plan") + 1 : _FIELDS.index("fits")]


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
    helpers: dict[str, str] = {}  # the files that it imports


class Inseparable(Record):
    """A kernel that was left out of a study with C = inf."""

    dataset: str
    kernel: str
    classes: tuple[str, ...]  # two, or one and the rest; none where the kernel has no margin at all


class Results(Record):
    format: Literal[2] = 2
    versions: dict[str, str]
    settings: Study
    settings_sha256: str  # tells an edited setting from an edited result
    findings: tuple[Finding, ...]
    textbook: Listing
    own_solver: Listing | None  # the first, named FILE:NAME
    theory: Theory
    step: WorkedStep | None  # on the first dataset
    overview: Overview | None
    datasets: tuple[DatasetResults, ...]
    own_code: tuple[Listing, ...] = ()  # further solvers, and files of experiments
    solver_options: dict[str, Any] = {}
    inseparable: tuple[Inseparable, ...] = ()
    migrated: bool = Field(default=False, exclude=True)  # its findings must be decided again

    @property
    def programs(self) -> tuple[Listing, ...]:
        return (*filter(None, [self.own_solver]), *self.own_code)

    @property
    def own_files(self) -> dict[str, str]:
        """The name of each different source of the user's, by that source."""
        files = [(one.name, one.source) for one in self.programs]
        names: dict[str, str] = {}
        for name, source in files + [helper for one in self.programs for helper in one.helpers.items()]:
            names.setdefault(source, name)
        return names

    @property
    def shown(self) -> "Results":
        return self.model_copy(update={"datasets": tuple(dataset.shown for dataset in self.datasets)})

    @property
    def studied(self) -> Study:
        return without_kernels(self.settings, self.inseparable)


def without_kernels(settings: Study, left_out: Sequence[Inseparable]) -> Study:
    kept = (name for name in settings.kernel if all(one.kernel != name for one in left_out))
    return settings.model_copy(update={"kernel": tuple(kept)})
