"""What a reader sees in a PDF, a page of HTML or a Word file, in forms that can be compared."""

import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from itertools import islice
from os.path import commonprefix
from typing import Any

import numpy as np
from lxml.html import HtmlElement

from reportgen.data.naming import clean
from reportgen.report import tree
from reportgen.report.pictures import Picture
from reportgen.wording import tr

PASSAGES, AROUND = 3, 30
MOST_WORD_BYTES = 100 * 2**20
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_BLOCKS = "h1, h2, h3, h4, h5, h6, p, li, tr, figcaption, div.caption, div.equation, span.line"


class UnreadableError(Exception):
    pass


@contextmanager
def _pages(content: bytes) -> Iterator[Any]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as pdf:
            yield pdf
    except pypdfium2.PdfiumError:
        raise UnreadableError from None


def pdf_lines(content: bytes) -> list[str]:
    with _pages(content) as pdf:
        texts = [page.get_textpage().get_text_range() for page in pdf]
    return [line for text in texts for line in map(clean, text.splitlines()) if line]


def pages_that_differ(first: bytes, second: bytes) -> list[int]:
    """Text can be right under a picture of other text."""
    with _pages(first) as theirs, _pages(second) as ours:
        numbers = [len(ours) + 1] * (len(theirs) != len(ours))
        for number, (one, other) in enumerate(zip(theirs, ours, strict=False), 1):
            numbers += [number] * (not _look_alike(one, other))
    return sorted(numbers)


def _look_alike(*pages: Any) -> bool:
    if not np.allclose(pages[0].get_size(), pages[1].get_size(), atol=0.01):
        return False
    a, b = (page.render(grayscale=True).to_numpy().astype(np.int16) for page in pages)
    return bool(a.shape == b.shape and np.count_nonzero(np.abs(a - b) > 80) < 4)


def html_root(content: bytes) -> HtmlElement:
    return tree.parse(content.decode(errors="replace").replace("\r\n", "\n"))


def html_lines(root: HtmlElement) -> list[str]:
    body = tree.body_of(root) if tree.find(root, "body") else root
    for cell in tree.find(body, "td, th"):
        cell.tail = " "
    lines = [clean(block.text_content()) for block in tree.find(body, _BLOCKS)]
    length = f"({len(letters(body.text_content()))})"  # for text outside any block
    return [*filter(None, lines), length]


def same_markup(first: HtmlElement, second: HtmlElement) -> bool:
    """Apart from the fonts, and from what another system rounds otherwise."""
    drawings = []
    for root in (first, second):
        for style in tree.find(root, "style#fonts"):
            style.text = re.sub(r"base64,[\w+/=]+", "", style.text or "")
        for link in tree.find(root, "a.numbers[href^='data:text/csv']"):
            link.set("href", "")
        drawings.append(
            [
                Picture.of(image.attrib.pop("src")).data
                for image in tree.find(root, "img[src^='data:image/svg']")
            ]
        )
    return tree.serialise(first) == tree.serialise(second) and all(map(same_drawing, *drawings))


def same_drawing(first: bytes, second: bytes) -> bool:
    """Its fonts and inner pictures are compressed, and its identifiers hashed, which varies by system."""
    texts = [
        re.sub(
            r'base64,[\w+/=\s]+|(?<=[#"])(?:[pm]|image)[0-9a-f]{10}\b|\r', "", one.decode(errors="replace")
        )
        for one in (first, second)
    ]
    words = [re.findall(r"(?s)<text.*?>(.*?)</text>", text) for text in texts]
    a, b = (np.array(_NUMBER.findall(text), dtype=float) for text in texts)
    shapes = [_NUMBER.sub("", text).replace("-", "") for text in texts]
    return words[0] == words[1] and shapes[0] == shapes[1] and bool(np.allclose(a, b, atol=0.05))


def word_text(content: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package, package.open("word/document.xml") as part:
            xml = part.read(MOST_WORD_BYTES).decode(errors="replace")
    except (zipfile.BadZipFile, KeyError):
        raise UnreadableError from None
    # The page numbers in the contents are estimates, which depend on the template.
    text = re.sub(r"(?s)<w:sdt>.*?</w:sdt>", "", xml)
    return "".join(re.findall(r"<[wm]:t(?: [^>]*)?>([^<]*)", text))


def letters(text: str) -> str:
    return "".join(re.findall(r"\w", unicodedata.normalize("NFKC", text)))


def lacking_numbers(root: HtmlElement, text: str) -> list[str]:
    """The numbers in the page's paragraphs and tables that the text has too few of."""
    body = tree.body_of(root)
    for element in tree.find(body, "span.math, div.note, pre, p.work"):  # there a number may break over lines
        element.clear(keep_tail=True)
    blocks = (block.text_content() for block in tree.find(body, "p, td"))
    wanted = Counter(number for block in blocks for number in _NUMBER.findall(block))
    return list(wanted - Counter(_NUMBER.findall(text)))


def passages(name: str, theirs: list[str], ours: list[str]) -> Iterator[str]:
    """The first places where two texts part."""
    changes = (one for one in SequenceMatcher(None, theirs, ours).get_opcodes() if one[0] != "equal")
    for _, *spans in islice(changes, PASSAGES):
        found, right = " ".join(theirs[spans[0] : spans[1]]), " ".join(ours[spans[2] : spans[3]])
        start = max(0, len(commonprefix([found, right])) - AROUND)  # noqa: RUF071
        yield (
            tr(
                "{} says '{}', where the results give '{}'",
                name,
                found[start:][: 3 * AROUND],
                right[start:][: 3 * AROUND],
            )
        )
