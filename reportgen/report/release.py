"""What decides how a report comes out, so that `verify` knows whether it can expect the same again."""

import platform
from functools import cache
from hashlib import sha256
from importlib.metadata import version

from reportgen.cache import CODE, TEMPLATES
from reportgen.spec import Record

LIBRARIES = ("typst", "pypandoc_binary", "matplotlib", "seaborn", "contourpy", "pygments", "markdown-it-py")


class Release(Record):
    """Two digests."""

    source: str  # of our code and templates: what a report says
    tools: str  # of libraries and the kind of CPU: how it is drawn and set


@cache
def this_release() -> Release:
    digest = sha256()
    for folder in (CODE / "report", CODE / "results", TEMPLATES):
        for path in sorted(folder.rglob("*"), key=lambda path: path.parts):
            if path.suffix in (".py", ".j2", ".po", ".css", ".typ", ".xml"):
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    tools = [platform.machine().lower() in ("x86_64", "amd64"), *map(version, LIBRARIES)]
    return Release(source=digest.hexdigest()[:16], tools=sha256(repr(tools).encode()).hexdigest()[:16])
