"""The file that gives pandoc its styles, margins, header and footer: ours, or a school's with ours added."""

import io
import zipfile
from copy import deepcopy
from pathlib import Path
from typing import Any

import docx
from docx.document import Document
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from lxml.etree import XMLSyntaxError

from reportgen.errors import InputError
from reportgen.report.content.page import Page
from reportgen.report.writers.word.ooxml import elements, field, value
from reportgen.report.zipping import repeatable_zip
from reportgen.wording import tr

PAPERS = {"A4": (Mm(210), Mm(297)), "Letter": (Pt(612), Pt(792))}
MARGIN = Pt(72)
LARGEST = 100 * 2**20  # unpacked


def open_template(path: Path) -> Document:
    try:
        with zipfile.ZipFile(path) as package:
            if sum(entry.file_size for entry in package.infolist()) > LARGEST:
                raise InputError(
                    tr("{} holds over {} MB. Delete its text and pictures.", path, LARGEST >> 20)
                )
            parts = {name: package.read(name) for name in package.namelist()}
        # A .dotx differs in this name alone.
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
            b".template.main", b".document.main"
        )
        return docx.Document(io.BytesIO(repeatable_zip(parts)))
    except OSError as error:
        raise InputError(tr("cannot read {}: {}. Check --word-template.", path, error.strerror)) from None
    except (zipfile.BadZipFile, OpcError, XMLSyntaxError, KeyError, ValueError):
        raise InputError(
            tr("{} is not a .docx file, or is damaged. In Word, save it again as .docx.", path)
        ) from None


def emptied(path: Path) -> bytes:
    """The template without its text, or the names of those who wrote it."""
    document, stream = open_template(path), io.BytesIO()
    _keep_last_section(document)
    document.core_properties.author = document.core_properties.last_modified_by = ""
    document.save(stream)
    with zipfile.ZipFile(stream) as package:
        return repeatable_zip({name: package.read(name) for name in package.namelist()})


def reference(page: Page) -> Document:
    try:
        ours = parse_xml(page.style("word.xml").strip())
    except XMLSyntaxError as error:
        raise InputError(tr("styles/word.xml is not valid XML: {}.", error)) from None
    if page.own.word_template:
        document = open_template(page.own.word_template)
        _keep_last_section(document)
        _add_missing(document.styles.element, ours)
    else:
        document = docx.Document()
        document.styles.element[:] = list(ours)
        for numbering in document.part.numbering_part.element[:]:  # of styles that are gone
            numbering.getparent().remove(numbering)
        _set_page(document, page)
    section = document.sections[-1]
    for side, length in zip(
        ("page_width", "page_height"), PAPERS[page.document.presentation.paper], strict=True
    ):
        setattr(section, side, getattr(section, side) or length)
    for side in ("left", "right", "top", "bottom"):
        if getattr(section, f"{side}_margin") is None:
            setattr(section, f"{side}_margin", MARGIN)
    _number_pages(document)
    return document


def _set_page(document: Document, page: Page) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = PAPERS[page.document.presentation.paper]
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = MARGIN
    section.different_first_page_header_footer = True
    section.header.paragraphs[0].text = page.title


def _keep_last_section(document: Document) -> None:
    """A school's cover and sample text go. Its last section is the one for running text."""
    body = document.element.body
    last = body.get_or_add_sectPr()
    for earlier in reversed(body.xpath(".//w:pPr/w:sectPr")):
        for link in earlier.xpath("w:headerReference | w:footerReference"):
            if not any(
                (own.tag, own.get(qn("w:type"))) == (link.tag, link.get(qn("w:type"))) for own in last
            ):
                last.insert(0, link)  # it was "the same as previous"
    body.clear_content()


def _add_missing(theirs: Any, ours: Any) -> None:
    """Styles are matched by name, since a Chinese Word gives them identifiers such as "a" and "1"."""

    def name_of(style: Any) -> str:
        return (style.name_val or "").lower()

    known = {name_of(style): style.styleId for style in theirs.style_lst}
    taken = set(known.values())
    own = {
        style.styleId: known.get(name_of(style), style.styleId + "0" * (style.styleId in taken))
        for style in ours.style_lst
    }
    for style in map(deepcopy, ours.style_lst):
        if name_of(style) not in known:
            style.styleId = own[style.styleId]
            for link in style.xpath("w:basedOn | w:next"):
                link.set(qn("w:val"), own[link.get(qn("w:val"))])
            theirs.append(style)


def _number_pages(document: Document) -> None:
    section = document.sections[-1]
    for part in (section.header, section.footer):
        if (
            not part.is_linked_to_previous
            and value(
                part.part.element,
                ".//w:instrText[contains(., 'PAGE')] | .//w:fldSimple[contains(@w:instr, 'PAGE')]",
            )
            is not None
        ):
            return
    last = section.footer.paragraphs[-1:]
    paragraph = last[0] if last and not last[0].runs else section.footer.add_paragraph()
    paragraph.style, paragraph.alignment = document.styles["Footer"], 1
    (element,) = section.footer.part.element.xpath("w:p[last()]")
    element.extend(elements(field("PAGE", "1")))
