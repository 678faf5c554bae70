"""Text that people type, such as notes and settings, in any encoding that Notepad saves."""

import re
from pathlib import Path

from reportgen.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def read_prose(path: Path) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    # UTF-16 without its mark is accidental. Otherwise, text valid in an earlier encoding is meant as that.
    likely = [match for match in matches if match.encoding != "utf_16" or match.bom]
    match = min(likely, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is not text in UTF-8, UTF-16, GBK or Windows-1252. Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", str(match).lstrip("\ufeff"))
