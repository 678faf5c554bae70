import json
import shutil
import zipfile
from pathlib import Path

import pytest

from reportgen import render
from reportgen.config import resolve
from reportgen.results.storage import read_stored, restore
from reportgen.study import run

ROOT = Path(__file__).parents[2]


@pytest.fixture
def saved(here, draft, blobs):
    """Builds from a file, and gives a function that edits results.json."""
    blobs().to_csv("mine.csv", index=False)
    draft("mine.csv")

    def edit(change):
        results = json.loads(Path("out/results.json").read_bytes())
        change(results)
        Path("out/results.json").write_text(json.dumps(results))
        render("out", jobs=1)

    return edit


@pytest.mark.parametrize(("flags", "threads"), [((), 1), (("--jobs", "3"), 3)])
def test_a_lone_study_takes_the_threads_that_its_table_affords(saved, cli, monkeypatch, flags, threads):
    asked, workers = [], run.workers
    monkeypatch.setattr(run, "default_jobs", lambda _: 1)
    monkeypatch.setattr(run, "workers", lambda jobs, address: asked.append(jobs) or workers(jobs, address))
    assert (cli("verify", "out", *flags).status, asked) == (0, [threads])


def test_untouched_results_match(saved, cli):
    result = cli("verify", "out")
    assert (result.status, result.out.splitlines()[0]) == (0, "The saved results match a fresh run.")


@pytest.mark.parametrize(("factor", "status"), [(1 + 1e-13, 0), (1.0001, 1)])
def test_an_edit_is_caught_and_rounding_is_not(saved, cli, factor, status):
    def scale(results):
        results["datasets"][0]["kernels"]["scores"][0]["score"]["mean"] *= factor

    saved(scale)
    result = cli("verify", "out")
    assert result.status == status
    assert ("kernels.scores[linear smo].score.mean" in result.out) == bool(status)
    assert "Data: unchanged" in result.out


def test_changed_data_settings_and_versions_are_named(saved, cli, blobs):
    saved(lambda results: results["versions"].update(numpy="1.0"))
    result = cli("verify", "out")
    assert (result.status, "numpy 1.0 ->" in result.out) == (0, True)
    saved(lambda results: results["settings"].update(C=2.0))
    blobs(seed=1).to_csv("mine.csv", index=False)
    result = cli("verify", "out")
    assert result.status == 1
    assert "Data: changed (mine)" in result.out
    assert "Settings: changed" in result.out


def test_moved_data_is_asked_for(saved, cli, tmp_path_factory):
    elsewhere = shutil.move("mine.csv", tmp_path_factory.mktemp("far") / "renamed.csv")
    assert "--dataset" in cli("verify", "out").err
    assert cli("verify", "out", "--dataset", elsewhere).status == 0


@pytest.mark.parametrize("command", ["verify", "render"])
@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('{"format": 3}', "newer reportgen"),
        ('{"format": 1', "damaged"),
        ('{"format": 1}', "damaged"),
        ("[]", "damaged"),
    ],
)
def test_newer_or_damaged_results(here, cli, command, text, advice):
    Path("results.json").write_text(text)
    result = cli(command, ".")
    assert (result.status, advice in result.err) == (2, True)


def test_an_unpacked_zip_verifies_and_rebuilds_without_running_its_code(
    here, draft, blobs, cli, monkeypatch, tmp_path_factory, words
):
    for folder, seed in (("a", 1), ("b", 2)):
        Path(folder).mkdir()
        blobs(seed=seed).to_csv(f"{folder}/mine.csv", index=False)
    Path("notes").mkdir()
    Path("notes/aim.md").write_text("My aim.")
    Path("my_smo.py").write_text("open('ran', 'w').close()\n" + (ROOT / "examples/my_smo.py").read_text())
    draft(["a/mine.csv", "b/mine.csv"], notes="notes", solver="my_smo.py:MySMO", zip=True, C=2)
    teacher = tmp_path_factory.mktemp("teacher")
    zipfile.ZipFile("out/report.zip").extractall(teacher)
    original = Path("out/results.json").read_bytes()
    for folder in "ab":
        shutil.rmtree(folder)
    monkeypatch.chdir(teacher)

    result = cli("verify", ".")
    assert (result.status, "was not run" in result.out, Path("solver/ran").exists()) == (0, True, False)
    assert cli("verify", ".", "--solver", "solver/my_smo.py:MySMO").status == 0
    assert Path("solver/ran").exists()
    assert cli("build", "--jobs", "1").status == 0
    assert Path("output/mine-mine-2/results.json").read_bytes() == original
    assert "My aim." in words(Path("output/mine-mine-2"))


def test_format_1_still_opens(here, words):
    """These files must never be edited: they stand for what users have stored."""
    fixture = ROOT / "tests/fixtures/format-1"
    render(fixture, "out", config=fixture / "report.toml", jobs=1)
    text = words(here / "out")
    assert "Room B2" in text
    assert "The linear kernel scored 96.7%." in text
    assert resolve({}, fixture / "report.toml").study.kernel == ("linear", "rbf")


def test_another_cpus_sine_is_not_a_difference(here, draft, spawn):
    draft("circles", kernel=["linear", "sigmoid"])
    check = spawn("verify", "out", GLIBC_TUNABLES="glibc.cpu.hwcaps=-AVX2,-FMA")
    assert check.communicate()[0].startswith(b"The saved results match")


def test_format_1_verifies_with_its_old_defaults_as_settings(here, cli):
    fixture = ROOT / "tests/fixtures/format-1"
    settings = restore(read_stored(fixture), fixture).settings
    assert (settings.class_weight, settings.search, settings.laplacian_scale) == ("none", "narrow", "plain")
    assert cli("verify", fixture).status == 0
    results = json.loads((fixture / "results.json").read_bytes())
    next(fit for fit in results["datasets"][0]["fits"] if fit["solver"] == "smo")["correct"] -= 1
    Path("results.json").write_text(json.dumps(results))
    assert cli("verify", ".").status == 1


def test_what_the_saved_run_did_not_measure_is_no_difference(saved, cli):
    saved(lambda results: results["datasets"][0].pop("diagnosis"))
    assert cli("verify", "out").status == 0


@pytest.mark.parametrize(
    ("solver", "kernel", "fits", "mean_of", "status"),
    [
        ("svc", "sigmoid", 9, "sigmoid", 0),
        ("smo", "sigmoid", 1, "sigmoid", 1),
        ("svc", "rbf", 5, "rbf", 0),
        ("svc", "rbf", 6, "rbf", 1),
        ("svc", "rbf", 0, "rbf", 1),
        ("svc", "sigmoid", 1, "rbf", 1),
    ],
)
def test_only_what_another_cpu_changes_in_svc_may_differ(
    here, draft, cli, solver, kernel, fits, mean_of, status
):
    draft(kernel=["rbf", "sigmoid"])
    results = json.loads(Path("out/results.json").read_bytes())
    (iris,) = results["datasets"]

    def of(items, solver, kernel):
        return [one for one in items if (one["solver"], one["kernel"]) == (solver, kernel)]

    for fit in of(iris["fits"], solver, kernel)[:fits]:
        fit["correct"] -= 1
    of(iris["kernels"]["scores"], "svc", mean_of)[0]["n_support"] += 0.1
    of(iris["check"]["runs"], "svc", "rbf")[0]["iterations"] += 2
    Path("out/results.json").write_text(json.dumps(results))
    render("out", jobs=1)
    result = cli("verify", "out")
    assert (result.status, "Not counted" in result.out) == (status, True)
