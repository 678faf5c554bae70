"""Says how a dataset was read, for the terminal and for scripts."""

from pathlib import Path
from typing import Any

import numpy as np

from reportgen.data.dataset import Dataset, Layout, Origin
from reportgen.data.naming import listed
from reportgen.wording import later, tr

_RULES = {
    "given": later("as --target asks"),
    "name": later("because of its name"),
    "last": later("the last usable column, which is complete and has few values"),
    "first": later("the first usable column, which is complete and has few values, unlike the last"),
}
_COLUMN_REASONS = {
    "requested": later("as --drop asks"),
    "counter": later("as a row counter"),
    "identifier": later("as an identifier"),
    "free_text": later("as free text"),
    "date": later("as a date or time"),
    "empty": later("as empty"),
    "constant": later("as constant"),
    "copy_of_label": later("as a copy of the label (--keep uses it)"),
}
_ROW_REASONS = {
    "no_label": later("with no label"),
    "single_row_class": later("whose class has no other row"),
    "other_class": later("of classes that --class does not name"),
    "not_sampled": later("that --sample did not draw"),
    "too_many": later("at random, or the study could take hours (--sample N sets how many are studied)"),
}
_COUNTS = {
    "row": (later("{:,} row"), later("{:,} rows")),
    "feature": (later("{:,} feature"), later("{:,} features")),
    "missing cell": (later("{:,} missing cell"), later("{:,} missing cells")),
    "test row": (later("{:,} test row"), later("{:,} test rows")),
    "validation row": (later("{:,} validation row"), later("{:,} validation rows")),
}


def as_json(dataset: Dataset) -> dict[str, Any]:
    return {
        "rows": len(dataset.y),
        "target": dataset.origin.target,
        "classes": _class_sizes(dataset),
        "features": [feature.name for feature in dataset.features],
        "dropped": [column.model_dump() for column in dataset.origin.dropped_columns],
        "missing_cells": dataset.origin.missing_cells,
    }


def describe(dataset: Dataset) -> str:
    origin = dataset.origin
    lines = [
        tr(
            "{}: {}, {}, {} classes",
            origin.source,
            _count(len(dataset.y), "row"),
            _count(len(dataset.features), "feature"),
            len(dataset.classes),
        )
    ]
    if origin.layout:
        lines.append(tr("Read as {}.", _how(origin.layout)))
    lines += [*_decisions(origin), "", tr("Classes (rows)")]
    lines += [f"  {size:>7,}  {name}" for name, size in _class_sizes(dataset).items()]
    lines += ["", tr("Features (position)")]
    for feature, values in zip(dataset.features, dataset.X.T, strict=True):
        if feature.categories:
            holds = tr("{} categories: {}", len(feature.categories), listed(feature.categories))
        else:
            holds = tr("numbers from {:.7g} to {:.7g}", np.nanmin(values), np.nanmax(values))
        gaps = tr("; {:,} missing", missing) if (missing := np.isnan(values).sum()) else ""
        lines.append(f"  {feature.position:>7}  {feature.name}: {holds}{gaps}")
    return "\n".join(lines)


def notices(name: str, origin: Origin) -> list[str]:
    """The lines that a build prints about one dataset."""
    return [f"{name}: {line}" for line in _decisions(origin)]


def _decisions(origin: Origin) -> list[str]:
    lines = []
    if origin.kind == "builtin" and Path(origin.source).is_file():
        lines.append(tr("This is the built-in dataset. For the file of that name, write ./{}", origin.source))
    layout = origin.layout
    if layout and layout.encoding and not layout.encoding.lower().startswith("utf"):
        lines.append(tr("The text is taken to be {}. If names look wrong, give --encoding.", layout.encoding))
    if layout and layout.other_sheets:
        lines.append(
            tr("Read sheet '{}'. --sheet picks another: {}.", layout.sheet, listed(layout.other_sheets))
        )
    if layout and layout.row_weights:
        lines.append(tr("The file gives its rows different weights. The study counts every row once."))
    if origin.target is not None:
        lines.append(tr("The label is {}, {}.", _column(origin.target), tr(_RULES[origin.target_rule])))
    if origin.other_target is not None:
        lines.append(tr("It could also be {}; if so, name that with --target.", _column(origin.other_target)))
    for reason, words in _COLUMN_REASONS.items():
        if columns := [
            _column(column.column) for column in origin.dropped_columns if column.reason == reason
        ]:
            lines.append(tr("Left out {}: {}.", tr(words), listed(columns)))
    if layout and layout.skipped_rows:
        lines.append(tr("Skipped as a title, heading, total or note: row {}.", listed(layout.skipped_rows)))
    for rows in origin.dropped_rows:
        which = tr(": row {}", listed(rows.rows, rows.count)) if rows.rows else ""
        classes = f" ({listed(rows.classes)})" if rows.classes else ""
        lines.append(
            tr(
                "Left out {} {}{}{}.",
                _count(rows.count, "row"),
                tr(_ROW_REASONS[rows.reason]),
                which,
                classes,
            )
        )
    for one in origin.respelled:
        lines.append(
            tr(
                "In {}, '{}' is read as '{}' ({}).",
                _column(one.column),
                one.written,
                one.read,
                _count(one.count, "row"),
            )
        )
    if groups := origin.groups:
        start = tr("the start of ") * groups.shortened
        advice = "" if groups.given else tr(" --no-group switches that off.")
        lines.append(
            tr(
                "Rows form {:,} groups by {}{}, and every split keeps a group together.{}",
                groups.count,
                start,
                _column(groups.column),
                advice,
            )
        )
    for code in dict.fromkeys(one.code for one in origin.missing_codes):
        places = [_column(one.column) for one in origin.missing_codes if one.code == code]
        lines.append(
            tr(
                "{:g} is taken to mean missing in {}. --missing none reads it as a number.",
                code,
                listed(places),
            )
        )
    for role, given in origin.given.items():
        place = (
            tr("{}. --{} none leaves them out", given.source, role)
            if given.kind == "inside"
            else given.source
        )
        lines.append(tr("{}, from {}.", _count(given.rows, f"{role} row"), place))
        remarks = {
            tr("They have no labels, so tables/predictions.csv has predictions."): not given.labelled,
            tr("Left out, for lack of a label or by --class: {:,} more.", given.left_out): given.left_out,
            tr("Of classes that training lacks, and so counted as errors: {:,}.", given.unseen): given.unseen,
            tr("With the same features as a training row: {:,}.", given.repeats): given.repeats,
        }
        lines += [remark for remark, applies in remarks.items() if applies]
    if origin.missing_cells:
        infinite = tr(", counting {:,} infinite", origin.infinite_cells) if origin.infinite_cells else ""
        lines.append(
            tr("{}{}, imputed inside each split.", _count(origin.missing_cells, "missing cell"), infinite)
        )
    return lines


def _how(layout: Layout) -> str:
    has_rows = layout.separator or layout.sheet
    parts = (
        layout.format,
        layout.sheet and tr("sheet '{}'", layout.sheet),
        layout.encoding and tr("encoding {}", layout.encoding),
        layout.separator and tr("separator: {}", layout.separator),
        tr("decimal commas") if layout.decimal_comma else None,
        has_rows and (tr("header in row {}", layout.header_row) if layout.header_row else tr("no header")),
    )
    return "; ".join(part for part in parts if part)


def _class_sizes(dataset: Dataset) -> dict[str, int]:
    return dict(zip(dataset.classes, np.bincount(dataset.y).tolist(), strict=True))


def _column(reference: str | int) -> str:
    return tr("column {}", reference) if isinstance(reference, int) else f"'{reference}'"


def _count(number: int, noun: str) -> str:
    return tr(_COUNTS[noun][number != 1], number)
