"""What a dataset argument stands for, its name and its identity, without reading it as a table."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from reportgen.data.limits import MAX_BYTES
from reportgen.data.naming import clean, distinct
from reportgen.errors import InputError, unknown
from reportgen.spec import BUILTIN_DATASETS
from reportgen.wording import tr

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "str | Path | DataFrame | tuple[Any, Any] | dict[str, Any]"


def is_builtin(source: Source) -> bool:
    return isinstance(source, str) and source.lower() in BUILTIN_DATASETS


def as_source(given: Any) -> Any:
    """A pair (X, y) or one of scikit-learn's Bunches becomes a DataFrame. Anything else stays."""
    if isinstance(given, dict) and {"data", "target"} <= given.keys():
        given = given["data"], given["target"], given.get("feature_names"), given.get("target_names")
    elif not _is_pair(given):
        return given
    from reportgen.data.frame import frame_of

    return frame_of(*given)


def as_sources(given: Any) -> list[Any]:
    """One source, or several."""
    several = isinstance(given, list | tuple) and not _is_pair(given)
    return list(map(as_source, given if several else [given]))


def _is_pair(given: Any) -> bool:
    """Unlike two sources, it ends in a single column."""
    if (
        not isinstance(given, list | tuple)
        or len(given) != 2
        or any(isinstance(one, str | Path | dict) for one in given)
    ):
        return False
    return (
        len(shape := getattr(given[1], "shape", ())) == 1
        or shape[1:] == (1,)
        or (not shape and not _is_pair(given[1]))
    )


def names(sources: Sequence[Source]) -> list[str]:
    """A different name for each source. A built-in dataset keeps its own."""
    plain = [_plain_name(source) for source in sources]
    kept = {plain[i]: i for i in reversed(range(len(plain))) if is_builtin(sources[i])}
    others = iter(distinct((name for i, name in enumerate(plain) if kept.get(name) != i), "{}-{}", kept))
    return [name if kept.get(name) == i else next(others) for i, name in enumerate(plain)]


def fingerprint(source: Source) -> str:
    """Text that changes whenever the source's data does."""
    if is_builtin(source):
        return str(source).lower()
    if isinstance(source, str | Path):
        return hashlib.sha256(read_bytes(source)).hexdigest()
    import pandas as pd

    if not isinstance(source, pd.DataFrame):
        raise InputError(
            tr(
                "a dataset is a built-in name, a path, a DataFrame, (X, y) or a Bunch, not a {}.",
                type(source).__name__,
            )
        )
    digest = hashlib.sha256()
    for name, series in source.items():
        digest.update(ascii((name, series.dtype.name, len(series))).encode())
        if series.dtype.kind in "iuf":
            digest.update(series.to_numpy("<f8", na_value=float("nan")).tobytes())
        else:
            digest.update(ascii(list(map(str, series))).encode())
    return digest.hexdigest()


def size_of(source: object) -> int:
    """In bytes, if it is a file."""
    return locate(source).stat().st_size if isinstance(source, str | Path) and not is_builtin(source) else 0


def locate(source: str | Path) -> Path:
    """The file that a source names, if it is there and within the size limit."""
    with _opening(source):
        path = Path(source).expanduser()
        if path.is_dir():
            raise InputError(tr("{} is a folder. Name the table file inside it.", source))
        if not path.exists() and isinstance(source, str) and not re.search(r"[./\\]", source):
            raise InputError(
                tr("{} Or give the path of a file.", unknown("dataset", source, BUILTIN_DATASETS))
            )
        if not path.is_file():
            raise InputError(tr("{}: there is no such file. Check the path and the extension.", source))
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                tr(
                    "{}: the file is larger than the limit of {} MB. Save fewer rows or columns; "
                    "below that size, --sample N takes a sample.",
                    source,
                    MAX_BYTES >> 20,
                )
            )
    return path


def read_bytes(source: str | Path) -> bytes:
    with _opening(source):
        return locate(source).read_bytes()


@contextmanager
def _opening(source: str | Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(
            tr(
                "{}: the file cannot be opened ({}). Close it in other programs and check its path.",
                source,
                cause,
            )
        ) from error


def _plain_name(source: Source) -> str:
    if is_builtin(source):
        return str(source).lower()
    if not isinstance(source, str | Path):
        return "data"
    path = Path(source)
    return clean(Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem) or "data"
