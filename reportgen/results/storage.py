"""Results to and from the text of `results.json` and `timings.json`."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from reportgen.errors import InputError
from reportgen.results.experiments import Timed
from reportgen.results.migrate import from_format_1
from reportgen.results.saved import Results
from reportgen.wording import tr

FORMAT = 2
RESULTS, TIMINGS, LOG = "results.json", "timings.json", "solver.log"


class Stored(NamedTuple):
    results: bytes
    timings: bytes
    log: bytes = b""  # what the user's code printed


def store(results: Results, log: str = "") -> Stored:
    seconds = {
        dataset.name: {name: part.seconds for name, part in dataset if isinstance(part, Timed)}
        for dataset in results.datasets
    }
    return Stored(
        results.model_dump_json(indent=1).encode() + b"\n",
        json.dumps(seconds, indent=1).encode() + b"\n",
        log.encode(),
    )


def without_timings(stored: Stored) -> Stored:
    return stored._replace(timings=b"{}\n")


def read_stored(folder: Path) -> Stored:
    timings, log = folder / TIMINGS, folder / LOG
    try:
        return Stored(
            (folder / RESULTS).read_bytes(),
            timings.read_bytes() if timings.exists() else b"{}\n",
            log.read_bytes() if log.exists() else b"",
        )
    except OSError as error:
        raise InputError(
            tr(
                "{}: {}. Name a folder that a build wrote, or an unpacked --zip.",
                error.filename,
                error.strerror,
            )
        ) from None


def parse(text: bytes, path: Path, newest: int = FORMAT) -> dict[str, Any]:
    """A saved file's object, unless it is damaged or from a later release."""
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged(path, error) from None
    if not isinstance(saved, dict):
        raise damaged(path, tr("it is not a JSON object"))
    if isinstance(saved.get("format"), int) and saved["format"] > newest:
        raise InputError(
            tr(
                "{} has format {}, from a newer reportgen; this one reads up to {}. Upgrade reportgen.",
                path,
                saved["format"],
                newest,
            )
        )
    return saved


def damaged(path: Path, cause: object) -> InputError:
    if isinstance(cause, ValidationError):
        first = cause.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return InputError(tr("{} is damaged ({}). Restore it, or run `reportgen build` again.", path, cause))


def restore(stored: Stored, folder: Path) -> Results:
    saved, seconds = parse(stored.results, folder / RESULTS), parse(stored.timings, folder / TIMINGS)
    try:
        saved = from_format_1(saved) if saved.get("format") == 1 else saved
        for dataset in saved["datasets"]:
            for name, times in seconds.get(dataset["name"], {}).items():
                dataset[name]["seconds"] = times
        return Results.model_validate(saved)
    except (ValidationError, LookupError, TypeError, AttributeError) as error:
        cause = tr("{} is missing", error) if isinstance(error, KeyError) else error
        raise damaged(folder / RESULTS, cause) from None
