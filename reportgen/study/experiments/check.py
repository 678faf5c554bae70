"""Sets the solvers side by side on the worked example. One function judges them all, in float64."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen.results.experiments import OURS, REFERENCE, Fit, SolverCheck, SolverRun
from reportgen.results.theory import WorkedStep
from reportgen.study.candidates import ours, svc, svc_input
from reportgen.study.own_solver import OwnSolver, multipliers, offset
from reportgen.study.pairs import class_pairs, pair_coefficients, pair_rows
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baseline_correct
from reportgen.study.theory import worked_step
from reportgen.study.trial import Trial, clock
from reportgen.svm.audit import audit
from reportgen.svm.kernels import Kernel
from reportgen.svm.machine import solve_traced
from reportgen.svm.pairs import vote
from reportgen.svm.textbook import solve_textbook

STRAIGHT = 1e-6
TEST_ROWS = 2_000


@dataclass(frozen=True)
class _Answer:
    """What one solver found; lists have an entry for each class pair."""

    decisions: Table
    alphas: list[Table] | None
    b: float | None
    iterations: int | None
    converged: bool
    seconds: float
    trace: tuple[tuple[int, float], ...] = ()
    affine: bool = False


class _Bench:
    """One kernel's two-class problems, put to each solver."""

    def __init__(self, trial: Trial, kernel: Kernel, shown: int) -> None:
        self.trial, self.kernel, self.shown = trial, kernel, shown
        self.C, self.seed = trial.problem.settings.C, trial.problem.settings.seed
        self.pairs = [pair_rows(trial.codes, pair) for pair in class_pairs(len(trial.classes))]
        start = clock()
        self.K = kernel(trial.X_train, trial.X_train)
        self.matrix_seconds = clock() - start

    def matrix(self, pair: int) -> Table:
        rows = self.pairs[pair][0]
        return self.K.take(rows, axis=0).take(rows, axis=1)

    def smo(self) -> _Answer:
        outcome, machine = self.trial.run(ours(self.kernel, self.C))
        return _Answer(
            machine.decide(self.trial.X_test),
            self._alphas(machine.support, machine.dual_coef, machine.n_support),
            machine.intercept[self.shown],
            int(machine.n_iter.sum()),
            machine.converged,
            outcome.seconds,
            solve_traced(self.matrix(self.shown), self.pairs[self.shown][1], self.C).trace,
        )

    def svc(self) -> _Answer:
        outcome, model = self.trial.run(svc(self.kernel, self.C, scores_training=False))
        decisions = model.decision_function(svc_input(self.trial, self.kernel, self.trial.X_test))
        return _Answer(
            decisions.reshape(len(decisions), -1),
            self._alphas(model.support_, model.dual_coef_, model.n_support_),
            model.intercept_[self.shown],
            int(model.n_iter_.sum()),
            outcome.fit.converged,
            outcome.seconds,
        )

    def textbook(self) -> _Answer:
        start = clock()
        found = [
            solve_textbook(self.matrix(at), y, self.C, seed=self.seed) for at, (_, y) in enumerate(self.pairs)
        ]
        seconds = clock() - start + self.matrix_seconds
        K_test = self.kernel(self.trial.X_test, self.trial.X_train)
        return _Answer(
            np.column_stack(
                [
                    K_test[:, rows] @ (s.alpha * y) + s.b
                    for (rows, y), s in zip(self.pairs, found, strict=True)
                ]
            ),
            [solution.alpha for solution in found],
            found[self.shown].b,
            sum(solution.iterations for solution in found),
            all(solution.converged for solution in found),
            seconds,
            found[self.shown].trace,
        )

    def own(self, solver: OwnSolver) -> _Answer:
        X = self.trial.X_train
        start = clock()
        models = [solver.fit(X[rows], y, self.kernel, self.C, self.seed) for rows, y in self.pairs]
        seconds = clock() - start
        alphas = [multipliers(model, len(y)) for model, (_, y) in zip(models, self.pairs, strict=True)]
        known = [alpha for alpha in alphas if alpha is not None]
        # Only w·x + b gives, at the midpoint of any two rows, the mean of its values there.
        probes = np.vstack([X[:-1], X[1:], (X[:-1] + X[1:]) / 2])
        curved = not _straight(self.kernel(probes, X[:1])[:, 0])
        return _Answer(
            np.column_stack([solver.decide(model, self.trial.X_test) for model in models]),
            known if len(known) == len(alphas) else None,
            offset(models[self.shown]),
            None,
            True,
            seconds,
            affine=curved and _straight(solver.decide(models[self.shown], probes)),
        )

    def _alphas(self, support: Any, dual_coef: Table, n_support: Any) -> list[Table]:
        alphas = []
        for (rows, _), (positions, signed) in zip(
            self.pairs, pair_coefficients(dual_coef, n_support), strict=True
        ):
            alpha = np.zeros(len(self.K))
            alpha[support[positions]] = np.abs(signed)
            alphas.append(alpha[rows])
        return alphas

    def judge(self, solver: str, answer: _Answer, reference: _Answer) -> tuple[SolverRun, Fit]:
        n_classes = len(self.trial.classes)
        codes = vote(answer.decisions, n_classes)
        objective = gap = n_support = None
        if answer.alphas is not None:
            solved = list(zip(self.pairs, answer.alphas, strict=True))
            audits = np.array(
                [audit(self.matrix(at), y, alpha, self.C) for at, ((_, y), alpha) in enumerate(solved)]
            )
            objective, gap = audits[:, 0].sum(), max(0.0, audits[:, 1].max())
            n_support = len(np.unique(np.concatenate([rows[a > 1e-10 * self.C] for (rows, _), a in solved])))
        fit = self.trial.record(solver, self.kernel, self.C, codes, n_support, answer.converged)
        distance = np.abs(answer.decisions - reference.decisions).max()
        judged = SolverRun(
            kernel=self.kernel.name,
            solver=solver,
            correct=fit.correct,
            agreement=float(np.mean(codes == vote(reference.decisions, n_classes))),
            decision_error=distance / max(np.abs(reference.decisions).max(), 1e-12),
            converged=answer.converged,
            objective=objective,
            kkt_gap=gap,
            n_support=n_support,
            b=answer.b,
            iterations=answer.iterations,
            trace=answer.trace,
            affine=answer.affine,
        )
        return judged, fit


def _straight(values: Table) -> bool:
    first, second, middle = values.reshape(3, -1)
    return bool(np.abs((first + second) / 2 - middle).max() < STRAIGHT * np.ptp(values))


def _set_up(problem: Problem) -> tuple[Trial, int]:
    """The trial, and the class pair that is shown: of the larger classes, the two that lie closest."""
    cap = problem.plan.check_rows
    split = problem.shrunk(problem.holdout, cap)
    if cap:
        split = replace(split, test=problem.sample(split.test, TEST_ROWS))
    # The textbook solver takes no class weights, and all must solve one problem.
    trial = replace(
        Trial.of(problem, split, "check" if cap or problem.weighted else "holdout"), weighted=False
    )
    means = [trial.X_train[trial.codes == code].mean(axis=0) for code in range(len(trial.classes))]
    counts = np.bincount(trial.codes)
    small = counts < np.sort(counts)[-2] / 4
    ranks = [(small[a] or small[b], np.linalg.norm(means[a] - means[b])) for a, b in class_pairs(len(means))]
    return trial, ranks.index(min(ranks))


def run(progress: Progress) -> tuple[SolverCheck, list[Outcome]]:
    problem, own = progress.problem, progress.own
    trial, shown = _set_up(problem)
    solve_textbook(
        np.eye(2), np.array([1.0, -1.0]), 1.0, seed=0
    )  # loading compiled code is not training time
    runs, outcomes, seconds = [], [], {}
    for kernel in trial.kernels():
        bench = _Bench(trial, kernel, shown)
        answers = {OURS: bench.smo(), "textbook": bench.textbook(), REFERENCE: bench.svc()}
        if own and own.supports(kernel.name):
            answers["own"] = bench.own(own)
        for solver, answer in answers.items():
            judged, fit = bench.judge(solver, answer, answers[REFERENCE])
            runs.append(judged)
            seconds[f"{kernel.name}/{solver}"] = (answer.seconds,)
            if (fit.experiment, solver) != ("holdout", OURS):  # the worked example has recorded that one
                outcomes.append(Outcome(fit, answer.seconds))
    positive, negative = trial.classes[list(class_pairs(len(trial.classes))[shown])]
    part = SolverCheck(
        n_train=len(trial.X_train),
        n_test=len(trial.X_test),
        baseline_correct=baseline_correct(problem, trial.split),
        pair=(problem.classes[positive], problem.classes[negative]),
        runs=tuple(runs),
        seconds=seconds,
    )
    return part, outcomes


def one_step(problem: Problem) -> WorkedStep | None:
    trial, shown = _set_up(problem)
    bench = _Bench(trial, trial.kernels()[0], shown)
    rows, y = bench.pairs[shown]
    numbers = (trial.split.train[rows] + 1).tolist()
    return worked_step(bench.matrix(shown), y, bench.C, bench.seed, bench.kernel.name, numbers)
