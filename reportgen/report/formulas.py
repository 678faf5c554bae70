"""TeX formulas as HTML that a browser and WeasyPrint show alike."""

import re
import unicodedata
from base64 import b64encode
from functools import cache
from html import escape
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from reportgen.report.mathml import FormulaError, parse, spaces

__all__ = ["FormulaError", "typeset"]

EM = 14  # pixels in 10.5 pt, the size at which a length such as `3pt` comes out true
LONGEST_TEXT = 40  # characters; text never wraps, but a picture can shrink
SCRIPT = "font-size:.72em;line-height:0;vertical-align:"
SCRIPTS = {"msub": ("sub", SCRIPT + "-.25em"), "msup": ("sup", SCRIPT + ".52em")}


class _NeedsPicture(Exception):
    pass


@cache
def typeset(tex: str, display: bool) -> str:
    """One formula. A simple inline one is text, which is cheaper to set and can be searched."""
    root = parse(tex, display)
    _require_glyphs(tex, root)
    if not display and len("".join(root.itertext())) <= LONGEST_TEXT:
        try:
            text = re.sub(r"</([ib])><\1>", "", _text(root, script=False)).strip("\xa0")
            return f'<span class="math-text" style="white-space:nowrap;font-style:normal">{text}</span>'
        except _NeedsPicture:
            pass
    return _picture(tex, root, display)


def _require_glyphs(tex: str, root: Element) -> None:
    from ziamath.zmath import loadedfonts

    font = loadedfonts["default"]
    missing = [c for c in dict.fromkeys("".join(root.itertext())) if not (c.isspace() or font.glyphindex(c))]
    if missing:
        raise FormulaError.of(
            tex, f"the maths font has no '{''.join(missing)}'. Move that text outside the formula."
        )


def _text(element: Element, script: bool) -> str:
    if element.tag in ("math", "mrow"):
        parts = []
        for index, child in enumerate(element):
            before, after = (not script and spaces(element, index)) or (0, 0)
            if len(child.text or "") > 1 and child.tag in ("mi", "mo"):  # a name such as exp
                before = index > 0 and spaces(element, index - 1) is None
                after = index + 1 < len(element) and spaces(element, index + 1) is None
            parts.append("\xa0" * bool(before) + _text(child, script) + "\xa0" * bool(after))
        return "".join(parts)
    if element.tag in SCRIPTS and not script:
        tag, style = SCRIPTS[element.tag]
        return f'{_text(element[0], False)}<{tag} style="{style}">{_text(element[1], True)}</{tag}>'
    text, variant = element.text or "", element.get("mathvariant")
    is_plain = element.tag in ("mi", "mn", "mo", "mtext") and variant in (None, "normal")
    if (
        not is_plain
        or element.get("stretchy") == "true"
        or "minsize" in element.attrib
        or set(text) & set("∑∏∫′")
    ):
        raise _NeedsPicture
    name = unicodedata.name(text, "") if len(text) == 1 else ""
    if re.match("MATHEMATICAL BOLD (ITALIC )?(SMALL|CAPITAL|DIGIT)", name):
        letter = unicodedata.normalize("NFKC", text)
        return f"<b><i>{letter}</i></b>" if "ITALIC" in name else f"<b>{letter}</b>"
    if element.tag == "mi" and variant is None and name.startswith(("LATIN", "GREEK SMALL")):
        return f"<i>{text}</i>"
    if element.tag == "mi" and name.startswith("GREEK") and "SYMBOL" in name:
        raise _NeedsPicture  # the text font has no italic ϕ or ϵ to match the maths font's
    return escape(text)


def _picture(tex: str, root: Element, display: bool) -> str:
    import ziamath

    for row in root.iter():
        for index, child in enumerate(row):
            if gaps := spaces(row, index):
                child.tag = "mo"
                child.attrib.update(lspace=f"{gaps[0] * EM:.2f}", rspace=f"{gaps[1] * EM:.2f}")
    ziamath.config.svg2 = False
    ziamath.config.precision = 2
    try:
        svg = ziamath.Math(root, size=EM, margin=0.4).svgxml()
    except Exception as error:  # ziamath trips over odd input in many ways
        raise FormulaError.of(tex, "it cannot be laid out. Look for an empty or missing argument.") from error

    # WeasyPrint pays for every element, so the plain glyphs become one path.
    glyphs = [path for path in svg.findall("path") if path.keys() == ["d"]]
    svg[:] = [element for element in svg if element not in glyphs]
    outline = re.sub(r" ?([A-Z]) ?", r"\1", "".join(path.attrib["d"] for path in glyphs))
    ElementTree.SubElement(svg, "path", d=outline)

    _, top, width, height = (float(number) / EM for number in svg.attrib["viewBox"].split())
    style = f"width:{width:.3f}em;max-width:100%;vertical-align:"
    style += "middle" if display else f"{-(top + height):.3f}em"
    data = b64encode(ElementTree.tostring(svg)).decode()
    alt = escape(" ".join(tex.split()))
    return f'<img class="math" alt="{alt}" src="data:image/svg+xml;base64,{data}" style="{style}">'
