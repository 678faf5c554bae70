"""The cover, notes, templates and solver that make a report the student's own."""

import json
import re
from html import unescape
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from reportgen import render
from reportgen.errors import InputError

SOLVER = (Path(__file__).parents[1] / "examples/my_smo.py").read_text(encoding="utf-8")
EXPANSION = "self.matrix(X, self.X) @ (self.alpha * self.y) + self.b"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def findings(folder, kind):
    return [
        one for one in json.loads((folder / "results.json").read_bytes())["findings"] if one["kind"] == kind
    ]


def test_cover_text_stays_text_and_inside_the_folder(here, draft, words):
    odd = '<script> {{ 7*7 }} $x$ ../ </style>"'
    draft(
        author=odd,
        title=odd,
        cover={odd: "1"},
        file_name="../{author}",
        format=["html", "pdf"],
        sections={"theory": False},
    )
    assert [path.name for path in here.iterdir()] == ["out"]
    (html,), (pdf,) = ((here / "out").glob(f"*.{kind}") for kind in ("html", "pdf"))
    source = html.read_text(encoding="utf-8")
    assert "<script>" not in source
    assert words(source).count(odd) == 3
    assert odd in PdfReader(pdf).pages[0].extract_text()
    assert odd in PdfReader(pdf).pages[2].extract_text()  # the running head


def test_names_in_the_data_stay_text(here, draft, blobs, words, contents):
    frame = blobs().set_axis(["<b>", "$a$", "=1+1", "label"], axis=1)
    draft(frame.assign(label=frame.label.map({"c0": "_x", "c1": "@fig:roc %(n)s"})))
    text = words(here / "out")
    assert all(name in text for name in ("<b>", "$a$", "=1+1", "“_x”", "“@fig:roc %(n)s”"))
    cells = b"".join(contents(here / "out/tables").values()).decode()
    assert "'=1+1" in cells
    assert not re.search(r'(^|[,\n])"?[=@]', cells)


def test_cover_order_logo_sections_and_file_name(here, draft, words):
    Image.new("RGB", (8, 8)).save("logo.png")
    write(
        "report.toml",
        'logo = "logo.png"\nfile_name = "{student_id}_{author}_SVM"\n'
        '[cover]\nRoom = "B2"\nstudent-id = "007"\nauthor = "A"\n'
        "[sections]\ntheory = false\nreferences = false",
    )
    draft(config="report.toml", author="B")
    html = (here / "out/007_B_SVM.html").read_text(encoding="utf-8")
    assert "Room B2 Student ID 007 Name B Date" in words(html)
    assert 'class="logo" src="data:image/png' in html
    assert "Lagrangian" not in html
    assert "[1]" not in words(html).partition("Appendix")[0]


def test_notes_add_replace_and_quote(here, draft, words, contents):
    write("notes/kernels.md", "<!-- replace -->\nI measured {{ linear.accuracy }} with $x^2$.")
    write("notes/conclusions.md", "My own view.")
    write("notes/questions.md", "Why a margin?")
    before = contents(here / "notes")
    draft(notes="notes")
    mean = json.loads((here / "out/results.json").read_bytes())["datasets"][0]["kernels"]["scores"][0][
        "accuracy"
    ]
    text = words(here / "out")
    assert f"I measured {mean:.1%} with x2." in text
    assert "On single splits" not in text
    assert "Mean accuracy (%) at the given settings, over 10 splits" in text
    assert re.search(r"Limits\..*My own view\. 6 Questions Why a margin\?", text)
    assert "wrote the text of “4.4 Comparing the kernels”" in text
    assert "wrote the closing part of “5 Conclusions”" in text
    assert contents(here / "notes") == before
    render("out", author="B", jobs=1)
    assert "My own view." in words(here / "out")


def test_without_notes_there_are_no_questions(sonar, words):
    assert "Questions" not in words(sonar)
    assert "All text, figures and tables were generated" in words(sonar)


def test_templates_override_one_file_or_one_block(here, draft, words):
    write("mine/styles/own.css", "h1 { color: teal }")
    write(
        "mine/report.html.j2",
        '{% extends "default/report.html.j2" %}'
        "{% block cover %}<p>{{ settings.seed }} seeds</p>{% endblock %}",
    )
    draft(templates="mine")
    assert "color: teal" in (here / "out/report.html").read_text(encoding="utf-8")
    assert words(here / "out").startswith("42 seeds Abstract")


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("\n{% if %}", r"aim\.html\.j2, line 2"),
        ("\n\n{{ nothing.here }}", r"aim\.html\.j2, line 3.*nothing"),
        ('{{ _("See @fig:absent.") }}', "@fig:absent"),
        ('{{ _("$\\\\nosuch$") }}', "nosuch"),
    ],
)
def test_a_template_error_leaves_the_report_whole(here, draft, contents, template, message):
    draft()
    before = contents(here / "out")
    write("mine/sections/aim.html.j2", template)
    with pytest.raises(InputError, match=message):
        draft(templates="mine")
    assert contents(here / "out") == before


def test_a_right_solver_agrees_and_becomes_the_listing(here, draft, words):
    write("my_smo.py", SOLVER)
    draft(solver="my_smo.py:MySMO", kernel=["linear", "poly", "rbf"])
    assert findings(here / "out", "own_solver_agrees")[0]["kernels"] == ["linear", "rbf"]
    assert findings(here / "out", "own_solver_differs") == []
    assert "author’s solver matches SVC with the linear and RBF kernels" in words(here / "out")
    assert "class MySMO" in words(here / "out")
    assert ",holdout,own,rbf," in (here / "out/tables/fits.csv").read_text()


@pytest.mark.parametrize(
    ("old", "new", "fault", "sentence"),
    [
        (
            EXPANSION,
            "X @ (self.X.T @ (self.alpha * self.y)) + self.b",
            "affine",
            "right for the linear kernel only",
        ),
        (EXPANSION, f"-({EXPANSION})", "reversed", "opposite sign"),
        (EXPANSION, f"{EXPANSION} + 1", "decisions", "decision values are off by"),
        ("100_000", "3", "objective", "dual objective is off by"),
    ],
)
def test_a_wrong_solver_is_caught(here, draft, words, caplog, old, new, fault, sentence):
    write("my_smo.py", SOLVER.replace(old, new))
    draft(solver="my_smo.py:MySMO", kernel="rbf")
    assert [one["fault"] for one in findings(here / "out", "own_solver_differs")] == [fault]
    assert sentence in words(here / "out")
    assert "your solver differs with the rbf kernel" in caplog.text


def test_an_exception_shows_the_students_line(here, draft):
    write("my_smo.py", "class S:\n    def fit(self, X, y):\n        X[999]\n    decision_function = fit\n")
    with pytest.raises(InputError, match=r"my_smo\.py, line 3: IndexError.*\n +X\[999\]"):
        draft(solver="my_smo.py:S")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("iris", {"C": 2, "positive": "virginica"}),
        ("gaps.csv", {"C": 2}),
        ("iris", {"C": [1, 8], "sigma": 2, "multiclass": "ovr", "scale": "minmax", "validation_size": 0.2}),
        ("gaps.csv", {"test": "gaps.csv", "scale": "none"}),
    ],
)
def test_the_printed_script_repeats_the_worked_example(here, draft, blobs, capsys, table, options):
    frame = blobs(apart=0.7).assign(id=range(60), side=["left", "right"] * 30)
    frame.loc[3, "f0"] = np.nan
    frame.to_csv("gaps.csv", index=False)
    draft(table, kernel=["linear", "rbf"], seed=7, **options)
    html = (here / "out/report.html").read_text(encoding="utf-8")
    listing = re.search(r'(?s)<div class="script">(.*?)</div>', html)[1]
    lines = [unescape(re.sub(r"<[^>]*>|\n", "", line)) for line in listing.split('<span class="line">')[1:]]
    assert len(lines) <= 17
    exec("\n".join(line.rstrip() for line in lines), {})
    runs = json.loads((here / "out/results.json").read_bytes())["datasets"][0]["holdout"]["runs"]
    assert capsys.readouterr().out.splitlines() == [
        f"{r['kernel']} {r['correct']} {sum(r['n_support'])}" for r in runs
    ]
