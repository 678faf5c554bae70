import re
from base64 import b64decode
from html import unescape

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from reportgen import pipeline
from reportgen.errors import InputError
from reportgen.report import pandoc, tree
from reportgen.report.content.language import Language
from reportgen.report.content.listing import highlight
from reportgen.report.content.outline import Outline
from reportgen.report.content.values import foreseen, quotable
from reportgen.report.formulas.markup import convert_all
from reportgen.report.notes.folder import read_notes
from reportgen.report.notes.note import Note
from reportgen.report.notes.render import Surroundings, to_html
from reportgen.report.pictures import picture_uri

VALUES = {"iris.test_accuracy": "96.7%", "label": "<b>*$x$*{{ C }}", "C": "1"}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">{}</svg>'
MACROS = {
    "picture": lambda name, uri, width, caption: f"[figure {width:g} {caption}]",
    "displayed": lambda name, formula, tag: f"[{'numbered' if name else 'display'} {formula}{tag or ''}]",
    "captioned": lambda name, caption, table: f"[table {caption}]{table}",
}


def html(note):
    """With each formula between ‹ and ›."""
    note = (
        Note(file="aim.md", text=note, replaces=False, pictures={}, strict=True)
        if isinstance(note, str)
        else note
    )
    written = str(to_html(note, Surroundings(VALUES, {}, Outline(str), MACROS)))
    return re.sub(r'(?s)<span class="math[^>]*>(.*?)</span>', r"‹\1›", written).strip()


def read(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_notes(folder, ["iris", "My.Data"])


def test_notes_are_found_by_name_in_any_case(tmp_path):
    ignored = dict.fromkeys(("README.md", ".aim.md", "_task.docx", "~$aim.docx", "a.csv"), "x")
    ignored |= {"theory.md": "<!-- Write\n\nhere. -->\n", "method.md": ""}
    added = dict.fromkeys(("kernels.my.data.md", "结论.txt", "data.md.txt"), "More.")
    notes = read(tmp_path, {"AIM.MD": "<!-- replace -->\nMine.", **added, **ignored})
    assert {key for key, note in notes.items() if not note.replaces} == {
        "kernels.My.Data",
        "conclusions",
        "data",
    }
    assert html(notes["aim"]) == "<p>Mine.</p>"


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("conclusion.md", "Did you mean 'conclusions.md'"),
        ("data.irs.md", "Did you mean 'data.iris.md'"),
        ("心得.txt", "心得.txt.*start its name with _"),
        ("aim.doc", "Save it as .md or .docx"),
        ("aim.docx", "not a Word file"),
    ],
)
def test_no_file_of_writing_is_passed_over(tmp_path, name, advice):
    with pytest.raises(InputError, match=advice):
        read(tmp_path, {name: "Text."})


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        read_notes(tmp_path / "nowhere", [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text", ["好", "小结", "王喆的实验：\n间隔为 $2/\\|w\\|$。", "<!-- replace -->\n误差 ± 1"]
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
        ("a<!-- {{ gone }} -->b `<!-- kept -->`", "ab <code>&lt;!-- kept --&gt;</code>"),
        ("<!-- one\n\n![](two.png) -->\na", "a"),
        ("间隔$a_1*b_2*c$最大", "间隔‹a_1*b_2*c›最大"),
        (r"\(a\) and $ \alpha $, \[1\]", r"‹a› and ‹\alpha›, [1]"),
        ("{{iris.test_accuracy}} `{{ C }}`", "96.7% <code>{{ C }}</code>"),
        ("{{ label }}", "&lt;b&gt;*$x$*{{ C }}"),
        ("    Indented {{ C }}", "Indented 1"),
        ("\t缩进的段落。", "缩进的段落。"),
        ("$x^{{2}}={{ iris.test_accuracy }}$", r"‹x^{{2}}={\text{96.7\%}}›"),
        (r"$\text{at {{ C }} or {{ C }}}$", r"‹\text{at 1 or 1}›"),
        ("支持\n**向量**，\nSVM and\nmore\n机", "支持<strong>向量</strong>，SVM and\nmore\n机"),
        ("**注意：**间隔", "<strong>注意：</strong>间隔"),
        ("**甲核**较差，**乙核**较好", "<strong>甲核</strong>较差，<strong>乙核</strong>较好"),
        ("其中**达到90%**的", "其中<strong>达到90%</strong>的"),
        ("**a *b* c**, and **d**", "<strong>a <em>b</em> c</strong>, and <strong>d</strong>"),
        ("H<sub>2</sub>O<br>==so== ~~no~~", "H<sub>2</sub>O<br><mark>so</mark> <s>no</s>"),
        (
            "[a](javascript:x) [b](https://example.org/$x$)",
            '<a>a</a> <a href="https://example.org/$x$">b</a>',
        ),
        (r"\newcommand{\w}{\omega}Then \$5", "Then $5"),
    ],
)
def test_a_paragraph(text, expected):
    assert html(text) == f"<p>{expected}</p>"


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script> <b>b</b> <img src=x onerror=y> </sub>",
        "$5 and $6, from $3 to $4",
        r"D:\data\_new and C:\Users\me\.cache and \\server\share",
        "3~5 and 6~8, x^2 and y^3",
        "#set text(red) #panic()",
        "2*3*4, x**2 + y**2, w*和b*, a == b and x==1 or y==2",
        "me@fig:x a@b.com",
        "[1]: 周志华《机器学习》",
        "note[^1] with no definition",
    ],
)
def test_plain_text_stays_as_typed(text):
    assert unescape(html(text)) == f"<p>{text}</p>"
    assert html(text).count("<") == 2


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*"*_`$|>#-[]()!~=\\\n ", "**", "$$", "\n\n", "    ", "\n|-|\n", "word", "字"]),
        max_size=14,
    )
)
def test_no_word_vanishes(parts):
    text = "".join(parts)
    try:
        written = html(text)
    except InputError as error:
        assert "line" in str(error)
    else:
        assert not re.search("[\ufdd0-\ufdef]", written)
        if "](" not in text:  # a link's address is not printed
            assert [written.count(word) >= text.count(word) for word in ("word", "字")] == [True, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So\n$$\nL = a\n- b\n$$\nand", '<p>So</p>[display ‹L = a\n- b›]<p class="continued">and</p>'),
        ("$$\nK\n=\nX\n$$", "[display ‹K\n=\nX›]"),
        ("\\[\na\n\\]", "[display ‹a›]"),
        ("```math\na\n```", "[display ‹a›]"),
        (r"$$a \tag{1}$$", "[numbered ‹a›(1)]"),
        ("$$a$$ {#eq:a}", "[numbered ‹a›]"),
        (r"\begin{gather}a\end{gather}", r"[numbered ‹\begin{gather}a\end{gather}›]"),
        (r"$$\newcommand{\w}{w}$$", ""),
        ("> $$\n> a\n> $$", "<blockquote>\n[display ‹a›]</blockquote>"),
        ("　　甲。\n　　乙。", "<p>甲。</p><p>乙。</p>"),
        ("a[^n]\n\n[^n]: b", "<p>a<sup>n</sup></p><p><sup>n</sup>  b</p>"),
    ],
)
def test_blocks(text, expected):
    assert html(text) == expected


def test_headings_tables_and_code():
    page = html(
        "##标题\n### B\n\nTable: Mine\n\n|x|y|\n|-|-|\n|$||a-b||$|{{ C }}|\n\n• one\n\n"
        "```python\nif a < {{ C }}: $x$\n```\n\nSee:\n\n    y = 2*a*b"
    )
    for part in (
        "<h4>标题</h4>",
        "<h5>B</h5>",
        "[table Mine]<table>",
        "<td>‹||a-b||›</td>\n<td>1</td>",
        "<li>one</li>",
        '<span class="k">if</span> a &lt; {{ C }}: $x$',
        '<span class="line">y = 2*a*b',
    ):
        assert part in page


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("{{ linear.acuracy }}", "Did you mean 'linear.accuracy'"),
        ("$a={{linear.acuracy}}$", "Did you mean 'linear.accuracy'"),
        ("{{ 7*7 }}", r"unknown value '7\*7'"),
        (r"$\alfa$", r"\\alfa"),
        ("$$ a", "never closed"),
        ("@fig:kernals", "Did you mean '@fig:kernels'"),
        ("@fig:tuning", "unknown reference"),
        (r"\eqref{none}", "@eq:none"),
        (r"> $$a\label{x}$$ $$b\label{x}$$", "already taken"),
        ("😀", r"U\+1F600"),
        ("![](absent.png)", "no picture"),
        ("1|2|3", "3 cells, and the header 2"),
    ],
)
def test_a_fault_names_its_line_before_the_study(here, draft, monkeypatch, written, cause):
    monkeypatch.setattr(pipeline, "_study", lambda *arguments: pytest.fail("the study began"))
    (here / "aim.md").write_text(f"$$\nx\n$$\n\na|b\n-|-\n{written}", encoding="utf-8")
    with pytest.raises(InputError, match=rf"aim\.md, line 7: .*{cause}"):
        draft(notes=here, no_cache=True)


def test_every_value_is_foreseen(sonar_results):
    values = quotable(sonar_results, Language("en"), sonar_results.datasets[0])
    others = ("best_degree", "best_coef0", "best_sigma", "test_score")
    of_other_studies = {"sigma", *(prefix + name for prefix in ("", "sonar.") for name in others)}
    assert set(values) | of_other_studies == set(foreseen(sonar_results.settings, ["sonar"]))


def test_a_note_cites_the_reports_figures_and_its_own(noted, tmp_path):
    Image.new("RGB", (40, 20)).save(tmp_path / "a.png")
    page = noted(
        "@fig:kernels, @fig:sonar-kernels, 如@fig:mine所示, @tab:t, "
        "\\eqref{eq:m}, @sec:kernels, @cite:holm\n\n"
        "![Mine](a.png){#fig:mine}\n\n$$a\\label{eq:m}$$\n\na|b\n-|-\n\nTable: T {#tab:t}",
        "kernels",
        "references",
    )
    (note,) = tree.find(page.root, ".note")
    assert tree.text_of(note[0]) == "Figure 1, Figure 1, 如Figure 2所示, Table 4, (1), 1.1, [1]"
    assert tree.text_of(tree.find(note, "figcaption")[0]) == "Figure 2 Mine"
    assert all(page.root.get_element_by_id(link.get("href")[1:]) is not None for link in note[0])


def test_what_release_one_saved_always_opens():
    text = r'@fig:none $\verb|x|$ <img src="a.png"> $$ open'
    outline = Outline(str)
    note = Note.model_validate({"file": "aim.md", "text": text, "replaces": False, "pictures": {}})
    root = tree.parse(to_html(note, Surroundings({}, {}, outline, MACROS)))
    outline.resolve(root)
    convert_all(root, None)
    assert "".join(root.text_content().split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("![C is {{ C }}](img\\图%201.png)", "30 C is 1"),
        ("![$x$](img/图 1.png)", "30 ‹x›"),
        ('![](<img/图 1.png> "Title"){width=50%}', "225 Title"),
        ('<img src="img/图 1.png" alt="image-20270102030405678" style="zoom:50%;" />', "15 "),
        ("![a][b]\n\n[b]: img/图%201.png", "30 a"),
    ],
)
def test_a_picture_is_saved_with_the_note(tmp_path, typed, expected):
    (tmp_path / "img").mkdir()
    Image.new("RGB", (40, 20)).save(tmp_path / "img" / "图 1.png")
    note = Note.model_validate_json(read(tmp_path, {"aim.md": typed})["aim"].model_dump_json())
    assert html(note) == f"[figure {expected}]"
    (uri,) = note.pictures.values()
    assert b64decode(uri.partition(",")[2]) == (tmp_path / "img" / "图 1.png").read_bytes()


def test_a_note_typed_in_word(tmp_path):
    Image.new("RGB", (40, 20)).save(tmp_path / "a.png")
    source = r"<p><script type='math/tex'>\frac{a}{b}</script></p><table><tr><th>x</th><th>y</th></tr>"
    source += "<tr><td>1</td><td>2</td></tr></table>"
    (tmp_path / "aim.docx").write_bytes(pandoc.from_html(source, "docx"))
    document = docx.Document(tmp_path / "aim.docx")
    document.paragraphs[0].insert_paragraph_before("<!-- replace -->")
    paragraph = document.add_paragraph(
        r"{{ iris.test_accuracy }} in D:\data, [1] (a), $x_1$, 2*3*4, $5 and $6 "
    )
    paragraph.add_run("注意：").bold = True
    paragraph.add_run("间隔")
    document.add_picture(str(tmp_path / "a.png"), width=914400)
    document.save(tmp_path / "aim.docx")
    note = read(tmp_path, {})["aim"]
    assert note.replaces
    for part in (
        r"‹\frac{a}{b}›",
        "<td>2</td>",
        r"96.7% in D:\data, [1] (a), ‹x_1›, 2*3*4, $5 and $6 <strong>注意：</strong>间隔",
        "[figure 72 ]",
    ):
        assert part in html(note)
    document.tables[0].cell(1, 0).merge(document.tables[0].cell(1, 1))
    document.save(tmp_path / "aim.docx")
    with pytest.raises(InputError, match=r"aim\.docx holds a table with merged cells"):
        read(tmp_path, {})


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("https://example.org/a.png", "URL"),
        ("../a.png", "outside"),
        ("C:\\a.png", "outside"),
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
