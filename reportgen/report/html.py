"""Renders the templates into one self-contained HTML page."""

import re
from dataclasses import dataclass
from html import unescape

from reportgen.report.artwork import Artwork
from reportgen.report.composer import Composer
from reportgen.report.cover import cover_fields
from reportgen.report.document import Document
from reportgen.report.fonts import font_faces, require_glyphs
from reportgen.report.spreadsheet import to_csv
from reportgen.report.tables import fit_rows
from reportgen.report.templating import COMPILE_TEMPLATES, located, make_environment
from reportgen.report.values import quotable
from reportgen.results.saved import Results
from reportgen.spec import Files

_STYLE = r"<style.*?</style>"


@dataclass(frozen=True)
class Page:
    html: str
    files: dict[str, bytes]  # figures and tables


def compose(results: Results, document: Document, artwork: Artwork, own: Files) -> Page:
    composer = Composer(results, document, artwork)
    environment = make_environment(own.templates, artwork.workshop.get(COMPILE_TEMPLATES))
    environment.install_gettext_callables(composer.gettext, None, newstyle=True)  # type: ignore[attr-defined]
    environment.globals |= {
        "doc": composer,
        "results": results,
        "settings": results.settings,
        "presentation": document.presentation,
        "cover": cover_fields(document),
        "math": composer.math,
        "finding": composer.finding,
        "findings": composer.findings,
    }
    try:
        macros = vars(environment.get_template("macros.html.j2").module)
        environment.globals |= {name: macro for name, macro in macros.items() if not name.startswith("_")}
        html = environment.get_template("report.html.j2").render()
        html = html.replace("<x-contents>", environment.get_template("contents.html.j2").render())
        html = re.sub(r"\n\s*\n", "\n", composer.outline.resolve(html))
    except Exception as error:
        raise located(error, own.templates) from None
    text = unescape(re.sub(f"(?s){_STYLE}|<[^>]*>", "", html)) + composer.lettering
    require_glyphs(text, own.font)
    styles = "".join(re.findall(f"(?s){_STYLE}", html))  # a stylesheet can add words too
    values = quotable(results, composer.language, results.datasets[0])
    return Page(
        html.replace("<x-fonts>", f"<style>{font_faces(text + styles, own.font)}</style>"),
        composer.files
        | {"tables/fits.csv": to_csv(fit_rows(results))}
        | {"tables/values.csv": to_csv([("name", "value"), *values.items()])},
    )
