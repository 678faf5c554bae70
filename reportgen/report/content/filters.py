"""The filters that templates use to write numbers and names."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from babel.dates import format_date
from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from reportgen.report.content import numbers
from reportgen.report.content.composer import Composer, plain
from reportgen.report.content.language import capital
from reportgen.report.content.listing import highlight
from reportgen.results.saved import DatasetResults, builtin_name

FEW = 8
DATE_LOCALES = {"en": "en_GB"}


def with_composer(function: Callable[..., Any]) -> Callable[..., Any]:
    """The composer comes from the context, so that compiled templates serve every report."""

    @pass_context
    def call(context: Context, value: Any) -> Any:
        return function(context["doc"], value)

    return call


def _quoted(text: str) -> str:
    return f"“{text}”"


def _css(text: str) -> Markup:
    """Text inside a CSS string, with nothing that could end the string or the style element."""
    return Markup(re.sub(r"[^\w .,:-]", lambda match: f"\\{ord(match[0]):06x} ", text))


def _named(doc: Composer, text: str) -> str:
    """A user's own names are quoted, since they can be any words at all."""
    return text if doc.dataset and builtin_name(doc.dataset.origin) else _quoted(text)


def _dataset(doc: Composer, dataset: DatasetResults) -> str:
    builtin = builtin_name(dataset.origin)
    return doc.language.name(builtin, dataset.name) if builtin else _quoted(dataset.name)


def _data(doc: Composer, dataset: DatasetResults) -> str:
    """A phrase such as "the sonar data". A name that already says so stands alone."""
    _, name = doc.language.gettext, _dataset(doc, dataset)
    return name if re.search("(?i)data|数据", name) else _("the {} data").format(name)


def _few(doc: Composer, items: Sequence[str]) -> str:
    _ = doc.language.gettext
    more = [_("{} more").format(len(items) - FEW)] if len(items) > FEW else []
    return doc.language.join([*items[:FEW], *more])


def _long_date(doc: Composer, day: Any) -> str:
    return format_date(day, "long", DATE_LOCALES.get(doc.language.code, doc.language.code))


FILTERS: dict[str, Callable[..., Any]] = {
    "fixed": numbers.fixed,
    "points": numbers.points,
    "percent": numbers.percent,
    "significant": numbers.significant,
    "at_most": numbers.at_most,
    "setting": numbers.setting,
    "whole": numbers.count,
    "long_date": with_composer(_long_date),
    "class": with_composer(lambda doc, text: _quoted(doc.name(text))),
    "feature": with_composer(lambda doc, text: _named(doc, doc.name(text))),
    "named": with_composer(_named),
    "dataset": with_composer(_dataset),
    "data": with_composer(_data),
    "clauses": with_composer(lambda doc, items: doc.language.clauses(items)),
    "hundred": numbers.hundred,
    "rounded": numbers.rounded,
    "error": numbers.error,
    "ranges": numbers.ranges,
    "area": numbers.area,
    "kernel": with_composer(lambda doc, name: doc.language.kernel(name)),
    "kernels": with_composer(lambda doc, names: doc.language.kernels(names)),
    "solver": with_composer(lambda doc, name: doc.language.solver(name)),
    "metric": with_composer(lambda doc, name: doc.language.metric(name)),
    "listed": with_composer(lambda doc, items: doc.language.join(items)),
    "few": with_composer(_few),
    "tidy": with_composer(lambda doc, html: Markup(doc.language.tidy(str(escape(html))))),
    "quoted": _quoted,
    "cap": capital,
    "plain": plain,
    "css": _css,
    "python": repr,
    "highlight": lambda source: highlight(str.__str__(source).strip("\n")),
}
