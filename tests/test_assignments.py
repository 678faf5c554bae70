"""The example assignments build, and the user's experiments and outline shape the report."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from reportgen import build, render, verify
from reportgen.errors import InputError

EXAMPLES = Path(__file__).parents[1] / "examples"
SAYS = {
    "by-hand": ["3 support vectors, all free: samples 1, 3 and 5", "too few samples", "2.500"],
    "given-test": [
        "given test samples of",
        "The best setting is the RBF kernel",
        "The boundaries of the RBF",
    ],
    "own-solver": [
        "trained by the author’s solver",
        "what the author’s code recorded",
        "Test accuracy at each",
    ],
    "digits": ["an image of 8 by 8 pixels", "Each class against the rest", "Mistakes of the polynomial"],
    "school-outline": ["一、实验目的", "二、实验环境", "决策树", "四、实验总结"],
}


def test_every_example_is_listed():
    assert {path.parent.name for path in EXAMPLES.glob("*/report.toml")} == set(SAYS)


@pytest.mark.parametrize("name", SAYS)
def test_an_example_builds(here, words, name):
    build(out="out", config=EXAMPLES / name / "report.toml", quick=True, format=["html", "pdf", "docx"])
    text = words(here / "out")
    assert [phrase for phrase in SAYS[name] if phrase not in text] == []


def test_given_rows_and_own_code_travel_in_the_zip(here, draft, words, monkeypatch):
    for path in (*EXAMPLES.glob("given-test/*.csv"), EXAMPLES / "my_smo.py"):
        shutil.copy(path, here)
    Path("extra.py").write_text("def rows(y_test):\n    return len(y_test)")
    own = {"solver": "my_smo.py:MySMO", "experiment": "extra.py"}
    draft("train.csv", test="test.csv", C=[1, "inf"], kernel="rbf", gamma=20, folds=2, zip=True, **own)
    zipfile.ZipFile("out/report.zip").extractall("teacher")
    monkeypatch.chdir("teacher")
    verdict = verify(".", jobs=1)
    assert (verdict.matches, sum("not run" in remark for remark in verdict.remarks)) == (True, 2)
    results = json.loads(Path("results.json").read_bytes())
    results["datasets"][0]["own"]["tested"]["correct"] += 1
    results["datasets"][0]["authored"]["outputs"][0]["value"] += 1
    Path("results.json").write_text(json.dumps(results))
    verdict = verify(".", solver="solver/my_smo.py:MySMO", experiment="solver/extra.py", jobs=1)
    assert [re.search(r"own\.tested|authored", line)[0] for line in verdict.differences[:2]] == [
        "authored",
        "own.tested",
    ]


def test_notes_place_and_quote_experiments_and_render_needs_no_code(here, draft, words):
    Path("extra.py").write_text(
        '''import matplotlib.pyplot as plt, pandas as pd
def half(n):
    return n // 2
def counts(data):
    return {"half": half(len(data.X_train)), "splits": len(data.splits)}
def sketch(X, y):
    """A <sketch>."""
    plt.semilogy(X[:, 0] / 100)
    plt.xlabel("样本 $x_1$")
def sizes(y, classes):
    return pd.DataFrame({"name": ["=A1", *classes[1:]], "rows": pd.Series(y).value_counts()})
''',
        encoding="utf-8",
    )
    Path("notes").mkdir()
    Path("notes/aim.md").write_text("See @fig:sketch and @tab:sizes: {{ counts.half }}.\n\n{{ sketch }}")
    draft(experiment="extra.py", notes="notes")
    Path("extra.py").unlink()
    render("out", "again", jobs=1)
    text = words(here / "again")
    table = re.search(r"Table (\d+) sizes", text)[1]
    assert f"See Figure 1 and Table {table}: 60. Figure 1 A <sketch>." in text
    assert ("counts.splits 10" in text, "counts.half 60" in text) == (True, False)
    assert "own experiments made counts.half, counts.splits, sketch and sizes" in text
    assert Path("again/figures/iris-own-sketch.svg").exists()
    assert "'=A1,50" in Path("again/tables/iris-own-sizes.csv").read_text()


def test_an_outline_orders_and_names_the_chapters(here, draft, caplog, words):
    Path("notes").mkdir()
    for name in ("Thanks", "penalty"):
        Path(f"notes/{name}.md").write_text(f"My {name}.")
    outline = [{"title": "Findings", "sections": ["kernels", "data"]}, "aim", "Thanks"]
    draft(outline=outline, notes="notes", sections={"listing": False, "contents": False})
    html = Path("out/report.html").read_text(encoding="utf-8")
    assert [words(title) for title in re.findall(r"(?s)<h[23].*?</h[23]>", html)] == [
        *("Abstract", "1 Findings", "1.1 Comparing the kernels", "1.2 The data", "2 Aim and tasks"),
        *("3 Thanks", "References", "How this report was made"),
    ]
    assert "The author wrote the text of “3 Thanks”" in words(html)
    assert "penalty.md is not in the report" in caplog.text
    with pytest.raises(InputError, match="Did you mean 'kernels'"):
        draft(outline={"Findings": ["kernel"]})
