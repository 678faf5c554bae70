"""The outcome of each experiment that runs only when an assignment asks for it."""

from typing import Literal

from reportgen.results.experiments import (
    Difference,
    Holdout,
    Metric,
    Regions,
    ScoredOn,
    SizeCurve,
    Spread,
    Timed,
)
from reportgen.results.exploration import Vector
from reportgen.spec import Record, Setting


class GridRow(Record):
    """Counts are of rows classified correctly. They are None where C = inf finds no margin."""

    setting: Setting
    train_correct: int | None = None
    validation: float | None = None  # the metric
    correct: int | None = None
    n_support: int | None = None
    converged: bool = True
    references: dict[str, int] = {}  # `correct` of other solvers


class Grid(Record):
    """Every setting of the user's lists, on the worked example."""

    solver: str
    metric: Metric
    chosen_by: Literal["validation", "folds", "training"]
    folds: int
    varied: tuple[str, ...]
    n_train: int
    scored_on: ScoredOn
    n_test: int
    rows: tuple[GridRow, ...]
    boundaries: tuple[Regions, ...]  # for each kernel, of a table with two columns

    def merit(self, row: GridRow) -> float:
        """What the choice goes by. The test rows have no part in it."""
        if row.train_correct is None:
            return -1.0
        return round(row.train_correct / self.n_train if row.validation is None else row.validation, 12)

    def best(self, kernel: str | None = None) -> GridRow:
        """Of equals, the first."""
        return max((row for row in self.rows if kernel in (None, row.setting.kernel)), key=self.merit)

    def through(self, row: GridRow, key: str) -> list[GridRow]:
        """The solved rows that differ from this one in `key` alone, rising."""
        free = {key, "gamma"} if key == "sigma" else {key}
        line = (
            one
            for one in self.rows
            if one.setting.model_dump(exclude=free) == row.setting.model_dump(exclude=free)
            and one.correct is not None
            and isinstance(getattr(one.setting, key), int | float)
        )
        return sorted(line, key=lambda one: getattr(one.setting, key))

    @property
    def kernels(self) -> list[str]:
        return list(dict.fromkeys(row.setting.kernel for row in self.rows))

    @property
    def tested(self) -> bool:
        return self.scored_on in ("split", "test")


class SupportVector(Record):
    """A support vector. With several classes, `alpha` is its largest, and it is bounded in any machine."""

    row: int
    label: int
    alpha: float
    bounded: bool


class Mistake(Record):
    row: int
    label: int | None  # None for a class that training lacks
    predicted: int


class Image(Record):
    row: int
    label: int | None
    predicted: int | None = None
    shades: str  # two hexadecimal digits for each pixel, row by row


class Samples(Record):
    """The worked example by row. A row's number is its place among the rows of its table, from 1."""

    solver: str
    featured: str
    classes: tuple[str, ...]
    support: dict[str, tuple[SupportVector, ...]]  # for each kernel, if the solver tells
    mistakes: dict[str, tuple[Mistake, ...]]
    shape: tuple[int, int] | None = None
    images: dict[
        str, tuple[Image, ...]
    ] = {}  # "examples", and the featured kernel's "support" and "mistakes"


class Tested(Record):
    """The chosen model, trained on every training row, on the given test rows."""

    solver: str
    setting: Setting
    n_train: int
    n_test: int
    correct: int | None = None  # None for rows without labels, as are the next three
    balanced_accuracy: float | None = None
    baseline_correct: int | None = None
    interval: tuple[float, float] | None = None  # Clopper and Pearson's, of the accuracy
    repeats: int = 0  # test rows with the features of a training row
    fresh_correct: int | None = None  # among the others
    predictions: tuple[int, ...] = ()  # of rows without labels


class Entrant(Record):
    name: str  # of a solver, a classifier or a multiclass scheme
    kernel: str | None
    score: Spread
    training: float
    gap: Difference | None  # from its reference, on the same splits; None for that itself
    correct: int | None = None  # on the worked example
    choice: str = ""  # what its search chose most often


class Contrast(Timed):
    """Some ways to classify, on the same splits. `seconds` has a mean training time under "kernel/name"."""

    metric: Metric
    baseline: float
    splits: int
    entrants: tuple[Entrant, ...]


class Classifiers(Contrast):
    inner_folds: int  # of their searches; 0 where none is tuned
    tried: dict[str, int]  # how many values each could choose from


class AgainstRest(Record):
    label: int
    train_errors: int
    errors: int
    n_support: int


class Multiclass(Contrast):
    kernel: str  # of `each`
    each: tuple[AgainstRest, ...]


class Adapter(Record):
    """How one of the user's solvers was called."""

    solver: str
    name: str  # FILE:NAME
    kernels: tuple[str, ...]
    failed: dict[str, str]  # the error that each other kernel raised, unless the solver plainly lacks it
    unpassed: tuple[str, ...]
    supplied: dict[str, float]  # arguments without a default, for which reportgen chose a value
    plain_sigma: bool  # its RBF kernel is exp(-d²/σ²)
    expanded: bool  # it predicts nothing itself, so its multipliers or weights were used


class Reference(Record):
    """One solver on the worked example."""

    solver: str
    kernel: str
    correct: int
    train_correct: int | None
    n_support: int | None
    other_scheme: int | None = None  # `correct` under the other multiclass scheme


class History(Record):
    solver: str
    kernel: str
    name: str
    steps: tuple[int, ...]
    values: Vector


class OwnSizes(Record):
    splits: int
    sizes: tuple[int, ...]
    curves: tuple[SizeCurve, ...]


class Own(Timed):
    """What the user's solvers did. The first gives the worked example. `seconds` is by "kernel/solver"."""

    adapters: tuple[Adapter, ...]
    grid: Grid | None
    holdout: Holdout
    regions: Regions | None
    samples: Samples | None
    tested: Tested | None
    references: tuple[Reference, ...]
    histories: tuple[History, ...]
    kernels: Contrast | None
    sizes: OwnSizes | None


class Output(Record):
    """A figure, a table or a value that a function of the user's returned."""

    name: str
    caption: str = ""
    svg: str | None = None
    table: tuple[tuple[str | int | float | None, ...], ...] | None = None  # the header first
    value: str | int | float | None = None


class Authored(Record):
    outputs: tuple[Output, ...]
