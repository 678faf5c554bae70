"""HTML, both PDFs and Word hold the same sentences, numbers, figures and tables.

Each is read back by a library of its own, and compared with what a browser would show of the HTML.
"""

import io
import re
import unicodedata

import docx
import lxml.html
import pytest
from docx.oxml.ns import qn
from pypdf import PdfReader

from reportgen.report.writers import html, typst, weasyprint
from reportgen.report.writers.word import writer as word

NOTE = "My own **view**, with $x^2$ and 96.5% in @fig:kernels.\n\n- 第一点。\n\nmine|score\n-|-\nrbf|0.912"


def squeezed(text):
    """Without what depends on where lines break."""
    return re.sub(r"[\s\xad\u200b‐-]", "", unicodedata.normalize("NFKC", text))


@pytest.fixture(scope="module", params=["en", "zh"])
def document(request, composed, sonar_results, tmp_path_factory):
    notes = tmp_path_factory.mktemp("notes")
    (notes / "conclusions.md").write_text(NOTE, encoding="utf-8")
    return composed(sonar_results, {"notes": notes}, lang=request.param, author="A Student")


@pytest.fixture(scope="module")
def shown(document):
    """The HTML, with a bar for each formula: they are compared apart."""
    body = lxml.html.fromstring(html.write(document).decode()).body
    for link in body.cssselect("a.numbers"):
        link.drop_tree()
    for formula in body.cssselect("math"):
        formula[:], formula.text = [], "¦"
    return body


def passages(shown):
    """Each sentence, caption and table row, split at its formulas."""
    blocks = shown.cssselect("p, li, h1, h2, h3, figcaption, .caption, tbody tr, th, .line")
    texts = (block.text_content() for block in blocks)
    texts = (
        re.sub(r"^[\d.]+ ", "", text) if block.tag in ("h2", "h3") else text
        for block, text in zip(blocks, texts, strict=True)
    )
    return [
        squeezed(part)
        for text in texts
        for part in re.split(r"¦|(?<=[a-z)]\.) |(?<=。)", text)
        if part.strip()
    ]


def missing(wanted, text):
    """A page's end may fall once inside a passage."""
    return [
        one
        for one in wanted
        if one not in text
        and not any(
            one[:at] in text and one[at:] in text
            for at in range(1, len(one))
            if len(one) > 12 and _breaks_at(one, at, text)
        )
    ]


def _breaks_at(passage, at, text):
    return re.search(f"{re.escape(passage[:at])}[^\f]*\f[^\f]*{re.escape(passage[at:])}", text)


@pytest.mark.parametrize("engine", [typst, weasyprint], ids=["typst", "weasyprint"])
def test_a_pdf_holds_what_the_html_does(request, document, shown, engine):
    if engine is weasyprint:
        request.getfixturevalue("weasyprint")
    pdf = PdfReader(io.BytesIO(engine.write(document)))
    text = "\f".join(squeezed(sheet.extract_text()) for sheet in pdf.pages)
    assert len(passages(shown)) > 500
    assert missing(passages(shown), text) == []
    for svg in document.drawings.values():
        labels = lxml.html.fromstring(svg.decode()).xpath("//text[not(*)]/text()")
        assert [label for label in labels if squeezed(label) not in text] == []

    def tagged(node, kind):
        node = node.get_object()
        if isinstance(node, list):
            return sum(tagged(child, kind) for child in node)
        return (
            (node.get("/S") == kind) + tagged(node["/K"], kind)
            if isinstance(node, dict) and "/K" in node
            else 0
        )

    root = pdf.root_object["/StructTreeRoot"]
    assert tagged(root, "/Table") == len(shown.cssselect("table"))
    figures, formulas = len(shown.cssselect("img")), len(shown.cssselect("math"))
    if engine is typst:
        assert (tagged(root, "/Figure"), tagged(root, "/Formula")) == (figures, formulas)
    else:
        assert tagged(root, "/Figure") == figures + formulas


def test_word_holds_what_the_html_does_and_no_more(document, shown):
    written = docx.Document(io.BytesIO(word.write(document)))
    body = written.element.body

    def text_of(element):
        return squeezed(
            "".join(
                "¦" if one.tag == qn("m:oMath") else one.text for one in element.xpath(".//w:t | .//m:oMath")
            )
        )

    tables = [table for table in written.tables if not table._tbl.xpath(".//m:oMathPara")]
    assert [[text_of(cell) for cell in table._tbl.xpath(".//w:tc")] for table in tables] == [
        [squeezed(cell.text_content()) for cell in table.cssselect("td, th")]
        for table in shown.cssselect("table")
    ]
    assert body.xpath(".//wp:docPr/@descr") == [image.get("alt") for image in shown.cssselect("img")]
    # Word numbers its headings itself, and its contents have page numbers.
    plain = lxml.html.fromstring(lxml.html.tostring(shown))
    for element in plain.cssselect("nav a, h2 .number, h3 .number"):
        element.drop_tree()
    for entry in body.xpath("w:p[starts-with(w:pPr/w:pStyle/@w:val, 'TOC') and .//w:instrText]"):
        body.remove(entry)
    assert text_of(body) == squeezed(plain.text_content())


def test_the_comparison_can_fail(shown):
    wanted = passages(shown)
    text = "".join(wanted)
    assert missing(wanted, text) == []
    assert missing(wanted, text.replace("96.5%", "96.6%"))
