"""Which encoding some text is in. Where two are about as likely, the user is asked."""

import codecs
import re
from itertools import islice

from reportgen.errors import InputError
from reportgen.wording import tr

ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "gb18030",
    "big5hkscs",
    "cp949",
    "cp932",
    "cp1250",
    "cp1251",
    "cp1252",
    "cp1253",
)
LEAD = 1.5  # over the next guess
# A few bytes of GBK or Windows-1252 are often valid in these too, so they need this confidence.
EVIDENT = {"cp949": 0.2, "big5hkscs": 0.08, "cp932": 0.08}
_SELDOM = re.compile(
    "[\u0180-\u036f\u0480-\u07ff]"
)  # what a word or two of GBK becomes if it passes for UTF-8
_WORDS = re.compile(rb"[A-Za-z]{0,20}(?=[\x80-\xff])(?:(?:[\x81-\xfe]\d){2}|[ @-~\x80-\xff])+")
_FULLER = {"big5": "big5hkscs", "utf-8-sig": "utf-8", "ascii": "utf-8"}


def encoding_of(data: bytes, advice: str) -> str:
    if data.isascii():
        return "utf-8"
    import chardet

    # Numbers say nothing of a language, and a repeated word is one piece of evidence.
    words = dict.fromkeys(match[0] for match in islice(_WORDS.finditer(data), 2_000))
    sample = data[:4096] if b"\0" in data[:4096] else b"\n".join(words)
    readings: dict[str, tuple[str, float]] = {}  # by the text that each gives
    for guess in chardet.detect_all(sample, ignore_threshold=True, include_encodings=ENCODINGS):
        name = codecs.lookup(guess["encoding"] or "utf-8").name
        name = _FULLER.get(name, name)
        readings.setdefault(sample.decode(name, errors="ignore"), (name, guess["confidence"]))
    (name, confidence), *others = readings.values()
    if (
        name == "utf-8"
        and _SELDOM.search(next(iter(readings)))
        and "\ufffd" not in sample.decode("gb2312", "replace")
    ):
        readings[sample.decode("gbk")] = "gbk", 0
    elif name in ("utf-8", "utf-16", "gb18030") or confidence >= max(
        [EVIDENT.get(name, 0), *(LEAD * one for _, one in others)]
    ):
        return name
    shown = ", ".join(
        tr("'{}' in {}", text.split()[0][:12], one)
        for text, (one, _) in list(readings.items())[:3]
        if text.split()
    )
    raise InputError(tr("the encoding is not evident: the first word could be {}. {}", shown, advice))
