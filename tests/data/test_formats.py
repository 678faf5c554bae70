import io

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy.io import savemat
from scipy.sparse import csc_matrix

from reportgen.data.load import load
from reportgen.data.summary import as_json
from reportgen.errors import InputError
from reportgen.spec import Reading


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def matlab(**variables):
    content = io.BytesIO()
    savemat(content, variables, do_compression=True)
    return content.getvalue()


@pytest.fixture
def book(frame):
    """Notes on the first sheet; on the second, a title and the table from cell B3."""
    book = Workbook()
    book.active.append(["Please cite us"])
    sheet = book.create_sheet("Park")
    for row in (["Trees"], [], [None, *frame.columns], *([None, *row] for row in frame.to_numpy())):
        sheet.append(row)
    return book


def test_a_workbook_is_read_from_the_sheet_with_a_table(book, read, is_frame):
    dataset = read(saved(book))
    is_frame(dataset)
    assert [feature.position for feature in dataset.features] == [2, 3]
    assert (dataset.origin.layout.sheet, dataset.origin.layout.header_row) == ("Park", 3)


def test_sheets_are_chosen_by_name_or_position(book, read):
    book.copy_worksheet(book["Park"]).delete_rows(4, 5)
    assert read(saved(book)).origin.layout.other_sheets == ("Park Copy",)
    assert len(read(saved(book), sheet="park copy").y) == len(read(saved(book), sheet="3").y) == 25
    with pytest.raises(InputError, match="unknown sheet 'Prak'"):
        read(saved(book), sheet="Prak")


def test_merged_labels_and_margin_notes(book, read, is_frame):
    book["Park"].merge_cells("D4:D13")
    book["Park"]["F6"], book["Park"]["F9"] = "check this", "fine"
    is_frame(read(saved(book)))


def test_one_far_cell_is_refused_before_the_sheet_is_opened(book, read):
    book["Park"]["XFD1000000"] = "."
    with pytest.raises(InputError, match="column XFD and row 1,000,000"):
        read(saved(book))


def test_a_cut_workbook(book, read):
    with pytest.raises(InputError, match="workbook cannot be read"):
        read(saved(book)[:-99])


def test_arff(read):
    head = (
        "% about\n@RELATION t\n@attribute 'leaf size' integer [0,9]\n@attribute zone {1,2}\n"
        "@attribute seen date yyyy-MM-dd\n@attribute 树{ 'red oak', 榆}\n@data\n"
    )
    rows = "1.5,1,2024-01-02,'red oak'\n?,2,2024-01-03,榆\n2.5,1,2024-01-03,榆\n" * 4
    dataset = read(head + rows)
    assert as_json(dataset)["classes"] == {"red oak": 4, "榆": 8}
    assert [(feature.name, feature.categories) for feature in dataset.features] == [
        ("leaf size", ()),
        ("zone", ("1", "2")),
    ]
    np.testing.assert_array_equal(dataset.X[:3, 0], [1.5, np.nan, 2.5])
    with pytest.raises(InputError, match=r"yew.*line 20"):
        read(head + rows + "1,1,2024-01-02,yew\n")


def test_libsvm_leaves_zeros_out(read):
    rows = "+1 1:0.5 3:2\n-1 2:1.5 # why\n-1\n" * 4
    dataset = read(rows, name="scaled")
    assert (dataset.classes, dataset.origin.target) == (("-1", "+1"), None)
    np.testing.assert_array_equal(dataset.X[:3], [[0.5, 0, 2], [0, 1.5, 0], [0, 0, 0]])
    with pytest.raises(InputError, match="row 13 has index 99999999999"):
        read(rows + "+1 99999999999:1\n")
    with pytest.raises(InputError, match="row 13 is not in LIBSVM's form"):
        read(rows + "+1 1:x\n" + rows)


@pytest.mark.parametrize(
    "variables",
    [
        lambda X, y: {"X": X, "y": y, "Xval": X[:12], "yval": y[:12]},
        lambda X, y: {"meas": X.T, "kind": y},
        lambda X, y: {"X": csc_matrix(X), "y": y[:, None]},
    ],
)
def test_matlab(variables, frame, read, is_frame):
    is_frame(read(matlab(**variables(frame[["length", "width"]].to_numpy(), np.array(frame.tree, object)))))


def test_matlab_with_one_matrix_or_too_many(frame, read):
    matrix = frame.assign(tree=np.arange(30) % 2).to_numpy()
    assert as_json(read(matlab(trees=matrix)))["classes"] == {"0": 15, "1": 15}
    with pytest.raises(InputError, match=r"a \(30×3\), b \(30×3\)"):
        read(matlab(a=matrix, b=matrix))


def test_a_data_frame(frame, is_frame):
    is_frame(load([frame], Reading())[0])
    frame = frame.assign(
        zone=pd.Categorical([1, 2, None] * 10),
        age=pd.array([3, None, 8] * 10),
        seen=pd.date_range("2024-01-01", periods=30),
        label=[np.nan, *[0.0, 1.0] * 14, 1.0],
    )
    (dataset,) = load([frame], Reading())
    assert as_json(dataset) == {
        "rows": 29,
        "target": "label",
        "classes": {"0": 14, "1": 15},
        "features": ["length", "width", "tree", "zone", "age"],
        "dropped": [{"column": "seen", "reason": "date"}],
        "missing_cells": 20,
    }
    assert dataset.features[3].categories == ("1", "2")
