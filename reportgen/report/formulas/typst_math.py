r"""Pandoc's MathML as Typst mathematics.

Pandoc's own Typst writer changes what a formula says: it sets `\frac{a}{b}^2` as a over b², breaks the line
inside `\left\{ ... \right.`, and passes the content of `\phantom` on as code. Here every character is
escaped or inside a string, so no formula can hold code.
"""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from reportgen.report.typesetter import string

JOINT = "/**/"  # a space between two items would be printed beside text
_SIDES = {
    "msub": ("scripts", "b"),
    "msup": ("scripts", "t"),
    "msubsup": ("scripts", "b", "t"),
    "munder": ("limits", "b"),
    "mover": ("limits", "t"),
    "munderover": ("limits", "b", "t"),
}
_SPANNING = {
    **dict.fromkeys((("mover", sign) for sign in "¯‾\u0305"), "overline"),
    **dict.fromkeys((("munder", sign) for sign in "_\u0332"), "underline"),
    ("mover", "⏞"): "overbrace",
    ("munder", "⏟"): "underbrace",
}
_ACCENTS = re.compile("[\u0300-\u036f\u20d0-\u20ff^~˙¨ˇ˘´`→←]")
_VARIANTS = {"bold": "bold", "italic": "italic", "monospace": "mono", "sans-serif": "sans"}


def to_typst(element: Element, display: bool) -> str:
    kind, text = element.tag.rpartition("}")[2], element.text or ""
    if kind in ("mi", "mn", "mo"):
        return _token(element, text)
    if kind in ("mtext", "ms"):
        return f"{_VARIANTS.get(element.get('mathvariant', ''), 'upright')}({string(text)})"
    if kind == "mspace":
        return f"#h({float(element.get('width', '0').removesuffix('em'))}em);"
    if kind == "mtable":
        return _table(element, display)
    parts = [
        to_typst(child, display and kind not in _SIDES) for child in element if "annotation" not in child.tag
    ]
    if kind in _SIDES:
        return _attached(element, kind, parts)
    if kind == "mfrac":
        stacked = element.get("linethickness", "").startswith("0")
        return f"mat(delim: #none, {parts[0]}; {parts[1]})" if stacked else f"frac({parts[0]}, {parts[1]})"
    if kind == "mroot":
        return f"root({parts[1]}, {parts[0]})"
    if kind == "mrow" and len(element) > 1 and (_is_fence(element[0]) or _is_fence(element[-1])):
        ends = [_signs(end.text or "") if _is_fence(end) else None for end in (element[0], element[-1])]
        inside = parts[ends[0] is not None : len(parts) - (ends[1] is not None)]
        return f"lr({_row([ends[0] or 'zws', *inside, ends[1] or 'zws'])})"
    return _wrapper(element, kind, display).format(_row(parts))


def _row(parts: Iterable[str]) -> str:
    return JOINT.join(parts) or "zws"


def _wrapper(element: Element, kind: str, display: bool) -> str:
    if kind == "menclose" and element.get("notation") == "box":
        inside = "display({})" if display else "{}"
        return f"#box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 0.35em), ${inside}$);"
    if element.get("displaystyle") in ("true", "false"):
        return "display({})" if element.get("displaystyle") == "true" else "inline({})"
    return {"msqrt": "sqrt({})", "mphantom": "#hide(${}$);", "menclose": "cancel({})"}.get(kind, "{}")


def _token(element: Element, text: str) -> str:
    if len(text) > 1 and text[0].isascii() and text[0].isalpha():
        return f"op({string(text)})"
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return text
    signs = _signs(text) if element.get("form") or text != "∥" else text
    if size := re.fullmatch(r"([\d.]+)(%|em)?", element.get("minsize", "")):
        signs = f"stretch({signs}, size: #{float(size[1]) * (1 if size[2] == '%' else 100)}%)"
    elif _is_fence(element):
        return f"mid({signs})"
    if text in ("|", "‖") or (text == "∥" and element.get("form")):
        return f'class("normal", {signs})'  # as in TeX; Typst would space a bar like a relation
    return f"upright({signs})" if element.get("mathvariant") == "normal" else signs


def _signs(text: str) -> str:
    """Invisible operators, such as the one between a function and its argument, are left out."""
    shown = re.sub("[\u2061-\u2064]", "", text.replace("∥", "‖").replace("*", "∗"))
    return _row(sign if sign.isascii() and sign.isalnum() else f"\\u{{{ord(sign):x}}}" for sign in shown)


def _is_fence(element: Element) -> bool:
    return element.get("stretchy") == "true" and "minsize" not in element.attrib and "form" in element.attrib


def _attached(element: Element, kind: str, parts: list[str]) -> str:
    (base, *scripts), mark = parts, element[1].text or ""
    if (kind, mark) in _SPANNING:
        return f"{_SPANNING[kind, mark]}({base})"
    if kind == "mover" and element[1].get("accent") == "true" and _ACCENTS.fullmatch(mark):
        return f"accent({base}, {scripts[0]})"
    if kind == "msup" and mark in ("′", "″", "‴"):
        return f"attach({base}, tr: primes(#{'′″‴'.index(mark) + 1}))"
    if kind in ("mover", "munder") and element[0].text in ("→", "←", "⇒", "⇐", "↔", "⇔"):
        base = f"stretch({base})"
    how, *sides = _SIDES[kind]
    return f"attach({how}({base}), {', '.join(map('{}: {}'.format, sides, scripts))})"


def _table(table: Element, display: bool) -> str:
    """In a cell, `&` marks the point that lines up. TeX's `aligned` is pairs of columns that meet there."""
    sides = [cell.get("columnalign") for cell in max(table, key=len, default=[])]
    paired = sides[:2] == ["right", "left"]
    rows = []
    for row in filter(lambda row: "".join(row.itertext()).strip(), table):
        cells = [to_typst(cell, display) for cell in row] + ["zws"] * (len(sides) - len(row))
        cells = [f"display({cell})" if display and (paired or len(sides) == 1) else cell for cell in cells]
        if paired:
            cells = [" & zws ".join(cells[at : at + 2]) for at in range(0, len(cells), 2)]
        else:
            patterns = [{"left": "& {}", "right": "{} &"}.get(side or "", "{}") for side in sides]
            cells = list(map(str.format, patterns, cells))
        rows.append(", ".join(cells))
    return f"mat(delim: #none, column-gap: #1em, row-gap: #0.35em, {'; '.join(rows) or 'zws'})"
