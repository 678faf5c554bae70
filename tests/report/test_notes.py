import re
from base64 import b64decode
from html import unescape

import pytest
from PIL import Image

from reportgen.errors import InputError
from reportgen.report.formulas import FormulaError, typeset
from reportgen.report.listing import highlight
from reportgen.report.notes import Note, read_notes, to_html
from reportgen.report.pictures import picture_uri

VALUES = {"iris.test_accuracy": "96.7%", "label": "<b>*$x$*{{ C }}", "C": "1"}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">{}</svg>'


def html(text, math=lambda tex, display: f"[{'display' if display else 'inline'} {tex}]"):
    return str(to_html(Note(file="aim.md", text=text, replaces=False, pictures={}), VALUES, math)).strip()


def read(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_notes(folder, ["iris", "My.Data"])


def test_notes_are_found_by_name_in_any_case(tmp_path):
    ignored = {
        "README.md": "x",
        ".aim.md": "x",
        "theory.md": "<!-- Write\n\nhere. -->\n",
        "method.md": "",
        "a.csv": "x",
    }
    notes = read(tmp_path, {"AIM.MD": "<!-- replace -->\nMine.", "kernels.my.data.md": "More.", **ignored})
    assert {key: note.replaces for key, note in notes.items()} == {"aim": True, "kernels.My.Data": False}
    assert to_html(notes["aim"], {}, typeset) == "<p>Mine.</p>\n"


@pytest.mark.parametrize(
    ("name", "meant"),
    [("conclusion.md", "conclusions.md"), ("data.irs.md", "data.iris.md"), ("aim.md.txt", "aim.md")],
)
def test_a_misnamed_note_suggests_the_right_name(tmp_path, name, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        read(tmp_path, {name: "Text."})


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        read_notes(tmp_path / "nowhere", [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text", ["好", "小结", "王喆的实验：\n间隔为 $2/\\|w\\|$。", "<!-- replace -->\nCafé ± 1"]
)
def test_encodings_and_line_ends(tmp_path, encoding, text):
    assert read(tmp_path, {"aim.md": text.replace("\n", "\r\n").encode(encoding)})["aim"].text == text


@pytest.mark.parametrize("content", [b"PK\3\4\0\0\xff\xfe\x80", b"x" * 2**19], ids=["binary", "huge"])
def test_what_is_no_note_is_refused(tmp_path, content):
    with pytest.raises(InputError, match=r"aim\.md"):
        read(tmp_path, {"aim.md": content})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<script>x</script>", "&lt;script&gt;x&lt;/script&gt;"),
        ("a<!-- {{ gone }} -->b `<!-- kept -->`", "ab <code>&lt;!-- kept --&gt;</code>"),
        ("<!-- one\n\n![](two.png) -->\na", "a"),
        ("$5 and $6", "$5 and $6"),
        ("间隔$a_1*b_2*c$最大", "间隔[inline a_1*b_2*c]最大"),
        ("{{iris.test_accuracy}} `{{ C }}`", "96.7% <code>{{ C }}</code>"),
        ("{{ label }}", "&lt;b&gt;*$x$*{{ C }}"),
        ("$x^{{2}}={{ iris.test_accuracy }}$", r"[inline x^{{2}}={\text{96.7\%}}]"),
        (r"$\text{at {{ C }} or {{ C }}}$", r"[inline \text{at 1 or 1}]"),
        ("支持\n**向量**，\nSVM and\nmore\n机", "支持<strong>向量</strong>，SVM and\nmore\n机"),
        ("**注意：**间隔", "<strong>注意：</strong>间隔"),
        ("[a](javascript:x) [b](https://example.org)", '<a>a</a> <a href="https://example.org">b</a>'),
    ],
)
def test_a_paragraph(text, expected):
    assert html(text) == f"<p>{expected}</p>"


def test_blocks():
    page = html("## A\n### B\n\n|x|\n|-|\n|{{ C }}|\n\n$$\na=b\n$$\n\n```python\nif a < {{ C }}: pass\n```")
    for part in (
        "<h4>A</h4>",
        "<h5>B</h5>",
        "<td>1</td>",
        "[display a=b]",
        '<span class="k">if</span> a &lt; {{ C }}',
    ):
        assert part in page


@pytest.mark.parametrize("written", ["{{ iris.test_acuracy }}", "$a={{iris.test_acuracy}}$"])
def test_an_unknown_value_names_its_line_and_the_nearest(written):
    with pytest.raises(InputError, match=r"aim\.md, line 4: .*Did you mean 'iris\.test_accuracy'"):
        html(f"One.\n\nTwo\nand {written}.")


def test_placeholders_are_never_evaluated():
    with pytest.raises(InputError, match=r"unknown value '7\*7'"):
        html("{{ 7*7 }}")


def test_formulas_are_typeset_and_their_errors_placed():
    assert "96.7%" in html("$a={{ iris.test_accuracy }}$", typeset)
    with pytest.raises(FormulaError, match=r"aim\.md, line 2: .*\\alfa"):
        html("One\n$\\alfa$", typeset)


def test_a_picture_is_saved_with_the_note(tmp_path):
    (tmp_path / "img").mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "img" / "图 1.png")
    note = read(tmp_path, {"aim.md": "![C is {{ C }}](img\\图%201.png)"})["aim"]
    page = to_html(Note.model_validate_json(note.model_dump_json()), VALUES, typeset)
    assert 'alt="C is 1"' in page
    assert b64decode(re.search('png;base64,([^"]+)', page)[1]) == (tmp_path / "img" / "图 1.png").read_bytes()


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("https://example.org/a.png", "URL"),
        ("../a.png", "outside"),
        ("b.png", "no picture"),
        ("aim.md", "not a PNG"),
    ],
)
def test_a_bad_picture_names_its_line(tmp_path, link, cause):
    Image.new("RGB", (2, 2)).save(tmp_path / "a.png")
    (tmp_path / "notes").mkdir()
    with pytest.raises(InputError, match=rf"aim\.md, line 2: .*{cause}"):
        read(tmp_path / "notes", {"aim.md": f"See\n![]({link})"})


def test_pictures_are_known_by_content_and_must_be_whole(tmp_path):
    path = tmp_path / "logo.png"
    Image.effect_noise((64, 64), 50).save(path, "JPEG")
    assert picture_uri(path).startswith("data:image/jpeg;")
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match="damaged"):
        picture_uri(path)
    path.write_text(SVG.format('<use href="#a" fill="url(\'#b\')"/>'))
    assert picture_uri(path).startswith("data:image/svg+xml;")


@pytest.mark.parametrize(
    "inside", ['<image href="a.png"/>', "<style>@import 'a.css';</style>", "<foreignObject/>", "<g>"]
)
def test_an_svg_that_would_not_print_whole_is_refused(tmp_path, inside):
    (tmp_path / "a.svg").write_text(SVG.format(inside))
    with pytest.raises(InputError, match=r"a\.svg"):
        picture_uri(tmp_path / "a.svg")


@pytest.mark.parametrize("language", ["python", "no-such-language", ""])
def test_a_listing_keeps_its_source_line_by_line(language):
    source = 'def f(a):\n    """One\n\n    two."""\n    return a < "<b>"  # &\n'
    lines = str(highlight(source, language)).split('<span class="line">')[1:]
    assert [unescape(re.sub("<[^>]+>", "", line)) for line in lines] == source.splitlines(keepends=True)
    assert all(line.count("<span") + 1 == line.count("</span>") for line in lines)
