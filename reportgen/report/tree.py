"""The page as a tree of elements, and the few moves that writers make on it."""

import re
from collections.abc import Iterable
from copy import deepcopy
from functools import cache

import lxml.html
from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement

from reportgen.errors import NoteError, ReportError

Content = str | HtmlElement
# What XML forbids, and the noncharacters that writers use as marks.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001fffe\U0001ffff]"
)


def parse(html: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    return lxml.html.document_fromstring(
        _UNPRINTABLE.sub("", html).encode() + b"<i></i>" * (not html.strip()), parser
    )


def serialise(element: HtmlElement) -> str:
    return lxml.html.tostring(element, encoding="unicode", with_tail=False)


def body_of(root: HtmlElement) -> HtmlElement:
    """A copy, without what only a screen shows."""
    body = deepcopy(find(root, "body")[0])
    for element in find(body, "a.numbers, style, script"):
        element.drop_tree()
    return body


def find(root: HtmlElement, selector: str) -> list[HtmlElement]:
    return _selector(selector)(root)


def new(tag: str, *content: Content, **attributes: str) -> HtmlElement:
    element = lxml.html.Element(tag, {key.replace("_", "-"): value for key, value in attributes.items()})
    extend(element, content)
    return element


def extend(element: HtmlElement, content: Iterable[Content]) -> None:
    for item in content:
        if not isinstance(item, str):
            item.tail = None
            element.append(item)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + item
        else:
            element.text = (element.text or "") + item


def content_of(element: HtmlElement, *, take: bool = False) -> list[Content]:
    content = [element.text or "", *(item for child in element for item in (child, child.tail or ""))]
    if take:
        element.text, element[:] = None, []
    return content


def replace(element: HtmlElement, *content: Content) -> None:
    """The content may be taken from inside the element."""
    holder = new("span")
    element.addprevious(holder)
    holder.tail, element.tail = element.tail, None
    element.drop_tree()
    extend(holder, content)
    holder.drop_tag()


def text_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def is_typed(element: HtmlElement) -> bool:
    """Whether it comes from a note."""
    return bool({"data-place", "data-typed"} & set(element.attrib))


def refuse(element: HtmlElement, error: ReportError) -> None:
    """Raises the error at the element's place in a note. In a note that is not strict, it stays as typed."""
    if (typed := element.get("data-typed")) is not None:
        replace(element, typed)
    elif place := element.get("data-place"):
        raise NoteError(place, error)
    else:
        raise error


@cache
def _selector(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")
