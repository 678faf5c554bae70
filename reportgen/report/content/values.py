"""The results that notes can quote by name."""

from collections.abc import Sequence

from reportgen.report.content.assignment_tables import value_text
from reportgen.report.content.authored import outputs_by_name
from reportgen.report.content.language import Language
from reportgen.report.content.numbers import count, fixed, percent, rounded, setting
from reportgen.results.saved import DatasetResults, Results, builtin_name
from reportgen.spec import FIXABLE, Study

_OF_DATASET = (
    "dataset rows features classes train_rows test_rows metric baseline best_kernel best_score test_score"
)
_OF_KERNEL = "score low high accuracy training correct example_accuracy support_vectors auc"


def foreseen(study: Study, datasets: Sequence[str]) -> list[str]:
    """Every name that the results can have, known before there are any."""
    of_kernel = [*_OF_KERNEL.split(), *([] if study.quick and not study.lists else ["tuned"])]
    names = [*_OF_DATASET.split(), *(f"best_{name}" for name in FIXABLE)]
    names += [*(f"{kernel}.{name}" for kernel in study.kernel for name in of_kernel)]
    return [*FIXABLE, "seed", *names, *(f"{dataset}.{name}" for dataset in datasets for name in names)]


def quotable(results: Results, language: Language, current: DatasetResults) -> dict[str, str]:
    """A name such as `rbf.accuracy` is about the `current` dataset; `sonar.rbf.accuracy` says which."""
    values = {
        name: setting(value) for name in FIXABLE if (value := getattr(results.settings, name)) is not None
    }
    values |= {"seed": str(results.settings.seed), **_of_dataset(current, results, language)}
    for dataset in results.datasets:
        values |= {
            f"{dataset.name}.{name}": text for name, text in _of_dataset(dataset, results, language).items()
        }
    outputs = outputs_by_name(results, current).items()
    return values | {name: value_text(one.value) for name, (_, one) in outputs if not (one.svg or one.table)}


def _of_dataset(dataset: DatasetResults, results: Results, language: Language) -> dict[str, str]:
    kernels, holdout, tested = dataset.kernels, dataset.holdout, dataset.shown.tested
    own = {one.kind: one for one in results.findings if one.dataset == dataset.name}
    values = {
        "dataset": language.name(builtin_name(dataset.origin), dataset.name),
        "rows": count(dataset.exploration.rows),
        "features": count(len(dataset.exploration.features)),
        "classes": count(len(holdout.classes)),
        "train_rows": count(holdout.n_train),
        "test_rows": count(holdout.n_test * (holdout.scored_on != "training")),
        "metric": language.metric(dataset.metric),
    }
    advice = own.get("recommendation")
    if kernels:
        best = advice or own["headline"]
        values |= {"baseline": percent(kernels.baseline), "best_score": percent(best.score)}
        values["best_kernel"] = language.kernel(best.kernel if advice else best.best)
    if tested and tested.correct is not None:
        values["test_score"] = percent(tested.correct / tested.n_test)
    for name in FIXABLE:
        if (value := getattr(advice or own.get("best_setting"), name, None)) is not None:
            values[f"best_{name}"] = rounded(value)
    for score in kernels.ranked if kernels else ():
        shares = {"score": score.score.mean, "low": score.score.low, "high": score.score.high}
        shares |= {"accuracy": score.accuracy, "training": score.training or 0.0}
        values |= {f"{score.kernel}.{name}": percent(share) for name, share in shares.items()}
    for run in {one.kernel: one for one in (*holdout.runs, *dataset.shown.holdout.runs)}.values():
        values[f"{run.kernel}.correct"] = count(run.correct)
        values[f"{run.kernel}.example_accuracy"] = percent(run.correct / holdout.n_test)
        if run.n_support:
            values[f"{run.kernel}.support_vectors"] = count(sum(run.n_support))
        if run.auc is not None:
            values[f"{run.kernel}.auc"] = fixed(run.auc, 3)
    for change in dataset.tuning.changes if dataset.tuning else ():
        values[f"{change.kernel}.tuned"] = percent(change.after)
    return values
