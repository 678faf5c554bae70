import re
from base64 import b64decode
from io import BytesIO

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from pypdf import PdfReader

from reportgen.errors import InputError
from reportgen.report.fonts import font_faces, regular_fonts, require_glyphs

SAMPLE = "王喆镕“间隔”Żółć Ωμέγα Привет − × ± ≤ ≥ ≈ √ → ‖ … – ² ₂"


@pytest.fixture
def korean(tmp_path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((0, 500))
    pen.lineTo((500, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "han"], pen.glyph())
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord("한"): "han"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Mine", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "Mine-Bold.ttf")
    return tmp_path / "Mine-Bold.ttf"


def embedded(css):
    """The characters of each face, by family."""
    families = {}
    for family, data in re.findall(r'font-family: "Reportgen (\w+)".*?base64,([^"]+)', css):
        families.setdefault(family, []).append(set(map(chr, TTFont(BytesIO(b64decode(data))).getBestCmap())))
    return families


def test_only_the_characters_used_are_embedded_and_always_alike():
    require_glyphs(SAMPLE + "\n\t\u200b\ufe0f", None)
    css = font_faces(SAMPLE, None)
    characters = set().union(*(face for faces in embedded(css).values() for face in faces))
    assert set(SAMPLE) <= characters and "核" not in characters
    assert css == font_faces(SAMPLE[::-1], None)


def test_the_faces_of_a_family_have_the_same_characters():
    # Otherwise WeasyPrint prints a glyph of one face from the other.
    everything = "".join(chr(point) for point in range(0x20, 0xFFFF) if not 0xD800 <= point < 0xE000)
    for faces in embedded(font_faces(everything, None)).values():
        assert all(face == faces[0] for face in faces)


def test_a_missing_character_is_named_until_a_font_supplies_it(korean):
    with pytest.raises(InputError, match=r"'한' \(U\+D55C\).*`font`"):
        require_glyphs("a한", None)
    require_glyphs("a한", korean)
    assert regular_fonts(korean)[-1] == korean


@pytest.mark.parametrize("content", [None, b"", b"not a font"])
def test_a_bad_font_file_is_an_input_error(tmp_path, content):
    path = tmp_path / "bad.ttf"
    if content is not None:
        path.write_bytes(content)
    for use in (require_glyphs, font_faces):
        with pytest.raises(InputError, match=r"bad\.ttf"):
            use("a", path)


def test_a_pdf_uses_no_font_of_the_system(korean, caplog, weasyprint):
    text = SAMPLE + "한"
    body = "".join(f"<p><{tag}>{text}</{tag}>" for tag in ("span", "b", "i", "code"))
    style = font_faces(text, korean) + "body { font-family: var(--serif) } code { font-family: var(--mono) }"
    pdf = weasyprint.HTML(string=f'<html lang="zh"><style>{style}</style>{body}').write_pdf()
    page = PdfReader(BytesIO(pdf)).pages[0]
    names = [font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values()]
    assert names and all("+Reportgen-" in name for name in names)
    assert page.extract_text().count("王喆镕") == 4
    assert ".notdef" not in caplog.text
