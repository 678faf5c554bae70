"""The filters that templates use to write numbers and names."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from babel.dates import format_date
from markupsafe import Markup, escape

from reportgen.report import numbers
from reportgen.report.composer import Composer
from reportgen.report.language import capital
from reportgen.report.listing import highlight
from reportgen.results.saved import DatasetResults, builtin_name

FEW = 8
DATE_LOCALES = {"en": "en_GB"}


def _quoted(text: str) -> str:
    return f"“{text}”"


def _plain(html: str) -> str:
    """The text of some markup; a formula gives its TeX."""
    return Markup(re.sub(r'<img [^>]*?alt="([^"]*)"[^>]*>', r"\1", escape(html))).striptags()


def _css(text: str) -> Markup:
    """Text inside a CSS string, with nothing that could end the string or the style element."""
    return Markup(re.sub(r"[^\w .,:-]", lambda match: f"\\{ord(match[0]):06x}", _plain(text)))


def filters(composer: Composer) -> dict[str, Callable[..., Any]]:
    language = composer.language
    _ = language.gettext

    def named(text: str) -> str:
        """A user's own names are quoted, since they can be any words at all."""
        return text if composer.dataset and builtin_name(composer.dataset.origin) else _quoted(text)

    def title(dataset: DatasetResults) -> str:
        builtin = builtin_name(dataset.origin)
        return language.name(builtin, dataset.name) if builtin else _quoted(dataset.name)

    def few(items: Sequence[str]) -> str:
        more = [_("{} more").format(len(items) - FEW)] if len(items) > FEW else []
        return language.join([*items[:FEW], *more])

    written = ("fixed", "points", "percent", "significant", "at_most", "setting")
    return {name: getattr(numbers, name) for name in written} | {
        "whole": numbers.count,
        "long_date": lambda day: format_date(day, "long", DATE_LOCALES.get(language.code, language.code)),
        "class": lambda text: _quoted(composer.name(text)),
        "feature": lambda text: named(composer.name(text)),
        "named": named,
        "dataset": title,
        "kernel": language.kernel,
        "kernels": language.kernels,
        "solver": language.solver,
        "metric": language.metric,
        "listed": language.join,
        "few": few,
        "quoted": _quoted,
        "cap": capital,
        "tidy": lambda html: Markup(language.tidy(str(escape(html)))),
        "plain": _plain,
        "css": _css,
        "python": repr,
        "highlight": lambda source: highlight(str.__str__(source).strip("\n")),
    }
