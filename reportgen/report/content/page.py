"""Renders the templates into one page of semantic HTML, from which every format is written."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import jinja2
from lxml.html import HtmlElement

from reportgen.data.spreadsheet import to_csv
from reportgen.errors import InputError
from reportgen.report import tree
from reportgen.report.content.composer import Composer
from reportgen.report.content.cover import cover_fields
from reportgen.report.content.tables import fit_rows
from reportgen.report.content.templating import compiling, located, make_environment
from reportgen.report.content.values import quotable
from reportgen.report.document import Document
from reportgen.report.figures.gallery import Drawings
from reportgen.report.fonts import require_glyphs
from reportgen.report.formulas.convert import Formula, Source
from reportgen.report.formulas.markup import convert_all
from reportgen.report.jobs import JobQueue
from reportgen.report.pictures import Picture
from reportgen.results.saved import Results
from reportgen.spec import DATASET_SECTIONS, Files
from reportgen.wording import tr


@dataclass(frozen=True)
class Page:
    root: HtmlElement  # a writer changes only its own copy
    document: Document
    own: Files
    formulas: dict[Source, Formula]
    drawings: dict[str, bytes]  # each figure's bare SVG, by its `src`
    files: dict[str, bytes]  # figures and tables, by their path in the output folder
    characters: str  # all that are printed
    style: Callable[[str], str]  # a file of `styles/`, the user's or ours
    queue: JobQueue  # for work that is worth caching

    @property
    def title(self) -> str:
        return " ".join((self.root.findtext(".//title") or "").split())

    def meta(self, name: str) -> str:
        return next((meta.get("content", "") for meta in tree.find(self.root, f"meta[name='{name}']")), "")

    def picture(self, image: HtmlElement) -> Picture:
        source = image.get("src", "")
        if source in self.drawings:
            return Picture(self.drawings[source], "svg+xml")
        if not source.startswith("data:"):
            raise InputError(tr("a template loads {} from outside the report. Use a data: URI.", source[:80]))
        return Picture.of(source)


def compose(results: Results, document: Document, drawings: Drawings, own: Files, queue: JobQueue) -> Page:
    composer = Composer(results, document, drawings, own.font)
    environment = make_environment(own.templates, queue.get(compiling()))
    environment.install_gettext_callables(composer.gettext, None, newstyle=True)  # type: ignore[attr-defined]
    environment.globals |= {
        "doc": composer,
        "results": composer.results,
        "settings": results.studied,
        "presentation": document.presentation,
        "cover": cover_fields(document),
        "dataset_sections": DATASET_SECTIONS,
        "math": composer.math,
        "finding": composer.finding,
        "findings": composer.findings,
    }
    try:
        for name in ("default/macros.html.j2", "macros.html.j2"):  # the user's file need not have them all
            macros = vars(environment.get_template(name).module)
            composer.macros |= {name: macro for name, macro in macros.items() if not name.startswith("_")}
        environment.globals |= composer.macros
        html = environment.get_template("report.html.j2").render()
        # Two slots for what is known only at the end. Users' text is escaped and cannot imitate them.
        html = html.replace("<x-contents>", environment.get_template("contents.html.j2").render())
        root = tree.parse(re.sub(r"\n\s*\n", "\n", html.replace("<x-fonts>", '<style id="fonts"></style>')))
        composer.outline.resolve(root)
        formulas = convert_all(root, own.font)
    except Exception as error:
        raise located(error, own.templates) from None
    words = (
        tree.body_of(root).text_content() + composer.lettering + "".join(f.text for f in formulas.values())
    )
    require_glyphs(words, own.font)
    values = quotable(results, composer.language, results.datasets[0])
    files = composer.files | {"tables/fits.csv": to_csv(fit_rows(results))}
    for dataset in composer.results.datasets:
        if dataset.tested and dataset.tested.predictions:
            labels = (dataset.holdout.classes[label] for label in dataset.tested.predictions)
            files["tables/predictions.csv"] = to_csv([("row", "prediction"), *enumerate(labels, 1)])
    files["tables/values.csv"] = to_csv([("name", "value"), *values.items()])
    characters = words + root.text_content()  # a stylesheet can add words too
    style = partial(_style, environment, own.templates)
    return Page(root, document, own, formulas, composer.drawn, files, characters, style, queue)


def _style(environment: jinja2.Environment, templates: Path | None, name: str) -> str:
    try:
        return environment.get_template(f"styles/{name}").render()
    except Exception as error:
        raise located(error, templates) from None
