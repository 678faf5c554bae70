"""Runs the pandoc that came in its wheel, whatever other the machine has."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from reportgen.errors import ReportError
from reportgen.wording import tr

MOST_SECONDS = 120
# It reads only the files that it is given, uses no network, and stops at 2 GB.
OPTIONS = ("+RTS", "-M2g", "-A32m", "-RTS", "--sandbox", "--data-dir=.", "--wrap=none", "--eol=lf")


class Converted(NamedTuple):
    output: bytes
    warnings: str


def run(source: bytes, *options: str, files: Mapping[str, bytes] | None = None) -> Converted:
    """`options` can name the `files`."""
    program = str(distribution("pypandoc_binary").locate_file("pypandoc/files/pandoc"))
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (files or {}).items():
            Path(folder, name).write_bytes(content)
        try:
            done = subprocess.run(
                [program, *OPTIONS, *options, "--output=-"],
                input=source,
                capture_output=True,
                cwd=folder,
                env=os.environ | {"SOURCE_DATE_EPOCH": "0"},
                timeout=MOST_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ReportError(
                tr("pandoc took over {} s. Shorten the notes or their formulas.", MOST_SECONDS)
            ) from None
        except OSError as error:
            raise ReportError(
                tr("cannot run {}: {}. Install pypandoc_binary again.", program, error.strerror)
            ) from None
    messages = done.stderr.decode(errors="replace").strip()
    if done.returncode:
        raise ReportError(tr("pandoc failed: {}", messages[:300]))
    return Converted(done.stdout, messages)


def from_html(html: str, writer: str, *options: str, files: Mapping[str, bytes] | None = None) -> bytes:
    """Pandoc only warns of what it leaves out, so a warning is an error."""
    converted = run(html.encode(), "--from=html-auto_identifiers", f"--to={writer}", *options, files=files)
    if converted.warnings:
        raise ReportError(tr("the report would be incomplete: {}", converted.warnings[:300]))
    return converted.output
