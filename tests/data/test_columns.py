import numpy as np
import pytest

from reportgen.data.summary import as_json, notices
from reportgen.errors import InputError

random = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("header", "values", "reason"),
    [
        ("n", range(101, 131), "counter"),
        ("n", random.permutation(30), "counter"),
        ("n", np.tile(range(1, 11), 3), "counter"),
        ("PatientID", np.repeat([507, 311, 942], 10), "identifier"),
        ("学号", random.integers(20240000, 20249999, 30), "identifier"),
        ("Sample code number", random.integers(10**4, 10**6, 30), "identifier"),
        ("protein", [f"P{i}_X" for i in range(30)], "identifier"),
        ("group", [f"{i:04}_01" for i in range(30)], "identifier"),
        ("remark", [f"seen by {i} people" for i in range(30)], "free_text"),
        ("seen", [f"{i % 3 + 1}/5/2024" for i in range(30)], "date"),
        ("visit date", random.integers(45000, 45300, 30), "date"),
        ("blank", ["?"] * 30, "empty"),
        ("site", ["park"] * 30, "constant"),
    ],
)
def test_columns_that_are_no_features(header, values, reason, frame, read, is_frame):
    frame.insert(0, header, values)
    dataset = read(frame)
    is_frame(dataset)
    assert as_json(dataset)["dropped"] == [{"column": header, "reason": reason}]
    assert header in "".join(notices("table", dataset.origin))


@pytest.mark.parametrize("values", [range(1, 31), random.integers(10**5, 10**7, 30), np.arange(30) ** 2])
def test_identifiers_without_a_header(values, frame, read, is_frame):
    frame.insert(0, "id", values)
    dataset = read(frame.to_csv(index=False, header=False))
    is_frame(dataset)
    assert [feature.name for feature in dataset.features] == ["column 2", "column 3"]


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("area", random.choice(range(25_000, 235_000), 30, replace=False)),
        ("income", np.sort(random.choice(range(10**6, 10**7), 30, replace=False))),
        ("lipid", random.choice(range(100, 900), 30, replace=False)),
        ("body mass index", random.integers(18, 35, 30)),
        ("NO", random.random(30)),
        ("room number", random.integers(1, 6, 30)),
    ],
)
def test_measurements_that_resemble_identifiers(header, values, frame, read):
    frame.insert(0, header, values)
    np.testing.assert_array_equal(read(frame).X[:, 0], values)


def test_gaps_and_infinities_are_missing(frame, read):
    frame["width"] = ["", "?", "NA", "#DIV/0!", "None", "inf", "-Inf", *frame.width[7:]]
    dataset = read(frame)
    assert np.isnan(dataset.X[:, 1]).tolist() == [True] * 7 + [False] * 23
    assert (dataset.origin.missing_cells, dataset.origin.infinite_cells) == (7, 2)


@pytest.mark.parametrize(
    ("values", "categories", "codes"),
    [
        (["red", "Red ", "red", "None", "?"], ("None", "red"), [1, 1, 1, 0, np.nan]),
        (["2", "3", "4", "5more", "2"], ("2", "3", "4", "5more"), [0, 1, 2, 3, 0]),
        (["AA", "Aa", "aa", "AA", ""], ("AA", "Aa", "aa"), [0, 1, 2, 0, np.nan]),
        (["EU", "NA", "AS", "EU", "EU"], ("AS", "EU", "NA"), [1, 2, 0, 1, 1]),
        (["1st", "2nd", "3rd", "1st", "1st"], ("1st", "2nd", "3rd"), [0, 1, 2, 0, 0]),
    ],
)
def test_categories_are_one_column_of_codes(values, categories, codes, frame, read):
    frame.insert(1, "kind", values * 6)
    dataset = read(frame)
    assert dataset.features[1].categories == categories
    np.testing.assert_array_equal(dataset.X[:, 1], codes * 6)


def test_many_censored_measurements_are_no_categories(frame, read):
    frame["width"] = frame.width.astype(object).mask(frame.width < 5, "<5")
    with pytest.raises(InputError, match="'<5' is not a number"):
        read(frame)
    assert as_json(read(frame, drop=("Width",)))["dropped"] == [{"column": "width", "reason": "requested"}]


def test_names_are_unique_and_printable(frame, read):
    frame.insert(0, "a", frame.length * 2)
    frame.columns = ["size\x07\n(cm)", "Size (cm)", "=1+1", "<b>"]
    summary = as_json(read(frame))
    assert (summary["features"], summary["target"]) == (["size (cm)", "Size (cm) (2)", "=1+1"], "<b>")


def test_no_usable_feature(frame, read):
    with pytest.raises(InputError, match=r"no column is usable.*'length' \(counter\), 'width' \(constant\)"):
        read(frame.assign(length=range(30), width=1))
