"""What is handed in holds nothing that the report did not use."""

import io
import json
import re
import shutil
import zipfile
from base64 import b64decode, b64encode
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import ExifTags, Image, PngImagePlugin

from reportgen import build, read_table, render, verify
from reportgen.report.metadata import without_metadata
from reportgen.report.pictures import Picture


def everything(data):
    """The bytes, with all that is zipped or in base64 inside them."""
    inner = [b64decode(code) for code in re.findall(rb"data:image/\w+;base64,([\w+/=]+)", data)]
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        inner = [everything(archive.read(name)) for name in archive.namelist()]
    return b"".join([data, *inner])


def photo(kind="JPEG"):
    exif, stream, text = Image.Exif(), io.BytesIO(), PngImagePlugin.PngInfo()
    exif.update({ExifTags.Base.Make: "SECRET camera", ExifTags.Base.Orientation: 6})
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "SECRET place"
    text.add_text("Author", "SECRET")
    Image.new("RGB", (40, 20), "teal").save(stream, kind, exif=exif, comment=b"SECRET", pnginfo=text)
    return stream.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF"])
def test_a_picture_keeps_its_looks_alone(kind):
    before = Picture(photo(kind), kind.lower())
    after = Picture.of(without_metadata(before.uri))
    assert (b"SECRET" in before.data, b"SECRET" in after.data) == (True, False)
    assert (after.size, without_metadata(after.uri)) == (before.size, after.uri)


def test_so_does_a_photo_inside_an_svg():
    svg = f'<svg><!-- SECRET --><image href="data:image/jpeg;base64,{b64encode(photo()).decode()}"/></svg>'
    assert b"SECRET" not in everything(
        Picture.of(without_metadata(Picture(svg.encode(), "svg+xml").uri)).data
    )


def test_the_zip_holds_what_was_used_and_still_builds_and_verifies(
    here, draft, blobs, caplog, contents, monkeypatch
):
    frame = blobs((30, 30, 12), apart=3).assign(
        phone=[f"SECRET{at}" for at in range(72)], side=["-l", "r", None] * 24
    )
    frame = frame.assign(person=np.repeat([f"SECRET-{at}" for at in range(24)][::-1], 3))
    frame.loc[60:, "f0"], frame.loc[4, "f1"] = 123456.5, -999
    with pd.ExcelWriter("class.xlsx") as book:
        frame.to_excel(book, sheet_name="data", index=False)
        pd.DataFrame({"SECRET": range(20), "b": 1}).to_excel(book, sheet_name="hidden")
        book.sheets["hidden"].sheet_state = "hidden"
    Path("notes").mkdir()
    Path("notes/a.jpg").write_bytes(photo())
    Path("notes/aim.md").write_text("One<!-- SECRET\n --> two. `<!-- code -->`\n\n![p](a.jpg)")
    Path("notes/theory.md").write_text("SECRET draft")
    written = docx.Document()
    written.add_paragraph("From Word.")
    written.core_properties.author = "SECRET"
    written.save("notes/conclusions.docx")
    Path("extra.txt").write_text("on purpose")
    reading = {"drop": "phone", "group": "person", "classes": ["c0", "c1"], "target": "label"}
    shown = {
        "notes": "notes",
        "logo": "notes/a.jpg",
        "sections": {"theory": False},
        "word_template": "notes/conclusions.docx",
    }
    with caplog.at_level("INFO", "reportgen"):
        draft("class.xlsx", zip=True, include="extra.txt", **reading, **shown)
    assert re.search("The zip holds: .*data/class.csv.*extra.txt", caplog.text)
    for name, data in contents(here / "out").items():
        assert not re.search(rb"SECRET|123456", everything(data)), name
    zipfile.ZipFile("out/report.zip").extractall("teacher")
    Path("class.xlsx").unlink()
    monkeypatch.chdir("teacher")
    assert list(pd.read_csv("data/class.csv")) == ["f0", "f1", "f2", "side", "label", "group"]
    assert verify(".", jobs=1).matches
    build(out="again", config="report.toml", jobs=1)
    assert Path("again/results.json").read_bytes() == Path("results.json").read_bytes()
    assert re.search(
        r"(?s)One two\. <code>&lt;!-- code.*From Word", Path("again/report.html").read_text(encoding="utf-8")
    )
    Path("data/class.csv").write_text(Path("data/class.csv").read_text().replace(",c0,", ",c1,", 5))
    assert "Data: changed (class)." in str(verify(".", jobs=1))
    assert len(read_table("data/class.csv", drop="f0", target="label").features) == 3


def test_render_packs_again_from_the_data_or_the_last_zip(here, draft, blobs, cli):
    blobs().to_csv("mine.csv", index=False)
    draft("mine.csv")
    assert cli("render", "out", "--zip", "--jobs", 1).status == 0
    shutil.move("mine.csv", "gone.csv")
    render("out", zip=True, author="B", jobs=1)
    archive = zipfile.ZipFile("out/report.zip")
    assert json.loads(archive.read("document.json"))["presentation"]["author"] == "B"
    assert len(archive.read("data/mine.csv").splitlines()) == 61
