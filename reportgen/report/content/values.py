"""The results that notes can quote by name."""

from collections.abc import Sequence

from reportgen.report.content.language import Language
from reportgen.report.content.numbers import count, fixed, percent, rounded, setting
from reportgen.results.saved import DatasetResults, Results, builtin_name
from reportgen.spec import Study

_SETTINGS = ("C", "gamma", "degree", "coef0")
_OF_DATASET = "dataset rows features classes train_rows test_rows metric baseline best_kernel best_score"
_OF_KERNEL = "score low high accuracy training correct example_accuracy support_vectors auc"


def foreseen(study: Study, datasets: Sequence[str]) -> list[str]:
    """Every name that the results can have, known before there are any."""
    of_kernel = [*_OF_KERNEL.split(), *([] if study.quick else ["tuned"])]
    names = [*_OF_DATASET.split(), *(f"best_{name}" for name in _SETTINGS)]
    names += [*(f"{kernel}.{name}" for kernel in study.kernel for name in of_kernel)]
    return [*_SETTINGS, "seed", *names, *(f"{dataset}.{name}" for dataset in datasets for name in names)]


def quotable(results: Results, language: Language, current: DatasetResults) -> dict[str, str]:
    """A name such as `rbf.accuracy` is about the `current` dataset; `sonar.rbf.accuracy` says which."""
    values = {name: setting(getattr(results.settings, name)) for name in _SETTINGS}
    values |= {"seed": str(results.settings.seed), **_of_dataset(current, results, language)}
    for dataset in results.datasets:
        values |= {
            f"{dataset.name}.{name}": text for name, text in _of_dataset(dataset, results, language).items()
        }
    return values


def _of_dataset(dataset: DatasetResults, results: Results, language: Language) -> dict[str, str]:
    kernels, holdout = dataset.kernels, dataset.holdout
    own = {one.kind: one for one in results.findings if one.dataset == dataset.name}
    advice = own.get("recommendation")
    best = advice or own["headline"]
    values = {
        "dataset": language.name(builtin_name(dataset.origin), dataset.name),
        "rows": count(dataset.exploration.rows),
        "features": count(len(dataset.exploration.features)),
        "classes": count(len(holdout.classes)),
        "train_rows": count(holdout.n_train),
        "test_rows": count(holdout.n_test),
        "metric": language.metric(kernels.metric),
        "baseline": percent(kernels.baseline),
        "best_kernel": language.kernel(best.kernel if advice else best.best),
        "best_score": percent(best.score),
    }
    for name in _SETTINGS if advice else ():
        if (value := getattr(advice, name)) is not None:
            values[f"best_{name}"] = rounded(value)
    for score in kernels.ranked:
        shares = {"score": score.score.mean, "low": score.score.low, "high": score.score.high}
        shares |= {"accuracy": score.accuracy, "training": score.training or 0.0}
        values |= {f"{score.kernel}.{name}": percent(share) for name, share in shares.items()}
    for run in holdout.runs:
        values[f"{run.kernel}.correct"] = count(run.correct)
        values[f"{run.kernel}.example_accuracy"] = percent(run.correct / holdout.n_test)
        values[f"{run.kernel}.support_vectors"] = count(sum(run.n_support))
        if run.auc is not None:
            values[f"{run.kernel}.auc"] = fixed(run.auc, 3)
    for change in dataset.tuning.changes if dataset.tuning else ():
        values[f"{change.kernel}.tuned"] = percent(change.after)
    return values
