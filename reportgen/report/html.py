"""Renders the templates into one self-contained HTML page."""

import re
import traceback
from dataclasses import dataclass
from html import unescape
from pathlib import Path

import jinja2

from reportgen.errors import InputError, ReportError, unknown
from reportgen.report.artwork import Artwork
from reportgen.report.composer import Composer
from reportgen.report.cover import cover_fields
from reportgen.report.document import Document
from reportgen.report.filters import filters
from reportgen.report.fonts import font_faces, require_glyphs
from reportgen.report.spreadsheet import to_csv
from reportgen.report.tables import fit_rows, overview_table
from reportgen.report.values import quotable
from reportgen.results.saved import Results

_OURS = jinja2.PackageLoader("reportgen_templates", "")


@dataclass(frozen=True)
class Page:
    html: str
    files: dict[str, bytes]  # figures and tables


def compose(
    results: Results, document: Document, artwork: Artwork, templates: Path | None, font: Path | None
) -> Page:
    composer = Composer(results, document, artwork)
    environment = _environment(composer, templates)
    try:
        environment.globals |= vars(environment.get_template("macros.html.j2").module)
        html = environment.get_template("report.html.j2").render()
        html = html.replace("<x-contents>", environment.get_template("contents.html.j2").render())
    except Exception as error:
        raise _located(error, templates) from None
    html = composer.outline.resolve(html)
    text = unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", html))
    require_glyphs(text + composer.lettering, font)
    styled = "".join(re.findall(r"(?s)<style.*?</style>", html))  # a stylesheet can add words too
    values = quotable(results, composer.language, results.datasets[0])
    return Page(
        html.replace("<x-fonts>", f"<style>{font_faces(text + styled + composer.lettering, font)}</style>"),
        composer.files
        | {"tables/fits.csv": to_csv(fit_rows(results))}
        | {"tables/values.csv": to_csv([("name", "value"), *values.items()])},
    )


def require_known_templates(document: Document, folder: Path | None) -> None:
    """A folder that overrides nothing is a slip that would otherwise pass unseen."""
    ours = [name for name in _OURS.list_templates() if name.endswith((".j2", ".css"))]
    if folder and not set(document.own_templates) & set(ours):
        given = document.own_templates[0] if document.own_templates else "(none)"
        raise InputError(f"{folder} overrides no template: {unknown('template', given, ours)}")


def _environment(composer: Composer, templates: Path | None) -> jinja2.Environment:
    own = [jinja2.FileSystemLoader(templates, encoding="utf-8-sig")] if templates else []
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*own, _OURS, jinja2.PrefixLoader({"default": _OURS})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.i18n", "jinja2.ext.do"],
        trim_blocks=False,
        auto_reload=False,
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_callables(composer.gettext, None, newstyle=True)  # type: ignore[attr-defined]
    language, document = composer.language, composer.document
    environment.filters |= filters(composer)
    environment.tests["shown"] = composer.shows
    environment.globals |= {
        "doc": composer,
        "results": composer.results,
        "settings": composer.results.settings,
        "presentation": document.presentation,
        "cover": cover_fields(document),
        "math": composer.math,
        "finding": composer.finding,
        "findings": composer.findings,
        "overview_table": lambda: overview_table(composer.results.overview, language),  # type: ignore[arg-type]
    }
    return environment


def _located(error: Exception, templates: Path | None) -> Exception:
    """A failure in the user's template, with its file and line. Our own failures pass through."""
    if isinstance(error, UnicodeError) and templates:
        return InputError(f"{templates}: a template is not saved as UTF-8. Save it again as UTF-8.")
    frames = reversed(traceback.extract_tb(error.__traceback__))
    for frame in frames if templates else ():
        if (
            templates
            and Path(frame.filename).resolve().is_relative_to(templates.resolve())
            and frame.filename.endswith((".j2", ".css"))
        ):
            cause = (
                error
                if isinstance(error, ReportError | jinja2.TemplateSyntaxError)
                else f"{type(error).__name__}: {error}"
            )
            return InputError(f"{frame.filename}, line {frame.lineno}: {cause}")
    return error
