"""A Word file to go on editing: numbers, references and contents are fields, and the look is in styles."""

import datetime
import io
import zipfile
from typing import Any

import docx
from docx.document import Document
from docx.text.paragraph import Paragraph

from reportgen.report import pandoc
from reportgen.report.content.page import Page
from reportgen.report.writers.word import equations, styles, tables
from reportgen.report.writers.word.ooxml import TWIPS, elements, insert, value
from reportgen.report.writers.word.pages import Ruler
from reportgen.report.writers.word.text import MARK, Text
from reportgen.report.zipping import repeatable_zip

NUMBERED, UNNUMBERED = 900, 901  # the identifiers of the headings' two numberings
# Without this mode Word opens the file as one of Word 2007. `updateFields` has it count the pages again.
SETTINGS = (
    '<w:characterSpacingControl w:val="compressPunctuation"/><w:updateFields w:val="true"/><w:compat>'
    '<w:compatSetting w:name="compatibilityMode" '
    'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>'
    "</w:compat>"
)


def write(page: Page) -> bytes:
    reference = styles.reference(page)
    ruler = Ruler(reference)
    size = ruler.type_size(reference.styles["Table Text"].style_id)
    text = Text(page, ruler.width, size)
    options = ("--reference-doc=reference.docx", "--syntax-highlighting=monochrome")
    written = pandoc.from_html(text.html, "docx", *options, files={"reference.docx": _saved(reference, {})})
    document = docx.Document(io.BytesIO(written))
    body = document.element.body
    _fill_marks(document, text.marks)
    for table, plan in zip(body.xpath(".//w:tbl"), text.tables, strict=True):
        tables.dress(document, table, plan, ruler.width, size)
    equations.mend(body)
    for picture in body.xpath(".//wp:inline"):  # LibreOffice would add a margin, and push it off the text
        picture.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
    _number_headings(document)
    _fill_contents(document, ruler)
    even_pages = "<w:evenAndOddHeaders/>" * reference.settings.odd_and_even_pages_header_footer
    document.settings.element[:] = elements(even_pages + SETTINGS)
    about = document.core_properties
    about.title, about.author = page.title[:255], page.meta("author")[:255]
    about.created = about.modified = datetime.datetime.combine(page.document.day, datetime.time())
    return _saved(document, text.pictures)


def _saved(document: Document, pictures: dict[bytes, bytes]) -> bytes:
    buffer = io.BytesIO()
    document.save(buffer)
    with zipfile.ZipFile(buffer) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    return repeatable_zip({name: pictures.get(part, part) for name, part in parts.items()})


def _fill_marks(document: Document, marks: list[str]) -> None:
    for run in document.element.body.xpath(".//w:r[contains(w:t, '\U0001fffe')]"):
        paragraph = value(run, "ancestor::w:p[1]")
        for order in (marks[int(number)] for number in MARK.findall(run.text)):
            if order == "new page":
                _break_page(paragraph, document)
            elif order == "unnumbered":
                own = paragraph.get_or_add_pPr().get_or_add_numPr()
                own.get_or_add_ilvl().val, own.get_or_add_numId().val = 0, UNNUMBERED
            else:
                for element in elements(order):
                    run.addprevious(element)
        run.getparent().remove(run)


def _break_page(holder: Any, document: Document) -> None:
    """On the next paragraph, since a break of its own could leave an empty page."""
    if (following := value(holder, "following::w:p[1]")) is not None:
        Paragraph(following, document).paragraph_format.page_break_before = True
    holder.getparent().remove(holder)


def _number_headings(document: Document) -> None:
    """Through the heading styles, unless a school's are numbered already."""
    headings = [document.styles[f"Heading {level}"].element for level in (1, 2)]
    nothing = '<w:numFmt w:val="none"/><w:suff w:val="nothing"/><w:lvlText w:val=""/>'
    flush = '<w:pPr><w:ind w:left="0" w:firstLine="0"/></w:pPr>'
    _add_numbering(document, UNNUMBERED, f'<w:lvl w:ilvl="0">{nothing}{flush}</w:lvl>')
    if value(headings[0], "w:pPr/w:numPr/w:numId[@w:val != '0']") is not None:
        return
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
        f'<w:pStyle w:val="{style.styleId}"/><w:suff w:val="space"/><w:lvlText w:val="{pattern}"/></w:lvl>'
        for level, (style, pattern) in enumerate(zip(headings, ("%1", "%1.%2"), strict=True))
    )
    _add_numbering(document, NUMBERED, levels)
    for level, style in enumerate(headings):
        own = style.get_or_add_pPr().get_or_add_numPr()
        own.get_or_add_ilvl().val, own.get_or_add_numId().val = level, NUMBERED
    # What is based on a heading's style would take its number too.
    for heir in document.styles.element.style_lst:
        if heir.basedOn_val in (style.styleId for style in headings) and heir not in headings:
            heir.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = 0


def _add_numbering(document: Document, name: int, levels: str) -> None:
    scheme, use = elements(
        f'<w:abstractNum w:abstractNumId="{name}">'
        f'<w:multiLevelType w:val="multilevel"/>{levels}</w:abstractNum>'
        f'<w:num w:numId="{name}"><w:abstractNumId w:val="{name}"/></w:num>'
    )
    numbering = document.part.numbering_part.element
    numbering.insert_element_before(scheme, "w:num", "w:numIdMacAtCleanup")
    numbering.insert_element_before(use, "w:numIdMacAtCleanup")


def _fill_contents(document: Document, ruler: Ruler) -> None:
    pages = ruler.pages(document.element.body)
    for instruction in document.element.body.xpath(".//w:instrText[starts-with(., ' PAGEREF ')]"):
        run = instruction.getparent()
        value(run, "following-sibling::w:r/w:t").text = str(pages[instruction.text.split()[1]])
        stops = f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{round(ruler.width * TWIPS)}"/></w:tabs>'
        if len(run.getparent().xpath(".//w:r/w:tab")) > 1:
            after_number = 48 if run.getparent().style == document.styles["toc 2"].style_id else 20
            stops = stops.replace("<w:tabs>", f'<w:tabs><w:tab w:val="left" w:pos="{after_number * TWIPS}"/>')
        insert(run.getparent().get_or_add_pPr(), stops, "spacing ind jc rPr")
