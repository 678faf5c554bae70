"""TeX formulas as HTML that a browser and WeasyPrint show alike.

Their characters are text in the maths font, so `fonts.font_faces` must be given the result.
WeasyPrint takes about five times as long over the same formula drawn as outlines.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from reportgen.report.mathml import FormulaError, parse, spaces

__all__ = ["FormulaError", "typeset"]

FAMILY = "Report Symbols"
EM = 14  # pixels in 10.5 pt, the size at which a length such as `3pt` comes out true
MARGIN = 0.4  # pixels
LONGEST_LINE = 40  # characters; a line never wraps, but a drawing can shrink
LINE_STYLE = f"font-family:'{FAMILY}';font-style:normal;font-weight:400;white-space:nowrap"
SCRIPT = "font-size:.7em;line-height:0;vertical-align:"
SCRIPTS = {"msub": ("sub", SCRIPT + "-.28em"), "msup": ("sup", SCRIPT + ".52em")}
TALLEST = 45  # em, most of a page
LARGE_OPERATORS = set("∑∏∐⋀⋁⋂⋃⨀⨁⨂⨄⨆∫∬∭∮")
PRIMES = set("′″‴")  # the font's plain ones are small and raised already


class _NeedsDrawing(Exception):
    pass


@cache
def typeset(tex: str, display: bool) -> str:
    """One formula: a line of text where that looks the same, and otherwise an inline SVG."""
    root = parse(tex, display)
    _require_glyphs(tex, root)
    if not display and len("".join(root.itertext())) <= LONGEST_LINE:
        try:
            line = _line(root, script=False).strip("\xa0")
            return f'<span class="math-text" style="{LINE_STYLE}">{line}</span>'
        except _NeedsDrawing:
            pass
    return _drawing(tex, root, display)


def _require_glyphs(tex: str, root: Element) -> None:
    from ziamath.zmath import loadedfonts

    font = loadedfonts["default"]
    missing = [c for c in dict.fromkeys("".join(root.itertext())) if not (c.isspace() or font.glyphindex(c))]
    if missing:
        raise FormulaError.of(
            tex, f"the maths font has no '{''.join(missing)}'. Move that text outside the formula."
        )


def _line(element: Element, script: bool) -> str:
    from ziamath.styles import MathVariant, auto_italic, styledchr

    if element.tag in ("math", "mrow"):
        parts = []
        for index, child in enumerate(element):
            before, after = (not script and spaces(element, index)) or (0, 0)
            if len(child.text or "") > 1 and child.tag in ("mi", "mo"):  # a name such as exp
                before = index > 0 and spaces(element, index - 1) is None
                after = index + 1 < len(element) and spaces(element, index + 1) is None
            parts.append("\xa0" * bool(before) + _line(child, script) + "\xa0" * bool(after))
        return "".join(parts)
    if element.tag in SCRIPTS and not script:
        tag, style = SCRIPTS[element.tag]
        return f'{_line(element[0], False)}<{tag} style="{style}">{_line(element[1], True)}</{tag}>'
    text, variant = element.text or "", element.get("mathvariant")
    plain = element.tag in ("mi", "mn", "mo", "mtext") and variant in (None, "normal")
    stretched = element.get("stretchy") == "true" or "minsize" in element.attrib
    if not plain or stretched or set(text) & (LARGE_OPERATORS | PRIMES):
        raise _NeedsDrawing
    if element.tag == "mi" and variant is None and len(text) == 1 and auto_italic(text):
        return str(styledchr(text, MathVariant(italic=True)))
    return escape(text)


def _drawing(tex: str, root: Element, display: bool) -> str:
    from ziamath.config import config
    from ziamath.zmath import Math

    for row in root.iter():
        for index, child in enumerate(row):
            if child.text in LARGE_OPERATORS:
                child.set("stretchy", "false")  # or ziamath makes the brackets around it pages tall
            elif gaps := spaces(row, index):
                child.tag = "mo"
                child.attrib.update(lspace=f"{gaps[0] * EM:.2f}", rspace=f"{gaps[1] * EM:.2f}")
    config.svg2 = False
    config.precision = 2
    try:
        formula = Math(root, size=EM).node
    except Exception as error:  # ziamath trips over odd input in many ways
        raise FormulaError.of(tex, "it cannot be laid out. Look for an empty or missing argument.") from error

    box = formula.bbox
    left, top = box.xmin - MARGIN, -box.ymax - MARGIN
    width, height = box.xmax - box.xmin + 2 * MARGIN, box.ymax - box.ymin + 2 * MARGIN
    if height > TALLEST * EM:
        raise FormulaError.of(tex, "it is too tall for a page. Split it up.")
    baseline = "middle" if display else f"{-(top + height) / EM:.3f}em"
    svg = Element(
        "svg",
        {
            "class": "math",
            "role": "img",
            "viewBox": f"{left:.2f} {top:.2f} {width:.2f} {height:.2f}",
            "font-family": FAMILY,
            "font-style": "normal",
            "font-weight": "400",
            "style": f"width:{width / EM:.3f}em;max-width:100%;overflow:visible;vertical-align:{baseline}",
        },
    )
    SubElement(svg, "title").text = " ".join(tex.split())  # the alternative text, in a tagged PDF too
    runs = defaultdict(list)
    for x, y, leaf in _leaves(formula, 0, 0):
        character = _character(leaf)
        if character is None:
            leaf.draw(x, y, svg)
        elif not character.isspace():
            runs[f"{leaf.size:.2f}", leaf.style.mathcolor].append((f"{x:.2f}", f"{y:.2f}", character))
    for (size, colour), run in runs.items():
        xs, ys, characters = zip(*run, strict=True)
        attributes = {"x": " ".join(xs), "y": " ".join(ys), "font-size": size, "fill": colour}
        SubElement(svg, "text", attributes).text = "".join(characters)
    return tostring(svg, encoding="unicode")


def _leaves(node: Any, x: float, y: float) -> Iterator[tuple[float, float, Any]]:
    """The glyphs and rules of a laid-out formula, each with its place."""
    if not hasattr(node, "nodexy"):
        if not node.phantom:
            yield x, y, node
        return
    for (across, down), child in zip(node.nodexy, node.nodes, strict=False):
        yield from _leaves(child, x + across, y + down)


def _character(leaf: Any) -> str | None:
    """The character that shows a glyph. None for a rule, an accent or an enlarged sign."""
    from ziamath.nodes.nodetools import subglyph
    from ziamath.styles import styledchr

    if not hasattr(leaf, "glyph") or len(leaf.char) != 1 or leaf.char in PRIMES:
        return None
    character, font = str(styledchr(leaf.char, leaf.style.mathvariant)), leaf.glyph.font
    if character.isspace():
        return character
    plain = font.glyph(character)
    same = leaf.glyph.index == plain.index or leaf.glyph.index == subglyph(plain, font).index
    return character if same and not unicodedata.combining(character) else None
