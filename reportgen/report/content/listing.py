"""Source code as highlighted HTML."""

from itertools import groupby

from lxml.html import HtmlElement
from markupsafe import Markup, escape

# The kinds of token that styles/code.css tells apart. The first match wins.
CLASSES = {
    "Token.Keyword": "k",
    "Token.Operator.Word": "k",
    "Token.Comment": "c",
    "Token.Literal.String": "s",
    "Token.Name.Function": "f",
    "Token.Name.Class": "f",
}


def highlight(source: str, language: str = "python") -> Markup:
    """A `<pre>` with a block for each line. Code in an unknown language is left plain."""
    from pygments.lexers import TextLexer, get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language or "text", tabsize=4)
    except ClassNotFound:
        lexer = TextLexer(tabsize=4)
    lines = [""]
    for name, tokens in groupby(lexer.get_tokens(source.rstrip()), lambda token: _class(str(token[0]))):
        for index, piece in enumerate("".join(text for _, text in tokens).split("\n")):
            if index:
                lines.append("")
            lines[-1] += (
                f'<span class="{name}">{escape(piece)}</span>' if name and piece else str(escape(piece))
            )
    # The line ends stay, so that copied code keeps its blank lines.
    body = "".join(f'<span class="line">{line}\n</span>' for line in lines[:-1])
    return Markup(f'<pre class="code" data-language="{escape(lexer.aliases[0])}">{body}</pre>')


def _class(token: str) -> str:
    return next((name for kind, name in CLASSES.items() if token.startswith(kind)), "")


def tokens_of(listing: HtmlElement) -> list[list[tuple[str, str]]]:
    """For each line of a `<pre>`, the class and the text of its pieces."""
    lines: list[list[tuple[str, str]]] = [[]]
    for text in listing.xpath(".//text()"):
        kind = "" if text.is_tail else text.getparent().get("class", "")
        for index, piece in enumerate(text.replace("\r", "").expandtabs(4).split("\n")):
            if index:
                lines.append([])
            if piece:
                lines[-1].append((kind if kind in CLASSES.values() else "", piece))
    used = [at for at, line in enumerate(lines) if line] or [0]
    return lines[used[0] : used[-1] + 1]
