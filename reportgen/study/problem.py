"""One dataset's classification task: its labels, its plan and its splits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np

from reportgen.data.dataset import Dataset
from reportgen.data.limits import MIN_ROWS
from reportgen.errors import InputError
from reportgen.results.experiments import Metric, Plan, ScoredOn
from reportgen.spec import Setting, Study
from reportgen.study import splits
from reportgen.study.plan import make_plan
from reportgen.study.prepare import Table, encoded_columns
from reportgen.study.schemes import FOLDS, RepeatedFolds
from reportgen.study.splits import Rows, Split
from reportgen.wording import tr

IMBALANCE = 3  # the largest class over the smallest


@dataclass(frozen=True)
class Problem:
    data: Dataset
    settings: Study
    classes: tuple[str, ...]
    y: Rows
    positive: str | None
    plotted: tuple[int, ...]  # the features that the user asked to see
    copies: int
    plan: Plan
    scheme: RepeatedFolds
    # These index `X` and `labels`, in which any given rows follow the table's own.
    holdout: Split
    scored_on: ScoredOn
    validation: Rows | None
    labels: Rows
    no_margin: frozenset[str] = frozenset()  # the kernels for which C = inf fails on the whole table

    @cached_property
    def X(self) -> Table:
        return (
            np.vstack([self.data.X, *(rows.X for rows in self.data.given.values())])
            if self.data.given
            else self.data.X
        )

    @cached_property
    def numbers(self) -> Rows:
        return np.concatenate([self.data.numbers, *(rows.numbers for rows in self.data.given.values())])

    @cached_property
    def value_range(self) -> tuple[float, float]:
        return float(np.nanmin(self.data.X)), float(np.nanmax(self.data.X))

    @cached_property
    def given(self) -> list[Setting]:
        return [self.settings.given(kernel) for kernel in self.settings.kernel]

    @property
    def against_rest(self) -> bool:
        return "ovo" not in self.settings.multiclass and len(self.classes) > 2

    @property
    def prescribed(self) -> bool:
        """Whether an assignment says how the worked example goes. It is then done in full, at any size."""
        return bool(self.settings.lists or self.scored_on != "split" or self.validation is not None)

    @property
    def list_metric(self) -> Metric:
        """A course that lists settings asks for the plain error, and weights would work against that."""
        return self.metric if self.weighted else "accuracy"

    def inner(self, outer: Split) -> list[Split]:
        """For choosing settings: the given validation rows, or else folds of the training rows."""
        if "validation" in self.data.given:
            return [Split(0, outer.train, given_rows(self.data)["validation"])]
        return self.scheme.inner(outer)[: self.plan.inner_folds]

    @cached_property
    def metric(self) -> Metric:
        counts = np.bincount(self.y)
        return "balanced_accuracy" if counts.max() >= IMBALANCE * counts.min() and self.splits else "accuracy"

    @property
    def weighted(self) -> bool:
        """A course that sets C expects no weights."""
        usual = self.metric == "balanced_accuracy" and "C" not in self.settings.fixed
        return usual if self.settings.class_weight is None else self.settings.class_weight == "balanced"

    @property
    def splits(self) -> tuple[Split, ...]:
        return self.scheme.splits

    @property
    def overlap(self) -> float:
        return self.scheme.overlap

    @property
    def columns(self) -> int:
        return len(encoded_columns(self.data.features))

    def sample(self, rows: Rows, size: int | None, number: int = 0, least: int = 1) -> Rows:
        return splits.subset(rows, self.labels, size, self.settings.seed, number, least)

    def shrunk(self, split: Split, size: int | None, least: int = 1) -> Split:
        return replace(split, train=self.sample(split.train, size, split.number, least))

    def side_splits(self, count: int) -> list[Split]:
        return [self.shrunk(split, self.plan.side_rows) for split in self.splits[:count]]


def pose(data: Dataset, settings: Study, positive: int | None, plotted: tuple[int, ...]) -> Problem:
    classes = data.classes
    given = (np.zeros(len(rows.X), np.intp) if rows.y is None else rows.y for rows in data.given.values())
    labels = np.concatenate([data.y, *given])
    if positive is not None:
        rest = classes[1 - positive] if len(classes) == 2 else "others" if "rest" in classes else "rest"
        classes, labels = (rest, classes[positive]), (labels == positive).astype(np.intp)
    y = labels[: len(data.y)]
    first = splits.first_copies(data.X)
    grouped = splits.copies_flatter(data.X, first)
    groups = first if grouped else np.arange(len(y))
    if data.groups is not None:
        groups = splits.joined(groups, data.groups)
        own = splits.joined(np.arange(len(y)), data.groups)
        # Rows with few possible values repeat by chance, and would chain most of the groups into one.
        if np.bincount(groups).max() > max(len(y) / FOLDS, np.bincount(own).max()):
            groups, grouped = own, False
    once = RepeatedFolds(y, groups, 1, settings.seed, settings.folds or FOLDS)
    scored_on = _scored_on(data, settings)
    folds = once.folds if scored_on == "split" or (len(y) >= MIN_ROWS and _testable(once)) else 0
    if 1 < folds < (settings.folds or 0):
        raise InputError(
            tr(
                "{}: --folds {} needs a class with that many rows or groups, and the largest has {}. "
                "Give {} or fewer.",
                data.origin.source,
                settings.folds,
                folds,
                folds,
            )
        )
    plan = make_plan(
        len(y), len(encoded_columns(data.features)), len(classes), settings, folds=folds, grouped=grouped
    )
    scheme = replace(once, repeats=plan.repeats)
    if scored_on == "split" or folds:
        _require_testable(scheme, data)
    holdout, validation = _worked_example(scheme, data, settings, scored_on)
    if plan.check_rows and len(holdout.train) <= plan.check_rows:
        plan = plan.model_copy(update={"check_rows": None})
    return Problem(
        data=data,
        settings=settings,
        classes=classes,
        y=y,
        positive=None if positive is None else classes[1],
        plotted=plotted,
        copies=splits.count_copies(first),
        plan=plan,
        scheme=scheme,
        holdout=holdout,
        scored_on=scored_on,
        validation=validation,
        labels=labels,
    )


def given_rows(data: Dataset) -> dict[str, Rows]:
    ends = np.cumsum([len(data.y), *(len(rows.X) for rows in data.given.values())])
    return {role: np.arange(ends[at], ends[at + 1]) for at, role in enumerate(data.given)}


def _scored_on(data: Dataset, settings: Study) -> ScoredOn:
    """A teacher who gives validation rows means all the others to be trained on."""
    tested = "test" in data.given and data.given["test"].y is not None
    asked = "test_size" in settings.fixed
    if tested and asked and settings.test_size:
        raise InputError(
            tr("{} has test rows given, so --test-size has no use. Leave it out.", data.origin.source)
        )
    if "validation" in data.given and settings.validation_size:
        raise InputError(tr("{} has validation rows given. Leave --validation-size out.", data.origin.source))
    if tested:
        return "test"
    if settings.test_size and (asked or "validation" not in data.given) and len(data.y) >= MIN_ROWS:
        return "split"
    return "validation" if "validation" in data.given or settings.validation_size else "training"


def _worked_example(
    scheme: RepeatedFolds, data: Dataset, settings: Study, scored_on: ScoredOn
) -> tuple[Split, Rows | None]:
    train: Rows = np.arange(len(data.y))
    given = given_rows(data)
    test, validation = given.get("test", train), given.get("validation")
    if scored_on == "split":
        split = scheme.holdout(settings.test_size, settings.stratify)
        train, test = split.train, split.test
    if settings.validation_size:
        split = scheme.divided(train, ceil(settings.validation_size * len(data.y) - 1e-9), settings.stratify)
        train, validation = split.train, split.test
    if scored_on in ("validation", "training"):
        test = train if validation is None else validation
    return Split(0, train, test), validation


def _testable(scheme: RepeatedFolds) -> bool:
    groups_of_class = np.bincount(np.unique(np.column_stack([scheme.y, scheme.groups]), axis=0)[:, 0])
    return int(np.count_nonzero(groups_of_class > 1)) >= 2 and all(
        np.ptp(scheme.y[s.train]) for s in scheme.splits
    )


def _require_testable(scheme: RepeatedFolds, data: Dataset) -> None:
    if _testable(scheme):
        return
    if named := data.origin.groups:
        raise InputError(
            tr(
                "{}: fewer than two classes are spread over several groups of '{}', "
                "so nothing is left to test on. Add more groups, or give --no-group.",
                data.origin.source,
                named.column,
            )
        )
    raise InputError(
        tr(
            "{}: once copies are set aside, fewer than two classes have two different rows, "
            "so nothing is left to test on. Add more rows.",
            data.origin.source,
        )
    )


def pose_all(datasets: list[Dataset], settings: Study) -> list[Problem]:
    """A class or feature named in the settings applies to each dataset that has it; one must."""
    positives = _locate(datasets, Dataset.find_class, settings.positive) if settings.positive else {}
    features = [_locate(datasets, Dataset.find_feature, name) for name in settings.plot_feature]
    return [
        pose(data, settings, positives.get(at), tuple(dict.fromkeys(f[at] for f in features if at in f)))
        for at, data in enumerate(datasets)
    ]


def _locate(datasets: list[Dataset], find: Callable[[Dataset, str], int], name: str) -> dict[int, int]:
    found, failures = {}, []
    for at, data in enumerate(datasets):
        try:
            found[at] = find(data, name)
        except InputError as failure:
            failures.append(str(failure))
    if not found:
        raise InputError(" ".join(failures))
    return found
