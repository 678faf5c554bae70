"""Many submissions at once, of which any may be broken."""

import csv
import json
import logging
import os
import time
import zipfile
from pathlib import Path

import pytest

from reportgen import render, verify, verify_all
from reportgen.errors import ReportError
from reportgen.marking import unpack, verification
from reportgen.marking.likeness import work_of
from reportgen.marking.workers import Workers
from reportgen.report.notes.note import Note
from reportgen.spec import seed_of

EXAMPLE = (Path(__file__).parents[2] / "examples/my_smo.py").read_text()
CODE = "\n".join(
    f"def step{at}(a, b):\n    while a {op} b[{at}]:\n        a = {'(' * at}a {op} 1{')' * at}\n    return a"
    for at, op in enumerate(["<", ">", "-", "*", "/", "%"])
)


def test_a_class_from_zips_to_summary(handed, honest, zipped, contents, cli, essay):
    files = contents(handed)
    Path("class").mkdir()
    zipped("class/1 honest.zip", files)
    zipped("class/2 again.zip", {f"作业\\{name}".replace("/", "\\"): one for name, one in files.items()})
    zipped("class/3 edited.zip", files | {"tables/fits.csv": b"garbage"})
    Path("class/4 cut.zip").write_bytes(honest.read_bytes()[:5000])
    zipped("class/5 empty.zip", {"report.pdf": b""})
    zipped("class/6 damaged.zip", files | {"results.json": b'{"format": 2}'})
    render(handed, "plain", format="html", author="=1+1", notes=Path("class"), zip=True, jobs=1)
    result = cli("verify", "class/*.zip", "plain", "--summary", "marks/all.csv")
    assert (result.status, result.out.splitlines()[-1]) == (1, "3 ok, 1 differs, 3 unreadable.")
    assert Path("marks/all.csv").read_bytes().startswith(b"submission,author,student_id,status")
    rows = list(csv.DictReader(Path("marks/all.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["status"] for row in rows] == ["ok", "ok", "differs", *["unreadable"] * 3, "ok"]
    results = json.loads(files["results.json"])
    advice = next(one for one in results["findings"] if one["kind"] == "recommendation")
    assert float(rows[0]["score"]) == pytest.approx(advice["score"], abs=1e-4)
    assert (rows[0]["own_words"], rows[0]["same_as"]) == (
        str(len(essay.split())),
        "2 again.zip; 3 edited.zip",
    )
    assert (rows[6]["author"], rows[6]["own_words"], rows[6]["same_as"]) == ("'=1+1", "0", "")
    assert ["fits.csv" in rows[2]["detail"], "not a zip" in rows[3]["detail"]] == [True, True]


def test_a_table_of_marks_is_not_overwritten(here, cli):
    Path("marks.csv").write_text("name,mark\n")
    result = cli("verify", "x.zip", "--summary", "marks.csv")
    assert (result.status, Path("marks.csv").read_text()) == (2, "name,mark\n")


def test_one_study_runs_once(handed, monkeypatch, caplog):
    render(handed, "other", format="html", jobs=1)
    ran = []
    monkeypatch.setattr(Workers, "call", lambda _, task, *given: ran.append(task) or task(*given))
    with caplog.at_level(logging.DEBUG, "reportgen"):
        assert [one.status for one in verify_all([handed, "other"], jobs=1)] == ["ok", "ok"]
    assert ran.count(verification.run_again) == 1
    assert [one.progress for one in caplog.records if one.msg == "checking"] == [(0, 2), (1, 2), (2, 2)]


def test_a_slow_or_crashing_check_does_not_stop_the_next():
    tasks = [(time.sleep, 60), (os._exit, 1), (abs, -3)]
    with Workers(1, 1.0) as workers:
        slow, crashed, value = workers.each("checking", lambda at: workers.call(*tasks[at]), 3)
    assert ["did not finish in 1 s" in str(slow), "crashed" in str(crashed), value] == [True, True, 3]


@pytest.mark.parametrize("name", ["../out.txt", "a/../../out.txt", "..\\out.txt", "/out.txt", "C:/out.txt"])
def test_nothing_is_unpacked_outside(here, zipped, name):
    with pytest.raises(ReportError, match="outside its folder"):
        unpack.unpacked(Path(zipped("a.zip", {name: b"x"})), here / "deep/scratch")
    assert [path.name for path in here.rglob("*") if path.is_file()] == ["a.zip"]


@pytest.mark.parametrize(
    ("limit", "value", "said"),
    [("MOST_BYTES", 2**20, "1 MB"), ("MOST_FILES", 2, "2 files"), ("MOST_SECONDS", -1, "to unpack")],
)
def test_the_limits_of_a_zip(here, zipped, monkeypatch, limit, value, said):
    monkeypatch.setattr(unpack, limit, value)
    with pytest.raises(ReportError, match=said):
        unpack.unpacked(Path(zipped("a.zip", dict.fromkeys("abc", bytes(2**19)))), here / "scratch")
    assert not (here / "scratch").exists()


def test_names_that_a_chinese_windows_wrote(here, zipped):
    content = Path(zipped("a.zip", {"XXXX.csv": b"1"})).read_bytes()
    Path("a.zip").write_bytes(content.replace(b"XXXX", "西瓜".encode("gbk")))
    assert [path.name for path in unpack.unpacked(Path("a.zip"), here / "scratch").iterdir()] == ["西瓜.csv"]


def test_a_submission_cannot_name_a_file_of_the_teachers(here, draft, blobs, zipped, contents):
    blobs().to_csv("marks.csv", index=False)
    draft("marks.csv")
    results = json.loads(Path("out/results.json").read_bytes())
    for source in ("marks.csv", str(here / "marks.csv"), "../../marks.csv"):
        results["datasets"][0]["origin"]["source"] = source
        zipped(f"{len(source)}.zip", contents(here / "out") | {"results.json": json.dumps(results)})
    assert ["cannot find the data file" in str(one.error) for one in verify_all("*.zip", jobs=1)] == [
        True
    ] * 3


def test_departures_from_the_teachers_settings(here, draft, blobs):
    table = blobs()
    table.to_csv("set.csv", index=False)
    Path("set.toml").write_text('dataset = "set.csv"\nquick = true\nkernel = "linear"\nseed = "student-id"')
    draft("set.csv", "kept", config="set.toml", student_id="7")
    table[5:].to_csv("fewer.csv", index=False)
    draft("fewer.csv", "strayed", config="set.toml", student_id="8", test_size=0.3, zip=True)
    assert verify("kept", config="set.toml", jobs=1).matches
    with zipfile.ZipFile(next(Path("strayed").glob("*.zip"))) as archive:
        archive.extractall("handed")
    assert verify("handed", config="set.toml", jobs=1).differences[:2] == (
        "test_size is 0.3, where the teacher's is 0.2",
        "the teacher's data, set.csv, were not used as they were given",
    )


def test_a_personal_seed_needs_an_id_and_ignores_how_it_is_typed(here, draft):
    assert seed_of("AB 2026001") == seed_of("ａｂ２０２６００１") != seed_of("AB2026002")
    with pytest.raises(ReportError, match="--student-id"):
        draft(seed="student-id")


def work(text="", code="", given=()):
    return work_of([Note(file="aim.md", text=text, replaces=False, pictures={})], [code], None, given, ())


def test_a_copy_with_other_numbers_or_names_is_alike(essay):
    assert work(f"{essay} It scored 96.7.").shares_with(work(f"Well, {essay.upper()} It scored 91.1."))
    assert not work(essay).shares_with(work(" ".join(reversed(essay.split()))))
    assert work(code=CODE).shares_with(
        work(code="# Mine.\n" + CODE.replace("step", "move").replace("b", "q"))
    )
    assert work("我觉得线性核在这组数据上已经够用了").words == 17


def test_supplied_text_and_code_never_count(essay):
    assert not work(code=EXAMPLE).shares_with(work(code=EXAMPLE))
    assert work(f"{essay} Three more words", given=[essay]).words == 3
