"""The report on paper, by both engines."""

import io
import re
import string
import tempfile

import numpy as np
import pdfplumber
import pytest
from PIL import Image
from pypdf import PdfReader

from reportgen import build, render
from reportgen.errors import InputError, ReportError
from reportgen.report.writers import typst
from reportgen.report.writers import weasyprint as weasyprint_writer
from reportgen.spec import BUILTIN_DATASETS

MARGIN, TOP, BOTTOM = 72, 64, 60  # around the text; the running head and the page number lie outside


@pytest.fixture(params=["typst", "weasyprint"])
def engine(request):
    if request.param == "weasyprint":
        request.getfixturevalue("weasyprint")
    return {"typst": typst, "weasyprint": weasyprint_writer}[request.param].write


def pages(pdf):
    return pdfplumber.open(io.BytesIO(pdf)).pages


def text_of(pdf):
    return "\n".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(pdf)).pages)


def beyond_the_edge(pdf):
    """Punctuation may hang a little into the margin."""
    return [
        (sheet.page_number, char["text"])
        for sheet in pages(pdf)
        for char in sheet.chars
        if char["text"].strip() and (char["x0"] < MARGIN - 8 or char["x1"] > sheet.width - MARGIN + 8)
    ]


def largest_gap(sheet):
    """The tallest stretch of the text area without ink, as a share of that area."""
    ink = (np.asarray(sheet.to_image(resolution=72).original.convert("L")) < 250).any(axis=1)[TOP:-BOTTOM]
    return np.diff(np.flatnonzero([True, *ink, True])).max() / len(ink)


def test_sonar_pdf_is_a_tagged_bookmarked_a4_paper(sonar):
    pdf = PdfReader(sonar / "report.pdf")
    assert 16 <= len(pdf.pages) <= 22
    assert (sonar / "report.pdf").stat().st_size < 3e6
    assert [round(side) for side in pdf.pages[0].mediabox[2:]] == [595, 842]
    assert "Sonar" in pdf.metadata.title
    assert "Typst" in pdf.metadata.creator
    assert "/StructTreeRoot" in pdf.root_object
    marks = {
        mark.title: pdf.get_destination_page_number(mark) + 1
        for mark in pdf.outline
        if not isinstance(mark, list)
    }
    sheets = [sheet.extract_text() for sheet in pages((sonar / "report.pdf").read_bytes())]
    assert re.search(rf"5 Conclusions +{marks['5 Conclusions']}\n", sheets[1])
    assert sheets[3].startswith("Support Vector Machines on the Sonar Data 2 Theory\n")
    assert sheets[3].endswith("\n4")
    assert len(pdf.pages[2]["/Annots"]) > 3
    assert any(re.search(r"[a-z][-\xad]\n[a-z]", sheet) for sheet in sheets)


@pytest.mark.parametrize("dataset", BUILTIN_DATASETS)
def test_no_page_has_a_large_gap(dataset, tmp_path):
    build(dataset, tmp_path, format="pdf")
    render(tmp_path, tmp_path / "zh", lang="zh")
    for folder in (tmp_path, tmp_path / "zh"):
        sheets = pages((folder / "report.pdf").read_bytes())[2:-1]
        assert {sheet.page_number: gap for sheet in sheets if (gap := largest_gap(sheet)) > 0.2} == {}


def test_the_gap_and_edge_checks_can_fail(noted, tmp_path):
    (tmp_path / "mine/styles").mkdir(parents=True)
    (tmp_path / "mine/styles/own.typ").write_text("#place(dx: 440pt)[outside]")
    pdf = typst.write(noted("Short.", own={"templates": tmp_path / "mine"}))
    assert beyond_the_edge(pdf)
    assert largest_gap(pages(pdf)[0]) > 0.4


def test_nothing_runs_off_the_page(awkward, engine):
    pdf = engine(awkward)
    assert beyond_the_edge(pdf) == []
    text = text_of(pdf)
    assert (len(re.findall(r"\bword", text)), text.count("0.123456")) == (1500, 20)
    assert len(re.findall(r"row\s*value", text)) > 1  # a long table repeats its header


def test_no_part_of_a_long_formula_is_lost(awkward):
    assert text_of(typst.write(awkward)).count("𝑎") == 3 * 60


def test_decimal_points_line_up(composed, sonar_results):
    sheets = pages(typst.write(composed(sonar_results)))
    (sheet,) = (sheet for sheet in sheets if "Minimum" in sheet.extract_text())
    (title,) = sheet.search("Minimum")
    column = sheet.within_bbox((title["x0"] - 4, title["bottom"], title["x1"] + 4, title["bottom"] + 130))
    assert len({len(word["text"]) for word in column.extract_words()}) > 1
    assert np.ptp([char["x0"] for char in column.chars if char["text"] == "."]) < 0.3


def test_chinese_is_justified(composed, sonar_results):
    sheet = pages(typst.write(composed(sonar_results, lang="zh")))[1]
    ends = [line["x1"] for line in sheet.extract_text_lines()[2:5]]
    assert ends == pytest.approx([sheet.width - MARGIN] * 3, abs=6)
    assert sheet.extract_text_lines()[2]["x0"] == pytest.approx(MARGIN + 21, abs=0.5)


def test_a_chinese_pdf_embeds_only_our_fonts(noted, engine, tmp_path, monkeypatch):
    (tmp_path / "张三").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "张三"))
    pdf = PdfReader(
        io.BytesIO(engine(noted("$间隔$", "cover", "kernels", lang="zh", author="王喆", paper="letter")))
    )
    fonts = [font.get_object() for sheet in pdf.pages for font in sheet["/Resources"]["/Font"].values()]
    assert fonts
    for font in fonts:
        assert "Reportgen" in font["/BaseFont"]
        assert any(key.startswith("/FontFile") for key in font["/DescendantFonts"][0]["/FontDescriptor"])
    assert "王喆" in pdf.pages[0].extract_text()
    assert [round(side) for side in pdf.pages[0].mediabox[2:]] == [612, 792]
    assert list((tmp_path / "张三").iterdir()) == []


def test_users_text_stays_text_wherever_it_stands(noted):
    odd = [
        "- 1",
        "2. x",
        "= 3",
        "+ a",
        "/ a: b",
        "a--b...",
        "#panic()",
        "@x <y>",
        "$z$ *b* _c_ // d",
        string.punctuation,
    ]
    typed = [re.sub(r"[^A-Za-z\d ]", lambda sign: f"&#{ord(sign[0])};", text) for text in odd]
    note = "\n\n".join([*typed, "a|b\n-|-\n" + "\n".join(f"{text}|**{text}**" for text in typed)])
    shown = "".join(text_of(typst.write(noted(note, cover={text: text for text in odd}))).split())
    assert [text for text in odd if shown.count("".join(text.split())) < 5] == []


def test_a_picture_without_words_is_printed(noted, engine, tmp_path):
    Image.new("RGB", (40, 20)).save(tmp_path / "a.png")
    assert len(pages(engine(noted("![](a.png)\n\n|a|\n|-|\n|![](a.png)|")))[0].images) == 2


@pytest.mark.parametrize("source", ["data:image/png;base64,AAAA", "file:///no/such/picture.png"])
def test_a_lost_picture_fails_the_pdf(noted, engine, tmp_path, source):
    (tmp_path / "mine/sections").mkdir(parents=True)
    (tmp_path / "mine/sections/aim.html.j2").write_text(f'<img alt="lost" src="{source}">')
    with pytest.raises(ReportError):
        engine(noted("Text.", "aim", own={"templates": tmp_path / "mine"}))


@pytest.fixture
def restyled(sonar, here):
    """The PDF of the front pages, with one template of the user's."""

    def with_file(name, text, **options):
        (here / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (here / "mine" / name).write_text(text, encoding="utf-8")
        sections = dict.fromkeys(("theory", "data", "example", "tuning", "regions", "size", "listing"), False)
        render(sonar, "out", templates="mine", format="pdf", sections=sections, jobs=1, **options)
        return PdfReader(here / "out/report.pdf")

    return with_file


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("styles/own.css", "h1::after { content: 'Mine' }"),
        (
            "report.html.j2",
            '{% extends "default/report.html.j2" %}'
            "{% block head %}<style>h1::after { content: 'Mine' }</style>{% endblock %}",
        ),
    ],
)
def test_the_users_css_chooses_weasyprint(weasyprint, restyled, name, text):
    assert "Mine" in restyled(name, text).pages[0].extract_text()
    assert "Typst" in restyled(name, text, pdf_engine="typst").metadata.creator


def test_any_html_of_a_template_reaches_the_pdf(noted, engine, tmp_path):
    (tmp_path / "mine/sections").mkdir(parents=True)
    (tmp_path / "mine/sections/aim.html.j2").write_text(
        '{{ heading("致谢", "Thanks", level=2) }}<div>loose <p id="k">para <a href="#k">link</a></p></div>'
        '<dl><dt>term<dd>meaning</dl><svg viewBox="0 0 60 20" width="60"><text y="15">drawn</text></svg>'
        "<table><tr><td rowspan=2>tall</td><td>top</td></tr><tr><td><ul><li>item</ul></td></tr></table>",
        encoding="utf-8",
    )
    text = text_of(engine(noted("Text.", "aim", "contents", own={"templates": tmp_path / "mine"})))
    assert [w for w in ("Thanks", "loose", "link", "meaning", "drawn", "tall", "item") if w not in text] == []


def test_the_look_can_be_overridden(restyled):
    assert (
        "Mine" in restyled("styles/own.typ", "#let cover-title(body) = [Mine: #body]").pages[0].extract_text()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [("\n#nothing", r"own\.typ, line 2: .*nothing"), ('#import "@preview/x:1.0.0"', "needs the network")],
)
def test_a_fault_in_the_users_typst_is_placed(restyled, text, message):
    with pytest.raises(InputError, match=message):
        restyled("styles/own.typ", text)


def test_a_line_that_ends_just_before_a_link_is_not_broken_early(weasyprint):
    widths = np.arange(100, 200, 0.5)
    run = "one two three four five <a href='#top'>six</a>"
    html = "".join(f"<p id='top' style='width:{width}px;font-size:14px'>{run}</p>" for width in widths)
    assert text_of(weasyprint_writer.to_pdf(weasyprint, "<html lang=en>" + html)).count("one two") == len(
        widths
    )
