"""Text that people type, such as notes and settings, in any encoding that Notepad saves."""

import re
from pathlib import Path

from reportgen.data.encodings import encoding_of
from reportgen.errors import InputError
from reportgen.wording import tr


def read_prose(path: Path) -> str:
    data, advice = path.read_bytes(), tr("Save it as UTF-8.")
    try:
        text = data.decode(encoding_of(data, advice))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(tr("{} is not text in a known encoding. {}", path, advice))
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
