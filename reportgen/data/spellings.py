"""Which spellings in a column are one value. Only evident slips are."""

import re
from collections import Counter
from decimal import Decimal

from reportgen.data.naming import label_key

RARE = 0.1  # of the usual spelling's rows
_ANSWERS = ({"y", "n"}, {"t", "f"}, {"m", "f"})
_SHORT_WORDS = ("no", "ok", "on", "ja", "si")


def usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """For each text, the spelling that it is read as."""
    groups: dict[object, list[str]] = {}
    for text, _ in counts.most_common():
        groups.setdefault(label_key(text), []).append(text)
    answers = set(groups) in _ANSWERS
    # Where case tells two values apart, as in bit and bIt, it may do so anywhere in the column.
    cased = not answers and any(
        isinstance(key, str) and not _is_word(texts) and not _are_slips(texts, counts)
        for key, texts in groups.items()
    )
    read: dict[str, str] = {}
    for key, texts in groups.items():
        if isinstance(key, Decimal):
            alike = (
                key == key.to_integral_value()
                or len({text.lstrip("+0").replace(",", ".") for text in texts}) == 1
            )
            alike = alike or _are_slips(texts, counts)
        else:
            alike = not cased
        spaced: dict[str, str] = {}
        read |= {
            text: texts[0] if alike else spaced.setdefault(text.replace(" ", ""), text) for text in texts
        }
    return read


def _is_word(texts: list[str]) -> bool:
    """Whether these are one word, typed in small letters, in capitals or with a first capital."""
    if len({text.replace(" ", "") for text in texts}) == 1:
        return True
    plain = all(text in (text.lower(), text.upper(), text.title(), text.capitalize()) for text in texts)
    return plain and bool(re.search(r"[^\W\d_]{3}", texts[0]) or texts[0].lower() in _SHORT_WORDS)


def _are_slips(texts: list[str], counts: Counter[str]) -> bool:
    """Three spellings of a short code are genotypes, however rare the last."""
    slips = sum(counts[text] for text in texts[1:])
    return slips <= max(1, RARE * counts[texts[0]]) and (len(texts) == 2 or len(texts[0]) > 2)
