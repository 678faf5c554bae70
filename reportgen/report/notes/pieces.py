"""Takes out of a note what Markdown would mangle: formulas, values, references, paths and pictures' names.

Each piece leaves a mark that Markdown takes for a word. So a bar in a formula splits no table cell, and a
line of a formula starts no list.
"""

import re
from bisect import bisect
from dataclasses import dataclass, field
from html import unescape

from reportgen.report.content.outline import KINDS
from reportgen.report.formulas.tex import DEFINITION, GROUP
from reportgen.report.notes.note import REPLACE

MARK = re.compile("\ufdd0(\\d+)\ufdd1")
VALUE = re.compile(r"\{\{([^{}\n]+)\}\}")
NAME = r"[A-Za-z\d]+(?:[-_][A-Za-z\d]+)*"
_PARAGRAPH = r"(?:\\.|\\\n|[^\\\n]|\n(?![ \t>]*\n))"  # one character, short of an empty line
_LABEL = r"(?:[ \t]*\{#eq:(?P<%s_label>" + NAME + r")\})?"
_TAGS = "sub|sup|u|center"  # what Markdown itself cannot say
_KINDS = {
    "fence": r"^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?P<ticks>`{3,}(?=[^`\n]*$)|~{3,})(?P<info>.*)\n"
    r"(?P<fenced>(?s:.*?))(?:^[ \t>]*(?P=ticks)[`~]*[ \t]*$|\Z)",
    "code": r"(?<!`)(?P<tick>`++)(?:[^\n]|\n(?![ \t>]*\n)){1,2000}?(?<!`)(?P=tick)(?!`)",
    "comment": r"<!--(?s:.*?)-->|^\[(?:TOC|toc)\][ \t]*$",
    "dollars": r"\$\$(?P<dollars_tex>(?:\\.|\\\n|[^\\$`]|\$(?!\$))+?)\$\$" + _LABEL % "dollars",
    "brackets": rf"\\\[(?P<brackets_tex>{_PARAGRAPH}{{1,4000}}?)\\\]" + _LABEL % "brackets",
    "environment": r"(?P<environment_tex>\\begin\{(?P<env>\w+\*?)\}(?s:.{0,8000}?)\\end\{(?P=env)\})",
    "parentheses": rf"\\\((?P<parentheses_tex>{_PARAGRAPH}{{1,4000}}?)\\\)",
    "unclosed": r"\$\$(?![$\d])|\\begin\{\w+\*?\}|^[ \t]*\\\[[ \t]*$",
    "dollar": rf"\$(?P<dollar_tex>(?:(?![$`]){_PARAGRAPH}){{1,4000}}+)\$",
    "definition": DEFINITION.pattern,
    "value": VALUE.pattern,
    "reference": rf"(?<![A-Za-z\d])@(?P<kind>{'|'.join(KINDS)}|tbl):(?P<name>{NAME})",
    "tex_reference": rf"\\(?:eq)?ref(?P<target>{GROUP})",
    "caption": rf"^(?:Table|表)?[:：][ \t]+(?=\S)|[ \t]*\{{#(?:tab|tbl):(?P<table>{NAME})\}}",
    "img": r"""<img(?P<attributes>(?:\s+(?:src|alt|style|width|height|title|align)="""
    r"""(?:"[^"]*"|'[^']*'|[^\s"'<>]+))+)\s*/?>""",
    "target": r"(?<=\])\([ \t]*(?:<(?P<angled>[^<>\n]*)>|(?P<link>(?:[^()\n]|\([^()\n]*\))*?))"
    r"""(?:[ \t]+["'](?P<title>[^\n]*?)["'])?[ \t]*\)(?:\{(?P<extra>(?:#fig:|width=)[^{}\n]*)\})?""",
    "tag": rf"<br\s*/?>|<(?P<opened>{_TAGS})>(?=(?s:.{{0,2000}}?)</(?P=opened)>)|</(?:{_TAGS})>",
    "footnote": r"\[\^(?P<foot>[^\]\s]+)\](?P<colon>:)?",
    "address": r"<(?:https?://|mailto:)[^\s<>]+>",
    "path": r"(?:(?<![A-Za-z])[A-Za-z]:|(?<![^\s(（])\.{1,2})\\(?!\\)"
    r"[^\s|<>`$，。；）]*?(?=\*{0,3}(?:[\s|<>`$，。；）]|$))"
    r"|(?<!\S)\\\\\w[\w.-]*\\\w[\w\\.-]*",
    "escape": r"\\[!-/:-@\[-`{-~]",
}
_PIECE = re.compile("|".join(f"(?P<is_{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.MULTILINE)
_LOOKS_LIKE_TEX = re.compile(r"\\[A-Za-z|]|[\^_=<>]|^\s*[A-Za-z]\s*$")


@dataclass(frozen=True)
class Piece:
    kind: str
    typed: str
    line: int
    fields: dict[str, str] = field(default_factory=dict)
    start: int = 0


def take_pieces(text: str) -> tuple[str, list[Piece]]:
    """The Markdown that is left, and the pieces that its marks number."""
    text = re.sub("[\ufdd0-\ufdef]", "", text)
    line_ends = [match.start() for match in re.finditer("\n", text)]
    pieces: list[Piece] = []
    left, at, open_tags = [], 0, list[str]()
    while match := _PIECE.search(text, at):
        kind = next(kind for kind in _KINDS if match[f"is_{kind}"] is not None)
        left.append(text[at : match.start()])
        if not _is_meant(kind, match, open_tags):
            # Only its first sign is passed over, since a piece may begin further on.
            at = match.start() + (2 if match[0][0] == "\\" else 1)
            left.append(text[match.start() : at])
            continue
        at = match.end()
        if kind in ("escape", "address") or (kind == "fence" and match["info"].strip() != "math"):
            left.append(match[0])
            continue
        kind, fields, pattern = _read(kind, match)
        left.append(pattern.replace("\0", f"\ufdd0{len(pieces)}\ufdd1"))
        pieces.append(Piece(kind, match[0], bisect(line_ends, match.start() - 1) + 1, fields, match.start()))
    return "".join([*left, text[at:]]), pieces


def without_comments(text: str) -> str:
    """Each comment is emptied but keeps its lines, so that errors name the same line."""
    text = re.sub("[\ufdd0-\ufdef]", "", text)
    for piece in reversed(take_pieces(text)[1]):
        if piece.typed.startswith("<!--") and not REPLACE.fullmatch(piece.typed):
            empty = "<!--" + "\n" * piece.typed.count("\n") + " -->"
            text = text[: piece.start] + empty + text[piece.start + len(piece.typed) :]
    return text


def _is_meant(kind: str, match: re.Match[str], open_tags: list[str]) -> bool:
    before, after = (
        match.string[match.start() - 1 : match.start()],
        match.string[match.end() : match.end() + 1],
    )
    if kind == "dollar":  # prices stay text
        tex = match["dollar_tex"]
        loose = tex != tex.strip() or before.isdigit() or after.isdigit()
        price = tex[0].isdigit() and (tex[-1].isspace() or after.isdigit()) and "\\" not in tex
        return not price and (not loose or bool(_LOOKS_LIKE_TEX.search(tex)))
    if kind == "brackets":  # \[1\] is how editors write a plain [1]
        return bool(_LOOKS_LIKE_TEX.search(match["brackets_tex"])) or {before, after} <= {"", "\n"}
    if kind == "footnote":
        return f"[^{match['foot']}]:" in match.string
    if kind == "caption" and not match["table"]:  # it stands beside a table
        above = match.string[: match.start()].rstrip().rpartition("\n")[2]
        return "|" in above or bool(re.match(r".*\s*.*\|", match.string[match.end() :]))
    if kind == "target":  # other links are Markdown's own
        start = match.string.rfind("\n", 0, match.start()) + 1
        return bool(
            re.search(r"!\[(?:[^\[\]]|\[[^\[\]]*\])*\]$", match.string[start : match.start()][-2000:])
        )
    if kind == "img":
        return bool(
            re.search(r"""(?i)src=["']?[^"']*\.(png|jpe?g|gif|svg|bmp|webp)\b""", match["attributes"])
        )
    if kind == "tag" and match["opened"]:
        open_tags.append(f"</{match['opened']}>")
    elif kind == "tag" and match[0].startswith("</"):
        return open_tags[-1:] == [match[0]] and bool(open_tags.pop())
    return True


def _read(kind: str, match: re.Match[str]) -> tuple[str, dict[str, str], str]:
    """The piece's kind and fields, and the Markdown around its mark."""
    found = {key: value for key, value in match.groupdict().items() if value is not None}
    if kind in ("dollars", "brackets", "environment", "dollar", "parentheses", "fence"):
        tex = found.get(f"{kind}_tex", found.get("fenced", ""))
        start = match.string.rfind("\n", 0, match.start()) + 1
        if match.string[start : match.end()].lstrip().startswith(">"):
            tex = re.sub(r"\n[ \t]*(>[ \t]?)+", "\n", tex)
        if only := re.fullmatch(rf"\s*\\(?:eq)?ref({GROUP})\s*", tex):
            return "reference", _tex_reference(only[1]), "\0"
        label = rf"\label{{{found[f'{kind}_label']}}}" if f"{kind}_label" in found else ""
        return (
            "inline" if kind in ("dollar", "parentheses") else "display",
            {"tex": tex, "label": label},
            "\0",
        )
    if kind == "tex_reference":
        return "reference", _tex_reference(found["target"]), "\0"
    if kind == "reference":
        return kind, {"kind": found["kind"].replace("tbl", "tab"), "name": found["name"]}, "\0"
    if kind == "img":
        pairs = re.findall(r"""(\w+)=(?:"([^"]*)"|'([^']*)'|(\S+))""", found["attributes"])
        given = {key: unescape("".join(values)) for key, *values in pairs}
        size = f"{given.get('style', '')} width={given.get('width', '')}"
        title = given.get("alt") or given.get("title", "")
        return "picture", {"link": given["src"], "title": title, "extra": size}, "![](\0)"
    if kind == "target":
        link = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", unescape(found.get("angled", found.get("link", ""))))
        return (
            "picture",
            {"link": link, "title": found.get("title", ""), "extra": found.get("extra", "")},
            "(\0)",
        )
    if kind == "footnote":
        return kind, found, "\n\n\0 " if "colon" in found else "\0"
    if kind == "caption":
        return ("table_name", found, "\0") if "table" in found else (kind, {}, "\n\0")
    return kind, {}, "" if kind in ("comment", "definition") else "\0"


def label_name(label: str) -> str:
    """What follows `@eq:` for a TeX label."""
    return re.sub(r"\W+", "-", re.sub("^(eq|fig|tab|sec):", "", label.strip()))


def _tex_reference(group: str) -> dict[str, str]:
    kind = re.match(r"\{(fig|tab|sec):", group)
    return {"kind": kind[1] if kind else "eq", "name": label_name(group[1:-1])}
