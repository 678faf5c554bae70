"""What templates can call while they are rendered: numbering, figures, tables, findings and notes."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from reportgen.errors import ReportError, unknown
from reportgen.report.content.cover import safe_name
from reportgen.report.content.language import Language
from reportgen.report.content.outline import KINDS, Heading, Outline
from reportgen.report.content.printed_table import NUMBER, Column, Table
from reportgen.report.content.spreadsheet import Cell, to_csv
from reportgen.report.content.tables import DatasetTables, overview_table
from reportgen.report.content.values import quotable
from reportgen.report.document import Document
from reportgen.report.figures.gallery import Drawings
from reportgen.report.fonts import figure_faces
from reportgen.report.formulas.markup import formula
from reportgen.report.notes.note import Note
from reportgen.report.pictures import data_uri
from reportgen.results.saved import DatasetResults, Finding, Results, builtin_name

_REFERENCE = re.compile(rf"@({'|'.join(KINDS)}):([A-Za-z\d]+(?:-[A-Za-z\d]+)*)")
_FORMULA = re.compile(r"\$([^$]+)\$")


def plain(html: str) -> str:
    """The text of some markup. A formula gives its TeX."""
    return escape(html).striptags()


class Composer:
    def __init__(self, results: Results, document: Document, drawings: Drawings, font: Path | None) -> None:
        self.results, self.document, self._drawings, self._font = results, document, drawings, font
        self.language = Language(document.presentation.lang)
        self.outline = Outline(self.language.gettext)
        self.dataset: DatasetResults | None = None
        self.files: dict[str, bytes] = {}  # figures and tables, by their path in the output folder
        self.drawn: dict[str, bytes] = {}  # the figures among them, without their fonts
        self.lettering = ""  # the text inside the figures
        self.authored: list[tuple[Heading, bool]] = []  # the sections with a note, and if it replaces
        self.replacing = False
        self.macros: dict[str, Callable[..., Any]] = {}

    def gettext(self, message: str) -> str:
        """Formulas and references are expanded before values are filled in, so values stay text."""
        text = _REFERENCE.sub(
            lambda match: self.outline.reference(*match.groups()), self.language.gettext(message)
        )
        return _FORMULA.sub(lambda match: str(formula(match[1], False)).replace("%", "%%"), text)

    def math(self, tex: str, display: bool = False) -> Markup:
        return formula(" ".join((tex.unescape() if isinstance(tex, Markup) else tex).split()), display)

    def enter(self, dataset: DatasetResults | None) -> None:
        """Names and findings are this dataset's from here on."""
        self.dataset = dataset
        self.outline.scope = f"d{self.results.datasets.index(dataset) + 1}-" if dataset else ""
        self.outline.dataset = dataset.name if dataset else ""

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
        if section == "references":  # the list comes before the notes that are still to be set
            later = (note for key, note in self.document.shown_notes.items() if key in (section, "listing"))
            for kind, name in _REFERENCE.findall(" ".join(note.text for note in later)):
                self.outline.reference(kind, name)

    def end(self, section: str) -> Markup:
        self.replacing = False
        notes = self.notes(section)
        if not notes:
            return Markup()
        from reportgen.report.notes.render import Surroundings, to_html

        values = quotable(self.results, self.language, self.dataset or self.results.datasets[0])
        around = Surroundings(values, self.document.definitions, self.outline, self.macros)
        return Markup('<div class="note">{}</div>').format(
            Markup().join(to_html(note, around) for note in notes)
        )

    def has_figure(self, name: str) -> bool:
        return (self.dataset.name if self.dataset else None, name) in self._drawings

    def figure(self, name: str) -> dict[str, Any]:
        owner = self.dataset.name if self.dataset else None
        if not self.has_figure(name):
            raise ReportError(unknown("figure", name, [key for of, key in self._drawings if of == owner]))
        drawing, path = self._drawings[owner, name], f"figures/{self._stem(name)}.svg"
        faces = figure_faces(drawing.text, self._font, italic="italic" in drawing.svg)
        self.drawn[path] = drawing.svg.encode()
        self.files[path] = drawing.svg.replace("</style>", f"{faces}</style>", 1).encode()
        self.lettering += drawing.text
        return {"uri": path, "width": drawing.width, **self.export(f"figure-{name}", drawing.numbers)}

    def tables(self) -> DatasetTables:
        return DatasetTables(self.dataset or self.results.datasets[0], self.language)

    def overview(self) -> Table | None:
        return overview_table(self.results.overview, self.language) if self.results.overview else None

    def grid(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
        """A table of ready strings."""
        texts = [[plain(cell) for cell in row] for row in (header, *rows)]
        numeric = [all(NUMBER.fullmatch(row[at]) for row in texts[1:]) for at in range(len(header))]
        columns = [Column(title, str if numeric[at] else None, named=True) for at, title in enumerate(header)]
        return Table(columns, rows, exported=texts)

    def export(self, name: str, rows: Sequence[Sequence[Cell]]) -> dict[str, str]:
        file = f"{self._stem(name)}.csv"
        self.files[f"tables/{file}"] = to_csv(rows)
        return {"numbers_file": file, "numbers_uri": data_uri("text/csv", self.files[f"tables/{file}"])}

    def _stem(self, name: str) -> str:
        if not self.dataset:
            return name
        names = [safe_name(dataset.name).lower() for dataset in self.results.datasets]
        clash = self.outline.scope if len(set(names)) < len(names) else ""
        return f"{clash}{safe_name(self.dataset.name)}-{name}"
