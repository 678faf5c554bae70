"""Numbers headings, figures, tables, equations and citations, and resolves references to them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from lxml.html import HtmlElement
from markupsafe import Markup

from reportgen.errors import InputError, unknown
from reportgen.report import tree
from reportgen.wording import tr

KINDS = ("fig", "tab", "eq", "sec", "cite")
NOTE = "note-"  # before the names that notes give, which hold in the whole report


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
        self.dataset = ""  # that dataset's name
        self._patterns = {"fig": _("Figure {}"), "tab": _("Table {}"), "eq": "({})"}
        self._claimed: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._targets: dict[str, tuple[str, str]] = {}  # an anchor and a label, for each way to name it

    @property
    def size(self) -> int:
        return len(self._targets)

    def heading(self, name: str, title: str, level: int, *, numbered: bool) -> Heading:
        number = ""
        if numbered:
            self._counts[f"h{level}"] += 1
            self._counts[f"h{level + 1}"] = 0
            number = ".".join(str(self._counts[f"h{depth}"]) for depth in range(1, level + 1))
        heading = Heading(self._claim("sec", name, number or Markup(title).striptags()), level, number, title)
        self.headings.append(heading)
        return heading

    def number(self, kind: str, name: str, tag: str | None = None) -> tuple[str, str]:
        """The anchor and the label of the next figure, table or equation. A `tag` takes no number."""
        self._counts[kind] += not tag
        label = tag or self._patterns[kind].format(self._counts[kind]).replace(" ", "\xa0")
        return self._claim(kind, name, label), label

    def reference(self, kind: str, name: str, origin: str = "") -> Markup:
        """An empty link, since the target may come later. `origin` says where in a note it was typed."""
        if kind == "cite" and name not in self.citations:
            self.citations.append(name)
        link = Markup('<a class="{}" data-name="{}" data-scope="{}"{}></a>')
        return link.format(kind, name, self.scope, origin)

    def list_citation(self, name: str) -> tuple[str, str]:
        label = f"[{sum(key.startswith('cite-') for key in self._targets) + 1}]"
        return self._claim("cite", name, label), label

    def has(self, kind: str, name: str) -> bool:
        return f"{kind}-{name}" in self._targets

    def alias(self, kind: str, name: str, label: str, anchor: str = "") -> None:
        self._targets.setdefault(f"{kind}-{name}", (anchor, label))

    def resolve(self, root: HtmlElement) -> None:
        for link in tree.find(root, "a[data-name]"):
            kind, name, scope = (
                link.get("class", ""),
                link.attrib.pop("data-name"),
                link.attrib.pop("data-scope"),
            )
            # In a note: its author's names, then this dataset's, the report's, and the first dataset's.
            scopes = (NOTE, scope, "", "d1-") if tree.is_typed(link) else (scope, "")
            target = next(filter(None, (self._targets.get(f"{kind}-{at}{name}") for at in scopes)), None)
            if target:
                link.set("href", f"#{target[0]}")
                link.text = target[1]
                if kind in ("cite", "eq"):
                    _change_space_before(link, "\xa0")
            elif kind == "cite" and not tree.is_typed(link) and not self._names(kind):
                _change_space_before(link, "")  # the list of references is switched off or replaced
                link.drop_tree()
            else:
                choices = unknown("reference", f"@{kind}:{name}", self._names(kind))
                tree.refuse(link, InputError(tr("{} For plain text, write \\@.", choices)))

    def _names(self, kind: str) -> list[str]:
        keys = (key for key in self._targets if key.startswith(f"{kind}-") and f"{NOTE}-" not in key)
        return list(dict.fromkeys(re.sub(rf"^(\w+)-({NOTE}|d\d+-)?", r"@\1:", key) for key in keys))

    def _claim(self, kind: str, name: str, label: str) -> str:
        scoped = self.scope and not name.startswith(NOTE)
        key = f"{kind}-{self.scope if scoped else ''}{name}"
        anchor = quote(key).replace("%", ".")  # WeasyPrint cannot follow a link that is not ASCII
        if key in self._claimed:
            raise InputError(tr("a template uses the name {}:{} twice.", kind, name))
        self._claimed.add(key)
        self._targets[key] = anchor, label
        if scoped:
            self.alias(kind, f"{self.dataset}-{name}", label, anchor)
        return anchor


def _change_space_before(link: HtmlElement, gap: str) -> None:
    previous = link.getprevious()
    holder, side = (link.getparent(), "text") if previous is None else (previous, "tail")
    setattr(holder, side, re.sub(r"[ \n]+$", gap, getattr(holder, side) or ""))
