"""The Markdown that is left of a note: CommonMark without HTML, read as people really type it."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reportgen.report.notes.pieces import MARK, Piece, take_pieces

# Marks that only steer the parser: a letter of no width, the ends of highlighted text, and a plain asterisk.
LETTER, HIGHLIGHT, END_HIGHLIGHT, STAR = map(chr, range(0xFDD2, 0xFDD6))
_HAN = "\u3000-\u303f\u3400-\u9fff\uff00-\uffef"
_FENCE = r"(?ms)(^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t>]*\2|\Z))"
_EMPHASIS = re.compile(
    r"\\.|(?P<times>(?<=[A-Za-z\d)\]])\*{1,2}(?=[A-Za-z\d(])|(?<=\b[A-Za-zα-ω])\*(?!\*)|(?<=["
    + _HAN
    + r"][A-Za-zα-ω])\*(?!\*))"
    rf"|(?<!\*)(?P<sign>\*{{1,3}}|~~|(?<![A-Za-z\d=])==)(?P<text>[^\s*=](?:[^*\n]*?[^\s*\\])??)"
    rf"(?P<space>(?<=[{_HAN}]) +)?(?P=sign)(?!\*)"
)
_AS_TYPED = (
    (r"(?m)^[ \t]*[•●▪·\uf0b7][ \t\u3000]+", "- "),  # Word's bullets
    (r"(?m)^(?:\u3000+|(?=\d+[、）]|（\d+）|[一二三四五六七八九十]+、))", "\n"),  # a paragraph to a line
    (r"(?m)^(#{1,6})(?=[\u3400-\u9fff])", r"\1 "),
    (r"(?m)^([ \t>]*[-*+] )\[ \]", r"\1☐"),
    (r"(?m)^([ \t>]*[-*+] )\[[xX]\]", r"\1☑"),
    (r"(?m)^(> ?)\[!([A-Z]+)\]", lambda match: f"{match[1]}**{match[2].title()}.**"),
)


class _Parser(MarkdownIt):
    """Links are kept as written, and judged later."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


@cache
def parser() -> MarkdownIt:
    return _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])


def parse(text: str) -> tuple[list[Token], list[Piece]]:
    left, pieces = take_pieces(text)
    parts = re.split(_FENCE, left)  # prose, a fence, its ticks, and so on
    source = "".join(part if at % 3 else _tolerant(part, left) for at, part in enumerate(parts) if at % 3 < 2)
    tokens = list(_blocks(source, pieces))
    for token in tokens:
        _join_chinese_lines(token.children or [])
    return tokens, pieces


def as_typed(marked: str, pieces: Sequence[Piece]) -> str:
    unsteered = marked.translate({ord(LETTER): "", ord(HIGHLIGHT): "==", ord(END_HIGHLIGHT): "=="})
    return MARK.sub(lambda mark: pieces[int(mark[1])].typed, unsteered).replace(STAR, "*")


def _tolerant(prose: str, whole: str) -> str:
    def definition(match: re.Match[str]) -> str:
        """`[1]: Zhou 2016` would vanish as the address of a link that nothing uses."""
        used = whole.count(f"[{match[1]}]") > 1 and re.match(
            r"https?:|\S+\.(png|jpe?g|gif|svg)\b", match[2], re.I
        )
        return match[0] if used else f"\n\\{match[0].lstrip()}"

    for pattern, replacement in _AS_TYPED:
        prose = re.sub(pattern, replacement, prose)
    prose = re.sub(r"(?m)^ {0,3}\[([^\]\n]+)\]:[ \t]*(.*)", definition, prose)
    return _EMPHASIS.sub(_emphasis, prose)


def _emphasis(match: re.Match[str]) -> str:
    if match["times"]:  # as in 2*3*4, x**2 and w*
        return STAR * len(match[0])
    if not match["sign"]:
        return match[0]
    # CommonMark ends bold text after punctuation only if a space follows, and Chinese has no spaces.
    ends = (
        (HIGHLIGHT, END_HIGHLIGHT)
        if match["sign"] == "=="
        else (match["sign"] + LETTER, LETTER + match["sign"])
    )
    return f"{ends[0]}{match['text']}{ends[1]}{match['space'] or ''}"


def _blocks(source: str, pieces: list[Piece]) -> Iterator[Token]:
    lines = source.split("\n")
    for token in parser().parse(source):
        if token.type == "code_block" and _is_prose(token.content, pieces):
            yield from _blocks(textwrap.dedent(token.content).lstrip(" \t"), pieces)
            continue
        if token.type == "tr_open" and token.map:
            token.meta["source"] = lines[token.map[0]]  # since Markdown drops the cells past the header's
        yield token


def _is_prose(indented: str, pieces: Sequence[Piece]) -> bool:
    """People indent a paragraph as they would in Word."""
    kinds = {pieces[int(number)].kind for number in MARK.findall(indented)}
    sentence = re.search(rf"(?m)^[^#\n]*(\w[.!?]|[。！？：；])$|^[^#\n\"'=]*[{_HAN}]", indented)
    return bool(sentence or kinds & {"value", "inline", "display", "reference", "picture"})


def _join_chinese_lines(tokens: Sequence[Token]) -> None:
    """A line end reads as a space, which Chinese does not want."""
    written = [token for token in tokens if token.content or token.type == "softbreak"]
    for before, token, after in zip(written, written[1:], written[2:], strict=False):
        edges = before.content.strip(LETTER)[-1:], after.content.strip(LETTER)[:1]
        ends = [end for end in edges if token.type == "softbreak" and end]
        wide = [end for end in ends if unicodedata.east_asian_width(end) in "WF" or end in "“”"]
        has_chinese = any(end not in "“”" for end in wide)
        if has_chinese and (len(wide) == 2 or unicodedata.category(wide[0]).startswith("P")):
            token.type = "text"
