import json
import subprocess
import sys

import pytest

from reportgen.config import resolve
from reportgen.errors import InputError

QUICK = ("--quick", "--kernel", "linear", "--format", "html", "--jobs", "1")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--dataset", "sonr"], "iris, sonar, wine"),
        (["--kernel", "gauss"], "linear, poly, rbf, sigmoid, laplacian"),
        (["--lang", "fr"], "en, zh"),
        (["--format", "odt"], "html, pdf, docx"),
        (["--pdf-engine", "latex"], "typst, weasyprint"),
        (["--word-template", "absent.docx"], "absent.docx"),
        (["--gamma", "-1"], "scale, auto"),
        (["--C", "0"], "--C cannot be"),
        (["--C", "nan"], "--C cannot be"),
        (["--kernel", "poly", "--gamma", "1e6", "--degree", "10"], "Lower --gamma"),
        (["--C", "1,x"], "--C cannot be 'x'"),
        (["--degree", "2,3,99,4,5,6"], "--degree cannot be '99'"),
        (["--gamma", "1", "--sigma", "1"], "Keep one"),
        (["--compare", "svr"], "logistic, least-squares"),
        (["--image", "8"], "such as 28x28"),
        (["--dataset", "iris", "--image", "8x8"], "needs 64 numeric features"),
        (["--dataset", "iris", "--class", "setosa"], "needs two"),
        (["--dataset", "iris", "--class", "setosa", "--class", "virginca"], "Did you mean 'virginica'"),
        (["--dataset", "iris", "--folds", "60"], "50 or fewer"),
        (["--dataset", "iris", "--sizes", "10,500"], "trains on 120"),
        (["--dataset", "iris", "--C", "inf"], "'versicolor' and 'virginica' are not separable"),
        (["--test", __file__], "single --dataset"),
        (["--seed", "x"], "integer"),
        (["--test-size", "20"], "less than 1"),
        (["--solver", "mine.py"], "FILE.py:Class"),
        (["--config", "absent.toml"], "absent.toml"),
        (["--author", "😀"], "U+1F600"),
        (["--kernal", "rbf"], "--kernel"),
    ],
)
def test_a_wrong_option_gets_one_line(cli, here, complaints, arguments, advice):
    result = cli("build", *QUICK, *arguments)
    assert (result.status, result.out, len(complaints(result.err))) == (2, "", 1)
    assert advice in result.err
    assert list(here.iterdir()) == []


def test_a_build_prints_paths_and_keeps_a_log_quiet(cli, here, complaints):
    result = cli("build", *QUICK)
    assert (result.status, complaints(result.err)) == (0, [])
    names = {"report.html", "results.json", "timings.json", "document.json", "figures", "tables"}
    assert {(here / line) for line in result.out.splitlines()} == {
        here / "output/iris-sonar" / n for n in names
    }
    saved = json.loads((here / "output/iris-sonar/results.json").read_bytes())
    assert (saved["format"], saved["settings"]["seed"], len(saved["datasets"][1]["sha256"])) == (2, 42, 64)
    assert (here / "output/iris-sonar/figures/datasets.svg").exists()


def test_the_terminal_and_the_report_say_how_a_file_was_read(cli, here, blobs, words):
    frame = blobs().assign(id=range(1, 61))
    frame.loc[5, "label"] = None
    frame.to_csv("mine.csv", index=False)
    for _cached in (False, True):
        told = cli("build", "--dataset", "mine.csv", *QUICK).err
        assert "The label is 'label'" in told
        assert "'id'" in told
        assert "1 row with no label" in told
    text = words(here / "output/mine")
    assert "The label is “label”" in text
    assert "Left out as a row counter: “id”" in text
    assert "Rows with no label were left out (1 in all)" in text
    assert json.loads(cli("inspect", "mine.csv", "--json", "--drop", "f0").out)["features"] == ["f1", "f2"]


def test_init_overwrites_nothing_and_its_examples_are_valid(cli, here):
    (here / "notes").mkdir()
    (here / "notes/aim.md").write_text("Mine.")
    assert cli("init").status == 0
    assert (here / "notes/aim.md").read_text() == "Mine."
    assert cli("build", "--dataset", "iris", *QUICK).status == 0
    lines = (here / "report.toml").read_text(encoding="utf-8").splitlines()
    switched_on = [line.removeprefix("# ") if " = " in line else line for line in lines]
    (here / "all.toml").write_text("\n".join(switched_on), encoding="utf-8")
    spec = resolve({}, "all.toml")
    assert (spec.presentation.lang, spec.study.positive, spec.run.zip) == ("zh", "setosa", True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_settings_as_notepad_saves_them(here, encoding):
    (here / "course").mkdir()
    text = 'Dataset = "数据.csv"\r\nstudent-id = 2027001\r\nauthor = "王喆"\r\nno-timings = true\r\nc = 2\r\n'
    (here / "course/report.toml").write_bytes(text.encode(encoding))
    spec = resolve({"C": "4"}, "course/report.toml")
    assert (here / spec.run.dataset[0]) == here / "course/数据.csv"
    assert (spec.presentation.student_id, spec.presentation.author) == ("2027001", "王喆")
    assert (spec.presentation.timings, spec.study.C) == (False, 4)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('auther = "x"', "Did you mean 'author'"),
        ("[sections]\ntheroy = false", "Did you mean 'theory'"),
        ('[cover]\nlang = "en"', "Move it above"),
        ('[cover]\nauther = "x"', "Did you mean 'author'"),
        ("student_id = 0012", "line 1.*quotes"),
        ('dataset = "data\\new.csv"', "dataset: in double quotes, a backslash"),
        ('\ndataset = "data\\iris.csv"', "line 2: in double quotes, a backslash"),
        ("quick = True", "write true in small letters"),
        ("seed = -1", "report.toml: seed cannot be -1"),
    ],
)
def test_a_wrong_setting_names_its_cause(here, text, advice):
    (here / "report.toml").write_text(text)
    with pytest.raises(InputError, match=advice):
        resolve({}, "report.toml")


def test_render_imports_no_solver(sonar, here):
    script = (
        f"import sys, reportgen; reportgen.render({str(sonar)!r}, 'again', format='html', lang='zh', jobs=1);"
        "print({'sklearn', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    assert (here / "again/results.json").read_bytes() == (sonar / "results.json").read_bytes()
    assert "实验报告" in (here / "again/report.html").read_text(encoding="utf-8")


def test_an_option_with_one_value_cannot_be_repeated(here, cli):
    result = cli("build", "--seed", 1, "--seed", 10)
    assert (result.status, "--seed" in result.err, (here / "output").exists()) == (2, True, False)
