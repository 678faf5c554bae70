"""Small pieces of WordprocessingML."""

from typing import Any
from xml.sax.saxutils import escape

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

TWIPS = 20  # in a point


def elements(markup: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{markup}</w:body>"))


def value(element: Any, path: str) -> Any:
    return next(iter(element.xpath(path)), None)


def insert(parent: Any, markup: str, before: str) -> None:
    """Replaces a property. The schema fixes their order, so `before` names those that must follow it."""
    (element,) = elements(markup)
    for old in parent.findall(element.tag):
        parent.remove(old)
    later = {qn(f"w:{name}") for name in before.split()}
    parent.insert(next((at for at, child in enumerate(parent) if child.tag in later), len(parent)), element)


def run(text: str) -> str:
    return f'<w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r>' if text else ""


TAB = "<w:r><w:tab/></w:r>"
END_FIELD = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def begin_field(instruction: str) -> str:
    return (
        '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
        f'<w:r><w:instrText xml:space="preserve"> {escape(instruction)} </w:instrText></w:r>'
        '<w:r><w:fldChar w:fldCharType="separate"/></w:r>'
    )


def field(instruction: str, shown: str) -> str:
    return begin_field(instruction) + run(shown) + END_FIELD
