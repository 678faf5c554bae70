"""The effect of C on the margin, the support vectors and the scores."""

import numpy as np

from reportgen.results.experiments import KernelComparison, Penalty, PenaltyCurve
from reportgen.study.candidates import ours
from reportgen.study.catalogue import experiment
from reportgen.study.execute import on_splits
from reportgen.study.models import Svm
from reportgen.study.plan import PENALTIES
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baselines, fit_score
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.svm.kernels import Kernel
from reportgen.wording import later


@experiment(later("effect of C"))
def run(progress: Progress) -> tuple[Penalty, list[Outcome]]:
    problem, comparison = progress.problem, progress.given
    splits = problem.side_splits(problem.plan.side_splits)
    curves, outcomes = [], []
    for kernel in _chosen(problem, comparison):
        runs = on_splits(_fit, problem, splits, kernel.name)
        outcomes += [outcome for fits in runs for outcome, _ in fits]
        measured = [
            [
                (norm, one.fit.n_support, one.training, fit_score(one.fit, problem.metric))
                for one, norm in fits
            ]
            for fits in runs
        ]
        norm, n_support, training, test = np.mean(np.array(measured, dtype=np.float64), axis=0).T
        has_margin = kernel.positive_semidefinite and norm.min() > 1e-6
        curves.append(
            PenaltyCurve(
                kernel=kernel.name,
                margin=tuple(2 / norm) if has_margin else (),
                n_support=tuple(n_support),
                training=tuple(training),
                test=tuple(test),
            )
        )
    baseline = baselines(problem, splits, problem.metric).mean()
    return Penalty(metric=problem.metric, baseline=baseline, Cs=PENALTIES, curves=tuple(curves)), outcomes


def _chosen(problem: Problem, comparison: KernelComparison) -> list[Kernel]:
    """The linear kernel and the best other one that has a margin; failing both, the best."""
    ranked = [Kernel(score.kernel, coef0=problem.settings.coef0) for score in comparison.ranked]
    linear = [kernel for kernel in ranked if kernel.name == "linear"]
    others = [kernel for kernel in ranked if kernel.name != "linear" and kernel.positive_semidefinite]
    return linear + others[:1] or ranked[:1]


def _fit(problem: Problem, split: Split, name: str) -> list[tuple[Outcome, float]]:
    trial = Trial.of(problem, split, "penalty")
    setting = problem.settings.given(name)
    fitted = (trial.run(ours(setting.model_copy(update={"C": C}))) for C in PENALTIES)
    return [(outcome, _median_norm(model)) for outcome, model in fitted]


def _median_norm(model: Svm) -> float:
    """The dual objective is Σα − ‖w‖²/2, which gives ‖w‖ without the feature map."""
    totals = [np.abs(part.signed).sum() for part in model.parts()]
    return float(np.median(np.sqrt(np.maximum(0, 2 * (np.array(totals) - model.objectives)))))
