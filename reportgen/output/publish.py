"""Puts a build's files in place: all or none, and never at the cost of a file that the user may want."""

import json
import logging
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from filelock import FileLock

from reportgen.errors import InputError, LockedError, ReportError
from reportgen.report.document import DOCUMENT
from reportgen.results.storage import RESULTS
from reportgen.wording import tr

LEDGER = "reportgen-files.json"  # each file that a build wrote, with the digests that it may have
STAGING, PREVIOUS = ".reportgen-staging", "previous"
# People annotate or replace these, so they are ours only while unchanged.
HANDED_IN = (".pdf", ".html", ".docx", ".zip")
_INSIDE = re.compile(r"((figures|tables)/)?[^/\\:]+")
Ledger = dict[str, list[str]]

log = logging.getLogger(__name__)


def digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends


def ledger_of(files: Mapping[str, bytes], kept: Ledger | None = None) -> bytes:
    return _encode((kept or {}) | {name: [digest(content)] for name, content in files.items()})


def require_ours(folder: Path, names: Iterable[str]) -> None:
    if blocker := next((path for path in (folder, *folder.parents) if path.is_file()), None):
        raise InputError(tr("{} is a file, so it cannot hold the report. Choose another --out.", blocker))
    names = list(names)
    with _writing(folder):
        ledger = _ledger_for(folder, names)
        for name in names:
            path = folder / name
            if path.exists() and not (
                _intact(path, ledger.get(name)) if name.endswith(HANDED_IN) else name in ledger
            ):
                if name in ledger:
                    raise InputError(
                        tr(
                            "{} has changed since reportgen wrote it, so it is left alone. Move it, "
                            "or choose another --out.",
                            path,
                        )
                    )
                raise InputError(
                    tr(
                        "{} was not written by reportgen, so it is left alone. Move it, "
                        "or choose another --out.",
                        path,
                    )
                )


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    staging = folder / STAGING
    lock = Path(tempfile.gettempdir()) / f"reportgen-{digest(bytes(folder.resolve()))[:16]}.lock"
    with _writing(folder), FileLock(lock):
        require_ours(folder, files)
        earlier = _ledger_for(folder, files)
        kept, edited, outdated, unused = _fates(folder, files, earlier)
        moves = {name: _free_place(folder, name) for name in (*edited, *outdated)}
        shutil.rmtree(staging, ignore_errors=True)  # left by a build that was killed
        try:
            with _moved(folder, moves):
                _swap_in(folder, _steps(files, earlier, {name: earlier[name] for name in kept}))
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        for name in unused:
            with suppress(OSError):
                (folder / name).unlink()
    for name in edited:
        log.warning(tr("You had edited %s. Your version is now %s."), folder / name, moves[name])
    for name in outdated:
        log.warning(tr("%s belongs to the previous report, and is now %s."), folder / name, moves[name])


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        paths = (Path(name) for name in (error.filename, error.filename2) if name)
        path = next((path for path in paths if STAGING not in path.parts), folder)
        if isinstance(error, PermissionError):
            raise LockedError(
                tr(
                    "cannot write {}: {}. Close it if it is open in a viewer, "
                    "and check that the folder can be written to. The previous report is unchanged.",
                    path,
                    error.strerror,
                )
            ) from None
        raise ReportError(
            tr(
                "cannot write {}: {}. Check that the folder can be written to and has free space. "
                "The previous report is unchanged.",
                path,
                error.strerror,
            )
        ) from None


def _fates(folder: Path, files: Mapping[str, bytes], earlier: Ledger) -> tuple[list[str], ...]:
    """Earlier files to keep, to set aside as edited or as outdated, and to delete."""
    kept, edited, outdated, unused = (list[str]() for _ in range(4))
    stems = {Path(name).stem for name in files if name.endswith(HANDED_IN)}
    same_results = digest(files[RESULTS]) in earlier.get(RESULTS, [])[:1]
    for name in (name for name in earlier if (folder / name).is_file()):
        if name.endswith(HANDED_IN):
            # One that was marked or replaced is the user's, and is forgotten.
            if name not in files and _intact(folder / name, earlier[name]):
                current = same_results and (Path(name).stem not in stems or _says_the_same(folder, files))
                (kept if current else outdated).append(name)
        elif not _intact(folder / name, [*earlier[name], digest(files.get(name, b""))]):
            edited.append(name)
        elif name not in files:
            unused.append(name)
    return kept, edited, outdated, unused


def _says_the_same(folder: Path, files: Mapping[str, bytes]) -> bool:
    """Whether the new report differs from the last in nothing but its formats."""
    try:
        old, new = (json.loads(text) for text in ((folder / DOCUMENT).read_bytes(), files[DOCUMENT]))
        old["presentation"]["format"] = new["presentation"]["format"]
        return bool(old == new and not new["own_templates"])
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _free_place(folder: Path, name: str) -> Path:
    path = folder / PREVIOUS / name
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(place for place in chain([path], numbered) if not place.exists())


@contextmanager
def _moved(folder: Path, moves: Mapping[str, Path]) -> Iterator[None]:
    """They move back after a failure."""
    with ExitStack() as undo:
        for name, place in moves.items():
            place.parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(place)
            undo.callback(place.replace, folder / name)
        yield
        undo.pop_all()


def _steps(files: Mapping[str, bytes], earlier: Ledger, kept: Ledger) -> list[tuple[str, bytes]]:
    """A ledger of both builds goes first, so that after a kill the next build knows every file as ours."""
    both = earlier | {name: [*earlier.get(name, []), digest(content)] for name, content in files.items()}
    # The PDF and the Word file lead, since they are the ones that a viewer may have locked.
    names = sorted(files.keys() - {RESULTS}, key=lambda name: (not name.endswith((".pdf", ".docx")), name))
    middle = [(name, files[name]) for name in names]
    return [(LEDGER, _encode(both)), *middle, (LEDGER, ledger_of(files, kept)), (RESULTS, files[RESULTS])]


def _swap_in(folder: Path, steps: list[tuple[str, bytes]]) -> None:
    staging = folder / STAGING
    staging.mkdir(parents=True)
    for at, (name, content) in enumerate(steps):
        (staging / f"new{at}").write_bytes(content)
        if (folder / name).exists():
            shutil.copy2(folder / name, staging / f"old{at}")
            # Where case does not count, replacing a file may keep the old spelling of its name.
            if name.endswith(HANDED_IN) and name not in (path.name for path in folder.iterdir()):
                (folder / name).rename(staging / "respelled").rename(folder / name)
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


def _intact(path: Path, known: list[str] | None) -> bool:
    return path.is_file() and digest(path.read_bytes()) in (known or [])


def _encode(ledger: Ledger) -> bytes:
    return json.dumps(ledger, indent=1, sort_keys=True).encode() + b"\n"


def _ledger_for(folder: Path, names: Iterable[str]) -> Ledger:
    """Where the file system ignores letter case, an earlier file goes under the name that it is to get."""
    by_lower = {name.lower(): name for name in names}

    def renamed(old: str) -> str:
        new = by_lower.get(old.lower(), old)
        same = (
            new != old
            and (folder / new).exists()
            and (folder / old).exists()
            and (folder / new).samefile(folder / old)
        )
        return new if same else old

    try:
        ledger = json.loads((folder / LEDGER).read_bytes())
        return {renamed(name): list(known) for name, known in ledger.items() if _INSIDE.fullmatch(name)}
    except (FileNotFoundError, ValueError, AttributeError, TypeError):
        return {}
