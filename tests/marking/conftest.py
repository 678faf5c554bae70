import shutil
import zipfile
from pathlib import Path

import pytest

from reportgen import build

ESSAY = (
    "I was surprised that a straight boundary did so well on these flowers, because the scatter plot "
    "made the two larger species look hopelessly tangled near the middle."
)


@pytest.fixture(scope="session")
def essay():
    return ESSAY


@pytest.fixture(scope="session")
def honest(tmp_path_factory):
    """The zip of an honest student."""
    folder = tmp_path_factory.mktemp("honest")
    (folder / "notes").mkdir()
    (folder / "notes/conclusions.md").write_text(ESSAY)
    cover = {"author": "Student One", "student_id": "2026001", "seed": "student-id"}
    options = {"quick": True, "kernel": "linear", "format": ["pdf", "html", "docx"], "jobs": 1}
    build("iris", folder / "out", notes=folder / "notes", zip=True, **cover, **options)
    return next((folder / "out").glob("*.zip"))


@pytest.fixture
def handed(here, honest):
    """That zip, unpacked, with the web page too."""
    shutil.unpack_archive(honest, "handed")
    shutil.copy(next(honest.parent.glob("*.html")), "handed")
    return Path("handed")


@pytest.fixture(scope="session")
def zipped():
    def write(name, members):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return name

    return write
