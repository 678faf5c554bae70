"""The outcome of each experiment on one dataset. Scores are shares, from 0 to 1."""

from math import hypot
from typing import Literal

from pydantic import Field

from reportgen.results.exploration import Matrix, Vector
from reportgen.spec import Record, Setting, Study

Metric = Literal["accuracy", "balanced_accuracy"]
# The rows on which the worked example is scored: some that were set aside, given ones, or its own.
ScoredOn = Literal["split", "test", "validation", "training"]
OURS, REFERENCE, OWN = "smo", "svc", "own"


class Plan(Record):
    """How much was fitted. It depends on the table's size and `--quick` alone."""

    scale: Literal["full", "quick", "reduced"]
    folds: int
    repeats: int
    svc_splits: int  # how many of the splits SVC shares; the next counts are first splits too
    size_splits: int
    size_steps: int
    tuned_splits: int
    side_splits: int  # the effect of C and of standardising
    side_rows: int | None  # cap on training rows in those two and a narrow search, where it bites
    check_rows: int | None  # cap on training rows in the solver check, where it bites
    grouped: bool  # copies of a row stay on one side of each split
    inner_folds: int = 5  # how many of the five a search uses
    coarse: bool = False  # its grid starts small
    search_rows: int | None = None  # cap on the rows that a wide search sees, where it bites


class Fit(Record):
    """One scored fit: a row of `tables/fits.csv`."""

    experiment: str
    solver: str
    kernel: str | None
    split: int
    n_train: int
    n_test: int
    correct: int
    n_support: int | None
    balanced_accuracy: float | None
    C: float | None = Field(allow_inf_nan=True)
    gamma: float | None
    converged: bool
    degree: int | None = None
    coef0: float | None = None
    train_correct: int | None = None


class Timed(Record):
    # Clock times are saved apart, in timings.json, so that results.json repeats exactly.
    seconds: dict[str, Vector] = Field(default={}, exclude=True)


class Spread(Record):
    """A mean over splits, with its corrected 95 % interval."""

    mean: float
    sd: float
    low: float
    high: float


class Difference(Spread):
    """A paired difference. `p` is corrected for overlap, then Holm-adjusted within its family."""

    p: float
    shown: bool


class ClassScore(Record):
    """None where the test rows do not define the value."""

    precision: float | None
    recall: float | None
    f1: float | None
    auc: float | None


class HoldoutRun(Record):
    kernel: str
    correct: int
    confusion: tuple[tuple[int, ...], ...]  # rows are true classes, columns predicted
    by_class: tuple[ClassScore, ...]
    n_support: tuple[int, ...]  # for each class; empty if the solver does not tell
    auc: float | None  # with more than two classes, the mean of one against the rest, as is the curve
    false_positive_rate: Vector
    true_positive_rate: Vector
    tied: bool = False  # some test rows lie on the margin, and share one threshold
    setting: Setting | None = None
    train_correct: int | None = None


class Hyperplane(Record):
    """w·x + b is positive for class `positive`."""

    positive: int
    negative: int | None  # None for the rest
    w: Vector
    b: float

    @property
    def margin(self) -> float:
        return 2 / hypot(*self.w)


class Holdout(Timed):
    """The worked example on our solver. `seconds` has the training time under each kernel's name."""

    classes: tuple[str, ...]
    n_train: int
    n_test: int
    baseline_correct: int
    plain: bool  # train_test_split and StandardScaler alone give these rows
    featured: str  # the kernel shown when there is room for only one: the best cross-validated mean
    runs: tuple[HoldoutRun, ...]
    columns: tuple[str, ...]  # the encoded columns, which `Hyperplane.w` follows
    hyperplanes: tuple[Hyperplane, ...]  # of the linear kernel, for the first three class pairs
    solver: str = OURS
    scored_on: ScoredOn = "split"  # `n_test` counts these rows, whichever they are
    n_validation: int = 0


class SolverRun(Record):
    """Objective and iterations are summed over class pairs; the gap is their largest.

    A user's own solver need not show its multipliers, so most values can be None.
    """

    kernel: str
    solver: str
    correct: int
    agreement: float  # share of test predictions equal to SVC's
    decision_error: float | None  # largest distance from SVC's decision values, over their largest size
    converged: bool
    objective: float | None = None
    kkt_gap: float | None = None
    n_support: int | None = None
    b: float | None = None  # for `SolverCheck.pair`
    iterations: int | None = None
    trace: tuple[tuple[int, float], ...] = ()  # (pair updates, dual objective) for `SolverCheck.pair`
    affine: bool = False  # its decision function is w·x + b although SVC's is not
    unpassed: tuple[str, ...] = ()  # the settings that the user's solver has no argument for


class SolverCheck(Timed):
    """`seconds` has each training time under "kernel/solver"."""

    n_train: int
    n_test: int
    baseline_correct: int
    pair: tuple[str, str]
    runs: tuple[SolverRun, ...]


class KernelScore(Record):
    kernel: str
    solver: str
    values: Vector  # the metric on each split
    score: Spread  # of the metric
    accuracy: float
    training: float | None  # the metric on the training rows, for our solver
    n_support: float

    @property
    def training_gap(self) -> float:
        return (self.training or 0.0) - self.score.mean


class KernelPair(Record):
    better: str  # the one with the higher mean
    worse: str
    difference: Difference


class KernelComparison(Record):
    metric: Metric
    baseline: float  # the metric when always answering the training rows' largest class
    baseline_accuracy: float
    n_train: float
    scores: tuple[KernelScore, ...]
    over_baseline: dict[str, Difference]  # one-sided
    pairs: tuple[KernelPair, ...]

    @property
    def ranked(self) -> list[KernelScore]:
        """Our solver's scores, best mean first."""
        ours = [score for score in self.scores if score.solver == OURS]
        return sorted(ours, key=lambda score: -score.score.mean)

    @property
    def learnt(self) -> list[str]:
        """The kernels that beat the baseline significantly, best mean first."""
        return [score.kernel for score in self.ranked if self.over_baseline[score.kernel].shown]


class Change(Record):
    """One kernel's metric before and after one change, on the same splits."""

    kernel: str
    before: float
    after: float
    gain: Difference
    converged: bool


class Scaling(Record):
    baseline: float
    changes: tuple[Change, ...]  # from raw to standardised


class Search(Record):
    kernel: str
    grid: Matrix  # mean inner score, C by gamma; one column for a kernel without gamma
    best: tuple[int, int]
    Cs: Vector
    gamma_factors: Vector
    gamma: float | None = None  # the best, as a number for the whole standardised table
    degree: int | None = None  # the best; the grid is for this degree and coef0
    coef0: float | None = None
    degrees: tuple[int, ...] = ()  # those tried
    coef0s: Vector = ()


class Tuning(Record):
    metric: Metric
    baseline: float
    Cs: Vector  # of the grid before it widens
    gamma_factors: Vector  # multiples of the kernel's "scale" value
    searches: tuple[Search, ...]  # none where the user's lists are the grid
    changes: tuple[Change, ...]  # from default to tuned
    unfinished: int = 0  # fits of the search that hit the iteration limit
    comparison: KernelComparison | None = None  # of the tuned kernels, after a wide search


def headline(given: KernelComparison, tuning: Tuning | None, settings: Study) -> KernelComparison:
    """What the conclusions rest on: the tuned kernels, unless the user set C or gamma and those learnt."""
    if not tuning or not tuning.comparison:
        return given
    set_by_user = bool({"C", "gamma", "sigma"} & set(settings.fixed)) and not settings.lists
    return given if set_by_user and (given.learnt or not tuning.comparison.learnt) else tuning.comparison


class Weighting(Record):
    used: bool  # by the other experiments
    baseline: float
    changes: tuple[Change, ...]  # in balanced accuracy, from no class weights to balanced ones
    plain: tuple[Change, ...]  # in plain accuracy


class Grouping(Record):
    ungrouped: dict[str, float]  # each kernel's mean at the given settings, on splits that ignore the groups


class Leak(Record):
    alone: dict[str, float]  # the score of each suspect feature by itself
    kernel: str
    score: float
    score_without: float  # any of them


class KernelMatrix(Record):
    """Of the sizes of the values between different rows."""

    kernel: str
    median: float
    near_zero: float  # a share, as are the next
    saturated: float
    negative: float  # of the eigenvalues


class Diagnosis(Record):
    rows: int  # of the worked example's training rows, in each matrix
    near_zero: float  # the limits of those two shares
    saturated: float
    matrices: tuple[KernelMatrix, ...]  # at the given settings
    raw: tuple[KernelMatrix, ...]  # the sigmoid's, without standardisation
    separable: tuple[bool | None, ...]  # by a hyperplane, for each class pair; None if unknown


class PenaltyCurve(Record):
    """A mean over splits for each C."""

    kernel: str
    margin: Vector  # 2/‖w‖ in the kernel's space (‖w‖: the median over class pairs); empty if undefined
    n_support: Vector
    training: Vector
    test: Vector


class Penalty(Record):
    metric: Metric
    baseline: float
    Cs: Vector
    curves: tuple[PenaltyCurve, ...]  # one or two kernels


class Region(Record):
    """A two-dimensional model on the grid of `Regions`; grids have a row for each y."""

    kernel: str
    correct: int
    n_support: int | None
    support: tuple[int, ...]  # indexes `Regions.points`
    winner: tuple[tuple[int, ...], ...]
    lead: Matrix  # the winner's smallest decision value against any class: 0 on a border, 1 on a margin
    setting: Setting | None = None
    margins: bool = True  # whether a lead of 1 is one


class Regions(Record):
    classes: tuple[str, ...]
    features: tuple[str, ...]  # two, scaled; none where the axes are principal components
    explained: float | None  # the components' share of the variance
    n_test: int
    baseline_correct: int
    points: Matrix  # the training rows: all, or a stratified sample of about 600
    point_classes: tuple[int, ...]
    x: Vector
    y: Vector
    models: tuple[Region, ...]
    scale: str = "standard"
    solver: str = OURS
    n_train: int | None = None
    whole: bool = False  # these are the worked example's own models
    numbers: tuple[int, ...] = ()  # of the points in the table, where they are few


class SizeCurve(Record):
    """A value for each training-set size."""

    kernel: str
    solver: str
    test: tuple[Spread, ...]
    training: tuple[Spread, ...]  # for our solver
    n_support: Vector


class Sizes(Timed):
    """`seconds` has our solver's median training time at each size, under each kernel's name."""

    metric: Metric
    baseline: float
    sizes: tuple[int, ...]
    curves: tuple[SizeCurve, ...]
    midpoint: int  # indexes `sizes`
    late_gains: dict[str, Difference]  # from the midpoint to the largest size, one-sided
    tuned: tuple[SizeCurve, ...] = ()  # with the settings that each split's search chose
    tuned_gains: dict[str, Difference] = {}
