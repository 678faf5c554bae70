"""The solvers, as candidates in a trial."""

from functools import partial

from sklearn.svm import SVC

from reportgen.errors import InputError
from reportgen.results.experiments import OURS, REFERENCE
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.scores import Outcome
from reportgen.study.splits import Split
from reportgen.study.trial import Candidate, Fitted, Trial
from reportgen.svm.kernels import Kernel
from reportgen.svm.machine import Machine, train

SVC_KERNELS = ("linear", "poly", "rbf", "sigmoid")  # SVC takes any other as a precomputed matrix
SVC_MAX_ITER = 1_000_000  # without a limit, a huge C keeps SVC busy for hours


def ours(kernel: Kernel, C: float, max_iter: int = -1) -> Candidate[Machine]:
    def fit(trial: Trial) -> Fitted[Machine]:
        machine = train(trial.X_train, trial.codes, kernel, C, weights=trial.weights, max_iter=max_iter)
        return Fitted(machine, machine.predict, len(machine.support), machine.converged)

    return Candidate(OURS, fit, kernel, C)


def svc(kernel: Kernel, C: float, *, scores_training: bool = True) -> Candidate[SVC]:
    return Candidate(REFERENCE, partial(_fit_svc, kernel, C), kernel, C, scores_training)


def svc_input(trial: Trial, kernel: Kernel, X: Table) -> Table:
    return X if kernel.name in SVC_KERNELS else kernel(X, trial.X_train)


def _fit_svc(kernel: Kernel, C: float, trial: Trial) -> Fitted[SVC]:
    model = SVC(
        kernel=kernel.name if kernel.name in SVC_KERNELS else "precomputed",
        C=C,
        gamma=kernel.gamma,
        degree=kernel.degree,
        coef0=kernel.coef0,
        class_weight="balanced" if trial.weighted else None,
        max_iter=SVC_MAX_ITER,
        decision_function_shape="ovo",
        random_state=0,  # unused without probabilities, but None would draw from NumPy's global state
    )
    try:
        model.fit(svc_input(trial, kernel, trial.X_train), trial.codes)
    except ValueError as error:  # the rows are finite and hold two classes, so this is overflow
        raise InputError(
            f"{trial.problem.data.name}: the {kernel.name} kernel's values are too large for SVC. "
            "Lower --gamma, --degree or --coef0."
        ) from error
    return Fitted(
        model,
        lambda X: model.predict(svc_input(trial, kernel, X)),
        len(model.support_),
        model.fit_status_ == 0,
    )


def as_given(trial: Trial, max_iter: int = -1) -> list[Outcome]:
    """Every kernel on our solver, at the given settings."""
    return [trial.run(ours(kernel, trial.problem.settings.C, max_iter))[0] for kernel in trial.kernels()]


def our_solver(problem: Problem, split: Split, experiment: str) -> list[Outcome]:
    return as_given(Trial.of(problem, split, experiment))


def both_solvers(problem: Problem, split: Split, experiment: str) -> list[Outcome]:
    """With SVC where the plan affords it. Its many small fits for the size curves are only tested."""
    trial = Trial.of(problem, split, experiment)
    kernels = trial.kernels() if split.number < problem.plan.svc_splits else []
    references = (svc(kernel, problem.settings.C, scores_training=experiment != "size") for kernel in kernels)
    return as_given(trial) + [trial.run(candidate)[0] for candidate in references]
