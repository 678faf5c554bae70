"""Decides what each column holds: measurements, categories, or something that is no feature."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from reportgen.data.cells import MISSING, is_date
from reportgen.data.limits import MIN_ROWS
from reportgen.data.naming import clean, distinct
from reportgen.data.numeric import decimal_marks, read_numbers
from reportgen.data.spellings import usual_spellings
from reportgen.data.table import LABEL_APART, RawColumn, Table
from reportgen.data.vocabulary import hints_date, hints_identifier, names_amount, names_date, names_identifier

Unusable = Literal["counter", "identifier", "free_text", "date", "empty"]


@dataclass(frozen=True)
class Levels:
    """The different values of a column, and which one each row has (-1 for none)."""

    names: list[str]
    codes: NDArray[np.intp]
    slips: tuple[tuple[str, str, int], ...] = ()  # as written, as read, and in how many rows

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))


def find_levels(texts: list[str], is_missing: Callable[[str], bool], *, exact: bool = False) -> Levels:
    """Unless `exact`, a slip is read as the spelling that is usual in the column. Levels are sorted."""
    counts = Counter(texts)
    cleaned = {text: clean(text) for text in counts}
    # Among codes for regions or countries, NA is North America or Namibia.
    others = set(cleaned.values()) - MISSING
    coded = len(others) > 1 and all(re.fullmatch("[A-Z]{2}|EMEA|APAC|LATAM", text) for text in others)
    present: Counter[str] = Counter()
    for text, name in cleaned.items():
        if not is_missing(name) or (coded and name == "NA"):
            present[name] += counts[text]
    usual = dict(zip(present, present, strict=True)) if exact else usual_spellings(present)
    names = sorted(set(usual.values()))
    index = {name: code for code, name in enumerate(names)}
    codes = {text: index[usual[name]] for text, name in cleaned.items() if name in usual}
    slips = tuple((name, read, present[name]) for name, read in usual.items() if name != read)
    return Levels(names, np.array([codes.get(text, -1) for text in texts], dtype=np.intp), slips)


class Column:
    def __init__(self, raw: RawColumn, name: str, decimal: str | None, first: bool) -> None:
        self.raw, self.name, self.decimal, self._first = raw, name, decimal, first
        self.numbers = read_numbers(raw, decimal or ".")

    @property
    def reference(self) -> str | int:
        """The header name, or the position where there is none."""
        return self.name if self.raw.header else self.raw.position

    @cached_property
    def numeric(self) -> bool:
        """True also where a few cells are mistyped; false for codes such as 1, 2, 3 and 'more'."""
        values, unreadable = self.numbers.values, self.numbers.unreadable
        good, bad = values[~np.isnan(values)], int(unreadable.sum())
        if self.raw.nominal or not bad:
            return not self.raw.nominal and len(good) > 0
        if bad < len(good) and bad <= max(2, len(good) / 100):
            return True
        if self.numbers.mixed_units:
            return True
        if len(np.unique(good)) <= 12 and _whole(good):
            return False
        words = {text for text, odd in zip(self.raw.texts(), unreadable, strict=True) if odd}
        measured = len(np.unique(good)) > 5 and (len(words) <= 3 or (len(good) > bad and not _whole(good)))
        return measured or len(good) >= 9 * bad

    @cached_property
    def categories(self) -> Levels:
        texts = self.raw.texts()
        # In short codes, such as the genotypes AA, Aa and aa, letter case carries meaning.
        short = all(len(text.strip()) <= 2 for text in set(texts) - MISSING)
        return find_levels(texts, MISSING.__contains__, exact=short)

    @cached_property
    def unusable(self) -> Unusable | None:
        header = self.raw.header
        present = ~np.isnan(self.numbers.values) if self.numeric else self.categories.codes >= 0
        if not present.any() or (header == "" and present.mean() < 0.25):  # the latter: notes in the margin
            return "empty"
        reason = (
            self._unusable_numbers(self.numbers.values[present]) if self.numeric else self._unusable_text()
        )
        return reason or ("identifier" if header and names_identifier(header) and self.has_codes else None)

    @property
    def has_codes(self) -> bool:
        """ID is also an inner diameter, and an index may be a measurement: those have decimals."""
        return not self.numeric or _whole(self.numbers.values)

    def _unusable_numbers(self, values: NDArray[np.float64]) -> Unusable | None:
        header, count = self.raw.header, len(values)
        if header and _are_days(header, values):
            return "date"
        if (
            len(self.numbers.values) < MIN_ROWS
            or count < 5
            or not _whole(values)
            or not 0 <= values.min() <= values.max() < 1e30
        ):
            return None
        different, steps = len(np.unique(values)), np.diff(values)
        if different >= count / 3 and max(np.mean(steps == 1), np.mean(steps == -1)) >= 0.8:
            return "counter"
        # Measurements drawn from so narrow a range would repeat: this is a shuffled or thinned counter.
        span = values.max() - values.min() + 1
        if different == count and (span == count or count * (count - 1) / 2 / span > 10):
            return "counter"
        if header == "" and self._first and different >= count / 3:  # pandas' index
            return "counter"
        if different < 0.9 * count:
            return None
        digits = {len(str(int(value))) for value in (values.min(), values.max())}
        width = digits.pop() if len(digits) == 1 else 0
        if header:
            looks_it = width >= 9 or (
                hints_identifier(header) and (self._first or width >= 5 or different == count)
            )
        else:
            looks_it = width >= 9 or (self._first and bool(np.all(steps > 0) or np.median(values) >= 1e5))
        return "identifier" if looks_it else None

    def _unusable_text(self) -> Unusable | None:
        names, count = self.categories.names, self.categories.counts.sum()
        some = names[:: len(names) // 100 + 1]
        if sum(map(is_date, some)) >= 0.9 * len(some):
            return "date"
        if len(names) > 20 and np.mean([len(name) for name in some]) > 40:
            return "free_text"
        if (
            len(self.numbers.values) >= MIN_ROWS
            and len(names) > count / 2
            and (len(names) > 10 or len(names) >= max(0.9 * count, 2))
        ):
            wordy = sum(" " in name or len(name) > 40 or "，" in name for name in some) > len(some) / 2
            return "free_text" if wordy else "identifier"
        return None


def interpret(table: Table) -> list[Column]:
    names = distinct((raw.header or f"column {raw.position}" for raw in table.columns), "{} ({})")
    # A matrix whose labels are kept apart has no place that is usual for an identifier.
    return [
        Column(raw, name, mark, first=index == 0 and raw.position != LABEL_APART)
        for index, (raw, name, mark) in enumerate(
            zip(table.columns, names, decimal_marks(table), strict=True)
        )
    ]


def _are_days(header: str, values: NDArray[np.float64]) -> bool:
    """As a spreadsheet stores them, counted from 1900. The less the header says, the more the values must."""
    low, high = values.min(), values.max()
    if names_date(header):
        return bool(low > 20_000 or (low > 3_000 and 20_000 < high < 60_000))
    recent = bool(low > 32_874 and high < 49_310)  # 1990 to 2034
    return recent and (
        hints_date(header) or (_whole(values) and len(np.unique(values)) >= 10 and not names_amount(header))
    )


def _whole(values: NDArray[np.float64]) -> bool:
    return np.array_equal(values, np.floor(values), equal_nan=True)
