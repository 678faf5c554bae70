import csv
import io

import pytest

from reportgen.data.spreadsheet import to_csv
from reportgen.report.content import numbers
from reportgen.report.content.printed_table import Column, Table


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (numbers.fixed(-0.0004, 2), "0.00"),
        (numbers.fixed(-1.5, 1), "−1.5"),
        (numbers.percent(0.9997), "99.9%"),
        (numbers.percent(1), "100.0%"),
        (numbers.p_value(0.0498), "0.049"),
        (numbers.p_value(0.0004), "<0.001"),
        (numbers.at_most(0.01234), "1.3%"),
        (numbers.at_most(1e-9), "0.001%"),
        (numbers.significant(0.09996), "0.100"),
        (numbers.significant(-2.5e9), "−2.50e9"),
    ],
)
def test_rounding_never_says_more_than_the_value(written, expected):
    assert written == expected


def test_decimal_points_line_up():
    table = Table([Column("x", numbers.significant)], [[0.125], [12.5], [125]])
    assert [cells[0][1] for _, cells in table.printed()] == ["n", "n pad pad2", "n pad pad3 whole"]


def test_no_cell_opens_as_a_formula():
    text = to_csv([["=1+1", " @x", "-a", "+1", -2.5, "名"]]).decode("utf-8-sig")
    assert next(csv.reader(io.StringIO(text))) == ["'=1+1", "' @x", "'-a", "+1", "-2.5", "名"]
