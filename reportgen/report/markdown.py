"""The Markdown of notes: CommonMark without HTML, with tables, formulas and `{{ name }}`."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath.index import dollarmath_plugin

PLACEHOLDER = re.compile(r"\{\{([^{}\n]+)\}\}")
# CommonMark ends bold text after punctuation only if a space follows, and Chinese has no spaces.
_CHINESE_BOLD = re.compile(r"\*\*([“（《【][^*\n]*[^*\s]|[^*\s][^*\n]*[：。，；！？、”）》】])\*\*")


class _Parser(MarkdownIt):
    """Links are kept as written. `notes` judges them, and says what is wrong with one."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


@cache
def parser() -> MarkdownIt:
    markdown = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # As in Pandoc, a formula's dollars hug it and touch no digit, so prices stay text.
    markdown.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    markdown.block.ruler.before("html_block", "comment", _comment_block, {"alt": ["paragraph"]})
    for rule in (_comment, _placeholder, _chinese_bold):
        markdown.inline.ruler.before("emphasis", rule.__name__, rule)
    return markdown


def _comment_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Whole lines of comment, which may hold blank lines."""
    start = state.bMarks[first] + state.tShift[first]
    close = state.src.find("-->", start) if state.src.startswith("<!--", start) else -1
    if close < 0 or state.is_code_block(first):
        return False
    last = first + state.src.count("\n", start, close)
    if last >= end or state.src[close + 3 : state.eMarks[last]].strip():
        return False
    if not silent:
        state.line = last + 1
    return True


def _comment(state: StateInline, silent: bool) -> bool:
    close = state.src.find("-->", state.pos, state.posMax) if state.src.startswith("<!--", state.pos) else -1
    if close >= 0:
        state.pos = close + 3
    return close >= 0


def _placeholder(state: StateInline, silent: bool) -> bool:
    match = PLACEHOLDER.match(state.src, state.pos, state.posMax)
    if match:
        if not silent:
            state.push("placeholder", "", 0).content = match[1]
        state.pos = match.end()
    return bool(match)


def _chinese_bold(state: StateInline, silent: bool) -> bool:
    match = _CHINESE_BOLD.match(state.src, state.pos, state.posMax)
    if match:
        if not silent:
            limit = state.posMax
            state.push("strong_open", "strong", 1)
            state.pos, state.posMax = match.span(1)
            state.md.inline.tokenize(state)
            state.push("strong_close", "strong", -1)
            state.posMax = limit
        state.pos = match.end()
    return bool(match)
