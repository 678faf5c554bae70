"""The findings that the terminal repeats, because the user should not first meet them in the PDF."""

from collections.abc import Iterator
from pathlib import Path

from reportgen.errors import ReportError
from reportgen.results.experiments import OWN
from reportgen.results.saved import Finding, Results
from reportgen.spec import FIXABLE

OWN_FAULTS = {
    "affine": "its decision function is w.x + b, which holds for the linear kernel only; "
    "predict with the sum of alpha_i y_i K(x_i, x), plus b",
    "reversed": "its decision values have the opposite sign; they should be positive for label +1",
    "objective": "its dual objective is {shortfall:+.1%} short of SVC's",
    "decisions": "its decision values are up to {decision_error:.0%} of their range away from SVC's",
    "predictions": "too many of its predictions differ",
    "indefinite": "it stops at another point than SVC, which a right solver may do on this kernel",
}
WARNINGS = {
    "possible_leak": "'{column}' alone nearly gives the label away. "
    "If it would not be known in advance, use --drop.",
    "no_better_than_chance": "no kernel is significantly better than guessing, so none is recommended.",
    "own_solver_differs": "{whose} differs with the {kernel} kernel: {how}. "
    "It agrees with SVC on {agreement:.1%} of the test rows.",
    "own_solver_unchecked": "{whose} has no argument for {unpassed}, "
    "so with the {kernel} kernel it may solve "
    "another problem than SVC, and is not judged. To be given a setting, name an argument so.",
    "not_converged": "{fits} of the fits by {solver} stopped at the iteration limit; the report says where.",
}


def warnings_of(results: Results) -> Iterator[str]:
    for finding in results.findings:
        if finding.kind in WARNINGS and not _expected(finding):
            values = finding.model_dump()
            how = OWN_FAULTS.get(values.get("fault", ""), "").format(**values)
            values["whose"] = f"your solver{values.get('solver', '').removeprefix(OWN).replace('-', ' ')}"
            values["unpassed"] = " or ".join(values.get("unpassed", ()))
            yield f"{finding.dataset}: {WARNINGS[finding.kind].format(how=how, **values)}"
    for one in results.inseparable:
        yield f"{one.dataset}: the {one.kernel} kernel has no hard margin here, so it is left out."
    for dataset in results.datasets:
        if "ovr" in results.settings.multiclass and len(dataset.holdout.classes) == 2:
            yield f"{dataset.name}: with two classes, --multiclass changes nothing."
        for adapter in dataset.own.adapters if dataset.own else ():
            for kernel, error in adapter.failed.items():
                yield (
                    f"{dataset.name}: {adapter.name} is not used with the {kernel} kernel, which gave {error}"
                )
        if dataset.own and dataset.grid and not dataset.own.grid:
            name = dataset.own.adapters[0].name
            yield f"{dataset.name}: {name} has no argument for the listed settings, so our solver tried them."


def advice_of(results: Results) -> Iterator[str]:
    for one in results.findings:
        if one.kind == "recommendation" and not results.settings.quick:
            yield (
                f"{one.dataset}: the report recommends {model_of(one)}. "
                f"Expect {one.score:.1%} ({one.low:.1%} to {one.high:.1%})."
            )
        elif one.kind in ("test_score", "own_test_score"):
            whose = "your solver" if one.kind.startswith(OWN) else "our SMO"
            yield (
                f"{one.dataset}: on the given test rows {whose} scores {one.score:.1%}, "
                f"with the {one.kernel} kernel."
            )
    own = results.datasets[0].own
    for adapter in own.adapters if own else ():
        if adapter.supplied:
            values = ", ".join(f"{name} = {value:g}" for name, value in adapter.supplied.items())
            yield f"{adapter.name} was given {values}. [solver_options] in report.toml sets others."


def model_of(finding: Finding) -> str:
    values = ((name, getattr(finding, name, None)) for name in FIXABLE)
    setting = (
        f"{name} = {value if value in ('scale', 'auto') else format(float(value), '.3g')}"
        for name, value in values
        if value is not None
    )
    return f"the {finding.kernel} kernel with {', '.join(setting)}"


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
