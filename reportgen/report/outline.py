"""Numbers headings, figures, tables, equations and citations, and resolves references to them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup, escape

from reportgen.errors import ReportError


@dataclass(frozen=True)
class Heading:
    anchor: str
    level: int
    number: str
    title: str


class Outline:
    def __init__(self, gettext: Callable[[str], str]) -> None:
        _ = gettext
        self.headings: list[Heading] = []
        self.citations: list[str] = []
        self.scope = ""  # the prefix of anchors in the chapter of one dataset
        self._patterns = {"fig": _("Figure {}"), "tab": _("Table {}"), "eq": "({})"}
        self._counts: Counter[str] = Counter()
        self._labels: dict[str, str] = {}

    def heading(self, name: str, title: str, level: int, *, numbered: bool) -> Heading:
        number = ""
        if numbered:
            self._counts[f"h{level}"] += 1
            self._counts[f"h{level + 1}"] = 0
            number = ".".join(str(self._counts[f"h{depth}"]) for depth in range(1, level + 1))
        heading = Heading(self._claim("sec", name, number), level, number, title)
        self.headings.append(heading)
        return heading

    def number(self, kind: str, name: str) -> tuple[str, str]:
        """The anchor and the label of the next figure, table or equation."""
        self._counts[kind] += 1
        label = self._patterns[kind].format(self._counts[kind]).replace(" ", "\xa0")
        return self._claim(kind, name, label), label

    def reference(self, kind: str, name: str) -> Markup:
        """A placeholder, since the target may come later. Users' text is escaped and cannot imitate it."""
        if kind == "cite" and name not in self.citations:
            self.citations.append(name)
        return Markup("<x-ref:{}:{}:{}>").format(kind, self.scope, name)

    def list_citation(self, name: str) -> tuple[str, str]:
        label = f"[{self.citations.index(name) + 1}]"
        return self._claim("cite", name, label), label

    def resolve(self, html: str) -> str:
        def link(match: re.Match[str]) -> str:
            space, kind, scope, name = match.groups()
            for anchor in (f"{kind}-{scope}{name}", f"{kind}-{name}"):
                if anchor in self._labels:
                    gap = "\xa0" if space and kind in ("cite", "eq") else space
                    return f'{gap}<a class="{kind}" href="#{anchor}">{escape(self._labels[anchor])}</a>'
            if kind == "cite" and not any(anchor.startswith("cite-") for anchor in self._labels):
                return ""  # the list of references is switched off or replaced
            raise ReportError(f"a template refers to @{kind}:{name}, which is not in the report.")

        return re.sub(r"( ?)<x-ref:(\w+):([\w-]*):([\w-]+)>", link, html)

    def _claim(self, kind: str, name: str, label: str) -> str:
        anchor = f"{kind}-{self.scope}{name}"
        if anchor in self._labels:
            raise ReportError(f"a template uses the name {kind}:{name} twice.")
        self._labels[anchor] = label
        return anchor
