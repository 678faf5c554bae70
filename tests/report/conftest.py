import datetime

import pytest

from reportgen.cache import Cache
from reportgen.report.artwork import Artwork
from reportgen.report.document import Document
from reportgen.report.html import compose
from reportgen.report.workshop import Workshop
from reportgen.spec import Files, Presentation


@pytest.fixture(scope="session")
def page():
    """The HTML of some results. A figure is drawn once for all tests."""
    workshop = Workshop(Cache(enabled=False), jobs=1)

    def html_of(results, **settings):
        shown = Presentation(**settings)
        document = Document(presentation=shown, day=datetime.date(2027, 1, 2))
        return compose(results, document, Artwork(workshop, shown, None), Files()).html

    return html_of
