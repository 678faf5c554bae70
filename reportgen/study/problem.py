"""One dataset's classification task: its labels, its plan and its splits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.data.dataset import Dataset
from reportgen.errors import InputError
from reportgen.results.experiments import Metric, Plan
from reportgen.spec import Study
from reportgen.study import splits
from reportgen.study.plan import make_plan
from reportgen.study.prepare import encoded_columns
from reportgen.study.schemes import FOLDS, RepeatedFolds
from reportgen.study.splits import Rows, Split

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
    holdout: Split

    @cached_property
    def metric(self) -> Metric:
        counts = np.bincount(self.y)
        return "balanced_accuracy" if counts.max() >= IMBALANCE * counts.min() else "accuracy"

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
        return splits.subset(rows, self.y, size, self.settings.seed, number, least)

    def shrunk(self, split: Split, size: int | None, least: int = 1) -> Split:
        return replace(split, train=self.sample(split.train, size, split.number, least))

    def side_splits(self, count: int) -> list[Split]:
        return [self.shrunk(split, self.plan.side_rows) for split in self.splits[:count]]


def pose(data: Dataset, settings: Study, positive: int | None, plotted: tuple[int, ...]) -> Problem:
    classes, y = data.classes, data.y
    if positive is not None:
        rest = classes[1 - positive] if len(classes) == 2 else "others" if "rest" in classes else "rest"
        classes, y = (rest, classes[positive]), (y == positive).astype(np.intp)
    first = splits.first_copies(data.X)
    grouped = splits.copies_flatter(data.X, first)
    groups = first if grouped else np.arange(len(y))
    if data.groups is not None:
        groups = splits.joined(groups, data.groups)
        own = splits.joined(np.arange(len(y)), data.groups)
        # Rows with few possible values repeat by chance, and would chain most of the groups into one.
        if np.bincount(groups).max() > max(len(y) / FOLDS, np.bincount(own).max()):
            groups, grouped = own, False
    once = RepeatedFolds(y, groups, 1, settings.seed)
    plan = make_plan(
        len(y), len(encoded_columns(data.features)), len(classes), settings, folds=once.folds, grouped=grouped
    )
    scheme = replace(once, repeats=plan.repeats)
    _require_testable(scheme, data)
    holdout = scheme.holdout(settings.test_size, settings.stratify)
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
    )


def _require_testable(scheme: RepeatedFolds, data: Dataset) -> None:
    groups_of_class = np.bincount(np.unique(np.column_stack([scheme.y, scheme.groups]), axis=0)[:, 0])
    if np.count_nonzero(groups_of_class > 1) >= 2 and all(np.ptp(scheme.y[s.train]) for s in scheme.splits):
        return
    if named := data.origin.groups:
        raise InputError(
            f"{data.origin.source}: fewer than two classes are spread over several groups "
            f"of '{named.column}', "
            "so nothing is left to test on. Add more groups, or give --no-group."
        )
    raise InputError(
        f"{data.origin.source}: once copies are set aside, fewer than two classes have two different "
        "rows, so nothing is left to test on. Add more rows."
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
