"""The findings that the terminal repeats, because the user should not first meet them in the PDF."""

from collections.abc import Iterator
from pathlib import Path

from reportgen.errors import ReportError
from reportgen.results.experiments import OWN
from reportgen.results.saved import Finding, Results
from reportgen.spec import FIXABLE
from reportgen.wording import later, tr

OWN_FAULTS = {
    "affine": later(
        "its decision function is w.x + b, which holds for the linear kernel only; "
        "predict with the sum of alpha_i y_i K(x_i, x), plus b"
    ),
    "reversed": later("its decision values have the opposite sign; they should be positive for label +1"),
    "objective": later("its dual objective is {shortfall:+.1%} short of SVC's"),
    "decisions": later("its decision values are up to {decision_error:.0%} of their range away from SVC's"),
    "predictions": later("too many of its predictions differ"),
    "indefinite": later("it stops at another point than SVC, which a right solver may do on this kernel"),
}
WARNINGS = {
    "possible_leak": later(
        "'{column}' alone nearly gives the label away. If it would not be known in advance, use --drop."
    ),
    "no_better_than_chance": later(
        "no kernel is significantly better than guessing, so none is recommended."
    ),
    "own_solver_differs": later(
        "{whose} differs with the {kernel} kernel: {how}. "
        "It agrees with SVC on {agreement:.1%} of the test rows."
    ),
    "own_solver_unchecked": later(
        "{whose} has no argument for {unpassed}, so with the {kernel} kernel it may solve another "
        "problem than SVC, and is not judged. To be given a setting, name an argument so."
    ),
    "not_converged": later(
        "{fits} of the fits by {solver} stopped at the iteration limit; the report says where."
    ),
}


def warnings_of(results: Results) -> Iterator[str]:
    for finding in results.findings:
        if finding.kind in WARNINGS and not _expected(finding):
            values = finding.model_dump()
            how = tr(OWN_FAULTS.get(values.get("fault", ""), "")).format(**values)
            values["whose"] = tr(
                "your solver{}", values.get("solver", "").removeprefix(OWN).replace("-", " ")
            )
            values["unpassed"] = tr(" or ").join(values.get("unpassed", ()))
            yield f"{finding.dataset}: {tr(WARNINGS[finding.kind]).format(how=how, **values)}"
    for one in results.inseparable:
        yield tr("{}: the {} kernel has no hard margin here, so it is left out.", one.dataset, one.kernel)
    for dataset in results.datasets:
        if "ovr" in results.settings.multiclass and len(dataset.holdout.classes) == 2:
            yield tr("{}: with two classes, --multiclass changes nothing.", dataset.name)
        for adapter in dataset.own.adapters if dataset.own else ():
            for kernel, error in adapter.failed.items():
                yield (
                    tr(
                        "{}: {} is not used with the {} kernel, which gave {}",
                        dataset.name,
                        adapter.name,
                        kernel,
                        error,
                    )
                )
        if dataset.own and dataset.grid and not dataset.own.grid:
            name = dataset.own.adapters[0].name
            yield tr(
                "{}: {} has no argument for the listed settings, so our solver tried them.",
                dataset.name,
                name,
            )


def advice_of(results: Results) -> Iterator[str]:
    for one in results.findings:
        if one.kind == "recommendation" and not results.settings.quick:
            yield (
                tr(
                    "{}: the report recommends {}. Expect {:.1%} ({:.1%} to {:.1%}).",
                    one.dataset,
                    model_of(one),
                    one.score,
                    one.low,
                    one.high,
                )
            )
        elif one.kind in ("test_score", "own_test_score"):
            whose = tr("your solver") if one.kind.startswith(OWN) else tr("our SMO")
            yield (
                tr(
                    "{}: on the given test rows {} scores {:.1%}, with the {} kernel.",
                    one.dataset,
                    whose,
                    one.score,
                    one.kernel,
                )
            )
    own = results.datasets[0].own
    for adapter in own.adapters if own else ():
        if adapter.supplied:
            values = ", ".join(f"{name} = {value:g}" for name, value in adapter.supplied.items())
            yield tr("{} was given {}. [solver_options] in report.toml sets others.", adapter.name, values)


def model_of(finding: Finding) -> str:
    values = ((name, getattr(finding, name, None)) for name in FIXABLE)
    setting = (
        f"{name} = {value if value in ('scale', 'auto') else format(float(value), '.3g')}"
        for name, value in values
        if value is not None
    )
    return tr("the {} kernel with {}", finding.kernel, ", ".join(setting))


def _expected(finding: Finding) -> bool:
    """The textbook solver and raw features are there to show what goes slowly."""
    return finding.kind == "not_converged" and (finding.solver == "textbook" or finding.raw_only)


def require_agreement(results: Results, written: list[Path]) -> None:
    for finding in results.findings:
        if finding.kind == "solver_disagreement":
            raise ReportError(
                tr(
                    "the solver check failed on {}: with the {} kernel our dual objective is {:.2%} "
                    "below SVC's. The report says so; do not rely on it.",
                    finding.dataset,
                    finding.kernel,
                    finding.shortfall,
                ),
                written,
            )
