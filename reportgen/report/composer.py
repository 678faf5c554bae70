"""What templates can call while they are rendered: numbering, figures, tables, findings and notes."""

import re
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup, escape

from reportgen.errors import ReportError, unknown
from reportgen.report.artwork import INLINE, Artwork
from reportgen.report.cover import safe_name
from reportgen.report.document import Document
from reportgen.report.language import Language
from reportgen.report.notes import Note, to_html
from reportgen.report.outline import Heading, Outline
from reportgen.report.spreadsheet import Cell, to_csv
from reportgen.report.table import Column, Table
from reportgen.report.tables import DatasetTables, overview_table
from reportgen.report.values import quotable
from reportgen.results.saved import DatasetResults, Finding, Results, builtin_name

_REFERENCE = re.compile(r"@(fig|tab|eq|sec|cite):([A-Za-z\d]+(?:-[A-Za-z\d]+)*)")


def plain(html: str) -> str:
    """The text of some markup. A drawn formula gives its TeX."""
    return Markup(re.sub(r"(?s)<svg.*?<title>(.*?)</title>.*?</svg>", r"\1", escape(html))).striptags()


class Composer:
    def __init__(self, results: Results, document: Document, artwork: Artwork) -> None:
        self.results, self.document, self._artwork = results, document, artwork
        self.language = Language(document.presentation.lang)
        self.outline = Outline(self.language.gettext)
        self.dataset: DatasetResults | None = None
        self.files: dict[str, bytes] = {}  # figures and tables, by their path in the output folder
        self.lettering = ""  # the text inside the figures
        self.authored: list[tuple[Heading, bool]] = []  # the sections with a note, and if it replaces
        self.replacing = False
        self._drawings = artwork.figures(results)

    def gettext(self, message: str) -> str:
        """Formulas and references are expanded before values are filled in, so values stay text."""
        text = _REFERENCE.sub(
            lambda match: self.outline.reference(*match.groups()), self.language.gettext(message)
        )
        return INLINE.sub(lambda match: self._artwork.formula(match[1], False).replace("%", "%%"), text)

    def math(self, tex: str, display: bool = False) -> Markup:
        return Markup(
            self._artwork.formula(Markup(tex).unescape() if isinstance(tex, Markup) else tex, display)
        )

    def enter(self, dataset: DatasetResults | None) -> None:
        """Names and findings are this dataset's from here on."""
        self.dataset = dataset
        self.outline.scope = f"d{self.results.datasets.index(dataset) + 1}-" if dataset else ""

    def name(self, text: str) -> str:
        return self.language.name(builtin_name(self.dataset.origin) if self.dataset else None, text)

    def findings(self, kind: str) -> list[Finding]:
        owner = self.dataset.name if self.dataset else None
        return [found for found in self.results.findings if (found.kind, found.dataset) == (kind, owner)]

    def finding(self, kind: str) -> Finding | None:
        return next(iter(self.findings(kind)), None)

    def shows(self, section: str) -> bool:
        return self.document.presentation.sections.get(section, True)

    def notes(self, section: str) -> list[Note]:
        """A note that names no dataset goes with the first."""
        keys = [section] if self.dataset is None or self.dataset is self.results.datasets[0] else []
        keys += [f"{section}.{self.dataset.name}"] if self.dataset else []
        return [self.document.notes[key] for key in keys if key in self.document.notes]

    def begin(self, section: str, heading: Heading) -> None:
        notes = self.notes(section)
        self.replacing = any(note.replaces for note in notes)
        if notes:
            self.authored.append((heading, self.replacing))

    def end(self, section: str) -> Markup:
        self.replacing = False
        notes = self.notes(section)
        if not notes:
            return Markup()
        values = quotable(self.results, self.language, self.dataset or self.results.datasets[0])
        return Markup().join(to_html(note, values, self._artwork.formula) for note in notes)

    def has_figure(self, name: str) -> bool:
        return (self.dataset.name if self.dataset else None, name) in self._drawings

    def figure(self, name: str) -> dict[str, Any]:
        owner = self.dataset.name if self.dataset else None
        if not self.has_figure(name):
            raise ReportError(unknown("figure", name, [key for of, key in self._drawings if of == owner]))
        drawing = self._drawings[owner, name]
        self.files[f"figures/{self._stem(name)}.svg"] = drawing.svg.encode()
        self.lettering += drawing.text
        return {
            "uri": _data_uri("image/svg+xml", drawing.svg.encode()),
            "width": drawing.width,
            "height": drawing.height,
            **self.export(f"figure-{name}", drawing.numbers),
        }

    def tables(self) -> DatasetTables:
        return DatasetTables(self.dataset or self.results.datasets[0], self.language)

    def overview(self) -> Table | None:
        return overview_table(self.results.overview, self.language) if self.results.overview else None

    def grid(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
        """A table of ready strings."""
        texts = [[plain(cell) for cell in row] for row in (header, *rows)]
        return Table([Column(title, named=True) for title in header], rows, exported=texts)

    def export(self, name: str, rows: Sequence[Sequence[Cell]]) -> dict[str, str]:
        file = f"{self._stem(name)}.csv"
        self.files[f"tables/{file}"] = to_csv(rows)
        return {"numbers_file": file, "numbers_uri": _data_uri("text/csv", self.files[f"tables/{file}"])}

    def _stem(self, name: str) -> str:
        if not self.dataset:
            return name
        names = [safe_name(dataset.name).lower() for dataset in self.results.datasets]
        clash = self.outline.scope if len(set(names)) < len(names) else ""
        return f"{clash}{safe_name(self.dataset.name)}-{name}"


def _data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
