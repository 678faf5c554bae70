"""Reads Weka's ARFF format."""

import re

import arff
import numpy as np

from reportgen.data.dataset import Layout
from reportgen.data.limits import check_table
from reportgen.data.naming import clean
from reportgen.data.table import RawColumn, Table, pack
from reportgen.data.text import Text
from reportgen.errors import InputError

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(.*?)\s*""", re.IGNORECASE | re.DOTALL)


def read_arff(text: Text, sample: int | None) -> Table:
    lines = [_as_weka_reads(line) for line in text.lines()]
    content = [(number, line) for number, line in enumerate(map(str.strip, lines), 1) if line[:1] not in "%"]
    rows = [number for number, line in content if not line.startswith("@")]
    check_table(len(rows), len(content) - len(rows), sample)
    try:
        parsed = arff.load(iter(lines))
    except arff.ArffException as error:
        raise InputError(
            f"the ARFF file has a mistake. {clean(str(error))[:200]} Correct that line."
        ) from error
    columns = [
        RawColumn(i + 1, clean(name), pack(row[i] for row in parsed["data"]), nominal=isinstance(kind, list))
        for i, (name, kind) in enumerate(parsed["attributes"])
    ]
    return Table(
        columns, np.array(rows[-len(parsed["data"]) :]), Layout(format="ARFF", encoding=text.encoding)
    )


def _as_weka_reads(line: str) -> str:
    """The library would cut the decimals off an 'integer' and knows no dates or ranges; Weka allows them."""
    if not (attribute := _ATTRIBUTE.fullmatch(line)):
        return line
    name, kind = attribute.groups()
    if kind.lower().startswith(("integer", "real", "numeric")):
        kind = "numeric"
    return f"@attribute {name} {'string' if kind.lower().startswith('date') else kind}"
