"""The documentation's commands work, and its links lead somewhere."""

import re
import shlex
from importlib.resources import files
from pathlib import Path

import pytest
import yaml

from reportgen.config import KEYS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/quickstart.zh.md"])
def test_commands(page, here, cli):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))
    commands = [part.strip() for block in blocks for part in re.split(r"&&|\n", block)]
    ours = [
        shlex.split(command, comments=True)[1:] for command in commands if command.startswith("reportgen ")
    ]
    assert ours
    for arguments in ours:
        result = cli(*arguments)
        assert result.status == 0, result.err
    assert (here / "output/sonar/report.pdf").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_setting_is_documented():
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8").replace("-", "_")
    assert [key for key in KEYS.values() if not re.search(rf"[`_\[]{key}\b", text)] == []


def test_the_project_runs_the_workflow_that_init_writes():
    starter = (files("reportgen_templates") / "starter/report.yml").read_text(encoding="utf-8")
    assert (ROOT / ".github/workflows/report.yml").read_text(encoding="utf-8") == starter
    assert yaml.safe_load(starter)["permissions"] == {"contents": "read"}
