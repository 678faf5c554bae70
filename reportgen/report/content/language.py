"""The report's words in one language."""

import re
from collections.abc import Iterable, Sequence

from reportgen.wording import catalogue

_HAN, _STOPS = "\u3400-\u9fff", "，。、；：？！（）"
_NEEDLESS_SPACE = re.compile(f"(?<=[{_HAN}”]) (?=[{_HAN}“])|(?<=[{_STOPS}]) | (?=[{_STOPS}])")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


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

    def kernels(self, names: str | Sequence[str]) -> str:
        """A phrase such as "the RBF kernel" or "the linear and RBF kernels"."""
        _, listed = self.gettext, [names] if isinstance(names, str) else names
        phrase = _("the {} kernel") if len(listed) == 1 else _("the {} kernels")
        return phrase.format(self.join(map(self.kernel, listed)))

    def solver(self, name: str) -> str:
        """Also a compared classifier or a multiclass scheme."""
        numbered = re.fullmatch(r"(own)-(\d+)", name)
        return f"{self.solver(numbered[1])} {numbered[2]}" if numbered else self._messages["solver", name]

    def metric(self, name: str) -> str:
        return self._messages["metric", name]

    def join(self, items: Iterable[str]) -> str:
        _ = self.gettext
        *others, last = list(items) or [""]
        kind = type(last)  # markup stays markup
        return kind(_(", ")).join(others) + kind(_(" and ")) + last if others else last

    def clauses(self, items: Sequence[str]) -> str:
        """Unlike names, clauses take no "and" in Chinese."""
        _ = self.gettext
        return type(items[0])(_("; ")).join(items)

    def tidy(self, text: str) -> str:
        """Joins sentences. Chinese takes a space beside Latin text and numbers only."""
        joined = re.sub(r"[ \n]+", " ", text).strip().replace("> = ", ">\xa0=\xa0")
        return _NEEDLESS_SPACE.sub("", joined) if self.code == "zh" else joined
