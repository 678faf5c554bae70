"""Opens a folder or a zip that nobody has vouched for."""

import re
import shutil
import time
import zipfile
import zlib
from pathlib import Path

from reportgen.errors import InputError
from reportgen.results.storage import RESULTS
from reportgen.wording import tr

MOST_BYTES, MOST_FILES, MOST_SECONDS = 500 * 2**20, 2_000, 60
MOST_JSON = 100 * 2**20
PLACES = ("*", "data/*", "data/*/*", "tables/*", "figures/*")  # all that is ever read
_READ = (".json", ".csv", ".pdf", ".html", ".docx", ".svg", ".zip", ".ttf", ".otf", ".ttc")


def opened(path: Path, scratch: Path) -> Path:
    """The folder that holds its results."""
    if path.is_file():
        found = sorted(unpacked(path, scratch).rglob(RESULTS), key=lambda one: len(one.parts))
        if not found:
            raise InputError(
                tr("{} holds no {}. Ask for the zip that `reportgen build --zip` writes.", path.name, RESULTS)
            )
        path = found[0].parent  # a student may zip the folder itself
    for file in (file for pattern in PLACES for file in path.glob(pattern)):
        if file.is_dir() or not (file.suffix in _READ or "data" in file.relative_to(path).parts):
            continue
        if not file.resolve().is_relative_to(path.resolve()):
            raise InputError(
                tr("{} is a link to a place outside the submission. Ask for the file itself.", file.name)
            )
        if not file.is_file() or file.stat().st_size > (MOST_JSON if file.suffix == ".json" else MOST_BYTES):
            raise InputError(
                tr("{} is past the limit on size, or is no plain file. Ask for it again.", file.name)
            )
    return path


def unpacked(path: Path, scratch: Path) -> Path:
    deadline = time.monotonic() + MOST_SECONDS
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                one
                for one in archive.infolist()
                if not one.is_dir() and not one.filename.startswith("__MACOSX")
            ]
            # The library gives no more of a member than the size that it declares.
            if len(members) > MOST_FILES or sum(one.file_size for one in members) > MOST_BYTES:
                raise InputError(
                    tr(
                        "{} is past the limit of {:,} files or {} MB unpacked. Ask for a smaller one.",
                        path.name,
                        MOST_FILES,
                        MOST_BYTES >> 20,
                    )
                )
            for member in members:
                parts = re.split(r"[/\\]", _name_of(member))
                if any(part.strip(". ") == "" or ":" in part for part in parts if part != "."):
                    raise InputError(
                        tr(
                            "{} would write outside its folder ({}). Ask for it again.",
                            path.name,
                            member.filename[:60],
                        )
                    )
                if time.monotonic() > deadline:
                    raise InputError(
                        tr("{} takes over {} s to unpack. Ask for a smaller one.", path.name, MOST_SECONDS)
                    )
                target = scratch.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, target.open("wb") as stream:
                    shutil.copyfileobj(source, stream)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise InputError(
            tr(
                "{} is not a zip, or is damaged or encrypted ({}). Ask for it again.",
                path.name,
                str(error)[:100],
            )
        ) from None
    return scratch


def _name_of(member: zipfile.ZipInfo) -> str:
    """A Chinese Windows writes names in GBK, and a Mac in UTF-8, neither with a word to say so."""
    if member.flag_bits & 0x800:
        return member.filename
    written = member.filename.encode("cp437", "replace")
    return written.decode("gbk" if "\ufffd" in written.decode(errors="replace") else "utf-8", "replace")
