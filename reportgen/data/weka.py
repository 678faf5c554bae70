"""Reads Weka's ARFF format, with Weka's own rules for quotes, comments and separators."""

import re

import numpy as np

from reportgen.data.cells import any_number
from reportgen.data.dataset import Layout
from reportgen.data.limits import check_table
from reportgen.data.naming import clean
from reportgen.data.table import RawColumn, Table, pack
from reportgen.data.text import Text
from reportgen.errors import InputError
from reportgen.wording import tr

_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,{}%]+""")


def read_arff(text: Text, sample: int | None) -> Table:
    attributes: list[tuple[str, list[str] | None]] = []  # with its values, where it is nominal
    rows, numbers, weights, in_data = [], [], set(), False
    for number, line in enumerate(text.lines(), 1):
        tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
        if tokens and in_data:
            weighted = tokens[-3:-2] == ["{"] and len(tokens) > 3
            weights.add(any_number(tokens[-2]) if weighted else 1)
            rows.append(_row(tokens[:-3] if weighted else tokens, attributes, number))
            numbers.append(number)
            check_table(len(rows), len(attributes), sample)
        elif tokens and tokens[0].lower() == "@attribute":
            if len(tokens) < 3 or tokens[2].lower() == "relational":
                raise InputError(
                    tr("line {} declares no number, category, text or date. Correct that line.", number)
                )
            attributes.append(
                (_unquoted(tokens[1]), list(map(_unquoted, tokens[3:-1])) if tokens[2] == "{" else None)
            )
        elif tokens:
            in_data = tokens[0].lower() == "@data"
    columns = [
        RawColumn(at + 1, clean(name), pack(row[at] for row in rows), nominal=values is not None)
        for at, (name, values) in enumerate(attributes)
    ]
    return Table(
        columns,
        np.array(numbers),
        Layout(format="ARFF", encoding=text.encoding, row_weights=len(weights) > 1),
    )


def _unquoted(token: str) -> str:
    if token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], token[1:-1])


def _row(tokens: list[str], attributes: list[tuple[str, list[str] | None]], number: int) -> list[str]:
    cells = list(map(_unquoted, tokens))
    if tokens[0] == "{":  # sparse: what is left out is zero, or the first category
        held = dict(zip(cells[1:-1:2], cells[2:-1:2], strict=False))
        cells = [held.pop(str(at), values[0] if values else "0") for at, (_, values) in enumerate(attributes)]
        cells += held.values()
    if len(cells) != len(attributes):
        raise InputError(
            tr(
                "line {} has {} values for {} attributes. Correct that line.",
                number,
                len(cells),
                len(attributes),
            )
        )
    for cell, (name, values) in zip(cells, attributes, strict=True):
        if values is not None and cell != "?" and cell not in values:
            raise InputError(
                tr(
                    "'{}' is not among the values of '{}', at line {}. Correct that line.",
                    cell[:60],
                    name,
                    number,
                )
            )
    return cells
