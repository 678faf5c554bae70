"""The user's solver as a candidate: finds how it wants to be called, and remembers what it answered."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from typing import Any

import joblib
import numpy as np

from reportgen.errors import InputError, unknown
from reportgen.own import solving
from reportgen.own.arguments import SPELLINGS, adapter_lines, spellings
from reportgen.own.loading import CodeError
from reportgen.own.solving import Form, Request, Solution
from reportgen.own.workbench import Memo
from reportgen.results.assignment import Adapter
from reportgen.spec import Setting
from reportgen.study.candidates import fitted, ours
from reportgen.study.models import Part, Svm, contest_rows
from reportgen.study.prepare import Table, prepare
from reportgen.study.problem import Problem
from reportgen.study.splits import Split, subset
from reportgen.study.trial import Candidate, Fitted, Trial
from reportgen.wording import tr

TRIAL_ROWS = 40  # of the small problem on which its conventions are tried
HARD = 1e8  # in place of C = inf, which breaks much course code
FEW_STEPS, PASSES, UPDATES, EPOCHS = 3, 40, 100_000, 1_000
SAME = 0.15  # of the largest decision value
NO_MULTIPLIER = 1e-6  # of the largest; a QP solver leaves no exact zeros


@dataclass(frozen=True)
class _Manner:
    """How one kernel is asked for."""

    spelled: str
    plain_sigma: bool = False
    column: bool = False
    iterations: int = PASSES
    graded: bool = True
    expanded: bool = False  # decisions come from its multipliers or weights
    b_sign: float = 1.0  # Platt writes w·x − b


@dataclass
class OwnSolver:
    name: str  # own, own-2 and so on
    memo: Memo
    options: Mapping[str, Any]
    form: Form
    manners: dict[str, _Manner] = field(default_factory=dict)  # for each kernel that it offers
    failed: dict[str, str] = field(default_factory=dict)
    decides: bool = True

    def _takes(self, *roles: str) -> bool:
        return bool({*roles, "**"} & set(self.form.roles.values()))

    @property
    def chooses_kernel(self) -> bool:
        return self._takes("kernel", "kernel_pair")

    def unpassed(self, setting: Setting) -> tuple[str, ...]:
        """The settings of this kernel that it has no argument for."""
        roles = {"C": ["C"], "gamma": ["gamma"], "degree": ["degree"], "coef0": ["coef0"]}
        if setting.kernel in ("rbf", "laplacian"):
            roles["gamma"] += ["sigma", "kernel_pair"]
        own = roles if self.form.named_kernel else {"C": ["C"]}
        return tuple(key for key in own if getattr(setting, key) is not None and not self._takes(*roles[key]))

    def __call__(self, setting: Setting) -> Candidate[Svm]:
        fit = partial(self._fit, setting, self.manners[setting.kernel])
        return Candidate(self.name, fit, setting, unpassed=self.unpassed(setting))

    def adapter(self, problem: Problem) -> Adapter:
        first = next(iter(self.manners.values()))
        chosen = _chosen_by_us(first)
        unpassed = (key for one in problem.given if one.kernel in self.manners for key in self.unpassed(one))
        return Adapter(
            solver=self.name,
            name=self.memo.program.title,
            kernels=tuple(self.manners),
            failed=self.failed,
            unpassed=tuple(dict.fromkeys(unpassed)),
            supplied={name: chosen[self.form.roles[name] or ""] for name in self.form.unset},
            plain_sigma=any(manner.plain_sigma for manner in self.manners.values()),
            expanded=not self.decides,
        )

    def _request(self, setting: Setting, manner: _Manner, trial: Trial) -> Request:
        kernel, problems = trial.kernel(setting), []
        X_watched, codes_watched = (
            _watched(trial) if self._takes("X_watched") else (trial.X_train[:0], trial.codes[:0])
        )
        for sides in trial.contests.sides:
            (rows, y), (watched, y_watched) = (
                contest_rows(one, sides) for one in (trial.codes, codes_watched)
            )
            problems.append((trial.X_train[rows], y, X_watched[watched], y_watched))
        values = vars(kernel) | _chosen_by_us(manner)
        values |= {"kernel": manner.spelled, "C": min(setting.C, HARD), "seed": trial.problem.settings.seed}
        values["sigma"] = solving.sigma_of(kernel.name, kernel.gamma, plain=manner.plain_sigma)
        key = joblib.hash((problems, values, manner.column))
        return Request(key, problems, kernel.name, values, self.options, manner.column)

    def _solve(self, request: Request, trial: Trial) -> list[Solution]:
        short = len(trial.codes) <= TRIAL_ROWS
        activity = tr("training with the {} kernel on {:,} rows", request.kernel, len(trial.codes))
        return self.memo.call(request.key, activity, solving.train, request, short=short)

    def _asked(self, request: Request, X: Table) -> Table:
        key = request.key + sha256(X.tobytes()).hexdigest()
        return self.memo.call(key, tr("predicting {:,} rows", len(X)), solving.decide, request, X)

    def _fit(self, setting: Setting, manner: _Manner, trial: Trial) -> Fitted[Svm]:
        request = self._request(setting, manner, trial)
        solutions, parts = self._solve(request, trial), []
        for sides, one in zip(trial.contests.sides, solutions, strict=True):
            if one.alpha is not None:
                (rows, y), kept = (
                    contest_rows(trial.codes, sides),
                    one.alpha > NO_MULTIPLIER * one.alpha.max(),
                )
                parts.append(Part(rows[kept], (one.alpha * y)[kept], one.b and manner.b_sign * one.b))
        told = len(parts) == len(solutions)

        def expanded(X: Table) -> Table:
            kernel = trial.kernel(setting)
            if told:
                sums = [
                    (kernel(X, trial.X_train[p.rows]) * p.signed).sum(axis=1) if len(p.rows) else 0 * X[:, 0]
                    for p in parts
                ]
            else:
                sums = [(X * one.w).sum(axis=1) for one in solutions if one.w is not None]
            return np.column_stack(sums) + [manner.b_sign * (one.b or 0) for one in solutions]

        model = Svm(
            trial.contests,
            expanded if manner.expanded else partial(self._asked, request),
            lambda: parts if told else [],
            np.unique(np.concatenate([part.rows for part in parts])) if told else None,
            graded=manner.graded,
            histories=solutions[0].histories,
        )
        return fitted(model, sum(one.seconds for one in solutions) or 1e-9)

    def prepared(self, problem: Problem) -> "OwnSolver":
        """For this problem, with the kernels that it turns out to offer."""
        errors: list[CodeError] = []
        # Code with a fixed batch size can fail on a few rows and work on all.
        for size in (TRIAL_ROWS, None) if len(problem.holdout.train) > TRIAL_ROWS else (None,):
            solver, trial = replace(self, manners={}, failed={}), _two_classes(problem, size)
            for setting, spelled, certain in solver._offers(problem):
                try:
                    solver._calibrate(setting, spelled, trial, certain=certain)
                except CodeError as error:
                    errors.append(error)
                    if certain and "\n    raise " not in str(error):
                        solver.failed[setting.kernel] = str(error).partition(": ")[2].partition(" (")[0][:200]
            if solver.manners:
                return solver
            if not errors:
                break
        program = self.memo.program
        if errors:
            raise errors[0]
        raise InputError(
            tr(
                "{} offers none of the kernels studied: {}. Choose another --kernel. "
                "If it does offer them: {}",
                program.title,
                ", ".join(problem.settings.kernel),
                adapter_lines(program.name),
            )
        )

    def _offers(self, problem: Problem) -> Iterator[tuple[Setting, list[str], bool]]:
        """Each kernel to try, the names to pass, and whether the solver plainly means to offer it."""
        names = {
            kernel: spellings(kernel, self.form.kernels or self.memo.program.literals) for kernel in SPELLINGS
        }
        only = "rbf" if self._takes("gamma", "sigma") else "linear"
        for setting in problem.given:
            name = names[setting.kernel]
            if self.form.kernels is not None:
                offered, certain = bool(name), True
            elif self.chooses_kernel:
                offered, certain = True, bool(name) or not any(names.values()) or not self.form.named_kernel
            else:
                offered, certain = setting.kernel == only, True
            if offered:
                yield setting, name or [setting.kernel], certain

    def _calibrate(self, setting: Setting, names: list[str], trial: Trial, *, certain: bool) -> None:
        """A kernel that its code never names counts only if the answers show that it is that kernel."""
        wanted, tried, errors = trial.run(ours(setting))[1].decide(trial.X_test), [], []
        widths = (
            (False, True) if setting.kernel == "rbf" and self._takes("sigma", "kernel_pair") else (False,)
        )
        for name in names:
            for column in (False, True):
                try:
                    manner = self._paced(setting, _Manner(name, column=column), trial)
                    tried += [
                        self._reading(setting, replace(manner, plain_sigma=one), trial) for one in widths
                    ]
                    break
                except CodeError as error:
                    errors.append(error)
        if not tried:
            raise errors[0]
        distances = [_distance(values, wanted, manner.graded) for manner, values in tried]
        agrees = min(distances) <= SAME
        if certain or (agrees and tried[0][0].graded):
            self.manners[setting.kernel] = tried[int(np.argmin(distances)) if agrees else 0][0]

    def _paced(self, setting: Setting, manner: _Manner, trial: Trial) -> _Manner:
        """An iteration limit counts sweeps in some solvers, and single updates in others."""
        if all(self.form.roles[name] != "iterations" for name in self.form.unset):
            return manner
        alpha = self._solve(self._request(setting, replace(manner, iterations=FEW_STEPS), trial), trial)[
            0
        ].alpha
        single = alpha is not None and np.count_nonzero(alpha) <= 2 * FEW_STEPS < len(alpha) // 2
        return replace(manner, iterations=EPOCHS if alpha is None else UPDATES if single else PASSES)

    def _reading(self, setting: Setting, manner: _Manner, trial: Trial) -> tuple[_Manner, Table]:
        """Decision values are the solver's; or come from what it keeps, if that gives its predictions."""
        solution = self._solve(self._request(setting, manner, trial), trial)[0]

        def values_of(way: _Manner) -> Table:
            return self._fit(setting, way, trial).model.decide(trial.X_test)

        kept = solution.b is not None and (
            solution.alpha is not None or (solution.w is not None and setting.kernel == "linear")
        )
        ways = [replace(manner, expanded=True, b_sign=sign) for sign in (1.0, -1.0)] if kept else []
        self.decides = solution.decides
        if not solution.decides:
            if not ways:
                program = self.memo.program
                raise CodeError(
                    tr(
                        "{}: w and b give no {} kernel. {}",
                        program.path,
                        setting.kernel,
                        adapter_lines(program.name),
                    )
                )
            signs = np.where(trial.y_test == trial.classes[1], 1, -1)[:, None]
            best = min(ways, key=lambda way: round(np.maximum(0, 1 - signs * values_of(way)).mean(), 2))
            return best, values_of(best)
        answers = values_of(manner)
        if not np.isin(answers, (-1, 0, 1)).all():
            return manner, answers
        same = (
            way
            for way in ways
            if self.unpassed(setting) in ((), ("C",)) and np.array_equal(values_of(way) > 0, answers > 0)
        )
        chosen = next(same, replace(manner, graded=False))
        return chosen, values_of(chosen)


def _chosen_by_us(manner: _Manner) -> dict[str, Any]:
    return {"tol": 1e-3, "passes": 10, "iterations": manner.iterations}


def _distance(values: Table, wanted: Table, graded: bool) -> float:
    if graded:
        return float(np.abs(values - wanted).max() / max(np.abs(wanted).max(), 1e-12))
    return float(np.mean((values > 0) != (wanted > 0)))


def _two_classes(problem: Problem, size: int | None) -> Trial:
    """Some training rows of the two largest classes. More training rows serve to compare answers on."""
    train, seed = problem.holdout.train, problem.settings.seed
    pair = train[np.isin(problem.y[train], np.argsort(-np.bincount(problem.y[train]), kind="stable")[:2])]
    rows = subset(pair, problem.y, size, seed, least=TRIAL_ROWS // 3)
    return replace(
        Trial.of(problem, Split(0, rows, subset(pair, problem.y, 201, seed)), "trial"), weighted=False
    )


def _watched(trial: Trial) -> tuple[Table, Any]:
    """For code that follows its loss on other rows. Those are never test rows, which it might stop by."""
    problem, rows = trial.problem, trial.problem.validation
    if rows is None or not trial.worked or trial.X_train.shape[1] != problem.columns:
        return trial.X_train, trial.codes
    rows = rows[np.isin(problem.labels[rows], trial.classes)]
    X = prepare(problem.data.features, problem.X[trial.split.train], problem.X[rows], problem.settings.scale)[
        1
    ]
    return X, trial.classes.searchsorted(problem.labels[rows])


def open_solvers(memos: list[Memo], options: Mapping[str, Any]) -> list[OwnSolver]:
    """A table in `options` that is named after a solver is for that one alone."""
    names, solvers, used = [memo.program.name for memo in memos], [], set[str]()
    for at, memo in enumerate(memos, 1):
        own = {key: value for key, value in options.items() if key not in names}
        own |= options.get(memo.program.name, {})
        form: Form = memo.call("form", "loading", solving.describe, own, short=True)
        used |= set(own if "**" in form.roles.values() else form.roles)
        solvers.append(OwnSolver(f"own-{at}" if at > 1 else "own", memo, own, form))
    if unused := [key for solver in solvers for key in solver.options if key not in used]:
        raise InputError(f"[solver_options]: {unknown('argument', unused[0], sorted(used))}")
    return solvers
