"""Tables that could be misread without a word. Each is read right, or is asked about."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from reportgen import read_table, verify
from reportgen.data.summary import notices
from reportgen.errors import InputError


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (list("AaBb") * 6 + list("CcCcCc"), 6),
        (["AA"] * 20 + ["Aa"] * 8 + ["aa"] * 2, 3),
        (["1.1", "1.10", "1.2"] * 10, 3),
        (["bit", "bIt", "bat"] * 10, 3),
        (["yes", "Yes", "no", "No", "NO"] * 6, 2),
        (["y", "Y", "n"] * 10, 2),
        (["a"] * 14 + ["A"] + ["b"] * 15, 2),
        (["1", "+1", "1.0", "-1", "-1.0"] * 6, 2),
    ],
)
def test_only_evident_slips_merge_and_are_told(read, frame, labels, classes):
    data = read(frame.assign(tree=labels), target="tree")
    assert len(data.classes) == classes
    assert sum("is read as" in line for line in notices("t", data.origin)) == len(set(labels)) - classes


@pytest.mark.parametrize("written", [("'-1'", "'1'"), ("b'-1'", "b'1'"), ("-1.0000000e+00", "1.0000000e+00")])
def test_quoted_and_padded_numbers_are_plain_classes(read, frame, written):
    assert read(frame.assign(tree=written * 15).to_csv(index=False, header=False)).classes == ("-1", "1")


def test_a_label_that_is_not_evident_is_asked_for(read, frame):
    codes = "".join(f"{at // 15} {at % 2 + 1} {at % 3 + 1} {at // 4 % 2 + 1}\n" for at in range(30))
    with pytest.raises(InputError, match="first and the last"):
        read(codes)
    with pytest.raises(InputError, match=r"'Class' is named like a label, but 'happy'"):
        read(frame.rename(columns={"tree": "Class"}).assign(happy=["yes", "no"] * 15))


@pytest.mark.parametrize(
    "text",
    [
        lambda f: "length,width\n" + f[["tree", "length", "width"]].to_csv(index=False, header=False),
        lambda f: "length,width\n" + f.to_csv(index=False, header=False),
        lambda f: "1,2,3\n" + f.to_csv(index=False),
        lambda f: f.assign(床位号=np.arange(30) * 7 % 23 + 100).to_csv(index=False),
        lambda f: f.assign(admitted=45000.5 + np.arange(30) * 7 % 23).to_csv(index=False),
        lambda f: f.assign(visit=44000 + np.arange(30) * 37 % 400).to_csv(index=False),
    ],
    ids=["short header", "no last name", "numbered header", "bed numbers", "times", "days"],
)
def test_headers_identifiers_and_days(read, frame, is_frame, text):
    is_frame(read(text(frame)))


def test_money_in_the_range_of_days_is_a_feature(read, frame):
    assert len(read(frame.assign(salary=44000 + np.arange(30) * 37 % 400), target="tree").features) == 3


@pytest.mark.parametrize("units", [("", "%"), ("K", "M")])
def test_mixed_units_are_no_identifier(read, frame, units):
    with pytest.raises(InputError, match=r"row \d+, column 'size': .* is not a number"):
        read(frame.assign(size=[f"{at * 1.3:.1f}{units[at % 2]}" for at in range(30)]), target="tree")


@pytest.mark.parametrize(
    ("encoding", "names"),
    list(
        {
            "cp1251": "длина ширина вид",
            "big5": "長度 重量 種類",
            "cp949": "길이 무게 종류",
            "gbk": "a b 状态",
        }.items()
    ),
)
def test_other_encodings_are_read_right_or_asked_for(read, frame, encoding, names):
    data = frame.to_csv(index=False, header=names.split()).encode(encoding)
    try:
        target = read(data, target="3").origin.target
    except InputError as error:
        assert "--encoding" in str(error)
        target = read(data, target="3", encoding=encoding).origin.target
    assert target == names.split()[-1]


def test_names_that_cannot_be_printed_are_refused_before_any_fit(here, draft, frame, monkeypatch):
    monkeypatch.setattr("reportgen.study.trial.Trial.run", lambda *_: pytest.fail("it trained"))
    with pytest.raises(InputError, match="fonts do not have"):
        draft(frame.replace("oak", "참나무"))


def test_all_that_weka_allows(read, frame, is_frame):
    head = "@relation\tr\n@attribute\t'it\\'s'\tnumeric\n@attribute w real\n"
    head += "@attribute t {ash,elm,oak} % why\n@data\n"
    forms = ("{}\t{}\t{}", "{},{},{} % note", "{}, {}, '{}', {{2}}", "{{0 {}, 1 {}, 2 {}}}")
    data = read(head + "\n".join(forms[at % 4].format(*row) for at, row in enumerate(frame.to_numpy())))
    is_frame(data)
    assert (data.features[0].name, data.origin.layout.row_weights) == ("it's", True)


def test_multilabel_data_are_refused(read):
    with pytest.raises(InputError, match="multilabel"):
        read("1,2 1:0.5 2:1\n2 1:0.25\n" * 9)


def test_numpy_files_and_a_zip_of_one_table(read, frame, is_frame):
    pair, single, archive = io.BytesIO(), io.BytesIO(), io.BytesIO()
    np.savez(pair, X=frame.iloc[:, :2], y=frame.tree.to_numpy(str))
    np.save(single, frame.to_numpy(str))
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("trees/t.csv", frame.to_csv(index=False))
        packed.writestr("__MACOSX/trees/._t.csv", "")
    for stream in (pair, single, archive):
        is_frame(read(stream.getvalue()))
    np.save(single := io.BytesIO(), frame.to_numpy(object))
    with pytest.raises(InputError, match="could run code"):
        read(single.getvalue())


def test_a_sheet_that_is_no_table_names_the_others(read, frame):
    with pd.ExcelWriter(stream := io.BytesIO()) as book:
        pd.DataFrame({"term": list("abcdefghijkl"), "meaning": list("mnopqrstuvwx")}).to_excel(
            book, sheet_name="About", index=False
        )
        frame.to_excel(book, sheet_name="Trees", index=False)
    with pytest.raises(InputError, match=r"sheet 'About'.*other sheets.*Trees"):
        read(stream.getvalue())


def test_what_python_users_have_at_hand(here, draft, frame):
    iris = load_iris()
    assert read_table(iris).classes == tuple(iris.target_names)
    for pair in (
        (iris.data, iris.target),
        load_iris(return_X_y=True, as_frame=True),
        (iris.data.tolist(), list(iris.target)),
    ):
        np.testing.assert_array_equal(
            np.c_[read_table(pair).X, read_table(pair).y], np.c_[iris.data, iris.target]
        )
    table = frame.assign(wait=pd.to_timedelta(frame.length, "min"), tree=frame.tree == "oak")
    np.testing.assert_allclose(read_table(table, target="tree").X[:, 2], 60 * frame.length)
    draft(table, target="tree", positive=True)
    assert verify("out", table, jobs=1).matches
