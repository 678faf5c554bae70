"""The documentation's commands work, and its links lead somewhere."""

import re
import shlex
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from reportgen.config import KEYS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/quickstart.zh.md", "docs/teachers.md", "docs/teachers.zh.md"]
)
def test_commands(page, here, cli):
    text = (ROOT / page).read_text(encoding="utf-8")
    for settings in re.findall(r"(?s)```toml\n(.*?)```", text):
        (here / "report.toml").write_text(settings, encoding="utf-8")
    blocks = re.findall(r"(?s)```sh\n(.*?)```", text)
    commands = [part.strip() for block in blocks for part in re.split(r"&&|\n", block)]
    ours = [
        shlex.split(command, comments=True)[1:] for command in commands if command.startswith("reportgen ")
    ]
    assert ours
    for arguments in ours:
        result = cli(*arguments)
        assert result.status == 0, result.err
    assert (here / ("class.csv" if "teachers" in page else "output/sonar/report.pdf")).exists()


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


def test_the_workflow_uses_current_actions_and_saves_its_cache_again():
    steps = yaml.safe_load((ROOT / ".github/workflows/report.yml").read_bytes())["jobs"]["report"]["steps"]
    used = {step["uses"].partition("@v")[0]: step for step in steps if "uses" in step}
    on_node_24 = {"actions/cache": 5, "actions/upload-artifact": 6}
    assert [
        name for name, first in on_node_24.items() if int(used[name]["uses"].partition("@v")[2]) < first
    ] == []
    assert "github.run_id" in used["actions/cache"]["with"]["key"]
    assert not [step for step in steps if "pango" in step.get("run", "")]


def test_an_intel_mac_gets_a_numba_with_wheels():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    wanted = [
        one
        for one in map(Requirement, listed)
        if one.name == "numba" and (not one.marker or one.marker.evaluate(mac))
    ]
    assert [all(version in one.specifier for one in wanted) for version in ("0.62.1", "0.63.0")] == [
        True,
        False,
    ]
