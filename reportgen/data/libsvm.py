"""Reads LIBSVM's format: a label, then index:value pairs."""

import io

import numpy as np

from reportgen.data.arrays import columns_of
from reportgen.data.dataset import Layout
from reportgen.data.limits import MAX_FEATURES, check_table
from reportgen.data.table import LABEL_APART, RawColumn, Table, pack
from reportgen.data.text import Text
from reportgen.errors import InputError
from reportgen.wording import tr


def read_libsvm(text: Text, sample: int | None) -> Table:
    from sklearn.datasets import load_svmlight_file

    rows, labels, content = [], [], io.BytesIO()
    for number, line in enumerate(text.lines(), 1):
        if fields := line.partition("#")[0].split():
            if "," in fields[0]:
                raise InputError(
                    tr(
                        "row {} has several labels ({}), so the data are multilabel. "
                        "A study needs one class for each row. Keep one label, or make a file for each.",
                        number,
                        fields[0][:40],
                    )
                )
            rows.append(number)
            labels.append(fields[0])
            index = fields[-1].partition(":")[0] if len(fields) > 1 else ""
            if index.isdecimal() and float(index) > MAX_FEATURES:
                raise InputError(
                    tr(
                        "row {} has index {}, and the limit is {:,} features. Save fewer features; "
                        "--sample N only reduces the rows.",
                        number,
                        index[:20],
                        MAX_FEATURES,
                    )
                )
            check_table(len(rows), len(fields), sample)
            content.write(" ".join(["0", *fields[1:]]).encode() + b"\n")
    content.seek(0)
    try:
        X, _ = load_svmlight_file(content, zero_based=True)
    except (ValueError, OverflowError) as error:
        row = rows[content.getvalue().count(b"\n", 0, content.tell()) - 1]
        raise InputError(
            tr(
                "row {} is not in LIBSVM's form ({}). Write 'label index:value ...' with rising indexes.",
                row,
                error,
            )
        ) from error
    first = int(X.indices.min(initial=1) > 0)
    check_table(X.shape[0], X.shape[1] - first, sample)
    columns = [RawColumn(LABEL_APART, None, pack(labels)), *columns_of(X[:, first:])]
    return Table(columns, np.array(rows), Layout(format="LIBSVM", encoding=text.encoding), first)
