"""Mends pandoc's equations where they depart from the schema, or where LibreOffice would print "¿"."""

from copy import deepcopy
from typing import Any

from docx.oxml.ns import qn

from reportgen.report.writers.word.ooxml import elements

_NEED_OPERANDS = set("=<>≤≥≠≈≡∼∝∈∉⊂⊆→←⇒⇐⇔⟹⟺×÷·⋅/∘^")
_LITERAL = set("|‖∥*∗")
_NOTHING = "<m:r><m:rPr><m:nor/></m:rPr><m:t>\u200b</m:t></m:r>"


def mend(body: Any) -> None:
    for count in body.xpath(".//m:mcPr/m:count"):
        count.getparent().insert(0, count)
    for rows in body.xpath(".//m:eqArr[m:e/m:r/m:t = '&']"):
        rows.getparent().replace(rows, _as_matrix(rows))
    for base in body.xpath(".//m:e[count(*) = 1 and (m:r/m:t = ')' or m:r/m:t = ']')]"):
        _enclose(base)
    for run in body.xpath(".//m:r"):
        sign = run.findtext(qn("m:t"), "")
        if sign.isspace():
            run.find(qn("m:t")).text = sign.replace("\u2001", "\u2003")  # the em space that more fonts have
        before, after = (
            side is None or side.tag.endswith("Pr") for side in (run.getprevious(), run.getnext())
        )
        if sign in _LITERAL or sign.isspace() or (before and after and sign in {*_NEED_OPERANDS, *"+−±"}):
            run[:] = [*elements("<m:rPr><m:nor/></m:rPr>"), run.find(qn("m:t"))]
        elif before and sign in _NEED_OPERANDS:
            run.addprevious(elements(_NOTHING)[0])
        elif after and sign in {*_NEED_OPERANDS, *"+−±"}:
            run.addnext(elements(_NOTHING)[0])
    for style in body.xpath(".//m:rPr[m:nor]/m:sty | .//m:rPr[m:nor]/m:scr"):
        style.getparent().remove(style)
    for empty in body.xpath(".//m:mr/m:e[not(*)]"):
        empty.extend(elements(_NOTHING))


def _enclose(base: Any) -> None:
    """In `(a+b)^2` pandoc hangs the exponent on the bracket alone. This gives it the whole."""
    inside, depth = list[Any](), 1
    for item in base.getparent().itersiblings(preceding=True):
        sign = item.findtext(qn("m:t"))
        depth += (sign in (")", "]")) - (sign in ("(", "["))
        if not depth:
            ends = f'<m:begChr m:val="{sign}"/><m:endChr m:val="{base[0].findtext(qn("m:t"))}"/>'
            base[:] = elements(f"<m:d><m:dPr>{ends}</m:dPr><m:e/></m:d>")
            base[0][1].extend(reversed(inside))
            item.getparent().remove(item)
            return
        inside.append(item)


def _as_matrix(array: Any) -> Any:
    """Rows that line up at their `&`, as columns that meet there."""
    rows = []
    for row in array.iterchildren(qn("m:e")):
        rows.append(elements("<m:e/>"))
        for item in row:
            if item.findtext(qn("m:t")) == "&":
                rows[-1] += elements("<m:e/>")
            else:
                rows[-1][-1].append(deepcopy(item))
    count = max(map(len, rows))
    sides = "".join(
        f'<m:mc><m:mcPr><m:count m:val="1"/><m:mcJc m:val="{("right", "left")[at % 2]}"/></m:mcPr></m:mc>'
        for at in range(count)
    )
    (matrix,) = elements(
        f'<m:m><m:mPr><m:plcHide m:val="on"/><m:cGpRule m:val="3"/><m:cGp m:val="20"/>'
        f"<m:mcs>{sides}</m:mcs></m:mPr></m:m>"
    )
    for cells in rows:
        (row,) = elements("<m:mr/>")
        row.extend(cells + elements("<m:e/>" * (count - len(cells))))
        matrix.append(row)
    return matrix
