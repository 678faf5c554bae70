"""Says how a dataset was read, for the terminal and for scripts."""

from pathlib import Path
from typing import Any

import numpy as np

from reportgen.data.dataset import Dataset, Layout, Origin
from reportgen.data.naming import listed

_RULES = {
    "given": "as --target asks",
    "name": "because of its name",
    "last": "the last usable column, which is complete and has few values",
    "first": "the first usable column, which is complete and has few values, unlike the last",
}
_COLUMN_REASONS = {
    "requested": "as --drop asks",
    "counter": "as a row counter",
    "identifier": "as an identifier",
    "free_text": "as free text",
    "date": "as a date or time",
    "empty": "as empty",
    "constant": "as constant",
    "copy_of_label": "as a copy of the label (--keep uses it)",
}
_ROW_REASONS = {
    "no_label": "with no label",
    "single_row_class": "whose class has no other row",
    "other_class": "of classes that --class does not name",
    "not_sampled": "that --sample did not draw",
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
        f"{origin.source}: {_count(len(dataset.y), 'row')}, {_count(len(dataset.features), 'feature')}, "
        f"{len(dataset.classes)} classes"
    ]
    if origin.layout:
        lines.append(f"Read as {_how(origin.layout)}.")
    lines += [*_decisions(origin), "", "Classes (rows)"]
    lines += [f"  {size:>7,}  {name}" for name, size in _class_sizes(dataset).items()]
    lines += ["", "Features (position)"]
    for feature, values in zip(dataset.features, dataset.X.T, strict=True):
        if feature.categories:
            holds = f"{len(feature.categories)} categories: {listed(feature.categories)}"
        else:
            holds = f"numbers from {np.nanmin(values):.7g} to {np.nanmax(values):.7g}"
        gaps = f"; {missing:,} missing" if (missing := np.isnan(values).sum()) else ""
        lines.append(f"  {feature.position:>7}  {feature.name}: {holds}{gaps}")
    return "\n".join(lines)


def notices(name: str, origin: Origin) -> list[str]:
    """The lines that a build prints about one dataset."""
    return [f"{name}: {line}" for line in _decisions(origin)]


def _decisions(origin: Origin) -> list[str]:
    lines = []
    if origin.kind == "builtin" and Path(origin.source).is_file():
        lines.append(f"This is the built-in dataset. For the file of that name, write ./{origin.source}")
    layout = origin.layout
    if layout and layout.encoding and not layout.encoding.lower().startswith("utf"):
        lines.append(f"The text is taken to be {layout.encoding}. If names look wrong, give --encoding.")
    if layout and layout.other_sheets:
        lines.append(f"Read sheet '{layout.sheet}'. --sheet picks another: {listed(layout.other_sheets)}.")
    if layout and layout.row_weights:
        lines.append("The file gives its rows different weights. The study counts every row once.")
    if origin.target is not None:
        lines.append(f"The label is {_column(origin.target)}, {_RULES[origin.target_rule]}.")
    if origin.other_target is not None:
        lines.append(f"It could also be {_column(origin.other_target)}; if so, name that with --target.")
    for reason, words in _COLUMN_REASONS.items():
        if columns := [
            _column(column.column) for column in origin.dropped_columns if column.reason == reason
        ]:
            lines.append(f"Left out {words}: {listed(columns)}.")
    if layout and layout.skipped_rows:
        lines.append(f"Skipped as a title, heading, total or note: row {listed(layout.skipped_rows)}.")
    for rows in origin.dropped_rows:
        which = f": row {listed(rows.rows, rows.count)}" if rows.rows else ""
        classes = f" ({listed(rows.classes)})" if rows.classes else ""
        lines.append(f"Left out {_count(rows.count, 'row')} {_ROW_REASONS[rows.reason]}{which}{classes}.")
    for one in origin.respelled:
        lines.append(
            f"In {_column(one.column)}, '{one.written}' is read as '{one.read}' ({_count(one.count, 'row')})."
        )
    if groups := origin.groups:
        start = "the start of " * groups.shortened
        advice = "" if groups.given else " --no-group switches that off."
        lines.append(
            f"Rows form {groups.count:,} groups by {start}{_column(groups.column)}, and every split keeps a "
            f"group together.{advice}"
        )
    for code in dict.fromkeys(one.code for one in origin.missing_codes):
        places = [_column(one.column) for one in origin.missing_codes if one.code == code]
        lines.append(
            f"{code:g} is taken to mean missing in {listed(places)}. --missing none reads it as a number."
        )
    for role, given in origin.given.items():
        place = f"{given.source}. --{role} none leaves them out" if given.kind == "inside" else given.source
        lines.append(f"{_count(given.rows, f'{role} row')}, from {place}.")
        remarks = {
            "They have no labels, so tables/predictions.csv has predictions.": not given.labelled,
            f"Left out, for lack of a label or by --class: {given.left_out:,} more.": given.left_out,
            f"Of classes that training lacks, and so counted as errors: {given.unseen:,}.": given.unseen,
            f"With the same features as a training row: {given.repeats:,}.": given.repeats,
        }
        lines += [remark for remark, applies in remarks.items() if applies]
    if origin.missing_cells:
        infinite = f", counting {origin.infinite_cells:,} infinite" if origin.infinite_cells else ""
        lines.append(f"{_count(origin.missing_cells, 'missing cell')}{infinite}, imputed inside each split.")
    return lines


def _how(layout: Layout) -> str:
    has_rows = layout.separator or layout.sheet
    parts = (
        layout.format,
        layout.sheet and f"sheet '{layout.sheet}'",
        layout.encoding and f"encoding {layout.encoding}",
        layout.separator and f"separator: {layout.separator}",
        "decimal commas" if layout.decimal_comma else None,
        has_rows and (f"header in row {layout.header_row}" if layout.header_row else "no header"),
    )
    return "; ".join(part for part in parts if part)


def _class_sizes(dataset: Dataset) -> dict[str, int]:
    return dict(zip(dataset.classes, np.bincount(dataset.y).tolist(), strict=True))


def _column(reference: str | int) -> str:
    return f"column {reference}" if isinstance(reference, int) else f"'{reference}'"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
