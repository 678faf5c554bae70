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
from reportgen.study.plan import FOLDS, make_plan
from reportgen.study.prepare import encoded_columns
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
    groups: Rows
    plan: Plan
    holdout: Split
    splits: tuple[Split, ...]

    @cached_property
    def metric(self) -> Metric:
        counts = np.bincount(self.y)
        return "balanced_accuracy" if counts.max() >= IMBALANCE * counts.min() else "accuracy"

    @property
    def overlap(self) -> float:
        """Test rows over training rows, for the Nadeau-Bengio correction."""
        return 1 / (self.plan.folds - 1)

    def shrunk(self, split: Split, size: int | None) -> Split:
        return replace(
            split, train=splits.subset(split.train, self.y, size, self.settings.seed, split.number)
        )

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
    distinct = np.bincount(y[np.unique(groups)])
    if np.count_nonzero(distinct > 1) < 2:
        raise InputError(
            f"{data.origin.source}: once copies are set aside, fewer than two classes have two different "
            "rows, so nothing is left to test on. Add more rows."
        )
    plan = make_plan(
        len(y),
        len(encoded_columns(data.features)),
        len(classes),
        folds=min(FOLDS, int(distinct.max())),
        grouped=grouped,
        quick=settings.quick,
    )
    holdout = splits.holdout(y, groups, settings.test_size, settings.stratify, settings.seed)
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
        groups=groups,
        plan=plan,
        holdout=holdout,
        splits=tuple(splits.cross_validation(y, groups, plan.folds, plan.repeats, settings.seed)),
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
