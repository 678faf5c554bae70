"""Failures that the user is told about in a plain message, without a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from reportgen.wording import tr


class ReportError(Exception):
    """The work could not be done, or a check failed."""

    exit_status = 1

    def __init__(self, message: str, written: Sequence[Path] = ()) -> None:
        super().__init__(message)
        self.written = written  # what was written all the same


class NoPangoError(ReportError):
    """WeasyPrint cannot print. The other files are written all the same."""


class LockedError(ReportError):
    """A file cannot be replaced, as while a viewer on Windows has it open."""


class InputError(ReportError):
    """The user's input or options are wrong. The message says where, why and what to do."""

    exit_status = 2


class NoteError(InputError):
    """A fault at a place in a note."""

    def __init__(self, place: str, cause: object) -> None:
        super().__init__(f"{place}: {cause}")


def unknown(what: str, given: object, choices: Iterable[str]) -> str:
    """One line that names a wrong value, the nearest right one and the valid choices."""
    valid = list(choices)
    by_lower = {choice.lower(): choice for choice in valid}
    nearest = get_close_matches(str(given).lower(), by_lower, n=1)
    hint = tr(" Did you mean '{}'?", by_lower[nearest[0]]) if nearest else ""
    shown = ", ".join(valid[:40]) + (", ..." if len(valid) > 40 else "")
    return tr("unknown {} '{}'.{} Choose from: {}.", tr(what), given, hint, shown)
