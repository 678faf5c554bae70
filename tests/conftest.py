import ctypes
import os
import re
import signal
import subprocess
import sys
import unicodedata
from html import unescape
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from reportgen import build
from reportgen.cache import STUDY, Cache
from reportgen.cli import run
from reportgen.data.load import load
from reportgen.errors import NoPangoError
from reportgen.own.program import Code
from reportgen.own.workbench import Workbench
from reportgen.processes import collect_seldom
from reportgen.report.writers.weasyprint import load_weasyprint
from reportgen.spec import Files, Study
from reportgen.study.run import run_study
from reportgen.wording import speak

collect_seldom()
SILENT = SimpleNamespace(started=lambda activity: None, finished=lambda part, builtin: None)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPORTGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("SOURCE_DATE_EPOCH", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A background job ignores Ctrl-C, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def english():
    yield
    speak("en")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def study():
    """Runs a study without a report; quick unless told otherwise."""

    def run_on(*sources, solver=None, given=None, **settings):
        settings = Study(**{"quick": True, **settings})
        with Workbench(Code.of(Files(solver=solver or ())), Cache(STUDY, enabled=False)) as workbench:
            return run_study(load(sources, settings, given), settings, SILENT, workbench=workbench)

    return run_on


@pytest.fixture(scope="session")
def blobs():
    """A frame of normal clusters whose centres lie `apart` along every feature."""

    def make(counts=(30, 30), features=3, apart=1.5, seed=0):
        labels = np.repeat(np.arange(len(counts)), counts)
        values = np.random.default_rng(seed).normal(size=(len(labels), features)) + apart * labels[:, None]
        frame = pd.DataFrame(values.round(4), columns=[f"f{at}" for at in range(features)])
        return frame.assign(label=[f"c{label}" for label in labels])

    return make


@pytest.fixture(scope="session")
def draft():
    """The cheapest whole build, in this process."""

    def make(source="iris", out="out", **options):
        return build(
            source, out, **{"quick": True, "kernel": "linear", "format": "html", "jobs": 1, **options}
        )

    return make


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return call


@pytest.fixture(scope="session")
def spawn():
    """Starts a command as a process of its own."""

    def start(*arguments, cwd=None, **environment):
        return subprocess.Popen(
            [sys.executable, "-m", "reportgen", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )

    return start


@pytest.fixture(scope="session")
def complaints():
    """Standard error, less the notice that whichever test first needs the solver gets."""

    def lines(err):
        text = err if isinstance(err, str) else err.decode(errors="replace")
        return [line for line in text.splitlines() if not line.startswith("Compiling the solver")]

    return lines


@pytest.fixture(scope="session")
def words():
    """The text that a reader sees in some HTML, or in a folder's report."""

    def text_of(page):
        html = page if isinstance(page, str) else (page / "report.html").read_text(encoding="utf-8")
        html = re.sub(r"(?s)<style.*?</style>|<title>.*?</title>|<annotation.*?</annotation>", "", html)
        text = unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(td|th|p|h\d)>", " ", html)))
        return " ".join(unicodedata.normalize("NFKC", text).split())

    return text_of


@pytest.fixture(scope="session")
def contents():
    """Every file below a folder, by relative path."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture(scope="session")
def sonar(tmp_path_factory):
    """The folder of a default study, in every format."""
    folder = tmp_path_factory.mktemp("sonar")
    build("sonar", folder, format=["html", "pdf", "docx"])
    return folder


@pytest.fixture(scope="session")
def lacking():
    """Skips a test for want of a program, except under `.ci/run`."""
    return lambda name: (pytest.fail if os.environ.get("REPORTGEN_REQUIRE_TOOLS") else pytest.skip)(
        f"needs {name}"
    )


@pytest.fixture(scope="session")
def not_under_wine():
    """Skips a test that needs a part of Windows which Wine does differently."""
    wine = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
    return lambda why: wine and pytest.skip(f"under Wine, {why}")


@pytest.fixture(scope="session")
def weasyprint(lacking):
    """The second PDF engine, which needs the Pango library."""
    try:
        return load_weasyprint()
    except NoPangoError:
        lacking("Pango")
