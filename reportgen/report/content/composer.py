"""What templates can call while they are rendered: numbering, figures, tables, findings and notes."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from reportgen.data.spreadsheet import Cell, to_csv
from reportgen.errors import InputError, ReportError, unknown
from reportgen.report.content.assignment_tables import AllTables, authored_table, value_text
from reportgen.report.content.authored import outputs_by_name, used_by
from reportgen.report.content.chapters import Placed, arranged, has_results
from reportgen.report.content.cover import safe_name
from reportgen.report.content.language import Language
from reportgen.report.content.outline import KINDS, NOTE, Heading, Outline
from reportgen.report.content.printed_table import NUMBER, Column, Table
from reportgen.report.content.tables import overview_table
from reportgen.report.content.values import quotable
from reportgen.report.document import Document
from reportgen.report.figures.gallery import Drawings
from reportgen.report.fonts import figure_faces
from reportgen.report.formulas.markup import formula
from reportgen.report.notes.note import Note
from reportgen.report.pictures import Picture, checked_uri, data_uri
from reportgen.results.assignment import Output
from reportgen.results.experiments import OURS, OWN
from reportgen.results.saved import DatasetResults, Finding, Results, builtin_name
from reportgen.spec import OWN_NUMBER, Chapter
from reportgen.wording import tr

_REFERENCE = re.compile(rf"@({'|'.join(KINDS)}):([A-Za-z\d]+(?:-[A-Za-z\d]+)*)")
_FORMULA = re.compile(r"\$([^$]+)\$")


def plain(html: str) -> str:
    """The text of some markup. A formula gives its TeX."""
    return escape(html).striptags()


class Composer:
    def __init__(self, results: Results, document: Document, drawings: Drawings, font: Path | None) -> None:
        self._saved, self.results = results, results.shown
        self.document, self._drawings, self._font = document, drawings, font
        self.language = Language(document.presentation.lang)
        self.outline = Outline(self.language.gettext)
        self.dataset: DatasetResults | None = None
        self.files: dict[str, bytes] = {}  # figures and tables, by their path in the output folder
        self.drawn: dict[str, bytes] = {}  # the figures among them, without their fonts
        self.lettering = ""  # the text inside the figures
        self.authored: list[tuple[Heading, bool]] = []  # the sections with a note, and if it replaces
        self.replacing = False
        self._set: set[str] = set()  # the sections so far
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

    @property
    def ours(self) -> DatasetResults:
        """The current dataset or the first, without the user's solver standing in for ours."""
        return self._saved.datasets[self.results.datasets.index(self.dataset) if self.dataset else 0]

    def findings(self, kind: str, part: Any = None) -> list[Finding]:
        """Give the `part` that they are about, if the user's solver may have made it."""
        wanted = (
            f"{OWN}_{kind}" if part and part.solver != OURS else kind,
            self.dataset.name if self.dataset else None,
        )
        return [found for found in self.results.findings if (found.kind, found.dataset) == wanted]

    def finding(self, kind: str, part: Any = None) -> Finding | None:
        return next(iter(self.findings(kind, part)), None)

    def shows(self, section: str) -> bool:
        return self.document.presentation.shows(section)

    def has_results(self, section: str) -> bool:
        """For the current dataset; outside one, for any."""
        if section == "experiments" and self.dataset:
            return bool(self.unplaced())
        return any(
            has_results(section, one) for one in ([self.dataset] if self.dataset else self.results.datasets)
        )

    def arranged(self, chapter: Chapter) -> list[Placed]:
        return arranged(chapter, self.document, self.results)

    def is_placed(self, section: str) -> bool:
        return any(section in chapter.sections for chapter in self.document.presentation.outline)

    @property
    def numbers_headings(self) -> bool:
        """Not where the outline's titles bring numbers of their own."""
        return not any(
            OWN_NUMBER.match(chapter.title or "") for chapter in self.document.presentation.outline
        )

    def notes(self, section: str) -> list[Note]:
        """A note that names no dataset goes with the first."""
        keys = [section] if self.dataset is None or self.dataset is self.results.datasets[0] else []
        keys += [f"{section}.{self.dataset.name}"] if self.dataset else []
        return [self.document.notes[key] for key in keys if key in self.document.notes]

    def begin(self, section: str, heading: Heading, empty: bool = False) -> None:
        """A section that is `empty` has no generated text."""
        notes = self.notes(section)
        self.replacing = any(note.replaces for note in notes)
        self.outline.alias("sec", section, heading.number or plain(heading.title), heading.anchor)
        if notes:
            self.authored.append((heading, self.replacing or empty))
        if section == "references":  # the list comes before the notes that are still to be set
            later = (note for key, note in self.document.shown_notes.items() if key not in self._set)
            for kind, name in _REFERENCE.findall(" ".join(note.text for note in later)):
                self.outline.reference(kind, name)
        self._set.add(section)

    def unplaced(self) -> list[Output]:
        """Of the current dataset's experiments, what no note holds."""
        if not self.dataset or not self.dataset.authored:
            return []
        used = used_by(self.document.shown_notes.items(), self.results)
        return [one for one in self.dataset.authored.outputs if (self.dataset.name, one.name) not in used]

    def place(self, dataset: DatasetResults, output: Output) -> Markup:
        """A figure or table of the user's experiments, under a name that notes can refer to."""
        name = re.sub(r"\W+", "-", output.name)
        label = NOTE + (name if dataset is self.results.datasets[0] else f"{dataset.name}-{name}")
        if self.outline.has("fig" if output.svg else "tab", label):
            raise InputError(
                tr("{} is placed already. Refer to it with @fig: or @tab: and its name.", output.name)
            )
        current, caption = self.dataset, output.caption or output.name
        self.dataset, file = dataset, safe_name(f"own-{name}")
        if output.svg:
            picture = Picture.of(checked_uri(output.svg.encode(), tr("the figure {}", output.name)))
            self.files[f"figures/{self._stem(file)}.svg"] = picture.data
            html = self.macros["picture"](label, picture.uri, picture.printed_width(), escape(caption))
        else:
            html = self.macros["table"](label, authored_table(output), caption, file)
        self.dataset = current
        return Markup(html)

    def value(self, output: Output) -> str:
        return value_text(output.value)

    def end(self, section: str) -> Markup:
        self.replacing = False
        notes = self.notes(section)
        if not notes:
            return Markup()
        from reportgen.report.notes.render import Surroundings, to_html

        values, outputs = (
            quotable(self._saved, self.language, self.ours),
            outputs_by_name(self.results, self.ours),
        )
        blocks = {
            name: partial(self.place, *one) for name, one in outputs.items() if one[1].svg or one[1].table
        }
        around = Surroundings(values, self.document.definitions, self.outline, self.macros, blocks)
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

    def tables(self) -> AllTables:
        return AllTables(self.ours, self.language)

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
