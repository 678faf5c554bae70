"""Sets the solvers side by side on the worked example. One function judges them all, in float64."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import inf

import numpy as np

from reportgen.results.experiments import OURS, REFERENCE, SolverCheck, SolverRun
from reportgen.results.theory import WorkedStep
from reportgen.spec import Setting
from reportgen.study.candidates import ours, svc
from reportgen.study.catalogue import experiment
from reportgen.study.models import Svm, contest_rows
from reportgen.study.own_solver import OwnSolver
from reportgen.study.prepare import Table
from reportgen.study.problem import Problem
from reportgen.study.progress import Progress
from reportgen.study.scores import Outcome, baseline_correct
from reportgen.study.theory import worked_step
from reportgen.study.trial import Candidate, Trial, clock
from reportgen.svm.audit import audit
from reportgen.svm.machine import hard_bound, solve_traced
from reportgen.svm.textbook import solve_textbook
from reportgen.wording import later

STRAIGHT = 1e-6
TEST_ROWS = 2_000
PROBED_ROWS = 100


@dataclass(frozen=True)
class _Answer:
    """What one solver found; lists have an entry for each class pair."""

    decisions: Table
    alphas: list[Table]  # empty if it does not tell
    b: float | None
    iterations: int | None
    converged: bool
    seconds: float
    trace: tuple[tuple[int, float], ...] = ()
    affine: bool = False
    graded: bool = True
    unpassed: tuple[str, ...] = ()


class _Bench:
    """One kernel's two-class problems, put to each solver."""

    def __init__(self, trial: Trial, setting: Setting, shown: int) -> None:
        self.trial, self.setting, self.kernel, self.shown = trial, setting, trial.kernel(setting), shown
        self.C = setting.C if inf > setting.C else hard_bound(self.kernel, trial.X_train)
        self.seed = trial.problem.settings.seed
        self.pairs = [contest_rows(trial.codes, sides) for sides in trial.contests.sides]
        start = clock()
        self.K = self.kernel(trial.X_train, trial.X_train)
        self.matrix_seconds = clock() - start

    def matrix(self, pair: int) -> Table:
        rows = self.pairs[pair][0]
        return self.K.take(rows, axis=0).take(rows, axis=1)

    def _answer(self, candidate: Candidate[Svm]) -> tuple[_Answer, Svm]:
        outcome, model = self.trial.run(replace(candidate, scores_training=False))
        parts, alphas = model.parts(), []
        for (rows, _), part in zip(self.pairs, parts, strict=False):
            alpha = np.zeros(len(self.K))
            alpha[part.rows] = np.abs(part.signed)
            alphas.append(alpha[rows])
        b, decisions = parts[self.shown].b if parts else None, model.decide(self.trial.X_test)
        return _Answer(decisions, alphas, b, model.iterations, model.converged, outcome.seconds), model

    def smo(self) -> _Answer:
        traced = solve_traced(self.matrix(self.shown), self.pairs[self.shown][1], self.C)
        return replace(self._answer(ours(self.setting))[0], trace=traced.trace)

    def svc(self) -> _Answer:
        return self._answer(svc(self.setting))[0]

    def textbook(self) -> _Answer:
        start = clock()
        found = [
            solve_textbook(self.matrix(at), y, self.C, seed=self.seed) for at, (_, y) in enumerate(self.pairs)
        ]
        seconds = clock() - start + self.matrix_seconds
        K_test = self.kernel(self.trial.X_test, self.trial.X_train)
        decisions = np.empty((len(found), len(K_test)))
        for values, (rows, y), solution in zip(decisions, self.pairs, found, strict=True):
            values[:] = K_test[:, rows] @ (solution.alpha * y) + solution.b
        return _Answer(
            decisions.T,
            [solution.alpha for solution in found],
            found[self.shown].b,
            sum(solution.iterations for solution in found),
            all(solution.converged for solution in found),
            seconds,
            found[self.shown].trace,
        )

    def own(self, solver: OwnSolver) -> _Answer:
        (answer, model), X = self._answer(solver(self.setting)), self.trial.X_train[:PROBED_ROWS]
        # Only w·x + b gives, at the midpoint of any two rows, the mean of its values there.
        probes = np.vstack([X[:-1], X[1:], (X[:-1] + X[1:]) / 2])
        curved = not _straight(self.kernel(probes, X[:1])[:, 0])
        straight = model.graded and _straight(model.decide(probes)[:, self.shown])
        # A solver that takes no kernel was presumed linear, and may be anything.
        presumed = ("kernel",) if model.graded and not (curved or straight or solver.chooses_kernel) else ()
        unpassed = solver.unpassed(self.setting) + presumed
        return replace(answer, affine=curved and straight, graded=model.graded, unpassed=unpassed)

    def compare(self, own: list[OwnSolver]) -> list[tuple[SolverRun, Outcome]]:
        """One by one, since with many classes each answer holds hundreds of megabytes."""
        reference = self.svc()
        solvers: dict[str, Callable[[], _Answer]] = {OURS: self.smo, "textbook": self.textbook}
        solvers[REFERENCE] = lambda: reference
        solvers |= {one.name: partial(self.own, one) for one in own}
        return [self.judge(name, solve(), reference) for name, solve in solvers.items()]

    def judge(self, solver: str, answer: _Answer, reference: _Answer) -> tuple[SolverRun, Outcome]:
        contests = self.trial.contests
        codes = contests.elect(answer.decisions)
        objective = gap = n_support = None
        if answer.alphas:
            solved = list(zip(self.pairs, answer.alphas, strict=True))
            audits = np.array(
                [audit(self.matrix(at), y, alpha, self.C) for at, ((_, y), alpha) in enumerate(solved)]
            )
            objective, gap = audits[:, 0].sum(), max(0.0, audits[:, 1].max())
            least = 1e-10 * (self.C if inf > self.setting.C else max(map(np.max, answer.alphas)))
            n_support = len(np.unique(np.concatenate([rows[a > least] for (rows, _), a in solved])))
        recorded = replace(ours(self.setting), name=solver, unpassed=answer.unpassed)
        # In parts, to spare two more such arrays.
        parts = (np.array_split(one.decisions, min(16, len(codes))) for one in (answer, reference))
        distance, scale = np.max(
            [(np.abs(a - b).max(), np.abs(b).max()) for a, b in zip(*parts, strict=True)], 0
        )
        judged = SolverRun(
            kernel=self.kernel.name,
            solver=solver,
            correct=self.trial.right(codes),
            agreement=float(np.mean(codes == contests.elect(reference.decisions))),
            decision_error=distance / max(scale, 1e-12) if answer.graded else None,
            converged=answer.converged,
            objective=objective,
            kkt_gap=None if "C" in answer.unpassed else gap,
            n_support=n_support,
            b=answer.b,
            iterations=answer.iterations,
            trace=answer.trace,
            affine=answer.affine,
            unpassed=answer.unpassed,
        )
        return judged, Outcome(
            self.trial.record(recorded, codes, n_support, answer.converged), answer.seconds
        )


def _straight(values: Table) -> bool:
    first, second, middle = values.reshape(3, -1)
    return bool(np.abs((first + second) / 2 - middle).max() < STRAIGHT * np.ptp(values))


def _set_up(problem: Problem) -> tuple[Trial, int]:
    """The trial, and the class pair that is shown: of the larger classes, the two that lie closest."""
    cap = problem.plan.check_rows
    split = problem.shrunk(problem.holdout, cap)
    if cap:
        tested = split.train if problem.scored_on == "training" else problem.sample(split.test, TEST_ROWS)
        split = replace(split, test=tested)
    differs = cap or problem.weighted or problem.against_rest or problem.settings.lists
    # The textbook solver takes no class weights, and all must solve one problem.
    trial = Trial.of(problem, split, "check" if differs else "holdout")
    trial = replace(trial, weighted=False, against_rest=False, worked=True)
    means = [trial.X_train[trial.codes == code].mean(axis=0) for code in range(len(trial.classes))]
    counts = np.bincount(trial.codes)
    small = counts < np.sort(counts)[-2] / 4
    pairs = np.array(trial.contests.sides)
    ranks = [(small[a] or small[b], np.linalg.norm(means[a] - means[b])) for a, b in pairs]
    return trial, ranks.index(min(ranks))


@experiment(later("solver check"), resamples=False, runs_own=True)
def run(progress: Progress) -> tuple[SolverCheck, list[Outcome]]:
    problem = progress.problem
    trial, shown = _set_up(problem)
    solve_textbook(
        np.eye(2), np.array([1.0, -1.0]), 1.0, seed=0
    )  # loading compiled code is not training time
    runs, outcomes, seconds = [], [], {}
    for setting in problem.given:
        bench = _Bench(trial, setting, shown)
        for judged, outcome in bench.compare([own for own in progress.own if setting.kernel in own.manners]):
            runs.append(judged)
            seconds[f"{setting.kernel}/{judged.solver}"] = (outcome.seconds,)
            # The worked example has recorded the rest.
            if outcome.fit.experiment == "check" or judged.solver in ("textbook", REFERENCE):
                outcomes.append(outcome)
    positive, negative = trial.classes[np.array(trial.contests.sides[shown])]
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
    if inf == problem.settings.C:  # the step is worked for the soft margin's box
        return None
    trial, shown = _set_up(problem)
    bench = _Bench(trial, problem.given[0], shown)
    rows, y = bench.pairs[shown]
    numbers = problem.numbers[trial.split.train[rows]].tolist()
    return worked_step(bench.matrix(shown), y, bench.C, bench.seed, bench.kernel.name, numbers)
