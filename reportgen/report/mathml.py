"""TeX to a checked MathML tree, spaced by TeX's rules.

The converter passes unknown commands and stray braces through as text, so they are caught here.
"""

import re
from html import escape
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from reportgen.errors import InputError

LONGEST = 2000
DEEPEST = 8  # the layout's time doubles with every level of grouping
ENVIRONMENTS = ("aligned", "align", "array", "cases", "split", "equation", "matrix", "smallmatrix")
MATRICES = ("pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix")
PARTS = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mover": 2, "munder": 2, "munderover": 3}
RELATIONS = set("=<>≤≥⩽⩾≠≈≡∼≃∝∈∉⊂⊆→←↦⇒⇐⇔⟹⟺⟶≪≫∣:")
BINARY = set("+−±∓×÷·⋅∗∘∪∩")
OPENING = set("([{⟨")
FENCES = OPENING | set(")]}⟩‖|/")
ITALIC = {"ϕ": "𝜙", "ϵ": "𝜖", "ϑ": "𝜗", "ϱ": "𝜚", "∂": "𝜕"}  # ziamath leaves these upright
THIN, MEDIUM, THICK = 3 / 18, 4 / 18, 5 / 18  # in em


class FormulaError(InputError):
    """A formula that cannot be typeset."""

    @classmethod
    def of(cls, tex: str, problem: str) -> "FormulaError":
        line = " ".join(tex.split())
        return cls(f"cannot typeset the formula ${line[:80]}{'...' if len(line) > 80 else ''}$: {problem}")


def parse(tex: str, display: bool) -> Element:
    from ziamath.tex import tex2mml

    _check_source(tex)
    # Extra space between rows would be printed as text, and `%` would silently cut the line short.
    source = re.sub(r"(\\\\)\[[\d.]+[a-z]{2}\]", r"\1", tex)
    source = re.sub(r"(?<!\\)%", r"\\%", source)
    # A bracket that opens a first row would be taken for an option.
    source = re.sub(r"(\\begin\{[A-Za-z]+\})\s*\[", r"\1{}[", source)
    try:
        markup = re.sub(r"(<mtext[^>]*>)(.*?)(?=</mtext>)", _plain_text, tex2mml(source, inline=not display))
        root = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", markup, count=1))
    except ElementTree.ParseError as error:
        raise FormulaError.of(
            tex, r"`&` belongs inside aligned, cases or a matrix. Write \& for the sign."
        ) from error
    except Exception as error:  # the converter's errors share no base class
        cause = re.sub(r"(?<=.)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise FormulaError.of(tex, f"the TeX is incomplete or wrong ({cause}).") from error
    for element in root.iter():
        if command := re.search(r"\\[A-Za-z]+", element.text or ""):
            where = r" inside \text" if element.tag == "mtext" else ""
            raise FormulaError.of(tex, f"unknown command {command[0]}{where}.")
        for colour in filter(None, map(element.get, ("mathcolor", "mathbackground"))):
            if not re.fullmatch(r"#?\w+", colour):
                raise FormulaError.of(tex, f"'{colour}' is not a colour's name.")
        if len(element) < PARTS.get(element.tag, 0):
            raise FormulaError.of(tex, "a command lacks an argument.")
        if element.tag == "mi" and element.text in ITALIC and not element.attrib:
            element.text = ITALIC[element.text]
    if not "".join(root.itertext()).strip():
        raise FormulaError.of(tex, "it is empty.")
    _ungroup(root)
    if _depth(root) > DEEPEST:
        raise FormulaError.of(tex, f"it is nested more than {DEEPEST} deep. Split it up.")
    return root


def spaces(row: Element, index: int) -> tuple[float, float] | None:
    """The space before and after a sign, in em. None for anything but a sign."""
    sign = row[index].text
    if sign in RELATIONS:
        return THICK, THICK
    if sign in BINARY:
        before = next((item for item in reversed(row[:index]) if item.tag != "mspace"), None)
        unary = before is None or before.text in RELATIONS | BINARY | OPENING | {","}
        return (0, 0) if unary else (MEDIUM, MEDIUM)
    if sign in (",", ";"):
        return 0, THIN
    return (0, 0) if sign in FENCES else None


def _check_source(tex: str) -> None:
    if len(tex) > LONGEST:
        raise FormulaError.of(tex, f"it is longer than {LONGEST} characters. Split it up.")
    depth = 0
    for token in re.findall(r"\\.|[{}]", tex):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if depth < 0:
            break
    if depth:
        raise FormulaError.of(tex, "its braces do not match.")
    for name in re.findall(r"\\begin\s*\{([^}]*?)\*?\}", tex):
        if name not in ENVIRONMENTS + MATRICES:
            choices = ", ".join(ENVIRONMENTS + MATRICES)
            raise FormulaError.of(tex, f"unknown environment '{name}'. Choose from: {choices}.")
    if command := re.search(r"\\(newcommand|renewcommand|def|newenvironment)\b", tex):
        raise FormulaError.of(tex, f"{command[0]} is not supported. Write the formula out.")


def _plain_text(match: re.Match[str]) -> str:
    text = re.sub(r"\\([%&_#$])", r"\1", match[2].replace("&#x000A0;", "\xa0"))
    return match[1] + escape(text)


def _ungroup(element: Element) -> None:
    """Remove the groups that change nothing, since each one is laid out twice."""
    for index, child in enumerate(element):
        _ungroup(child)
        if child.tag == "mrow" and len(child) == 1 and not child.attrib and child[0].tag != "mo":
            element[index] = child[0]
    lone_group = element.tag == "math" and len(element) == 1 and element[0].tag == "mrow"
    if lone_group and element[0].find("mspace[@linebreak]") is None:
        element[:] = list(element[0])


def _depth(element: Element) -> int:
    return (element.tag in ("mrow", "mtd", "msqrt")) + max(map(_depth, element), default=0)
