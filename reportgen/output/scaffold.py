"""The starting files that `reportgen init` writes."""

import logging
from importlib.resources import files
from pathlib import Path

from reportgen.errors import InputError
from reportgen.spec import TEXT_SECTIONS
from reportgen.wording import tr

log = logging.getLogger(__name__)


def scaffold(folder: Path) -> list[Path]:
    starter = files("reportgen_templates") / "starter"
    contents = {
        "report.toml": (starter / "report.toml").read_bytes(),
        ".github/workflows/report.yml": (starter / "report.yml").read_bytes(),
        "notes/README.md": (starter / "notes.md").read_bytes(),
        **{f"notes/{section}.md": b"" for section in TEXT_SECTIONS},
    }
    written = []
    for name, content in contents.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                log.warning(tr("Kept %s, which already exists."), path)
                continue
            with path.open("xb") as stream:
                stream.write(content)
        except OSError as error:
            raise InputError(
                tr("cannot write {}: {}. Choose another folder.", path, error.strerror)
            ) from None
        written.append(path)
    return written
