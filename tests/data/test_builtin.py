import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets

from reportgen.data.load import load
from reportgen.data.sources import fingerprint, is_builtin, names
from reportgen.data.summary import notices
from reportgen.errors import InputError
from reportgen.spec import Reading


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "digits"])
def test_scikit_learn_sets_keep_their_rows_columns_and_class_order(name):
    expected = getattr(datasets, f"load_{name.replace('-', '_')}")()
    (dataset,) = load([name.upper()], Reading())
    np.testing.assert_array_equal(dataset.X, expected.data)
    np.testing.assert_array_equal(dataset.y, expected.target)
    assert dataset.classes == tuple(map(str, expected.target_names))


def test_sonar_has_its_published_class_sizes():
    (sonar,) = load(["sonar"], Reading())
    assert sonar.X.shape == (208, 60)
    assert dict(zip(sonar.classes, np.bincount(sonar.y), strict=True)) == {"Mine": 111, "Rock": 97}


def test_generated_classes_are_named_after_where_they_lie():
    moons, circles = load(["moons", "circles"], Reading())
    upper, inner = moons.y == moons.find_class("upper"), circles.y == circles.find_class("inner")
    assert moons.X[upper, 1].mean() > moons.X[~upper, 1].mean()
    assert np.hypot(*circles.X[inner].T).mean() < np.hypot(*circles.X[~inner].T).mean()


def test_a_sample_is_stratified_and_depends_on_the_seed_alone():
    first, again, other = (load(["iris"], Reading(sample=30, seed=seed))[0] for seed in (1, 1, 2))
    assert np.bincount(first.y).tolist() == [10, 10, 10]
    assert np.array_equal(first.X, again.X)
    assert not np.array_equal(first.X, other.X)
    assert first.origin.dropped_rows[0].count == 120


def test_a_dropped_column_need_only_be_in_one_source():
    iris, sonar = load(["iris", "sonar"], Reading(drop=("band_2",)))
    assert (iris.X.shape[1], sonar.X.shape[1]) == (4, 59)
    assert sonar.find_feature("3") == sonar.find_feature("BAND_3") == 1
    with pytest.raises(InputError, match="unknown feature"):
        sonar.find_feature("2")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("irs", {}, "Did you mean 'iris'"),
        ("absent.csv", {}, "no such file"),
        (".", {}, "is a folder"),
        ([1, 2], {}, "not a list"),
        ("iris", {"drop": ("petal",)}, "unknown column 'petal'"),
        ("iris", {"target": "sepal width (cm)"}, "label of iris is fixed"),
        ("moons", {"drop": ("1", "2")}, "leaves no feature"),
        ("digits", {"sample": 12}, "Give 20 or more"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(InputError, match=message):
        load([source], Reading(**options))


def test_names_are_unique_and_a_builtin_keeps_its_own(frame):
    sources = ["a/Iris.csv", "iris", "b/iris.csv.gz", "iris-2.txt", frame, frame]
    assert names(sources) == ["Iris-3", "iris", "iris-4", "iris-2", "data", "data-2"]


def test_a_bare_name_is_the_builtin_even_beside_such_a_file(tmp_path, monkeypatch, frame, is_frame):
    monkeypatch.chdir(tmp_path)
    frame.to_csv("iris", index=False)
    builtin, file = load(["iris", "./iris"], Reading())
    is_frame(file)
    assert not is_builtin(tmp_path / "iris")
    assert "./iris" in notices(builtin.name, builtin.origin)[0]


def test_fingerprints_follow_the_data(tmp_path, frame):
    (tmp_path / "abc").write_bytes(b"abc")
    assert fingerprint(tmp_path / "abc").startswith("ba7816bf8f01cfea")  # the test vector of FIPS 180
    assert fingerprint(frame) == fingerprint(frame.copy()) != fingerprint(frame.assign(width=1))


def test_sonar_and_csv_files_need_no_heavy_library(tmp_path, frame):
    frame.to_csv(tmp_path / "t.csv")
    code = (
        "import sys; from reportgen.data import load, summary;"
        "load.load(['sonar', sys.argv[1]], load.Reading());"
        "sys.exit(bool({'pandas', 'sklearn', 'scipy'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "t.csv"], check=True)
