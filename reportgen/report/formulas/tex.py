"""TeX as people type it for MathJax or KaTeX, rewritten as the TeX that pandoc sets without loss."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reportgen.errors import InputError
from reportgen.wording import tr

LONGEST, DEEPEST = 4000, 20
Definitions = Mapping[str, str]  # for each command, what follows it in `\newcommand`

GROUP = r"\{(?:\\.|[^\\{}])*+\}"
for _ in range(7):
    GROUP = rf"\{{(?:\\.|[^\\{{}}]|{GROUP})*+\}}"
DEFINITION = re.compile(
    r"\\(?P<definer>(?:re)?newcommand|providecommand|def|DeclareMathOperator)\*?\s*"
    rf"\{{?\s*(?P<command>\\[A-Za-z]+)\s*\}}?(?P<arguments>(?:\s*\[[^\]\n]*\]|#\d)*)\s*(?P<body>{GROUP})"
)
USUAL: Definitions = {
    **{f"\\{letter}": rf"{{\mathbb{{{letter}}}}}" for letter in "RNZQCE"},
    **{f"\\{name}": rf"{{\operatorname{{{name}}}}}" for name in ("sgn", "sign", "tr", "diag", "rank")},
    **{f"\\arg{end}": rf"{{\operatorname*{{arg\,{end}}}}}" for end in ("min", "max")},
    r"\norm": r"[1]{\lVert #1\rVert}",
    r"\abs": r"[1]{\left|#1\right|}",
    r"\degree": r"{^\circ}",
    r"\fbox": r"[1]{\boxed{\text{#1}}}",
    r"\xlongequal": r"[1]{\overset{#1}{=}}",
    r"\xRightarrow": r"[1]{\overset{#1}{\Longrightarrow}}",
    **{f"\\{name}": rf"{{\text{{{name}}}}}" for name in ("TeX", "LaTeX")},
    **dict.fromkeys((r"\smash", r"\mathclap", r"\mathllap", r"\mathrlap", r"\mathnormal"), "[1]{{#1}}"),
    r"\vphantom": "[1]{{}}",
}
NUMBERED = ("equation", "align", "gather", "multline", "eqnarray", "flalign", "alignat")
_ROW_BY_ROW = ("align", "gather", "eqnarray", "flalign", "alignat")
_TEXT = (r"\text", r"\textrm", r"\textbf", r"\textit", r"\texttt", r"\textsf", r"\mbox")
_SWITCHES = {f"\\{face}": f"\\math{face}" for face in ("rm", "bf", "it", "cal", "sf", "tt")}
_INFIXES = {r"\over": r"\frac{%s}{%s}", r"\atop": r"\substack{%s\\%s}"}
_SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
_SYNONYMS = {
    "%": r"\%",  # it would silently cut the line short
    r"\textcolor": r"\color",
    **dict.fromkeys((r"\hbox", r"\textnormal", r"\textup"), r"\text"),
    **dict.fromkeys((r"\dbinom", r"\tbinom"), r"\binom"),
    **dict.fromkeys((r"\space", r"\nobreakspace"), "~"),
    r"\thinspace": r"\,",
    r"\thickspace": r"\;",
    r"\hphantom": r"\phantom",
    r"\emph": r"\textit",
    r"\cfrac": r"\dfrac",
    r"\Bbb": r"\mathbb",
    r"\bold": r"\mathbf",
    r"\infin": r"\infty",
    r"\cr": "\\\\",
    r"\newline": "\\\\",
    **dict.fromkeys((r"\Vert", "||", "‖"), r"\|"),
    **{f"\\{name}": "" for name in (*_SIZES.split(), "nonumber", "notag", "strut", "mathstrut")},
}
_HAN = "\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef"
_TOKEN = re.compile(
    rf"\\(?:begin|end)\s*\{{[^{{}}]*\}}|\\\\(?:\[[\d.]+[a-z]{{2}}\])?|\\[A-Za-z]+|\\.|\|\||[{_HAN}]+|.",
    re.DOTALL,
)
_MARK = re.compile(rf"\\(label|tag\*?)\s*({GROUP}|\w)")
_WHOLE = re.compile(r"\s*\\begin\s*\{(\w+)(\*?)\}(?:\{\d\})?(.*)\\end\s*\{\1\2\}\s*", re.DOTALL)


class FormulaError(InputError):
    """A formula that cannot be typeset."""

    @classmethod
    def of(cls, tex: str, problem: str) -> "FormulaError":
        line = " ".join(tex.split())
        return cls(
            tr("cannot typeset the formula ${}{}$: {}", line[:80], "..." if len(line) > 80 else "", problem)
        )


@dataclass(frozen=True)
class Equation:
    tex: str
    numbered: bool = False
    label: str | None = None
    tag: str | None = None  # the author's own number, as printed


def definitions(text: str) -> dict[str, str]:
    found = {}
    for match in DEFINITION.finditer(text):
        count = match["arguments"].count("#")
        body = (
            rf"{{\operatorname{match['body']}}}" if match["definer"].startswith("Declare") else match["body"]
        )
        found[match["command"]] = (f"[{count}]" if count else match["arguments"].strip()) + body
    return found


def equations(tex: str) -> list[Equation]:
    """A displayed formula with its number. Several labelled or tagged rows are set one by one."""
    whole = _WHOLE.fullmatch(_MARK.sub("", tex))
    counted = bool(whole and whole[1] in NUMBERED and not whole[2])
    inside = _WHOLE.fullmatch(tex)
    rows = _rows(inside[3] if inside and inside[1] in _ROW_BY_ROW else tex)
    if sum(bool(_MARK.search(row)) for row in rows) > 1:
        return [_marked(re.sub(r"^\s*&|(?<!\\)&(?![^{}]*\\end)", " ", row), counted, [row]) for row in rows]
    return [_marked(tex, counted, rows)]


def normalised(tex: str, known: Definitions) -> str:
    """With the definitions that it uses in front."""
    if len(tex) > LONGEST:
        raise FormulaError.of(tex, tr("it is longer than {} characters. Split it up.", LONGEST))
    try:
        body = _rewritten(DEFINITION.sub("", tex), top=True)
        used = _used(body, {**USUAL, **known}, ())
        return "".join(rf"\newcommand{{{name}}}{_rewritten(rest)}" for name, rest in used.items()) + body
    except ValueError as error:
        raise FormulaError.of(tex, str(error)) from None


def _marked(tex: str, counted: bool, rows: list[str]) -> Equation:
    marks = {kind: value.removeprefix("{").removesuffix("}").strip() for kind, value in _MARK.findall(tex)}
    if len(marks) < len(_MARK.findall(tex)):
        raise FormulaError.of(tex, tr("it has two labels or two tags. Put its rows in \\begin{align}."))
    tag = f"({marks['tag']})" if "tag" in marks else marks.get("tag*")
    counted = counted and not all(re.search(r"\\no(number|tag)\b", row) for row in rows)
    return Equation(_MARK.sub("", tex), counted or bool(marks), marks.get("label"), tag and _as_text(tag))


def _as_text(tag: str) -> str:
    return re.sub(r"\\(?:text|mathrm)\b|[${}]", "", tag).replace(r"\ast", "*").replace(r"\star", "⋆")


def _rows(tex: str) -> list[str]:
    rows, depth = [""], 0
    for token in _TOKEN.findall(tex):
        depth += (token == "{" or token.startswith(r"\begin")) - (token == "}" or token.startswith(r"\end"))
        if token.startswith("\\\\") and not depth:
            rows.append("")
        else:
            rows[-1] += token
    return [row for row in rows if row.strip()]


def _used(tex: str, known: Definitions, within: tuple[str, ...]) -> dict[str, str]:
    used: dict[str, str] = {}
    for command in dict.fromkeys(_TOKEN.findall(tex)):
        if command in within or len(within) > DEEPEST // 4:
            raise ValueError(
                tr("the definition of {} refers to itself, or through too many others.", within[-1])
            )
        if command in known:
            used |= _used(known[command], known, (*within, command)) | {command: known[command]}
    return used


def _rewritten(tex: str, *, top: bool = False) -> str:
    tokens = (_SYNONYMS.get(token, token) for token in _TOKEN.findall(_MARK.sub("", tex)))
    items = _level(iter([token for token in tokens if token]), None, 0)
    text = _joined(items).strip()
    if top and not text:
        raise ValueError(tr("it is empty."))
    if top and {"&", "\\\\"} & set(items):
        name = "aligned" if "&" in items else "gathered"
        return rf"\begin{{{name}}}{text}\end{{{name}}}"
    return text


def _level(tokens: Iterator[str], closer: str | None, depth: int) -> list[str]:
    """The items up to `closer`. A group or an environment is one item."""
    if depth > DEEPEST:
        raise ValueError(tr("it is nested more than {} deep. Split it up.", DEEPEST))
    items: list[str] = []
    for token in tokens:
        if token == "}" or token.startswith(r"\end"):
            if "".join(token.split()) != closer:
                break
            return items
        if token == "{" and next((item for item in reversed(items) if item.strip()), "") in _TEXT:
            items.append(_words(tokens))
        elif token == "{":
            items.append("{" + _joined(_level(tokens, "}", depth + 1)) + "}")
        elif token.startswith(r"\begin"):
            end = "".join(token.split()).replace("begin", "end", 1)
            items.append(token + _joined(_level(tokens, end, depth + 1)) + end)
        elif re.match(f"[{_HAN}]", token):
            items.append(rf"{{\text{{{token}}}}}")
        else:
            items.append("\\\\" if token.startswith("\\\\") else token)
    else:
        if closer is None:
            return items
    raise ValueError(tr("its braces, or its \\begin and \\end, do not match."))


def _words(tokens: Iterator[str]) -> str:
    text, depth = "{", 1
    for token in tokens:
        depth += (token == "{") - (token == "}")
        text += token
        if not depth:
            return re.sub(r"(\\[%&_#$]) ", r"\1{} ", text)  # pandoc would drop that space
    raise ValueError(tr("its braces do not match."))


def _joined(items: list[str]) -> str:
    """Switches and infix commands reach to the ends of their cell."""
    text, cell = "", list[str]()
    for item in [*items, ""]:
        if item in ("&", "\\\\", ""):
            text, cell = text + _cell(_paired_bars(cell)) + item, []
        else:
            cell.append(item)
    return text


def _cell(items: list[str]) -> str:
    for at, item in enumerate(items):
        if item in _INFIXES:
            return _INFIXES[item] % (_cell(items[:at]), _cell(items[at + 1 :]))
    for at, item in enumerate(items):
        if item in _SWITCHES:
            end = items.index(r"\right", at) if r"\right" in items[at:] else len(items)
            return f"{_cell(items[:at])}{_SWITCHES[item]}{{{_cell(items[at + 1 : end])}}}{_cell(items[end:])}"
    return "".join(items)


def _paired_bars(items: list[str]) -> list[str]:
    r"""Pandoc takes `\|` for the relation "parallel". A pair inside the same brackets is a norm."""
    items, opened = list(items), [-1]
    for at, item in enumerate(items):
        before = next((one for one in reversed(items[:at]) if one.strip()), "") if item == r"\|" else ""
        if item == "(":
            opened.append(-1)
        elif item == ")" and len(opened) > 1:
            opened.pop()
        elif item == r"\|" and before in (r"\left", r"\right"):
            items[at] = r"\lVert " if before == r"\left" else r"\rVert "
        elif item == r"\|" and not before.lower().startswith((r"\big", r"\middle")):
            if opened[-1] >= 0:
                items[opened[-1]], items[at] = r"\lVert ", r"\rVert "
            opened[-1] = -1 if opened[-1] >= 0 else at
    return items
