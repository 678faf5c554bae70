"""What the text of one cell means: a number as people write it, a date, or nothing."""

import re
import unicodedata

from reportgen.data.naming import clean

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
MISSING = frozenset(
    ("", "?", "？", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N", *_SPREADSHEET_ERRORS)
)
# Among words these may be categories; among numbers they can only be gaps.
_MISSING_NUMBER = frozenset(text.casefold() for text in MISSING) | {
    *("none", "missing", "unknown", "n.a.", "-", "--", "---", "–", "—", ".", "..", "/", "缺失", "未知", "空")
}

_WRITTEN_NUMBER = re.compile(
    r"(?P<before>[-+(]?) ?(?P<currency>[$€£¥]?) ?(?P<sign>[-+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]{0,400}\d)?\.?)(?P<exponent>[eE][-+]?\d+)?"
    r"(?P<after>[-)]?) ?(?P<unit>(?:[%‰$€£¥°]|[^\W\d_]){0,8})",
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4})|(19|20)\d\d-[01]\d|\d{4}年\d\d?月(\d\d?日)?"
    rf"|\d\d?[- ]{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}|\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?)([ T]\d.*)?",
    re.IGNORECASE,
)


def is_missing_number(text: str) -> bool:
    return clean(text).casefold() in _MISSING_NUMBER


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def is_plain(text: str, decimal: str) -> bool:
    """Whether `float` can be trusted with the text. It reads 1_2 as twelve, and any point as decimal."""
    return "_" not in text and (decimal == "." or "." not in text)


def parse_number(text: str, decimal: str) -> tuple[float, str] | None:
    """The value and the unit of text such as '1,234.5', '(12)', '$3' or '40 %', given the decimal mark."""
    if is_plain(text, decimal):
        try:
            return float(text.replace(decimal, ".")), ""
        except ValueError:
            pass
    plain = unicodedata.normalize("NFKC", clean(text)).replace("−", "-").replace("–", "-").replace("’", "'")
    if plain.lstrip("+-") == "∞":
        return float("inf"), ""
    parts = _WRITTEN_NUMBER.fullmatch(plain)
    if not parts or not _DIGITS[decimal].fullmatch(parts["digits"]):
        return None
    signs = parts["before"] + parts["sign"] + parts["after"]
    if signs not in ("", "+", "-", "()"):
        return None
    digits = re.sub(rf"[^\d{decimal}]", "", parts["digits"]).replace(",", ".")
    value = float(digits + (parts["exponent"] or ""))
    return -value if signs in ("-", "()") else value, parts["currency"] + parts["unit"]


def any_number(text: str) -> float | None:
    """The value under either decimal mark, for a first look at a table."""
    parsed = parse_number(text, ".") or parse_number(text, ",")
    return parsed[0] if parsed else None
