import numpy as np
import pandas as pd
import pytest

from reportgen.data.summary import as_json
from reportgen.errors import InputError

random = np.random.default_rng(2)
COLUMNS = {
    "m": random.random(120).round(3),
    "two": random.choice(["p", "q"], 120),
    "codes": random.integers(0, 3, 120),
    "count": random.permutation(np.repeat(range(12), [2, 4, 8, 12, 16, 18, 18, 16, 12, 8, 4, 2])),
    "gappy": random.choice(["p", "q", ""], 120),
    "one gap": ["", *random.choice(["p", "q"], 119)],
    "id": range(120),
    "same": ["p"] * 120,
}


def table(**kinds):
    return pd.DataFrame({name: COLUMNS[kind] for name, kind in kinds.items()})


@pytest.mark.parametrize(
    ("kinds", "target", "rule"),
    [
        ({"a": "m", "Class": "two", "b": "codes"}, "Class", "name"),
        ({"a": "m", "类别": "two", "b": "codes"}, "类别", "name"),
        ({"label": "codes", "class": "two", "a": "m"}, "label", "name"),
        ({"x": "m", "y": "m", "b": "two"}, "b", "last"),
        ({"x": "m", "y": "codes"}, "y", "name"),
        ({"type": "two", "a": "m", "b": "codes"}, "b", "last"),
        ({"a": "m", "b": "two", "c": "id"}, "b", "last"),
        ({"a": "m", "b": "two", "species_id": "codes"}, "species_id", "last"),
        ({"c": "id", "a": "codes", "b": "m"}, "a", "first"),
        ({"a": "two", "b": "m", "c": "gappy"}, "a", "first"),
    ],
)
def test_the_label_is_inferred(kinds, target, rule, read):
    origin = read(table(**kinds)).origin
    assert (origin.target, origin.target_rule) == (target, rule)


@pytest.mark.parametrize(
    ("kinds", "message"),
    [
        ({"a": "m", "b": "two", "c": "m"}, r"--target COLUMN. Candidates: 'b' \(2 values\)"),
        ({"a": "two", "b": "m", "c": "one gap"}, "'c', is empty in 1 of its rows"),
        ({"a": "two", "b": "m", "c": "count"}, "could both be the label"),
        ({"a": "two", **dict.fromkeys("bcdefghijklm", "codes")}, "could both be the label"),
        ({"class": "two", "survived": "codes", "c": "m"}, "several columns"),
        ({"a": "two", "target": "m"}, "regression"),
        ({"a": "m", "b": "m"}, "regression"),
        ({"a": "m", "label": "same"}, r"only one class \(p\)"),
        ({"a": "two", "b": "m", "c": "same"}, "single class"),
    ],
)
def test_doubt_stops_the_reading(kinds, message, read):
    with pytest.raises(InputError, match=message):
        read(table(**kinds))


def test_a_given_target_is_a_name_or_a_position(read):
    content = table(a="m", Kind="two", label="codes")
    assert read(content, target="kind").classes == read(content, target="2").classes == ("p", "q")
    for options, message in [
        ({"target": "knd"}, "Did you mean 'Kind'"),
        ({"target": "a"}, "regression"),
        ({"target": "2", "drop": ("Kind",)}, "both --target and --drop"),
    ]:
        with pytest.raises(InputError, match=message):
            read(content, **options)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["10", "9", "-1"], ("-1", "9", "10")),
        (["+1", "-1", "+1", "1.0"], ("-1", "+1")),
        (["b", "C", "a"], ("C", "a", "b")),
        (["None", "Mild", "Severe"], ("Mild", "None", "Severe")),
        (["NA", "EU", "AS"], ("AS", "EU", "NA")),
        (["Na", "K", "Ca"], ("Ca", "K", "Na")),
        (["+", "-"], ("+", "-")),
        ([str(i) for i in range(40)], tuple(str(i) for i in range(40))),
    ],
)
def test_classes_are_sorted_and_named_as_written(labels, classes, read):
    dataset = read(table(a="m").assign(label=np.resize(labels, 120)))
    assert dataset.classes == classes
    assert dataset.y[: len(labels)].tolist() == [dataset.find_class(label.lower()) for label in labels]


@pytest.mark.parametrize("labels", [["ash", "elm", "NA"], ["1", "2", "None"]])
def test_a_gap_as_frequent_as_a_class_is_ambiguous(labels, frame, read):
    with pytest.raises(InputError, match=f"{labels[-1]} in 10 rows"):
        read(frame.assign(label=labels * 10))


def test_rows_without_a_usable_label_are_recorded(frame, read):
    frame.loc[[2, 3, 15], "tree"] = ["", "NA", "yew"]
    dataset = read(frame, target="tree")
    assert as_json(dataset)["classes"] == {"ash": 8, "elm": 9, "oak": 10}
    np.testing.assert_array_equal(dataset.X[:, 0], frame.length.drop([2, 3, 15]))
    assert [(rows.reason, rows.rows, rows.classes) for rows in dataset.origin.dropped_rows] == [
        ("no_label", (4, 5), ()),
        ("single_row_class", (17,), ("yew",)),
    ]
    with pytest.raises(InputError, match="unknown class 'yew'"):
        dataset.find_class("yew")


def test_a_sample_keeps_a_rare_class(read):
    dataset = read(table(a="m").assign(label=["rare"] * 2 + ["usual"] * 118), sample=12)
    assert as_json(dataset)["classes"] == {"rare": 2, "usual": 10}
