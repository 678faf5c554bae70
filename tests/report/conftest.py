import datetime

import numpy as np
import pytest

from reportgen.cache import FIGURES, Cache
from reportgen.report.content.page import compose
from reportgen.report.document import Document
from reportgen.report.figures.gallery import Gallery
from reportgen.report.jobs import JobQueue
from reportgen.report.notes.folder import read_notes
from reportgen.report.writers import html
from reportgen.results.storage import read_stored, restore
from reportgen.spec import SECTIONS, Files, Presentation


@pytest.fixture(scope="session")
def composed(private_cache):
    """The page of some results, ready for any writer. A figure is drawn once for all tests."""
    queue = JobQueue(Cache(FIGURES, enabled=True), cores=1)

    def page_of(results, own=None, **settings):
        shown, own = Presentation(**settings), Files(**own or {})
        notes = read_notes(own.notes, [dataset.name for dataset in results.datasets]) if own.notes else {}
        document = Document(presentation=shown, day=datetime.date(2027, 1, 2), notes=notes)
        drawings = Gallery(queue, shown, own.font).collect(results)
        return compose(results, document, drawings, own, queue)

    return page_of


@pytest.fixture(scope="session")
def page(composed):
    """The HTML of some results."""
    return lambda results, **settings: html.write(composed(results, **settings)).decode()


@pytest.fixture(scope="session")
def sonar_results(sonar):
    return restore(read_stored(sonar), sonar)


@pytest.fixture
def noted(composed, sonar_results, tmp_path):
    """A page that holds one note, and only the named sections beside it."""

    def page_with(text, *sections, own=None, **settings):
        (tmp_path / "questions.md").write_text(text, encoding="utf-8")
        shown = {name: name in ("questions", *sections) for name in SECTIONS}
        return composed(sonar_results, {"notes": tmp_path, **(own or {})}, sections=shown, **settings)

    return page_with


@pytest.fixture(scope="session")
def awkward(study, blobs, composed, tmp_path_factory):
    """The page of a table with long names and many classes, and of a note in which everything is too wide."""
    frame = blobs([6] * 26, features=14, apart=0.5)
    frame.columns = [
        f"{'W' * 50}_column_{at}" if at % 2 else f"{'很长的中文列名' * 8}{at}" for at in range(14)
    ] + ["label"]
    frame.iloc[:, 0] *= 1e9
    frame.iloc[::9, 1] = np.nan
    notes, terms = tmp_path_factory.mktemp("notes"), "+".join(f"a_{{{at}}}x" for at in range(60))
    wide = [
        f"$$f={terms}\\tag{{9}}$$",
        f"Inline $\\left({terms}\\right)$ and ${terms}$ end.",
        "W" * 200,
        f"```python\nx = '{'y' * 300}'\n{'f(a, b) + ' * 30}1\n```",
        "\n".join("|".join([cell] * 20) for cell in ("heading", "-", "0.123456")),
        "Table: Long.\n\nrow|value\n-|-\n" + "\n".join(f"r{at}|{at}" for at in range(120)),
        f"a|b\n-|-\n1|{'word ' * 1500}last",
    ]
    (notes / "questions.md").write_text("\n\n".join(wide), encoding="utf-8")
    results = study(frame.assign(label=frame.label + " " + "x" * 55), kernel=("linear", "rbf"))
    return composed(results, {"notes": notes}, title="长" * 90)
