"""What a teacher reads is checked, whatever the digests beside it say."""

import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pypdfium2
import pytest

from reportgen import render, verify
from reportgen.results.saved import settings_digest
from reportgen.spec import seed_of

FIXTURES = Path(__file__).parents[1] / "fixtures"


def only(folder, pattern):
    (path,) = folder.glob(pattern)
    return path


def edit(path, change):
    held = json.loads(path.read_bytes())
    change(held)
    path.write_text(json.dumps(held))


def faults(folder):
    return "\n".join(verify(folder, jobs=1).differences)


def test_an_honest_submission_passes_and_is_named(handed, cli):
    result = cli("verify", handed, "--jobs", 1)
    assert result.status == 0
    assert result.out.split()[-8:] == f"ok handed Student One 2026001 iris seed {seed_of('2026001')}".split()
    assert re.findall("Not checked: (.*?) of", result.out) == ["the pictures"]


def test_a_swapped_pdf(handed, sonar):
    shutil.copy(sonar / "report.pdf", only(handed, "*.pdf"))
    assert re.search(r"\.pdf says '.*[Ss]onar.*', where the results give '.*[Ii]ris", faults(handed))


def test_one_digit_in_a_pdf_of_our_own_making(handed, here):
    """The forger edits the results, renders them, and puts the true ones back."""
    shutil.copytree(handed, "forged")
    score = json.loads((handed / "results.json").read_bytes())["datasets"][0]["holdout"]["runs"][0]

    def raise_count(results):
        results["datasets"][0]["holdout"]["runs"][0]["n_support"][1] += 1

    edit(here / "forged/results.json", raise_count)
    render("forged", "made", format="pdf", config=handed / "report.toml", jobs=1)
    shutil.copy(only(here / "made", "*.pdf"), only(handed, "*.pdf"))
    count = sum(score["n_support"])
    assert re.search(rf"\.pdf says '.*{count + 1}.*', where the results give '.*{count}", faults(handed))


def test_a_patch_over_the_right_text_of_a_pdf(handed):
    path, stream = only(handed, "*.pdf"), io.BytesIO()
    with pypdfium2.PdfDocument(path.read_bytes()) as pdf:
        pdf.save(stream)
        path.write_bytes(stream.getvalue())
        assert faults(handed) == ""  # as a viewer saves it again
        page, patch = pdf[2], pypdfium2.raw.FPDFPageObj_CreateNewRect(300, 500, 4, 7)
        pypdfium2.raw.FPDFPath_SetDrawMode(patch, 1, 0)
        pypdfium2.raw.FPDFPage_InsertObject(page, patch)
        page.gen_content()
        pdf.save(stream := io.BytesIO())
    path.write_bytes(stream.getvalue())
    assert "page 3 does not look as it should" in faults(handed)


@pytest.mark.parametrize(
    ("pattern", "old", "new", "said"),
    [
        ("*.html", rb"(<td[^>]*>\d\d\.)\d", rb"\g<1>00", ".html says"),
        ("*.html", rb"</head>", rb"<style>td{color:red}</style></head>", "its markup is not"),
        ("*.pdf", rb"(?s).*", b"not a PDF", "cannot be opened"),
        ("tables/fits.csv", rb"(?s).*", b"garbage", "fits.csv has 1 rows"),
        ("tables/fits.csv", rb",linear,", b",rbf,", "fits.csv, row 2"),
        ("document.json", rb"Student One", b"Student Two", "Student One.*Student Two"),
    ],
)
def test_an_edited_file(handed, pattern, old, new, said):
    path = only(handed, pattern)
    path.write_bytes(re.sub(old, new, path.read_bytes(), count=1))
    assert re.search(said, faults(handed))


@pytest.mark.parametrize("mended", [False, True])
def test_a_friends_study_under_ones_own_name(handed, cli, honest, mended):
    """With the settings and their digest mended, only the friend's submission or the teacher's file tells."""
    if mended:

        def as_if_chosen(results):
            del results["settings"]["personal_seed"]
            results["settings_sha256"] = settings_digest(results["settings"])

        edit(handed / "results.json", as_if_chosen)
    render(handed, "mine", format="html", author="Student Two", student_id="2026002", jobs=1)
    if not mended:
        assert "does not belong to the student ID on the cover, '2026002'" in faults("mine")
        return
    Path("set.toml").write_text('seed = "student-id"\nquick = true\nkernel = "linear"')
    assert verify("mine", config="set.toml", jobs=1).differences == (
        f"the seed {seed_of('2026001')} does not belong to the student ID on the cover, '2026002'",
    )
    assert "its seed is that of the student ID '2026001'" in cli("verify", "mine", honest).out


def test_a_seed_that_is_only_claimed(handed):
    def claim(results):
        results["settings"]["seed"] = seed_of("2026002")
        results["settings_sha256"] = settings_digest(results["settings"])

    edit(handed / "results.json", claim)
    render(handed, "mine", format="html", student_id="2026002", jobs=1)
    assert re.search("saved .*, now", faults("mine"))


def test_an_edited_word_file_is_no_difference(handed, zipped):
    path = only(handed, "*.docx")
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name).replace(b"surprised", b"amazed") for name in package.namelist()}
    zipped(path, parts)
    verdict = verify(handed, jobs=1)
    assert (verdict.status, "has been edited" in verdict.not_checked[0]) == ("ok", True)


def test_own_templates_are_not_run_and_no_difference(here, draft):
    Path("mine/sections").mkdir(parents=True)
    Path("mine/sections/aim.html.j2").write_text("<p>My own aim.</p>")
    draft(templates="mine", zip=True)
    shutil.unpack_archive("out/report.zip", "handed")
    only(here / "handed", "**/aim.html.j2").write_text("{{ 1 / 0 }}")
    verdict = verify("handed", jobs=1)
    assert (verdict.status, "own templates" in verdict.not_checked[0]) == ("ok", True)


def test_under_other_libraries_the_numbers_of_a_pdf_are_compared(handed, sonar):
    edit(handed / "document.json", lambda document: document["release"].update(tools="other"))
    path = only(handed, "*.pdf")
    path.write_bytes(path.read_bytes() + b"\n")
    verdict = verify(handed, jobs=1)
    assert (verdict.status, "Its numbers were compared" in str(verdict)) == ("ok", True)
    shutil.copy(sonar / "report.pdf", path)
    assert "lacks 'Student One'" in faults(handed)


@pytest.mark.parametrize("name", ["format-1.zip", "windows.zip"])
def test_honest_zips_from_elsewhere(name):
    """From release 1d30ba8, and from Python on Windows. These files must never be edited."""
    verdict = verify(FIXTURES / name, jobs=1)
    assert (verdict.status, verdict.facts.student_id) == ("ok", "2026001")
    assert name == "windows.zip" or "another release" in str(verdict)
