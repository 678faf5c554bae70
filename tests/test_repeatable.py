"""The same inputs give the same bytes, however and wherever the work is done."""

import getpass
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from distributed import LocalCluster

from reportgen import cache, pipeline
from reportgen.data.load import load
from reportgen.errors import InputError
from reportgen.spec import Study
from reportgen.study import execute
from reportgen.study.run import run_study

COARSE_CLOCK = "Dask waits for Windows' coarse clock to repeat itself, and Wine's never does"


def test_two_uncached_builds_give_the_same_bytes(here, spawn, blobs, contents):
    machines = {
        "one": {"TZ": "UTC", "LC_ALL": "C", "PYTHONHASHSEED": "1"},
        "another/深 folder": {"TZ": "Pacific/Kiritimati", "LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "2"},
    }
    builds = []
    for jobs, (name, environment) in enumerate(machines.items(), 1):
        folder = here / name
        (folder / "notes").mkdir(parents=True)
        (folder / "notes/aim.md").write_text("Rows: {{ rows }}, $a^2$.")
        blobs((20, 20, 20)).to_csv(folder / "mine.csv", index=False)
        arguments = ("--dataset", folder / "mine.csv", "--notes", folder / "notes", "--out", folder / "out")
        options = (
            "--kernel",
            "linear",
            "--kernel",
            "rbf",
            "--lang",
            "zh",
            *("--format", "html", "--format", "pdf", "--format", "docx"),
            "--zip",
            "--no-timings",
            "--no-cache",
        )
        builds.append(
            spawn(
                "build", *arguments, *options, "--jobs", jobs, SOURCE_DATE_EPOCH="1700000000", **environment
            )
        )
    for build in builds:
        assert build.wait() == 0, build.communicate()
    first, second = (contents(here / name / "out") for name in machines)
    assert [name for name in first | second if first.get(name) != second.get(name)] == []
    assert "2023年11月14日".encode() in first["report.html"]
    private = (str(here), str(Path.home()), sys.prefix, f"/{getpass.getuser()}/")
    text = b"".join(re.sub(rb"base64,[\w+/=]+", b"", content) for content in first.values())
    assert [word for word in private if word.encode() in text] == []


def test_classifiers_compared_in_processes_score_as_they_do_in_this_one(blobs, here, monkeypatch):
    blobs((15, 15)).to_csv("mine.csv", index=False)
    settings = Study(kernel=("linear",), compare=("mlp",), folds=2, repeats=1)
    pools, new_pool = [], execute.new_pool
    monkeypatch.setattr(execute, "new_pool", lambda count: pools.append(count) or new_pool(count))
    alone, apart = (
        run_study(load(["mine.csv"], settings), settings, Mock(), jobs=jobs).model_dump_json()
        for jobs in (1, 2)
    )
    assert pools == [2]
    assert alone == apart


def test_a_large_file_read_in_another_process_gives_the_same_results(blobs, here, draft, monkeypatch):
    blobs().to_csv("mine.csv", index=False)
    draft("mine.csv", cache=False)
    expected, apart = Path("out/results.json").read_bytes(), Mock(wraps=pipeline.run_apart)
    monkeypatch.setattr(pipeline, "READ_APART", 100)
    monkeypatch.setattr(pipeline, "run_apart", apart)
    draft("mine.csv", cache=False, jobs=2)
    assert (apart.call_count, Path("out/results.json").read_bytes()) == (1, expected)
    with pytest.raises(InputError, match=r"mine\.csv.*absent"):
        draft("mine.csv", target="absent", jobs=2)


@pytest.mark.parametrize(("rows", "columns", "jobs"), [(200, 60, 16), (10_000, 20, 3), (800, 10_000, 1)])
def test_a_large_table_gets_fewer_threads_than_cores(rows, columns, jobs, monkeypatch, caplog):
    monkeypatch.setattr(execute, "cpu_count", lambda: 16)
    table = Mock(y=range(rows), features=[Mock(categories=())] * columns, classes="ab")
    with caplog.at_level("INFO"):
        assert execute.default_jobs([table]) == jobs
    assert ("--jobs 16" in caplog.text) == (jobs == 1)


def test_a_first_build_compiles_the_optimiser_in_a_worker_alone(here):
    script = """
from numba.core import event
from reportgen import build
with event.install_recorder("numba:compile") as recorder:
    build("iris", quick=True, kernel="rbf", format="html", jobs=2)
print(*{record.data["dispatcher"].__name__ for _, record in recorder.buffer})
"""
    cold = os.environ | {"NUMBA_CACHE_DIR": str(here / "numba"), "REPORTGEN_CACHE": str(here / "cache")}
    compiled = subprocess.check_output([sys.executable, "-c", script], env=cold, text=True).split()
    assert "_fill_square" in compiled
    assert "optimise" not in compiled


def test_dask_gives_the_same_results(here, draft, not_under_wine):
    not_under_wine(COARSE_CLOCK)
    draft(out="local", no_cache=True)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        draft(out="dask", scheduler=cluster.scheduler_address, no_cache=True)
        assert cluster.scheduler.n_tasks > 10
    assert Path("dask/results.json").read_bytes() == Path("local/results.json").read_bytes()


def test_an_unreachable_scheduler_is_a_clear_error(here, draft, monkeypatch, not_under_wine):
    not_under_wine(COARSE_CLOCK)
    monkeypatch.setattr(execute, "CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:  # bound, so the port is ours, but not listening
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            draft(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}", no_cache=True)


@pytest.fixture
def trains(here, draft, blobs, monkeypatch):
    """Builds with a new cache, and says whether the study ran."""
    monkeypatch.setenv("REPORTGEN_CACHE", str(here / "cache"))
    blobs().to_csv("mine.csv", index=False)
    runs, study = [], pipeline._study
    monkeypatch.setattr(pipeline, "_study", lambda *arguments: runs.append(1) or study(*arguments))

    def build(**options):
        runs.clear()
        draft("mine.csv", **options)
        return bool(runs)

    assert build()
    return build


def test_the_cache_misses_on_data_and_settings_but_not_on_the_cover(trains, blobs):
    uncached = Path("out/results.json").read_bytes()
    assert not trains(author="A")
    assert Path("out/results.json").read_bytes() == uncached
    assert trains(C=2)
    blobs(seed=1).to_csv("mine.csv", index=False)
    assert trains()


def test_the_cache_misses_when_the_solver_changes(trains, here, monkeypatch):
    copy = shutil.copytree(cache.CODE, here / "source")
    sources = tuple(copy / source.name for source in cache.STUDY.sources)
    monkeypatch.setattr(pipeline, "STUDY", cache.STUDY._replace(sources=sources))
    monkeypatch.setattr(cache, "_code_digest", cache._code_digest.__wrapped__)
    trains()
    for file, reruns in (("report/tree.py", False), ("svm/smo.py", True)):
        with (copy / file).open("a") as source:
            source.write("# changed\n")
        assert trains() == reruns


def test_a_damaged_entry_is_made_again(trains, here, caplog):
    whole = Path("out/results.json").read_bytes()
    for at, entry in enumerate(sorted((here / "cache").rglob("output.pkl"))):
        content = bytearray(entry.read_bytes())
        content[len(content) // 2] ^= 1
        entry.write_bytes(content if at % 2 else content[:20])
    assert trains()
    assert Path("out/results.json").read_bytes() == whole
    assert "Traceback" not in caplog.text
    assert not trains()


def test_the_cache_keeps_to_its_size(trains, here, monkeypatch):
    def size():
        return sum(path.stat().st_size for path in (here / "cache").rglob("output.pkl"))

    monkeypatch.setattr(cache, "SIZE_LIMIT", limit := size())
    trains(C=2)
    assert 0 < size() <= limit
