"""Names of datasets, columns and classes: cleaning them, keeping them apart and matching them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice

from reportgen.wording import tr

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff\ud800-\udfff]")
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d{1,3})?")


def clean(text: str) -> str:
    """The text on one line, without stray spaces, control characters or invisible marks."""
    return unicodedata.normalize("NFC", _GAPS.sub(" ", _INVISIBLE.sub("", text)).strip())


def fold(text: str) -> str:
    """What is left of a name when letter case, width and spacing do not count."""
    return unicodedata.normalize("NFKC", clean(text)).casefold().replace(" ", "")


def label_key(label: str) -> str | Decimal:
    """Equal for two spellings of one class, such as 'Yes' and 'yes', or '+1' and '1.0'."""
    folded = fold(label).replace("−", "-")
    return Decimal(folded.replace(",", ".")) if _NUMBER.fullmatch(folded) else folded


def distinct(names: Iterable[str], pattern: str, taken: Iterable[str] = ()) -> list[str]:
    """The names, with a number added by `pattern` to each repeat. Letter case does not tell names apart."""
    names = list(names)
    used = {name.casefold() for name in taken}
    wanted = {name.casefold() for name in names}
    last_number: dict[str, int] = {}
    result = []
    for name in names:
        key, unique = name.casefold(), name
        while unique.casefold() in used or (unique != name and unique.casefold() in wanted):
            last_number[key] = last_number.get(key, 1) + 1
            unique = pattern.format(name, last_number[key])
        used.add(unique.casefold())
        result.append(unique)
    return result


def find_column(wanted: str, names: Mapping[int, str]) -> int | None:
    """The position of the column that has this name or, failing that, this position."""
    for same in (clean, fold):
        for position, name in names.items():
            if same(name) == same(wanted):
                return position
    return next((position for position in names if str(position) == wanted.strip()), None)


def find_label(wanted: str, classes: Sequence[str]) -> int | None:
    """The index of a class: as written or, failing that, in another letter case or spelling of its number."""
    if wanted in classes:
        return classes.index(wanted)
    key = label_key(wanted)
    keys = [key, {"true": Decimal(1), "false": Decimal(0)}.get(str(key))]
    alike = next(
        filter(None, ([at for at, name in enumerate(classes) if label_key(name) == one] for one in keys)), []
    )
    return alike[0] if len(alike) == 1 else None


def listed(items: Collection[object], total: int | None = None) -> str:
    """The first few of `total` items, for a message."""
    shown = [str(item) for item in islice(items, 8)]
    more = (total or len(items)) - len(shown)
    return ", ".join(shown) + (tr(" and {:,} more", more) if more else "")
