"""Test and validation rows are coded as the training rows are."""

import io

import numpy as np
import pytest
from scipy.io import savemat

from reportgen import read_table
from reportgen.errors import InputError


@pytest.fixture
def given(here, frame):
    """Reads `frame` with a test file."""

    def read(test, train=frame, header=True, **options):
        train.to_csv("train.csv", index=False)
        test.to_csv("test.csv", index=False, header=header, sep=";")
        return read_table("train.csv", test="test.csv", **options)

    return read


def test_columns_match_by_name_in_any_order_and_case(given, frame):
    test = frame.iloc[[25, 12, 29], ::-1].rename(columns=str.upper).assign(note="x")
    rows = given(test).given["test"]
    np.testing.assert_array_equal(rows.X, frame.iloc[[25, 12, 29], :2])
    assert rows.y.tolist() == [2, 1, 2]


def test_without_headers_they_match_by_place_and_the_label_may_be_absent(given, frame):
    assert given(frame[20:], header=False).given["test"].y.tolist() == [2] * 10
    rows = given(frame.iloc[20:, :2], header=False).given["test"]
    assert rows.y is None
    np.testing.assert_array_equal(rows.X, frame.iloc[20:, :2])


def test_categories_keep_the_training_codes(given, frame):
    train = frame.assign(soil=["clay", "loam", "sand"] * 10)[["soil", *frame]]
    rows = given(train[:3].assign(soil=["Sand", "peat", None]), train).given["test"]
    np.testing.assert_array_equal(rows.X[:, 0], [2, -1, np.nan])


def test_labels_with_a_full_stop_or_unseen(given, frame):
    data = given(frame.assign(tree=[*(frame.tree[:-1] + "."), "yew"]))
    assert data.given["test"].y.tolist() == [0] * 10 + [1] * 10 + [2] * 9 + [3]
    assert (data.origin.given["test"].unseen, data.origin.given["test"].repeats) == (1, 30)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (lambda f: f.drop(columns="width"), "test.csv.*lacks these columns.*width"),
        (lambda f: f.replace("oak", "Eiche"), "include Eiche.*and not oak"),
        (lambda f: f.assign(width=["wide", *f.width[1:]]), "test.csv.*row 2, column 'width'"),
    ],
)
def test_a_test_file_that_does_not_fit(given, frame, change, advice):
    with pytest.raises(InputError, match=advice):
        given(change(frame))


def test_chosen_classes_apply_to_both_files(given, frame):
    data = given(frame, classes=["OAK", "ash"])
    assert (data.classes, data.numbers.tolist()) == (("ash", "oak"), [*range(1, 11), *range(21, 31)])
    assert data.given["test"].y.tolist() == [0] * 10 + [1] * 10


@pytest.mark.parametrize("first", [0, 1])
def test_a_libsvm_test_file_may_lack_features_at_either_end(here, first):
    lines = (f"{at % 2} {first}:{at * at} {first + 1}:{at % 3} {first + 2}:{at % 4}.5\n" for at in range(12))
    (here / "train").write_text("".join(lines))
    (here / "test").write_text(f"1 {first + 1}:7\n0 {first + 1}:8\n")
    assert read_table("train", test="test").given["test"].X.tolist() == [[0, 7, 0], [0, 8, 0]]


@pytest.mark.parametrize("kind", ["mat", "npz"])
def test_given_rows_inside_a_file_are_used_unless_refused(here, frame, kind):
    X, y, stream = frame.iloc[:, :2].to_numpy(), np.arange(30) % 2, io.BytesIO()
    arrays = {
        "X": X[:18],
        "y": y[:18],
        "Xval": X[18:25],
        "yval": y[18:25],
        "X_test": X[25:],
        "y_test": y[25:],
    }
    savemat(stream, arrays) if kind == "mat" else np.savez(stream, **arrays)
    (here / "data").write_bytes(stream.getvalue())
    data = read_table("./data")
    for rows, span in (
        (data, slice(18)),
        (data.given["validation"], slice(18, 25)),
        (data.given["test"], slice(25, 30)),
    ):
        np.testing.assert_array_equal(np.c_[rows.X, rows.y], np.c_[X, y][span])
    assert list(read_table("./data", validation="none").given) == ["test"]


def test_pixels_keep_their_blank_columns(here, frame):
    frame.assign(a=0, b=0).to_csv("pixels.csv", index=False)
    assert read_table("pixels.csv", target="tree", image="2x2").X.shape == (30, 4)
