"""Formulas in the page: `<span class="math">` holds TeX until a writer gives it its own form."""

from pathlib import Path

from lxml.html import HtmlElement
from markupsafe import Markup

from reportgen.report import tree
from reportgen.report.formulas.convert import Formula, Source, convert, faults
from reportgen.report.formulas.tex import Definitions, FormulaError, normalised


def formula(tex: str, display: bool, known: Definitions | None = None, origin: str = "") -> Markup:
    """`origin` is attributes that say where it was typed."""
    kind, ready = "math display" if display else "math", normalised(tex, known or {})
    return Markup('<span class="{}" data-tex="{}"{}>{}</span>').format(kind, ready, origin, tex)


def source_of(span: HtmlElement) -> Source:
    return span.get("data-tex", ""), "display" in span.classes


def spans(root: HtmlElement) -> list[HtmlElement]:
    return tree.find(root, "span[data-tex]")


def convert_all(root: HtmlElement, font: Path | None) -> dict[Source, Formula]:
    made = convert(map(source_of, spans(root)), font)
    typed = [made[source_of(span)] for span in spans(root) if tree.is_typed(span)]
    refused = faults(dict.fromkeys(one for one in typed if isinstance(one, Formula))) if typed else {}
    for span in spans(root):
        one = made[source_of(span)]
        if cause := one if isinstance(one, str) else refused.get(one):
            tree.refuse(span, FormulaError.of(span.text or "", cause))
    return {source: one for source, one in made.items() if isinstance(one, Formula)}
