"""Zip files whose bytes depend on their content alone."""

import io
import zipfile
from collections.abc import Mapping


def repeatable_zip(entries: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name)  # with a fixed date and system
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            packed = name.endswith((".png", ".jpg", ".jpeg"))
            archive.writestr(entry, content, zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
