"""TeX to MathML by pandoc, and from that to Typst, so that every format reads a formula alike."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import typst

from reportgen.report import pandoc, typesetter
from reportgen.report.fonts import missing_glyphs
from reportgen.report.formulas.typst_math import to_typst
from reportgen.wording import tr

Source = tuple[str, bool]  # normalised TeX, and whether it stands on a line of its own
_BOLD = re.compile(r"\\mathbf\s*(?:\{([A-Za-z ]+)\}|([A-Za-z]))")


@dataclass(frozen=True)
class Formula:
    mathml: str
    typst: str  # what stands between the dollars

    @property
    def text(self) -> str:
        return unescape(re.sub(r"(?s)<annotation.*</annotation>|<[^>]*>", "", self.mathml))


def as_script(tex: str, display: bool) -> str:
    """The HTML from which pandoc reads a formula. Its content is not unescaped, so no tag may start in it."""
    return f'<script type="math/tex{"; mode=display" * display}">{re.sub("<(?=[/!])", "<{}", tex)}</script>'


def convert(sources: Iterable[Source], font: Path | None) -> dict[Source, Formula | str]:
    """Each formula, or why it cannot be set."""
    listed = list(dict.fromkeys(sources))
    if not listed:
        return {}
    html = "<hr>".join(
        f"<p>{as_script(_BOLD.sub(_upright_bold, tex), display)}</p>" for tex, display in listed
    )
    converted = _to_mathml(html)
    causes = iter(converted.warnings.split("[WARNING]")[1:])
    made: dict[Source, Formula | str] = {}
    for source, marked in zip(listed, converted.output.decode().split("<hr />"), strict=True):
        if mathml := re.search(r"(?s)<math.*</math>", marked):
            formula = Formula(mathml[0], to_typst(ElementTree.fromstring(mathml[0]), source[1]))
            missing = "".join(missing_glyphs(formula.text, font))
            made[source] = (
                tr("no font has '{}'. Set `font` to one that does.", missing) if missing else formula
            )
        else:
            made[source] = _explained(next(causes, ""))
    return made


@lru_cache(maxsize=2)  # most edits change no formula
def _to_mathml(html: str) -> pandoc.Converted:
    return pandoc.run(html.encode(), "--from=html", "--to=html", "--mathml")


def faults(formulas: Iterable[Formula]) -> dict[Formula, str]:
    """Those that Typst refuses, each with its reason."""
    listed = list(formulas)
    try:
        source = typesetter.PLAIN + "".join(f"$ {formula.typst} $\n" for formula in listed)
        with typesetter.compiler(source, {}, None) as compiler:
            compiler.compile(format="pdf")
    except typst.TypstError as error:
        if len(listed) == 1:
            return {listed[0]: tr("the PDF cannot take it ({}). Write it more simply.", error.message)}
        return faults(listed[: len(listed) // 2]) or faults(listed[len(listed) // 2 :])
    return {}


def _upright_bold(match: re.Match[str]) -> str:
    """Pandoc's MathML would slant these letters."""
    letters = "".join((match[1] or match[2]).split())
    names = (f"MATHEMATICAL BOLD {'CAPITAL' if one.isupper() else 'SMALL'} {one}" for one in letters)
    return "{" + "".join(map(unicodedata.lookup, names)) + "}"


def _explained(warning: str) -> str:
    if command := re.search(r"unexpected control sequence (\\\w+)", warning):
        return tr(
            "unknown or misplaced command {}. Check its spelling, or define it with \\newcommand.", command[1]
        )
    unexpected = re.search(r"unexpected [^\r\n]*", warning)
    return tr("the TeX is incomplete or wrong ({}).", unexpected[0] if unexpected else "it says nothing")
