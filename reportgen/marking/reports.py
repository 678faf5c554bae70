"""Whether the files that a teacher reads are what the saved results and notes give."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import cache
from math import isclose
from pathlib import Path

from reportgen.cache import FIGURES, Cache
from reportgen.data.spreadsheet import to_csv
from reportgen.errors import NoPangoError
from reportgen.marking import reading
from reportgen.marking.verdict import Checked
from reportgen.pipeline import page_of
from reportgen.report.content.cover import cover_fields, file_stem
from reportgen.report.content.page import Page
from reportgen.report.content.tables import fit_rows
from reportgen.report.document import Document
from reportgen.report.jobs import JobQueue
from reportgen.report.release import this_release
from reportgen.report.writers import writer
from reportgen.results.saved import Results
from reportgen.spec import FORMATS, Files
from reportgen.wording import tr

FITS = "tables/fits.csv"


@cache
def _queue() -> JobQueue:
    """One for the process, so that reports of one study share their figures."""
    return JobQueue(Cache(FIGURES, enabled=False), cores=1)


def check_reports(folder: Path, results: Results, document: Document | None) -> tuple[Checked, Page | None]:
    """And the page, if it could be made again. That takes none of the author's templates."""
    reports = [
        path for kind in FORMATS for path in sorted(folder.glob(f"*.{kind}")) if path.stem != "word_template"
    ]
    font = next(folder.glob("font.*"), None) if document and document.font else None
    checked, page = Checked(), None
    if obstacle := _obstacle(document, font):
        checked.unchecked += [f"{', '.join(path.name for path in reports)}: {obstacle}"] * bool(reports)
    elif document:
        _queue().forget_past(100)
        page = page_of(results, document, Files(font=font), _queue())
        for kind in FORMATS:
            checked += _of_kind([path for path in reports if path.suffix == f".{kind}"], page)
    if not reports:
        checked.unchecked.append(tr("the report, of which there is no PDF, HTML or Word file here."))
    made = page.files if page else {FITS: to_csv(fit_rows(results))}
    for name, content in made.items():
        if (folder / name).is_file():
            checked += _beside(name, (folder / name).read_bytes(), content, page)
    return checked, page


def _obstacle(document: Document | None, font: Path | None) -> str | None:
    if document is None:
        return tr("there is no document.json to make it again from.")
    if not document.release or document.release.source != this_release().source:
        return tr("it comes from another release of reportgen.")
    if document.own_templates:
        return tr("it comes from the author's own templates, which are not run.")
    return tr("it needs a font of the author's that is not here.") if document.font and not font else None


def _of_kind(paths: list[Path], page: Page) -> Checked:
    """A lone file is the report, whatever it has been renamed."""
    own = [path for path in paths if path.stem == file_stem(page.document) or len(paths) == 1]
    checked = Checked(
        unchecked=[
            tr("{}: it is not the report that document.json describes.", path.name)
            for path in paths
            if path not in own
        ]
    )
    for path in own:
        try:
            checked += _CHECKS[path.suffix](path.name, path.read_bytes(), page)
        except reading.UnreadableError:
            checked.differences.append(tr("{} cannot be opened", path.name))
    return checked


def _same_tools(page: Page | None) -> bool:
    return bool(page and page.document.release == this_release())


def _pdf(name: str, content: bytes, page: Page) -> Checked:
    try:
        made = writer("pdf", page)(page)
    except NoPangoError:
        made = b""
    if content == made:
        return Checked()
    if _same_tools(page) and page.document.presentation.pdf_engine != "weasyprint":
        found = list(reading.passages(name, reading.pdf_lines(content), reading.pdf_lines(made)))
        pages = [] if found else reading.pages_that_differ(content, made)
        return Checked(
            found + [tr("{}: page {} does not look as it should", name, number) for number in pages[:3]]
        )
    # Other tools break lines and draw figures otherwise.
    return _numbers_only(name, " ".join(reading.pdf_lines(content)), page)


def _numbers_only(name: str, text: str, page: Page) -> Checked:
    unspaced = reading.letters(text)
    fields = [
        value for value in cover_fields(page.document).values() if reading.letters(value) not in unspaced
    ]
    lacking = [
        *(fields if page.document.presentation.shows("cover") else ()),
        *reading.lacking_numbers(page.root, text),
    ]
    return Checked(
        [tr("{} lacks '{}'", name, one) for one in lacking[:3]],
        [
            tr(
                "the words and figures of {}, which other library versions or another system set. "
                "Its numbers were compared.",
                name,
            )
        ],
    )


def _html(name: str, content: bytes, page: Page) -> Checked:
    made = writer("html", page)(page)
    if content.replace(b"\r\n", b"\n") == made:
        return Checked()
    theirs, ours = reading.html_root(content), reading.html_root(made)
    if found := list(reading.passages(name, reading.html_lines(theirs), reading.html_lines(ours))):
        return Checked(found)
    if reading.same_markup(theirs, ours):
        return Checked()
    if _same_tools(page):
        return Checked([tr("{}: its text is right, but a figure or its markup is not", name)])
    return Checked(
        unchecked=[tr("the figures of {}, which other library versions or another system drew.", name)]
    )


def _word(name: str, content: bytes, page: Page) -> Checked:
    try:
        same = reading.word_text(content) == reading.word_text(writer("docx", page)(page))
    except reading.UnreadableError:
        same = False
    if same:
        return Checked(unchecked=[tr("the pictures of {}. Its text was compared.", name)])
    return Checked(unchecked=[tr("{}: it has been edited, as a Word file may be.", name)])


_CHECKS: dict[str, Callable[[str, bytes, Page], Checked]] = {".pdf": _pdf, ".html": _html, ".docx": _word}


def _beside(name: str, content: bytes, made: bytes, page: Page | None) -> Checked:
    """A table or a figure in the output folder."""
    if content == made:
        return Checked()
    if name.endswith(".csv"):
        return Checked(list(_cells(name, content, made, all_columns=page is not None))[:3])
    differs = _same_tools(page) and not reading.same_drawing(content, made)
    return Checked([tr("{} is not the figure that the results give", name)] * differs)


def _cells(name: str, content: bytes, made: bytes, *, all_columns: bool) -> Iterator[str]:
    """An earlier release's table may lack the last columns."""
    try:
        theirs, ours = (
            list(csv.reader(io.StringIO(one.decode("utf-8-sig", "replace"), newline="")))
            for one in (content, made)
        )
    except csv.Error:
        theirs, ours = [], [[""]]
    if len(theirs) != len(ours):
        yield tr("{} has {} rows, where the results give {}", name, len(theirs), len(ours))
        return
    width = None if all_columns else max(len(theirs[0]), ours[0].index("converged") + 1)
    for number, (row, right) in enumerate(zip(theirs, ours, strict=True), 1):
        if len(row) != len(right[:width]) or not all(map(_same_cell, row, right)):
            yield tr(
                "{}, row {}: '{}' should be '{}'",
                name,
                number,
                ",".join(row)[:120],
                ",".join(right[:width])[:120],
            )


def _same_cell(first: str, second: str) -> bool:
    try:
        return first == second or isclose(float(first), float(second), rel_tol=1e-7, abs_tol=1e-9)
    except ValueError:
        return first.lower() == second.lower()  # Excel writes TRUE
