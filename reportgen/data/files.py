"""Picks a file's reader by its content, since extensions are often wrong or absent."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from reportgen.data.delimited import read_delimited
from reportgen.data.limits import MAX_BYTES
from reportgen.data.naming import clean
from reportgen.data.table import Table
from reportgen.data.text import Text, decode
from reportgen.errors import InputError
from reportgen.spec import Reading
from reportgen.wording import tr

_LIBSVM_LINE = re.compile(r"[^\s,;:]+(,\d+)*(\s+qid:\d+)?(\s+\d+:[^\s,;:]+)+\s*(#.*)?")
_CLUTTER = re.compile(
    r"(?i)/$|^__MACOSX/|(^|/)(\.DS_Store|Thumbs\.db|readme[^/]*|license[^/]*|index)$|\.names$"
)
_MARKUP = re.compile(r'\{\s*"|\[\s*[\[{]|<(!doctype|html|table|\?xml)', re.IGNORECASE)


def read_file(data: bytes, reading: Reading) -> Table:
    if data.startswith(b"\x1f\x8b"):
        with _damaged(tr("gzip file")):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        _check_unpacked(len(data))
    members: list[zipfile.ZipInfo] = []
    if data.startswith(b"PK\x03\x04"):
        with _damaged(tr("zip or workbook")), zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [one for one in archive.infolist() if not _CLUTTER.search(one.filename)]
            if not any(one.filename.startswith("xl/") for one in members):
                _check_unpacked(sum(one.file_size for one in members))
                if len(members) == 1 and not members[0].filename.lower().endswith(".zip"):
                    return read_file(archive.read(members[0]), reading)
    if data.startswith(b"\x93NUMPY") or (members and all(one.filename.endswith(".npy") for one in members)):
        from reportgen.data.arrays import read_numpy

        with _damaged(tr("NumPy file")):
            return read_numpy(data, reading.sample)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from reportgen.data.workbook import read_workbook

        with _damaged("workbook"):
            return read_workbook(data, reading)
    if re.match(rb"MATLAB \d\.\d MAT-file", data):
        from reportgen.data.arrays import read_matlab

        with _damaged(tr("MATLAB file")):
            return read_matlab(data, reading.sample)
    return _read_text(decode(data, reading.encoding), reading.sample)


def _check_unpacked(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            tr(
                "the file unpacks to more than the limit of {} MB. Save fewer rows or columns; "
                "below that size, --sample N takes a sample.",
                MAX_BYTES >> 20,
            )
        )


def _read_text(text: Text, sample: int | None) -> Table:
    start, size = [], 0
    for line in text.lines():
        if line.strip() and not line.startswith("% "):
            start.append(line)
            size += len(line)
        if len(start) >= 1000 or (size > 2**18 and len(start) >= 12):
            break
    if not start:
        raise InputError(tr("the file is empty. Check that it was saved or downloaded whole."))
    content = [line.strip() for line in start if not line.lstrip().startswith(("%", "#"))]
    if _MARKUP.match("".join(content[:2])):
        raise InputError(
            tr("this is JSON, HTML or XML, not a table. Download the raw file, or save it as CSV.")
        )
    if content and content[0].lower().startswith("@relation"):
        from reportgen.data.weka import read_arff

        with _damaged(tr("ARFF file")):
            return read_arff(text, sample)
    with_features = [line for line in content[:50] if len(line.split(maxsplit=1)) > 1 or "," in line]
    if sum(bool(_LIBSVM_LINE.fullmatch(line)) for line in with_features) > len(with_features) / 2:
        from reportgen.data.libsvm import read_libsvm

        return read_libsvm(text, sample)
    return read_delimited(text, start, sample)


@contextmanager
def _damaged(what: str) -> Iterator[None]:
    """Libraries meet a damaged file with any exception. A Rust panic is not even an Exception."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(
            tr(
                "the {} cannot be read ({}). It may be damaged, cut short or protected by a "
                "password. Download it again, or save it as CSV.",
                what,
                clean(str(error))[:200],
            )
        ) from error
