"""Codes given test or validation rows as the training rows were coded. They decide nothing in that."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.data.assemble import LARGEST, check_numbers
from reportgen.data.cells import is_missing_number
from reportgen.data.codes import missing_codes
from reportgen.data.columns import Column, interpret
from reportgen.data.dataset import Dataset, Feature, Given, GivenOrigin
from reportgen.data.naming import clean, find_label, fold, listed
from reportgen.data.table import LABEL_APART, Table
from reportgen.data.vocabulary import label_rank
from reportgen.errors import InputError
from reportgen.spec import Reading
from reportgen.wording import tr


def with_given(
    data: Dataset,
    training: Table | None,
    names: dict[int, str],
    role: str,
    table: Table,
    reading: Reading,
    **identity: Any,
) -> Dataset:
    """`names` are those of all the training table's columns. A built-in dataset has no `training` table."""
    by_position, label = _matched(data, training, names, table)
    y = _classes(label, data, reading) if label else None
    if y is None and role == "validation":
        raise InputError(tr("validation rows need labels. Add them, or give the file to --test."))
    kept = np.arange(len(table.rows)) if y is None else np.flatnonzero(y >= 0)
    if not len(kept):
        raise InputError(tr("no row is of the classes studied ({}).", listed(data.classes)))
    X = np.column_stack(
        [_values(by_position[one.position], one, data, table, kept, reading) for one in data.features]
    )
    repeated = data.repeated_in(X)
    origin = GivenOrigin(
        **identity,
        rows=len(kept),
        labelled=y is not None,
        left_out=len(table.rows) - len(kept),
        unseen=0 if y is None else int(np.count_nonzero(y == len(data.classes))),
        repeats=int(repeated.sum()),
    )
    return replace(
        data,
        origin=data.origin.model_copy(update={"given": data.origin.given | {role: origin}}),
        given=data.given | {role: Given(X, None if y is None else y[kept], kept + 1, repeated)},
    )


def _matched(
    data: Dataset, training: Table | None, names: dict[int, str], table: Table
) -> tuple[dict[int, Column], Column | None]:
    """The column for each position in the training table, and the label's."""
    if table.first_index is not None:
        first = training.first_index if training and training.first_index is not None else table.first_index
        table = table.filled_out(max(names), first)
    columns = interpret(table)
    apart = columns.pop(0) if columns[0].raw.position == LABEL_APART else None
    target = data.origin.target
    place = next((at for at, name in names.items() if target in (at, name)), None)
    if columns[0].raw.header is not None and (not training or training.columns[-1].header is not None):
        folded, exact = ({key(column.name): column for column in columns} for key in (fold, str))
        found = {at: one for at, name in names.items() if (one := exact.get(name) or folded.get(fold(name)))}
        if lacking := [one.name for one in data.features if one.position not in found]:
            raise InputError(
                tr(
                    "it lacks these columns of the training data: {}. It has: {}. "
                    "Give both files the same headers.",
                    listed(lacking),
                    listed([column.name for column in columns]),
                )
            )
        spare = [column for column in columns if column not in found.values()]
        renamed = [column for column in spare if label_rank(column.name) in (0, 1)]
        if place not in found and not renamed and len(spare) == 1 and not spare[0].unusable:
            renamed = spare
        return found, found.get(place or 0, next(iter(renamed), None))
    positions = list(names)
    if place is not None and (apart or len(columns) == len(positions) - 1):
        positions.remove(place)
    elif place is None and not apart and len(columns) == len(positions) + 1:
        apart = columns.pop()
    if len(columns) != len(positions):
        raise InputError(
            tr(
                "it has {} columns where the training data have {}, and no headers to match them by. "
                "Give both files the same columns; only the label may be absent.",
                len(columns),
                len(names),
            )
        )
    found = dict(zip(positions, columns, strict=True))
    return found, found.get(place or 0, apart)


def _classes(label: Column, data: Dataset, reading: Reading) -> NDArray[np.intp] | None:
    """-1 for a row to leave out. None if the column only holds the labels' place."""
    texts = [clean(text) for text in label.raw.texts()]
    codes, unseen = {}, []
    for text in dict.fromkeys(texts):
        # UCI's adult.test ends each label with a full stop.
        found = [
            at for name in (text, text.rstrip(".")) if (at := find_label(name, data.classes)) is not None
        ]
        if found or is_missing_number(text) or reading.classes:
            codes[text] = found[0] if found else -1
        else:
            codes[text] = len(data.classes)
            unseen.append(text)
    known = set(codes.values()) - {-1, len(data.classes)}
    if not known and (len(codes) == 1 or all(map(is_missing_number, codes))):
        return None
    if unseen and len(known) < len(data.classes):
        lacking = [name for at, name in enumerate(data.classes) if at not in known]
        raise InputError(
            tr(
                "its labels include {}, which the training data lack, and not {}. "
                "Write the classes alike in both files, or name those to study with --class.",
                listed(unseen),
                listed(lacking),
            )
        )
    return np.array([codes[text] for text in texts], dtype=np.intp)


def _values(
    column: Column, feature: Feature, data: Dataset, table: Table, kept: NDArray[np.intp], reading: Reading
) -> NDArray[np.float64]:
    if feature.categories:
        levels = column.categories
        codes = [find_label(name, feature.categories) for name in levels.names]
        return np.array([*(-1 if code is None else code for code in codes), np.nan])[levels.codes[kept]]
    check_numbers(column, table, kept)
    values = column.numbers.values[kept]
    known = data.X[:, data.features.index(feature)]
    inferred = [
        one.code for one in data.origin.missing_codes if one.column in (feature.name, feature.position)
    ]
    if reading.missing is None and not reading.image:
        outside = values[(values < np.nanmin(known)) | (values > np.nanmax(known))]
        inferred += (
            [code for code in missing_codes(np.r_[known, outside]) if code in outside] if len(outside) else []
        )
    gaps = np.isin(values, inferred if reading.missing is None else reading.missing) | (
        np.abs(values) > LARGEST
    )
    return np.where(gaps, np.nan, values)
