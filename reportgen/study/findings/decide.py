"""Applies every rule to every dataset."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pkgutil import iter_modules

from reportgen.results.saved import LED, DatasetResults, Finding, Results
from reportgen.spec import Study
from reportgen.study import findings
from reportgen.study.findings import models
from reportgen.study.findings.rule import RULES, Found, Values, contrast

for _module in iter_modules(findings.__path__):
    import_module(f"{findings.__name__}.{_module.name}")


def apply_rules(results: DatasetResults, settings: Study) -> Found:
    """All that follows from saved results alone."""
    for name, rules in RULES.items():
        for rule in sorted(rules, key=lambda rule: rule.__module__):  # whichever was imported first
            if getattr(results, name):
                yield from rule(results, settings)
            # Where the user's solver did the experiment too, its findings are the same, under own_.
            if name in LED and getattr(results.own, name, None):
                yield from (one | {"kind": f"own_{one['kind']}"} for one in rule(results.shown, settings))


def decide(
    studied: Sequence[DatasetResults], settings: Study, of_tables: list[list[Values]]
) -> Iterator[Finding]:
    for results, of_table in zip(studied, of_tables, strict=True):
        for values in (*of_table, *apply_rules(results, settings)):
            yield Finding(dataset=results.name, **values)
    if len(compared := {one.name: one.headline(settings) for one in studied if one.kernels}) > 1:
        yield Finding(dataset=None, **models.across(compared))


def decided_again(results: Results) -> Results:
    """For migrated results, which hold only the findings that need the table."""
    of_tables = [
        [
            contrast(one.easiest, one.hardest)
            if one.kind == "class_separation"
            else one.model_dump(exclude={"dataset"})
            for one in results.findings
            if one.dataset == dataset.name
        ]
        for dataset in results.datasets
    ]
    return results.model_copy(
        update={"findings": tuple(decide(results.datasets, results.settings, of_tables))}
    )
