"""The report's words in one language."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from babel.messages.pofile import read_po


@cache
def catalogue(code: str) -> dict[tuple[str | None, str], str]:
    """Every `.po` file of a language, by context and message."""
    messages = {}
    for path in (files("reportgen_templates") / "locale" / code).iterdir():
        with path.open("rb") as stream:
            for message in read_po(stream):
                messages[message.context, str(message.id)] = str(message.string)
    return messages


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._messages = catalogue(code)

    def gettext(self, message: str) -> str:
        return self._messages.get((None, message)) or message

    def name(self, builtin: str | None, text: str) -> str:
        """A class, feature or dataset name. Only those of built-in data are translated."""
        if builtin is None:
            return text
        # One entry serves a numbered family such as band_1 to band_60.
        entry = self._messages.get((builtin, re.sub(r"\d+", "{}", text)))
        return entry.format(*re.findall(r"\d+", text)) if entry else text

    def kernel(self, name: str) -> str:
        return self._messages.get(("kernel", name), name)

    def solver(self, name: str) -> str:
        return self._messages["solver", name]

    def metric(self, name: str) -> str:
        return self._messages["metric", name]

    def join(self, items: Iterable[str]) -> str:
        _ = self.gettext
        *others, last = list(items) or [""]
        return _(", ").join(others) + _(" and ") + last if others else last
