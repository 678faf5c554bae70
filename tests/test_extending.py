"""A new experiment takes its own files and two registrations, as docs/architecture.md says."""

import json
import shutil
import subprocess
import sys

from reportgen.cache import CODE, TEMPLATES

OWN_FILES = {
    "reportgen/results/tally.py": """
from reportgen.spec import Record

class Tally(Record):
    rows: tuple[int, ...]
""",
    "reportgen/study/experiments/tally.py": """
from reportgen.results.tally import Tally
from reportgen.study.catalogue import experiment

@experiment("counting")
def run(progress):
    return Tally(rows=[len(split.train) for split in progress.problem.splits]), []
""",
    "reportgen/study/findings/tally.py": """
from reportgen.study.findings.rule import about, found

@about("tally")
def most(results, settings):
    yield found("most_rows", rows=max(results.tally.rows))
""",
    "reportgen/report/figures/tally.py": """
from reportgen.report.figures.style import Plot, new_figure

def tally(part, words):
    figure = new_figure(200, 100)
    figure.subplots().plot(part.rows)
    return Plot(figure, [("rows",), *zip(part.rows)])
""",
    "reportgen_templates/sections/tally.html.j2": """
{% call text() %}No split trains on more than {{ finding("most_rows").rows }} rows.{% endcall %}
{{ figure("tally", "Rows of each split.") }}
{{ grid("tally", "The first split.", ["Rows"], [[d.tally.rows[0]|whole]]) }}
""",
}
REGISTRATIONS = {
    "reportgen/results/saved.py": {
        "    fits: ": "    tally: Tally | None = None\n",
        "from reportgen.spec ": "from reportgen.results.tally import Tally\n",
    },
    "reportgen/spec.py": {'    "experiments": titled': '    "tally": titled("Counting rows"),\n'},
}


def test_an_experiment_with_a_finding_a_figure_and_a_table(here):
    shutil.copytree(CODE, here / "reportgen")
    shutil.copytree(TEMPLATES, here / "reportgen_templates")
    for name, source in OWN_FILES.items():
        (here / name).write_text(source)
    for name, insertions in REGISTRATIONS.items():
        source = (here / name).read_text("utf-8")
        for before, line in insertions.items():
            source = source.replace(before, line + before)
        (here / name).write_text(source, "utf-8")
    flags = "--dataset=iris", "--quick", "--kernel=linear", "--format=html", "--no-cache"
    subprocess.run([sys.executable, "-m", "reportgen", "build", *flags], cwd=here, check=True)
    out = here / "output/iris"
    page = (out / "report.html").read_text("utf-8")
    for words in ("Counting rows", "more than 120 rows", "Rows of each split.", "The first split."):
        assert words in page
    assert json.loads((out / "results.json").read_bytes())["datasets"][0]["tally"] == {"rows": [120] * 10}
    assert (out / "tables/iris-tally.csv").read_text() == "Rows\n120\n"
