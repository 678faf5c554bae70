"""What a rule yields, and shared thresholds. A finding carries those that its sentence quotes."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from reportgen.results.saved import EXPERIMENTS, DatasetResults
from reportgen.spec import Study

Values = dict[str, Any]
Found = Iterator[Values]
Rule = Callable[[DatasetResults, Study], Found]
RULES: dict[str, list[Rule]] = {name: [] for name in EXPERIMENTS}

LEVEL = 0.05  # of significance
NOTABLE = 0.02  # a difference in score that is worth having
LARGE = 0.10  # one that is unlikely to be mere noise
EDGE_LEAD = 0.002  # what the edge of a grid must gain on the rest of it to matter
GIVEN_AWAY = 0.96  # the share of the baseline's errors that a feature removes if it all but is the label
FAINT_CONTRAST, CLEAR_CONTRAST = 0.6, 0.9


def about(experiment: str) -> Callable[[Rule], Rule]:
    """Marks a rule, to be applied wherever that experiment has a record."""

    def register(rule: Rule) -> Rule:
        RULES[experiment].append(rule)
        return rule

    return register


def found(kind: str, /, **values: Any) -> Values:
    return {"kind": kind, **values}


def printed(share: float) -> float:
    """As a report shows it. What looks equal there is a tie."""
    return round(100 * share, 1) / 100


def leaders(scores: Mapping[str, float]) -> list[str]:
    return [name for name, score in scores.items() if printed(score) == printed(max(scores.values()))]


def contrast(easiest: Values, hardest: Values | None) -> Values:
    pairs = {"easiest": easiest, "hardest": hardest}
    marked = {name: pair and pair | {"perfect": pair["share"] == 1} for name, pair in pairs.items()}
    poor, faint = (hardest or easiest)["share"] < CLEAR_CONTRAST, easiest["share"] < FAINT_CONTRAST
    return found("class_separation", **marked, poor=poor, faint=faint)
