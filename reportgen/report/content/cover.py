"""The cover's fields, and the file name that is made from them."""

import re

from reportgen.errors import InputError, unknown
from reportgen.report.document import Document
from reportgen.spec import COVER_OPTIONS, canonical

LONGEST_NAME = 150  # bytes; most file systems allow 255


def cover_fields(document: Document) -> dict[str, str]:
    """The [cover] table in its order, then options that it lacks. An option wins."""
    shown = document.presentation
    fields = {
        canonical(key) if canonical(key) in COVER_OPTIONS else key: value
        for key, value in shown.cover.items()
    }
    return fields | {key: value for key in COVER_OPTIONS if (value := getattr(shown, key)) is not None}


def safe_name(text: str) -> str:
    """Text as one file name that every system accepts."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]', "_", text).encode(errors="replace")[:LONGEST_NAME]
    kept = name.decode(errors="ignore").strip(". ")
    reserved = re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", kept)
    return f"_{kept}" if reserved or not kept else kept


def file_stem(document: Document) -> str:
    fields = {"date": document.day.isoformat(), "lang": document.presentation.lang}
    fields |= {canonical(key): value for key, value in cover_fields(document).items() if value}

    def fill(match: re.Match[str]) -> str:
        if canonical(match[1]) not in fields:
            raise InputError(f"file_name: {unknown('or empty cover field', match[1], fields)}")
        return fields[canonical(match[1])]

    pattern = re.sub(r"(?i)\.(pdf|html|docx|zip)$", "", document.presentation.file_name)
    return safe_name(re.sub(r"\{([^{}]*)\}", fill, pattern))
