"""Applies every rule to every dataset."""

from collections.abc import Iterator, Sequence

from reportgen.results.saved import DatasetResults, Finding, Results
from reportgen.spec import Study
from reportgen.study.catalogue import apply_rules
from reportgen.study.findings import models
from reportgen.study.findings.rule import Values, contrast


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
