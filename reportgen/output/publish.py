"""Puts a build's files in place: all or none, and never over a file that is not ours."""

import json
import logging
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from reportgen.errors import InputError, ReportError
from reportgen.results.storage import RESULTS

LEDGER = "reportgen-files.json"  # each file that a build wrote, with the digests that it may have
STAGING = ".reportgen-staging"
# People annotate or replace these, so they are ours only while unchanged.
HANDED_IN = (".pdf", ".html", ".docx", ".zip")
_INSIDE = re.compile(r"((figures|tables)/)?[^/\\:]+")
Ledger = dict[str, list[str]]

log = logging.getLogger(__name__)


def digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends


def ledger_of(files: Mapping[str, bytes]) -> bytes:
    return _encode({name: [digest(content)] for name, content in files.items()})


def require_ours(folder: Path, names: Iterable[str]) -> None:
    if blocker := next((path for path in (folder, *folder.parents) if path.is_file()), None):
        raise InputError(f"{blocker} is a file, so it cannot hold the report. Choose another --out.")
    ledger = _read_ledger(folder)
    for name in names:
        path = folder / name
        if path.exists() and not (
            _intact(path, ledger.get(name)) if name.endswith(HANDED_IN) else name in ledger
        ):
            cause = (
                "has changed since reportgen wrote it" if name in ledger else "was not written by reportgen"
            )
            raise InputError(f"{path} {cause}, so it is left alone. Move it, or choose another --out.")


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    staging = folder / STAGING
    lock = Path(tempfile.gettempdir()) / f"reportgen-{digest(bytes(folder.resolve()))[:16]}.lock"
    try:
        with FileLock(lock):
            require_ours(folder, files)
            earlier = _read_ledger(folder)
            shutil.rmtree(staging, ignore_errors=True)  # left by a build that was killed
            try:
                _swap_in(folder, _steps(files, earlier))
            finally:
                shutil.rmtree(staging, ignore_errors=True)
            _remove_stale(folder, {name: known for name, known in earlier.items() if name not in files})
    except OSError as error:
        advice = (
            "Close it if it is open in a viewer, and check" if isinstance(error, PermissionError) else "Check"
        )
        raise ReportError(
            f"cannot write {error.filename2 or folder}: {error.strerror}. {advice} that the folder "
            "can be written to and has free space. The previous report is unchanged."
        ) from None


def _steps(files: Mapping[str, bytes], earlier: Ledger) -> list[tuple[str, bytes]]:
    """A ledger of both builds goes first, so that after a kill the next build knows every file as ours."""
    both = earlier | {name: [*earlier.get(name, []), digest(content)] for name, content in files.items()}
    # The PDF and the Word file lead, since they are the ones that a viewer may have locked.
    names = sorted(files.keys() - {RESULTS}, key=lambda name: (not name.endswith((".pdf", ".docx")), name))
    middle = [(name, files[name]) for name in names]
    return [(LEDGER, _encode(both)), *middle, (LEDGER, ledger_of(files)), (RESULTS, files[RESULTS])]


def _swap_in(folder: Path, steps: list[tuple[str, bytes]]) -> None:
    staging = folder / STAGING
    staging.mkdir(parents=True)
    for at, (name, content) in enumerate(steps):
        (staging / f"new{at}").write_bytes(content)
        if (folder / name).exists():
            shutil.copy2(folder / name, staging / f"old{at}")
    try:
        for at, (name, _) in enumerate(steps):
            (folder / name).parent.mkdir(exist_ok=True)
            (staging / f"new{at}").replace(folder / name)
    except BaseException:
        for at, (name, _) in reversed(list(enumerate(steps))):
            if (staging / f"new{at}").exists():
                continue
            with suppress(OSError):
                if (staging / f"old{at}").exists():
                    (staging / f"old{at}").replace(folder / name)
                else:
                    (folder / name).unlink()
        raise


def _remove_stale(folder: Path, stale: Ledger) -> None:
    for name, known in stale.items():
        with suppress(OSError):
            if _intact(folder / name, known):
                (folder / name).unlink()
                if name.endswith(HANDED_IN):
                    log.warning("Removed %s, which belonged to the previous report.", folder / name)


def _intact(path: Path, known: list[str] | None) -> bool:
    return path.is_file() and digest(path.read_bytes()) in (known or [])


def _encode(ledger: Ledger) -> bytes:
    return json.dumps(ledger, indent=1, sort_keys=True).encode() + b"\n"


def _read_ledger(folder: Path) -> Ledger:
    try:
        ledger = json.loads((folder / LEDGER).read_bytes())
        return {name: list(known) for name, known in ledger.items() if _INSIDE.fullmatch(name)}
    except (OSError, ValueError, AttributeError, TypeError):
        return {}
