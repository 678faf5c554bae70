"""Turns the bytes of a text file into lines."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from reportgen.data.encodings import encoding_of
from reportgen.errors import InputError
from reportgen.wording import later, tr

_LONGEST_LINE = 2**21
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]+")
_NOT_TEXT = later(
    "this is not a table in a known format (delimited text, xlsx, xls, ARFF, LIBSVM, "
    "MATLAB or NumPy). Save it as CSV in UTF-8 or, if it is text, name its encoding with --encoding."
)


@dataclass(frozen=True)
class Text:
    data: bytes
    encoding: str

    def lines(self) -> Iterator[str]:
        try:
            stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
            while line := stream.readline(_LONGEST_LINE):
                if len(line) == _LONGEST_LINE:
                    raise InputError(
                        tr("a line is past the limit of {:,} characters. Save fewer columns.", _LONGEST_LINE)
                    )
                yield line.lstrip("\ufeff").replace("\0", " ")
        except LookupError as error:
            raise InputError(
                tr("unknown encoding '{}'. Usual ones are utf-8, utf-16, gbk and cp1252.", self.encoding)
            ) from error
        except UnicodeError as error:
            raise InputError(
                tr("the file is not {} text. Name the right --encoding, or save it as UTF-8.", self.encoding)
            ) from error


def decode(data: bytes, encoding: str | None) -> Text:
    if encoding is None:
        start = data[:4096].decode(
            "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "latin-1", "ignore"
        )
        if len(_CONTROL.findall(start)) > len(start) / 20:
            raise InputError(tr(_NOT_TEXT))
        encoding = encoding_of(data, tr("Name it with --encoding, or save the file as UTF-8."))
    return Text(data, encoding)
