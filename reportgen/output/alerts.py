"""The findings that the terminal repeats, because the user should not first meet them in the PDF."""

from collections.abc import Iterator
from pathlib import Path

from reportgen.errors import ReportError
from reportgen.results.saved import Finding, Results
from reportgen.spec import FIXABLE

OWN_FAULTS = {
    "affine": "its decision function is w.x + b, which holds for the linear kernel only; "
    "predict with the sum of alpha_i y_i K(x_i, x), plus b",
    "reversed": "its decision values have the opposite sign; they should be positive for label +1",
    "objective": "its dual objective is {shortfall:+.1%} short of SVC's",
    "decisions": "its decision values are up to {decision_error:.0%} of their range away from SVC's",
    "indefinite": "it stops at another point than SVC, which a right solver may do on this kernel",
}
WARNINGS = {
    "possible_leak": "'{column}' alone nearly gives the label away. "
    "If it would not be known in advance, use --drop.",
    "no_better_than_chance": "no kernel is significantly better than guessing, so none is recommended.",
    "own_solver_differs": "your solver differs with the {kernel} kernel: {how}. "
    "It agrees with SVC on {agreement:.1%} of the test rows.",
    "not_converged": "{fits} of the fits by {solver} stopped at the iteration limit; the report says where.",
}


def warnings_of(results: Results) -> Iterator[str]:
    for finding in results.findings:
        if finding.kind in WARNINGS and not _expected(finding):
            values = finding.model_dump()
            how = OWN_FAULTS.get(values.get("fault", ""), "").format(**values)
            yield f"{finding.dataset}: {WARNINGS[finding.kind].format(how=how, **values)}"


def advice_of(results: Results) -> Iterator[str]:
    for one in results.findings:
        if one.kind == "recommendation" and not results.settings.quick:
            values = ((name, getattr(one, name)) for name in FIXABLE)
            setting = ", ".join(f"{name} = {value:.3g}" for name, value in values if value is not None)
            yield (
                f"{one.dataset}: the report recommends the {one.kernel} kernel with {setting}. "
                f"Expect {one.score:.1%} ({one.low:.1%} to {one.high:.1%})."
            )


def _expected(finding: Finding) -> bool:
    """The textbook solver and raw features are there to show what goes slowly."""
    return finding.kind == "not_converged" and (finding.solver == "textbook" or finding.raw_only)


def require_agreement(results: Results, written: list[Path]) -> None:
    for finding in results.findings:
        if finding.kind == "solver_disagreement":
            raise ReportError(
                f"the solver check failed on {finding.dataset}: with the {finding.kernel} kernel our dual "
                f"objective is {finding.shortfall:.2%} below SVC's. The report says so; do not rely on it.",
                written,
            )
