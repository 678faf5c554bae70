"""Our solver and SVC, as candidates in a trial."""

from collections.abc import Callable
from functools import partial
from math import inf

from sklearn.svm import SVC

from reportgen.errors import InputError
from reportgen.results.experiments import OURS, REFERENCE
from reportgen.spec import Setting
from reportgen.study.models import Contests, Svm, against_rest, parts_of
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.scores import Outcome
from reportgen.study.splits import Split
from reportgen.study.trial import Candidate, Fitted, Trial
from reportgen.svm.machine import train
from reportgen.wording import tr

SVC_KERNELS = ("linear", "poly", "rbf", "sigmoid")  # SVC takes any other as a precomputed matrix
SVC_MAX_ITER = 1_000_000  # without a limit, a huge C keeps SVC busy for hours
TOLERANCE, BY_HAND = 1e-3, 1e-9  # the latter for a table so small that its solution is checked by hand
Solver = Callable[[Setting], Candidate[Svm]]


def ours(setting: Setting, max_iter: int = -1) -> Candidate[Svm]:
    return Candidate(OURS, partial(_combined, partial(_fit_ours, setting, max_iter)), setting)


def svc(setting: Setting, *, scores_training: bool = True) -> Candidate[Svm]:
    return Candidate(REFERENCE, partial(_combined, partial(_fit_svc, setting)), setting, scores_training)


def fitted(model: Svm, seconds: float | None = None) -> Fitted[Svm]:
    return Fitted(
        model, model.predict, None if model.support is None else len(model.support), model.converged, seconds
    )


def _combined(fit: Callable[[Trial], Fitted[Svm]], trial: Trial) -> Fitted[Svm]:
    if not trial.contests.against_rest:
        return fit(trial)
    return fitted(against_rest([fit(one).model for one in trial.each_against_rest()]))


def _fit_ours(setting: Setting, max_iter: int, trial: Trial) -> Fitted[Svm]:
    kernel, tol = trial.kernel(setting), TOLERANCE if trial.problem.plan.folds else BY_HAND
    machine = train(
        trial.X_train, trial.codes, kernel, setting.C, tol=tol, weights=trial.weights, max_iter=max_iter
    )
    inseparable = machine.inseparable or (0,) * (inf == setting.C and not kernel.positive_semidefinite)
    model = Svm(
        trial.contests,
        machine.decide,
        partial(parts_of, machine.support, machine.dual_coef, machine.n_support, machine.intercept),
        machine.support,
        converged=machine.converged,
        iterations=int(machine.n_iter.sum()),
        objectives=machine.dual_objective,
        inseparable=trial.contests.sides[inseparable[0]] if inseparable else None,
    )
    return fitted(model)._replace(predict=machine.predict)


def _fit_svc(setting: Setting, trial: Trial) -> Fitted[Svm]:
    kernel = trial.kernel(setting)

    def rows(X: Table) -> Table:
        return X if kernel.name in SVC_KERNELS else kernel(X, trial.X_train)

    model = SVC(
        kernel=kernel.name if kernel.name in SVC_KERNELS else "precomputed",
        C=setting.C,
        gamma=kernel.gamma,
        degree=kernel.degree,
        coef0=kernel.coef0,
        class_weight="balanced" if trial.weighted else None,
        max_iter=SVC_MAX_ITER,
        decision_function_shape="ovo",
        random_state=0,  # unused without probabilities, but None would draw from NumPy's global state
    )
    try:
        model.fit(rows(trial.X_train), trial.codes)
    except ValueError as error:  # the rows are finite and hold two classes, so this is overflow
        raise InputError(
            tr(
                "{}: the {} kernel's values are too large for SVC. Lower --gamma, --degree or --coef0.",
                trial.problem.data.name,
                kernel.name,
            )
        ) from error
    seen = Svm(
        Contests(len(trial.classes)),
        lambda X: model.decision_function(rows(X)).reshape(len(X), -1),
        lambda: parts_of(model.support_, model.dual_coef_, model.n_support_, model.intercept_),
        model.support_,
        converged=model.fit_status_ == 0,
        iterations=int(model.n_iter_.sum()),
    )
    return fitted(seen)._replace(predict=lambda X: model.predict(rows(X)))


def as_given(trial: Trial, max_iter: int = -1) -> list[Outcome]:
    """Every kernel on our solver, at the given settings."""
    return [trial.run(ours(setting, max_iter))[0] for setting in trial.problem.given]


def our_solver(problem: Problem, split: Split, experiment: str) -> list[Outcome]:
    return as_given(Trial.of(problem, split, experiment))


def both_solvers(problem: Problem, split: Split, experiment: str) -> list[Outcome]:
    """With SVC where the plan affords it. Its many small fits for the size curves are only tested."""
    trial = Trial.of(problem, split, experiment)
    settings = problem.given if split.number < problem.plan.svc_splits else []
    references = (svc(setting, scores_training=experiment != "size") for setting in settings)
    return as_given(trial) + [trial.run(candidate)[0] for candidate in references]
