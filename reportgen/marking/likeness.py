"""How much of a submission is its author's own, and whether another has the same."""

import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from reportgen.cache import CODE
from reportgen.report import tree
from reportgen.report.content.page import Page
from reportgen.report.notes.note import Note
from reportgen.report.notes.pieces import MARK, take_pieces
from reportgen.wording import catalogue

Runs = frozenset[tuple[str, ...]]
_WORD = re.compile(
    r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+(?:['’.][^\W_\u3400-\u9fff]+)*"
)  # a Chinese character is one
_TOKEN = re.compile(r"""(?s)#[^\n]*|\"{3}.*?\"{3}|'{3}.*?'{3}|"[^"\n]*"|'[^'\n]*'|[\w.]+|\S""")


@dataclass(frozen=True)
class Measure:
    supplied: int  # a run of this many tokens that we or the teacher supplied is not the author's
    run: int  # the length of the runs that are compared
    fewest: int  # runs, below which any two may be alike by chance
    share: float  # of the shorter one's runs


TEXT, CODE_MEASURE = Measure(7, 4, 6, 0.5), Measure(25, 12, 30, 0.7)


@dataclass(frozen=True)
class Work:
    words: int = 0
    text: Runs = frozenset()
    code: Runs = frozenset()

    def shares_with(self, other: "Work") -> bool:
        pairs = (self.text, other.text, TEXT), (self.code, other.code, CODE_MEASURE)
        return any(len(a & b) >= max(how.fewest, how.share * min(len(a), len(b))) for a, b, how in pairs)


def work_of(
    notes: Iterable[Note],
    code: Iterable[str],
    page: Page | None,
    texts: Sequence[str],
    sources: Sequence[str],
) -> Work:
    """`texts` and `sources` are what the teacher gave everyone."""
    known = _our_text() | _all_runs(map(_words, (*texts, _generated(page))), TEXT.supplied)
    own = [part for note in notes for part in _unsupplied(_words(_prose(note.text)), known, TEXT)]
    known = _our_code() | _all_runs(map(_tokens, sources), CODE_MEASURE.supplied)
    written = [part for source in code for part in _unsupplied(_tokens(source), known, CODE_MEASURE)]
    return Work(sum(map(len, own)), _all_runs(own, TEXT.run), _all_runs(written, CODE_MEASURE.run))


def _prose(markdown: str) -> str:
    return MARK.sub(" ", take_pieces(markdown)[0])


def _generated(page: Page | None) -> str:
    if not page:
        return ""
    body = tree.body_of(page.root)
    for note in tree.find(body, "div.note, span.math"):
        note.clear(keep_tail=True)
    return " ".join(body.itertext())


def _words(text: str) -> list[str]:
    """Every number is alike, since each student has other results to copy a sentence around."""
    return ["0" if word[0].isdigit() else word for word in _WORD.findall(text.casefold())]


def _tokens(source: str) -> list[str]:
    """Without comments, and with every name and string alike, since those are what a copier changes."""
    tokens = (token for token in _TOKEN.findall(source) if not token.startswith(("#", '"""', "'''")))
    return [token if keyword.iskeyword(token) or not re.match(r"[\w\"']", token) else "x" for token in tokens]


def _runs(tokens: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    return (tuple(tokens[at : at + length]) for at in range(len(tokens) - length + 1))


def _all_runs(texts: Iterable[Sequence[str]], length: int) -> Runs:
    return frozenset(run for tokens in texts for run in _runs(tokens, length))


def _unsupplied(tokens: list[str], known: Runs, how: Measure) -> list[list[str]]:
    """The stretches between supplied runs."""
    parts: list[list[str]] = [[]]
    covered_to = 0
    for at, token in enumerate(tokens):
        if tuple(tokens[at : at + how.supplied]) in known:
            covered_to = at + how.supplied
        if at >= covered_to:
            parts[-1].append(token)
        elif parts[-1]:
            parts.append([])
    return parts


@cache
def _our_text() -> Runs:
    sentences = (text for (_, message), words in catalogue("zh").items() for text in (message, words))
    starter = (files("reportgen_templates") / "starter/notes.md").read_text(encoding="utf-8")
    return _all_runs(
        (_words(_prose(re.sub(r"%\(\w+\)s", " 0 ", text))) for text in (*sentences, starter)), TEXT.supplied
    )


@cache
def _our_code() -> Runs:
    paths = [CODE / "svm/textbook.py", *Path(str(files("reportgen_examples"))).rglob("*.py")]
    return _all_runs((_tokens(path.read_text(encoding="utf-8")) for path in paths), CODE_MEASURE.supplied)
