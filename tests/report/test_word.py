"""The Word file."""

import io
import re
import shutil
import subprocess
import zipfile

import docx
import pytest
from docx.oxml.ns import qn
from docx.shared import Cm, Pt
from openxml_audit import OpenXmlValidator
from PIL import Image
from pypdf import PdfReader

from reportgen.errors import InputError
from reportgen.report.writers.word.writer import write

NOTE = r"""# Mine
$$\begin{align}a&=|x|^*\\&=\text{准}\end{align}$$ $$b\tag{A}$$ $$\begin{cases}\textbf{a}&\\b&c\end{cases}$$

![Photo](photo.jpg) ![](a.svg)

1. one [site](https://example.org) ==marked== `code`
   - two

> quoted

|a|b|
|-|-|
|![](a.svg)|1<br>2|
"""


@pytest.fixture
def faults(tmp_path):
    """By the schemas of Microsoft's Open XML SDK."""

    def of(content):
        (tmp_path / "_checked.docx").write_bytes(content)
        return [error.description for error in OpenXmlValidator().validate(tmp_path / "_checked.docx").errors]

    return of


@pytest.fixture
def pictured(noted, tmp_path):
    sideways = Image.Exif()
    sideways[274] = 6
    Image.new("RGB", (80, 40)).save(tmp_path / "photo.jpg", exif=sideways)
    (tmp_path / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>')
    return lambda *sections, **settings: write(noted(NOTE, *sections, **settings))


@pytest.fixture(scope="module")
def report(sonar):
    return docx.Document(sonar / "report.docx")


def fields(element):
    return [text.strip() for text in element.xpath(".//w:instrText/text()")]


def test_the_xml_is_valid(sonar, awkward, pictured, faults):
    assert faults((sonar / "report.docx").read_bytes()) == []
    assert faults(write(awkward)) == []
    assert faults(pictured("cover", "contents", lang="zh")) == []


def test_the_validator_can_fail(report, faults, sonar):
    damaged, buffer = docx.Document(sonar / "report.docx"), io.BytesIO()
    table = damaged.element.body.xpath("w:tbl")[0]
    table.append(table.tblPr)
    damaged.save(buffer)
    assert faults(buffer.getvalue())


def test_equations_captions_and_references_are_native(report):
    body = report.element.body
    assert len(body.xpath(".//m:oMathPara")) == fields(body).count(r"SEQ Equation \* ARABIC") == 12
    assert len(body.xpath(".//m:oMath")) > 100
    assert fields(body).count(r"SEQ Figure \* ARABIC") == len(report.inline_shapes) == 16
    assert (
        fields(body).count(r"SEQ Table \* ARABIC") == len(body.xpath("w:tbl[w:tr/w:trPr/w:tblHeader]")) == 13
    )
    targets = {field.split()[1] for field in fields(body) if "REF" in field}
    assert len(targets) > 50
    assert targets <= set(body.xpath(".//w:bookmarkStart/@w:name"))
    assert len(body.xpath(".//w:fldChar[@w:fldCharType='begin']")) == len(
        body.xpath(".//w:fldChar[@w:fldCharType='end']")
    )
    assert fields(report.sections[0].footer.part.element) == ["PAGE"]


def test_the_contents_are_filled_in_and_headings_have_styles(report):
    entries = [one.text.split("\t") for one in report.paragraphs if one.style.name.startswith("toc")]
    headings = [one.text for one in report.paragraphs if one.style.name in ("Heading 1", "Heading 2")]
    assert [entry[-2] for entry in entries] == headings[1:]
    assert entries[0] == ["1", "Aim and tasks", "3"]
    assert fields(report.element.body)[0].startswith("TOC")


def test_the_contents_are_near_the_pages_that_libreoffice_counts(report, sonar, tmp_path, lacking):
    if not shutil.which("soffice"):
        lacking("LibreOffice")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--convert-to", "pdf", "--outdir", tmp_path, sonar / "report.docx"], check=True
    )
    sheets = [sheet.extract_text() for sheet in PdfReader(tmp_path / "report.pdf").pages]
    assert "¿" not in "".join(sheets)
    for *number, title, page in (
        one.text.split("\t") for one in report.paragraphs if one.style.name == "toc 1"
    ):
        heading = rf"(?m)^{''.join(number)} *{re.escape(title)} *$"
        actual = next(at for at, sheet in enumerate(sheets[2:], 3) if re.search(heading, sheet))
        assert abs(actual - int(page)) <= 1


def test_pictures_are_sharp_and_upright(report, pictured):
    def pixels(document, shape):
        name = shape._inline.graphic.graphicData.pic.blipFill.blip.embed
        return Image.open(io.BytesIO(document.part.related_parts[name].blob)).size

    assert min(pixels(report, shape)[0] / shape.width.inches for shape in report.inline_shapes) > 290
    own = docx.Document(io.BytesIO(pictured()))
    assert pixels(own, own.inline_shapes[0]) == (40, 80)


def test_a_chinese_file_has_the_usual_fonts_and_form(pictured):
    document = docx.Document(io.BytesIO(pictured("cover", lang="zh", author="王喆")))
    (usual,) = document.styles.element.xpath("w:docDefaults/w:rPrDefault/w:rPr")
    assert (usual.rFonts.ascii, usual.rFonts.get(qn("w:eastAsia")), usual.sz.val) == (
        "Times New Roman",
        "宋体",
        Pt(12),
    )
    assert document.styles["Heading 1"].element.xpath(".//w:rFonts/@w:eastAsia") == ["黑体"]
    assert document.styles["Body Text"].element.xpath(".//w:ind/@w:firstLineChars") == ["200"]
    form = {row.cells[0].text: row.cells[1].text for row in document.tables[0].rows}
    assert (form["姓名"], form["学号"]) == ("王喆", "")


@pytest.fixture
def school(tmp_path):
    """As a Chinese Word saves one: short identifiers, a cover section, and a crest in the header."""
    Image.new("RGB", (30, 30), "red").save(tmp_path / "crest.png")
    template = docx.Document()
    template.add_paragraph("Sample text")
    template.sections[0].header.paragraphs[0].text = "Our school"
    template.sections[0].header.paragraphs[0].add_run().add_picture(str(tmp_path / "crest.png"))
    template.add_section().left_margin = Cm(5)
    template.styles["Heading 1"].font.name = "Arial"
    for name in ("Body Text", "Caption"):
        template.styles[name].delete()
    for old, new in (("Normal", "a"), ("Heading1", "1")):
        for element in template.styles.element.iter():
            for key in (qn("w:val"), qn("w:styleId")):
                if element.get(key) == old and element.tag != qn("w:name"):
                    element.set(key, new)
    template.save(tmp_path / "_school.docx")
    return tmp_path / "_school.docx"


def test_a_schools_template_gives_styles_margins_and_header(pictured, school, faults):
    written = pictured("contents", "kernels", own={"word_template": school})
    assert faults(written) == []
    document = docx.Document(io.BytesIO(written))
    (section,) = document.sections
    assert section.left_margin.cm == pytest.approx(5, abs=0.01)
    assert section.header.paragraphs[0].text == "Our school"
    assert [part.blob for part in section.header.part.related_parts.values()] == [
        (school.parent / "crest.png").read_bytes()
    ]
    assert fields(section.footer.part.element) == ["PAGE"]
    assert next(one for one in document.paragraphs if one.text == "Questions").style.font.name == "Arial"
    assert document.styles["Body Text"].base_style.name == "Normal"
    assert "Sample text" not in [one.text for one in document.paragraphs]
    room = section.page_width - section.left_margin - section.right_margin
    assert max(shape.width for shape in document.inline_shapes) <= 1.001 * room
    assert max(sum(column.width for column in table.columns) for table in document.tables) <= 1.001 * room


def test_the_zip_holds_the_word_file_and_its_template(here, draft, school):
    draft(format="docx", word_template=school, zip=True)
    with zipfile.ZipFile("out/report.zip") as archive:
        assert archive.read("report.docx") == (here / "out/report.docx").read_bytes()
        packed, given = (
            zipfile.ZipFile(one) for one in (io.BytesIO(archive.read("word_template.docx")), school)
        )
        assert re.findall(b'styleId="(.*?)"', packed.read("word/styles.xml")) == re.findall(
            b'styleId="(.*?)"', given.read("word/styles.xml")
        )
        assert 'word_template = "word_template.docx"' in archive.read("report.toml").decode()


def test_a_template_that_is_no_word_file_is_refused_at_once(here, draft):
    (here / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(InputError, match=r"old\.doc is not a \.docx file"):
        draft(format="docx", word_template="old.doc")
    assert not (here / "out").exists()
