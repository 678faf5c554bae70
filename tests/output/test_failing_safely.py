"""Each test causes a failure, and finds the previous report whole."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from reportgen import render
from reportgen.errors import InputError, ReportError
from reportgen.output.publish import LEDGER, publish, require_ours
from reportgen.processes import close_pool, new_pool

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
OLD = {"report.pdf": b"old", "figures/a.svg": b"old", "figures/stale.svg": b"old", "results.json": b"old"}
NEW = {"report.pdf": b"new", "figures/a.svg": b"new", "tables/b.csv": b"new" * 999, "results.json": b"new"}
QUICK = ("--dataset", "iris", "--quick", "--kernel", "linear")


@pytest.fixture
def before(here, contents):
    publish(here, OLD)
    return contents(here)


def test_only_our_own_files_are_replaced_or_removed(here, before, contents):
    theirs = {"essay.docx": b"mine", "figures/photo.svg": b"mine"}
    for name, content in theirs.items():
        Path(name).write_bytes(content)
    publish(Path(), NEW)
    assert contents(here) == NEW | theirs | {LEDGER: Path(LEDGER).read_bytes()}


@pytest.mark.parametrize("name", ["report.pdf", "results.json", "figures/a.svg"])
def test_a_file_that_is_not_ours_is_refused(here, contents, name):
    Path("figures").mkdir()
    Path(name).write_bytes(b"mine")
    with pytest.raises(InputError, match="not written by reportgen"):
        publish(here, NEW)
    assert contents(here) == {name: b"mine"}


@pytest.mark.parametrize("name", ["report.pdf", "report.docx"])
def test_an_edited_report_is_no_longer_ours(here, name):
    publish(here, OLD | {name: b"old"})
    Path(name).write_bytes(b"old, with the teacher's marks")
    with pytest.raises(InputError, match="has changed"):
        publish(here, NEW | {name: b"new"})


def test_a_report_under_another_name_stays_until_the_results_change(here, before, caplog):
    publish(here, {"zh.pdf": b"zh", "results.json": b"old"})
    assert Path("report.pdf").read_bytes() == b"old"
    for version in (b"new", b"newer"):
        publish(here, {"zh.pdf": version, "zh.zip": version, "results.json": version})
        publish(here, {"zh.pdf": version, "results.json": version + b"!"})
    set_aside = {path.name: path.read_bytes() for path in Path("previous").iterdir()}
    assert set_aside == {"report.pdf": b"old", "zh.zip": b"new", "zh-2.zip": b"newer"}
    assert "report.pdf belongs to the previous report" in caplog.text


def test_render_keeps_a_zip_that_is_current_and_sets_aside_one_that_is_not(here, draft):
    draft(zip=True)
    packed = Path("out/report.zip").read_bytes()
    render("out", jobs=1)
    assert Path("out/report.zip").read_bytes() == packed
    render("out", author="B", jobs=1)
    assert (Path("out/previous/report.zip").read_bytes(), Path("out/report.zip").exists()) == (packed, False)


@pytest.mark.parametrize("name", ["figures/a.svg", "figures/stale.svg"])
def test_an_edited_figure_is_kept(here, before, caplog, name):
    Path(name).write_bytes(b"my colours")
    publish(here, NEW)
    assert (Path("previous", name).read_bytes(), Path("figures/a.svg").read_bytes()) == (
        b"my colours",
        b"new",
    )
    assert "You had edited" in caplog.text


def test_only_the_case_of_the_name_changes(here, before):
    publish(here, {"Report.pdf": b"new", "results.json": b"new"})
    assert [(path.name, path.read_bytes()) for path in here.glob("*.pdf")] == [("Report.pdf", b"new")]


def test_an_exclusive_lock_gets_advice(here, before, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied", str(path))

    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: (refuse if path.suffix == ".pdf" else read)(path))
    with pytest.raises(ReportError, match=r"report\.pdf.*open in a viewer"):
        require_ours(here, NEW)


@posix
def test_a_write_that_runs_out_of_room(here, before, contents):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(ReportError, match="free space"):
            publish(here, NEW)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(here) == before


@contextmanager
def locked(path):
    """As a viewer holds a file on Windows; elsewhere the immutable flag refuses a rename in the same way."""
    if os.name == "nt":
        with path.open("rb"):
            yield
        return
    tool, lock, unlock = ("chflags", "uchg", "nouchg") if sys.platform == "darwin" else ("chattr", "+i", "-i")
    if subprocess.run(f"{tool} {lock} '{path}'", shell=True, capture_output=True).returncode:
        pytest.skip("this user or file system cannot lock a file")
    try:
        yield
    finally:
        subprocess.run([tool, unlock, path], check=True)


@pytest.mark.parametrize(
    ("name", "written"), [("report.pdf", "report.pdf"), ("results.json", "b.pdf"), ("report.pdf", "b.pdf")]
)
def test_a_locked_file(here, before, contents, name, written):
    with locked(here / name), pytest.raises(ReportError, match=f"{name}.*open in a viewer"):
        publish(here, {key.replace("report.pdf", written): content for key, content in NEW.items()})
    assert contents(here) == before


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_between_two_renames(here, before, contents, name):
    script = f"""
import os, pathlib, signal, sys
from reportgen.output.publish import publish
def interrupt(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("b.csv"):
        os.kill(os.getpid(), signal.{name})
sys.addaudithook(interrupt)
publish(pathlib.Path(), {NEW!r})
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode != 0
    if name == "SIGINT":
        assert contents(here) == before
    assert Path("results.json").read_bytes() == b"old"
    publish(here, NEW)
    assert contents(here).keys() == {*NEW, LEDGER}


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_build_leaves_no_worker(here, draft, spawn, contents, name):
    draft()
    before = contents(here / "out")
    build = spawn("build", "--out", "out", "--jobs", "2", "--no-cache")
    parent = psutil.Process(build.pid)
    while not any(sum(child.cpu_times()[:2]) > 1 for child in parent.children()):
        assert build.poll() is None
        time.sleep(0.05)
    workers = parent.children(recursive=True)
    # A terminal sends Ctrl-C to the whole group; a kill reaches the parent alone.
    (os.killpg if name == "SIGINT" else os.kill)(build.pid, getattr(signal, name))
    _, errors = build.communicate(timeout=20)
    assert build.returncode in (130, -signal.SIGKILL)
    assert b"Traceback" not in errors
    assert [w for w in psutil.wait_procs(workers, timeout=2)[1] if w.status() != psutil.STATUS_ZOMBIE] == []
    assert contents(here / "out") == before


def test_a_closed_pool_leaves_nothing_to_race_with_the_exit():
    pool = new_pool(1)
    assert pool.submit(abs, -1).result() == 1
    close_pool(pool)
    assert [thread for thread in threading.enumerate() if "Feeder" in thread.name] == []


def test_the_command_compiles_its_solver_whatever_numba_is_told(here, spawn):
    arguments = ("build", *QUICK, "--format", "html", "--jobs", "1", "--seed", "77")
    build = spawn(*arguments, NUMBA_DISABLE_JIT="1")
    assert (b"Traceback" in build.communicate()[1], build.returncode) == (False, 0)


def test_two_builds_at_once(here, spawn, cli, words, complaints):
    arguments = ("build", *QUICK, "--format", "html", "--out", "out", "--jobs", "1")
    builds = [spawn(*arguments, "--seed", seed, REPORTGEN_CACHE="shared") for seed in (1, 2)]
    assert [(complaints(build.communicate()[1]), build.returncode) for build in builds] == [([], 0)] * 2
    assert cli("verify", "out").status == 0
    seed = 1 if b'"seed": 1,' in Path("out/results.json").read_bytes() else 2
    assert f"follow from the seed {seed}." in words(here / "out")


@pytest.mark.parametrize("console", ["gbk", "ascii"])
def test_an_unwritable_home_a_chinese_path_and_a_narrow_console(here, spawn, blobs, console):
    Path("file").touch()
    home = str(here / "file/home")  # nobody can make a folder inside a file, not even root
    Path("我的 数据").mkdir()
    blobs().rename(columns={"label": "类别"}).to_csv("我的 数据/表 ü.csv", index=False)
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "REPORTGEN_CACHE"), home)
    arguments = ("build", "--dataset", "我的 数据/表 ü.csv", *QUICK[2:], "--format", "html")
    build = spawn(*arguments, PYTHONIOENCODING=console, **places)
    _, errors = build.communicate()
    assert build.returncode == 0, errors
    assert "The label is" in errors.decode(console)
    assert Path("output/表 ü/report.html").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="hides Pango from the Linux loader")
def test_without_pango_typst_prints_and_weasyprint_leaves_the_html(here, spawn, complaints):
    for name in ("libpango-1.0.so.0", "libpango-1.0.so"):
        Path(name).write_text("not a library")
    default = spawn("build", *QUICK, "--out", "default", LD_LIBRARY_PATH=str(here))
    assert (complaints(default.communicate()[1]), default.returncode) == ([], 0)
    assert Path("default/report.pdf").exists()
    build = spawn("build", *QUICK, "--format", "pdf", "--pdf-engine", "weasyprint", LD_LIBRARY_PATH=str(here))
    paths, errors = build.communicate()
    assert build.returncode == 1
    assert b"apt install libpango" in errors
    assert b"--pdf-engine typst" in errors
    assert paths.startswith(b"output/iris/report.html\n")
    assert not Path("output/iris/report.pdf").exists()
