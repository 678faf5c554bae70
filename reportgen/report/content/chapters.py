"""Which sections a report has, and where the user's outline puts them."""

from itertools import groupby

from reportgen.report.document import Document
from reportgen.results.saved import EXPERIMENTS, DatasetResults, Results
from reportgen.spec import DATASET_SECTIONS, RESULT_SECTIONS, Chapter

Placed = tuple[str, DatasetResults | None]
# The record without which a section has nothing to say, usually its own. The others can always say something.
_NEEDS = {name: name for name in EXPERIMENTS if name != "regions"}
_NEEDS |= {"experiments": "authored", **dict.fromkeys(("tuning", "penalty", "size"), "kernels")}


def has_results(section: str, dataset: DatasetResults) -> bool:
    return section not in _NEEDS or getattr(dataset, _NEEDS[section]) is not None


def arranged(chapter: Chapter, document: Document, results: Results) -> list[Placed]:
    """Its sections in order. A run of the datasets' sections comes once for each dataset."""
    elsewhere = {name for other in document.presentation.outline for name in other.sections}
    rest = [name for name in RESULT_SECTIONS if name not in elsewhere]
    names = [one for name in chapter.sections for one in (rest if name == "results" else [name])]
    placed: list[Placed] = []
    for each, run in groupby(filter(document.presentation.shows, names), DATASET_SECTIONS.__contains__):
        some = list(run)
        placed += [(name, dataset) for dataset in (results.datasets if each else [None]) for name in some]
    return placed
