"""`build --watch`, as a process that the test edits files under."""

import re
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import pytest

from reportgen import watch
from reportgen.errors import LockedError

QUICK = (
    'dataset = "mine.csv"\nquick = true\nkernel = "linear"\nformat = "html"\nout = "out"\nnotes = "notes"\n'
)


@pytest.fixture
def saved(here, spawn, blobs):
    """Starts watching, and gives a function that saves a file as editors do and waits for the build."""
    blobs().to_csv("mine.csv", index=False)
    Path("notes").mkdir()
    Path("report.toml").write_text(QUICK)
    lines = SimpleQueue()
    with spawn("build", "--watch", "--jobs", 1) as process:
        Thread(target=lambda: [lines.put(line.decode()) for line in process.stderr], daemon=True).start()

        def told():
            return "".join(iter(lambda: re.sub("(?s)^Watching.*", "", lines.get(timeout=200)), ""))

        def save(name, text):
            Path("new.tmp").write_text(text)
            Path("new.tmp").replace(name)
            return told()

        try:
            told()
            yield save
        finally:
            process.kill()


def test_it_follows_every_input_and_outlives_errors(saved, here, words, blobs):
    saved("notes/aim.md", "My first aim.")
    assert "My first aim." in words(here / "out")
    assert "aim.md, line 1" in saved("notes/aim.md", "See @fig:absent.")
    assert "My first aim." in words(here / "out")
    saved("notes/aim.md", "My second aim.")
    assert "report.toml, line 7" in saved("report.toml", QUICK + "author = Me")
    Path("lab").mkdir()
    Path("lab/helper.py").write_text("WORD = 'Quagga'")
    Path("lab/mine.py").write_text("import helper\ndef animal():\n    return helper.WORD")
    saved("report.toml", QUICK + 'experiment = "lab/mine.py"')
    saved("lab/helper.py", "WORD = 'Okapi'")
    saved("mine.csv", blobs((41, 42)).to_csv(index=False, lineterminator="\n"))
    assert [word for word in ("second aim", "Okapi", "83 samples") if word not in words(here / "out")] == []


def test_a_locked_report_is_tried_again_and_told_once(here, monkeypatch):
    outcomes, told = [LockedError("locked"), LockedError("locked"), [Path("out/report.pdf")]], []

    def build(**_):
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    def tell(outcome):
        told.append(str(outcome))
        if not outcomes:
            raise KeyboardInterrupt

    monkeypatch.setattr(watch.pipeline, "build", build)
    monkeypatch.setattr(watch, "RETRY_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        watch.watch(dict, tell)
    assert told == ["locked", str([Path("out/report.pdf")])]


def test_a_wrong_flag_ends_it(here, cli):
    assert cli("build", "--watch", "--kernel", "gauss").status == 2
