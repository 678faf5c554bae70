"""Errors and notices in the report's language. Text that is saved with the results never passes here."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from types import SimpleNamespace

MESSAGES = "messages.po"
_state = SimpleNamespace(language="en", inside=False)  # not a context variable, which threads would lose


def tr(message: str, *values: object) -> str:
    if _state.language != "en":
        message = catalogue(_state.language, of_report=False).get((None, message)) or message
    return message.format(*values) if values else message


def later(message: str) -> str:
    """Marks a constant that passes through `tr` where it is used."""
    return message


def titled(words: str) -> str:
    """Marks a constant that a template translates."""
    return words


def speak(language: str) -> None:
    _state.language = language


def spoken() -> str:
    return str(_state.language)


@contextmanager
def one_language() -> Iterator[None]:
    """Around a command, so that its language does not outlast it."""
    inside, _state.inside = _state.inside, True
    try:
        yield
    finally:
        _state.inside = inside
        if not inside:
            speak("en")


@cache
def catalogue(code: str, *, of_report: bool = True) -> dict[tuple[str | None, str], str]:
    """The words of a language's reports, or else of its messages, by context and English text."""
    from babel.messages.pofile import read_po

    messages: dict[tuple[str | None, str], str] = {}
    for path in (files("reportgen_templates") / "locale" / code).iterdir():
        if (path.name != MESSAGES) == of_report:
            with path.open("rb") as stream:
                messages |= {(one.context, str(one.id)): str(one.string) for one in read_po(stream)}
    return messages
