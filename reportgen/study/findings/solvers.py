"""Findings about the solvers: whether they agree and whether they finished."""

from collections import Counter
from math import inf
from statistics import fmean

from reportgen.results.experiments import (
    OURS,
    OWN,
    REFERENCE,
    Fit,
    SolverCheck,
    SolverRun,
)
from reportgen.results.saved import DatasetResults
from reportgen.spec import Study
from reportgen.study.findings.rule import Found, about, found
from reportgen.svm.forms import is_positive_semidefinite

OBJECTIVE_TOLERANCE = 1e-3
OWN_AGREEMENT, OWN_DECISION_ERROR, OWN_OBJECTIVE = 0.95, 0.1, 1e-2


def _shortfall(run: SolverRun, check: SolverCheck) -> float:
    """How far the run's dual objective lies below SVC's, relative to it."""
    reference = next(r.objective for r in check.runs if (r.kernel, r.solver) == (run.kernel, REFERENCE))
    if run.objective is None or reference is None:
        return 0.0
    return (reference - run.objective) / max(abs(reference), 1e-12)


def _convex(run: SolverRun, coef0: float) -> bool:
    return is_positive_semidefinite(run.kernel, coef0)


@about("check")
def agreement(results: DatasetResults, settings: Study) -> Found:
    check, coef0 = results.check, settings.coef0
    unfinished = {run.kernel for run in check.runs if run.solver in (OURS, REFERENCE) and not run.converged}
    ours = [run for run in check.runs if run.solver == OURS and run.kernel not in unfinished]
    convex = [run for run in ours if _convex(run, coef0)]
    worse = [run for run in convex if _shortfall(run, check) > OBJECTIVE_TOLERANCE]
    for run in worse:
        yield found("solver_disagreement", kernel=run.kernel, shortfall=_shortfall(run, check))
    if convex and not worse:
        yield found(
            "solvers_agree",
            kernels=[run.kernel for run in convex],
            difference=max(abs(_shortfall(run, check)) for run in convex),
            agreement=min(run.agreement for run in convex),
        )
    for run in ours:
        if run not in convex:
            same = abs(_shortfall(run, check)) <= OBJECTIVE_TOLERANCE
            yield found(
                "indefinite_kernel",
                kernel=run.kernel,
                same=same,
                agreement=run.agreement,
                tolerance=OBJECTIVE_TOLERANCE,
            )
    textbook = [run for run in check.runs if run.solver == "textbook"]
    steps = {run.kernel: run.iterations or 0 for run in check.runs if run.solver == OURS}
    ratios = [(run.iterations or 0) / steps[run.kernel] for run in textbook if steps[run.kernel]]
    yield found(
        "textbook_effort",
        least=min(ratios, default=None),
        most=max(ratios, default=None),
        slower=bool(ratios) and min(ratios) > 1,
        tolerance=OBJECTIVE_TOLERANCE,
        short=[
            r.kernel for r in textbook if _convex(r, coef0) and _shortfall(r, check) > OBJECTIVE_TOLERANCE
        ],
    )


@about("check")
def own(results: DatasetResults, settings: Study) -> Found:
    check, coef0 = results.check, settings.coef0
    for solver in dict.fromkeys(run.solver for run in check.runs if run.solver.startswith(OWN)):
        faults = {run: _fault(run, check, coef0) for run in check.runs if run.solver == solver}
        for run, fault in faults.items():
            values = {"solver": solver, "kernel": run.kernel, "agreement": run.agreement}
            if fault and run.unpassed and fault not in ("affine", "reversed"):
                # It was not set the same problem, so a difference is no fault of its own.
                yield found("own_solver_unchecked", **values, unpassed=run.unpassed)
            elif fault:
                errors = {"decision_error": run.decision_error, "shortfall": _shortfall(run, check)}
                yield found("own_solver_differs", **values, fault=fault, **errors)
        if sound := [run for run, fault in faults.items() if not fault]:
            yield found(
                "own_solver_agrees",
                solver=solver,
                kernels=[run.kernel for run in sound],
                agreement=min(run.agreement for run in sound),
                decision_error=max(
                    (run.decision_error for run in sound if run.decision_error is not None), default=None
                ),
            )


def _fault(run: SolverRun, check: SolverCheck, coef0: float) -> str | None:
    error = run.decision_error
    if run.affine:
        return "affine"
    if run.agreement <= 1 - OWN_AGREEMENT and (error is None or error > 1.5):
        return "reversed"
    close = run.agreement >= OWN_AGREEMENT and (error or 0) <= OWN_DECISION_ERROR
    if not _convex(run, coef0):
        return None if close else "indefinite"
    if abs(_shortfall(run, check)) > OWN_OBJECTIVE:
        return "objective"
    return None if close else "predictions" if error is None else "decisions"


@about("kernels")
def scores(results: DatasetResults, settings: Study) -> Found:
    comparison = results.given
    ours = {score.kernel: score.values for score in comparison.ranked}
    gaps = [
        abs(fmean(ours[score.kernel][: len(score.values)]) - score.score.mean)
        for score in comparison.scores
        if score.solver == REFERENCE
    ]
    if gaps:
        yield found("solver_scores", difference=round(max(gaps), 12))


@about("check")
def convergence(results: DatasetResults, settings: Study) -> Found:
    fits, tuning = results.fits, results.tuning
    stopped: dict[str, list[Fit]] = {}
    for fit in fits:
        if not fit.converged and not (
            inf == fit.C and fit.experiment.startswith("grid")
        ):  # it has no solution
            stopped.setdefault(fit.solver, []).append(fit)
    for solver, own_fits in stopped.items():
        yield found(
            "not_converged",
            solver=solver,
            fits=len(own_fits),
            kernels=list(dict.fromkeys(fit.kernel for fit in own_fits)),
            experiments=dict(Counter(fit.experiment for fit in own_fits)),
            raw_only=all(fit.experiment == "raw" for fit in own_fits),
        )
    if tuning and tuning.unfinished:
        yield found("search_not_converged", fits=tuning.unfinished)
