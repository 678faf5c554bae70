"""Finds what is wrong in the notes before the study starts."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from reportgen.report import tree
from reportgen.report.content.outline import Outline
from reportgen.report.content.templating import declared_names
from reportgen.report.content.values import foreseen
from reportgen.report.document import Document
from reportgen.report.formulas.markup import convert_all
from reportgen.report.notes.render import Surroundings, to_html
from reportgen.spec import Spec


def check_notes(document: Document, spec: Spec, datasets: Sequence[str]) -> None:
    """Sets them with stand-ins for the results, in an outline of all that the report could hold."""
    outline = Outline(str)
    if not document.own_templates:
        for kind, name in declared_names(
            document.presentation.shows, quick=spec.study.quick and not spec.study.lists
        ):
            for known in (name, *(f"{dataset}-{name}" for dataset in datasets)):
                outline.alias(kind, known, name)

    def stand_in(kind: str) -> Any:
        def macro(name: str | None, *parts: object) -> Markup:
            if name:
                outline.number(kind, name)
            return Markup().join(part for part in parts if isinstance(part, Markup))

        return macro

    macros = {"picture": stand_in("fig"), "displayed": stand_in("eq"), "captioned": stand_in("tab")}
    around = Surroundings(
        dict.fromkeys(foreseen(spec.study, datasets), "0"), document.definitions, outline, macros
    )
    page = tree.parse("".join(to_html(note, around) for note in document.shown_notes.values()))
    if not document.own_templates:  # those can name anything
        outline.resolve(page)
    convert_all(page, spec.files.font)
