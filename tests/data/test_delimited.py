import gzip

import numpy as np
import pandas as pd
import pytest

from reportgen.data.summary import as_json, describe
from reportgen.errors import InputError


def csv(frame, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n", **options})


SAME_TABLE = {
    "decimal commas": lambda f: csv(f, sep=";", decimal=","),
    "decimal commas in quotes": lambda f: csv(f, decimal=","),
    "decimal commas between spaces": lambda f: csv(f, sep=" ", decimal=",", header=False),
    "decimal commas, no header": lambda f: csv(f, sep=";", decimal=",", header=False),
    "aligned": lambda f: f.to_string(index=False),
    "runs of tabs": lambda f: csv(f, sep="\t").replace("5\t", "5\t\t"),
    "Chinese commas": lambda f: csv(f).replace(",elm", "，elm"),
    "spaces around quotes": lambda f: csv(f, quoting=1).replace(",", " , "),
    "old Mac line ends": lambda f: csv(f, lineterminator="\r"),
    "gzip": lambda f: gzip.compress(csv(f).encode()),
    "title": lambda f: "Trees of the park, measured in May\n\n" + csv(f),
    "title, no header": lambda f: "Trees\n" + csv(f, header=False),
    "title above spaces": lambda f: "Trees measured in the park\n" + csv(f, sep=" "),
    "tabs and names with commas": lambda f: csv(f.assign(by=[f"Li, A{i}" for i in range(30)]), sep="\t"),
    "tabs and times": lambda f: csv(f.assign(at="2024-05-01 12:00"), sep="\t", header=False),
    "details above": lambda f: "Exported,2024-05-01\nRows,30\n,,\n" + csv(f),
    "details above, no header": lambda f: "Rows,30\n" + csv(f, header=False),
    "row count above": lambda f: "30\n" + csv(f, header=False),
    "comment header": lambda f: "# " + csv(f, sep=" "),
    "units": lambda f: csv(f).replace("tree\n", "tree\ncentimetres,millimetres,\n"),
    "short units in every column": lambda f: csv(f).replace("tree\n", "tree\ncm,mm,text\n"),
    "group names": lambda f: "Size,,Botany\n" + csv(f),
    "totals": lambda f: csv(f) + "150.5,140.2,Total\n5.1,4.9,Mean\nSource: park office\n",
    "header again": lambda f: csv(f[:20]) + csv(f[20:]),
    "empty rows and columns": lambda f: csv(f).replace("\n", ",,\n,,,,\n"),
    "labels in other case and spacing": lambda f: csv(f).replace("elm", " ELM ", 2),
    "pandas index": lambda f: csv(f.set_axis(np.random.default_rng(0).permutation(900)[:30]), index=True),
    "pandas index read back": lambda f: csv(f.set_axis(f.index * 7).rename_axis("Unnamed: 0"), index=True),
    "R row names": lambda f: csv(f, sep=" ", index=True, index_label=False),
    "numbered header": lambda f: csv(f, header=[0, 1, 2]),
    "numbered header, named label": lambda f: csv(f, header=[0, 1, "tree"]),
    "years as header": lambda f: csv(f, header=[2019, 2020, "tree"]),
    "percent signs": lambda f: csv(f.assign(width=f.width.map("{} %".format))),
}


@pytest.mark.parametrize("kind", SAME_TABLE)
def test_ways_to_save_one_table(kind, frame, read, is_frame):
    dataset = read(SAME_TABLE[kind](frame))
    is_frame(dataset)
    assert not dataset.origin.dropped_rows
    assert dataset.features[0].name in ("length", "column 1", "0", "2019")


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("utf-8-sig", "长度,宽度,树种"),
        ("utf-16", "长度,宽度,树种"),
        ("gbk", "长度,宽度,树种"),
        ("cp1252", "Länge,Größe,qualité"),
        ("utf-8", "a,€,b"),
    ],
)
def test_encodings(encoding, header, frame, read):
    summary = as_json(read(csv(frame, header=header.split(",")).encode(encoding)))
    assert [*summary["features"], summary["target"]] == header.split(",")


def test_a_given_encoding_wins(frame, read):
    data = csv(frame, header=["длина", "ширина", "вид"]).encode("cp1251")
    assert read(data, encoding="cp1251").origin.target == "вид"
    with pytest.raises(InputError, match="not utf-8 text"):
        read(data, encoding="utf-8")
    with pytest.raises(InputError, match="unknown encoding"):
        read(data, encoding="klingon")


@pytest.mark.parametrize("first_row", ["0,1,1", "1,2,3", "?,?,1", "90,95,1"])
def test_an_unusual_first_row_is_still_data(first_row, read):
    rows = [f"{i % 4},{i % 5},{i % 3 + 1}" for i in range(30)]
    assert len(read("\n".join([first_row, *rows])).y) == 31


@pytest.mark.parametrize(
    "rows",
    [
        [f"{i / 7:g},{1 - i % 2}" for i in range(30)],
        [f"{i // 15 * 90 + 0.5 + i / 99},{i // 15 * 90 + 0.2 + i / 99},{i // 15}" for i in range(30)],
    ],
)
def test_sorted_numbers_have_no_header(rows, read):
    assert len(read("\n".join(rows)).y) == 30


def test_a_wide_table_with_pandas_own_header(read):
    pixels = np.random.default_rng(0).integers(0, 256, (30, 100))
    dataset = read(pd.DataFrame(np.column_stack([pixels, np.arange(30) % 2])))
    np.testing.assert_array_equal(dataset.X, pixels)


def test_tables_of_words_with_and_without_a_header(read):
    rows = "".join(f"{'ab'[i % 2]},{'cde'[i % 3]},{'xy'[i // 10]}\n" for i in range(20))
    assert len(read(rows, target="3").y) == 20
    assert (len(read("p,q,r\n" + rows).y), read("p,q,r\n" + rows).origin.target) == (20, "r")


def test_a_last_class_called_average_is_no_total(frame, read):
    table = frame.loc[frame.index.repeat(20)].replace("oak", "average")
    assert as_json(read(table))["classes"] == {"ash": 200, "average": 200, "elm": 200}


@pytest.mark.parametrize(
    ("written", "separator", "value"),
    [
        ("1,234.5", ",", 1234.5),
        ("12,345", ",", 12345),
        ("1.234,5", ";", 1234.5),
        ("1\u00a0234,5", ";", 1234.5),
        ("(12.5)", ",", -12.5),
        ("−１２", ",", -12),
        ("1.5E-3", ",", 0.0015),
    ],
)
def test_numbers_as_people_write_them(written, separator, value, read):
    rows = [(f'"{written}"', "a"), *((str(i * i), "ab"[i % 2]) for i in range(12))]
    assert read("\n".join(map(separator.join, [("size", "label"), *rows]))).X[0, 0] == value


@pytest.mark.parametrize("written", ["1,234", "1.234"])
def test_an_ambiguous_mark_is_settled_by_other_columns_or_refused(written, frame, read):
    frame.insert(2, "cost", [written, *range(100, 970, 30)])
    assert read(csv(frame, sep=";", decimal=",")).X[0, 2] == (1234 if "." in written else 1.234)
    with pytest.raises(InputError, match=f"row 2, column 'cost': '{written}' may have"):
        read(csv(frame[["cost", "tree"]], sep=";"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("5.1,3,5,ash", "row 8 has 4 cells"),
        ("5.1,ash", "row 8 has 2 cells"),
        ('5.1,3.5,"ash', "row 8 has a quotation mark"),
        ("5.1,3.5x,ash", r"row 8, column 'width': '3\.5x' is not a number"),
        ('5.1,"3,5",ash', "row 8, column 'width'"),
        ("5.1,3_5,ash", "row 8, column 'width'"),
    ],
)
def test_a_broken_row_is_named_by_its_line(row, message, frame, read):
    lines = ["Trees", "", *csv(frame).splitlines()]
    lines[7] = row
    with pytest.raises(InputError, match=message):
        read("\n".join(lines))


@pytest.mark.parametrize("header", ["", "length,width,tree\n"])
@pytest.mark.parametrize("row", ["5.1x,3.5,ash", "5.1x,3.5x,ash"])
def test_a_mistyped_first_row_is_neither_header_nor_title(header, row, frame, read):
    with pytest.raises(InputError, match=r"'5\.1x' is not a number"):
        read(f"{header}{row}\n{csv(frame, header=False)}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n1,x\n2,y\n", "at least 10 rows"),
        (b"1\n2\n3\n" * 9, "no columns"),
        (b"a,b,c\n" + b"1,5,2,5,x\n1,6,2,7,y\n" * 9, "row 1 has 3 cells"),
        (b'{"a": 1, "b": 2}\n' * 20, "JSON"),
        (b"<!DOCTYPE html>\n<p>a, b</p>", "HTML"),
        (gzip.compress(b"a,b\n" * 99, mtime=0)[:-9], "gzip file cannot be read"),
    ],
)
def test_what_is_no_table(content, message, read):
    with pytest.raises(InputError, match=rf"table\.csv: .*{message}"):
        read(content)


def test_the_description_says_how_the_file_was_read(frame, read):
    text = describe(read(("Trees\n" + csv(frame, sep=";", decimal=",")).encode("utf-16")))
    for fact in (
        "utf-16",
        "semicolon",
        "decimal commas",
        "header in row 2",
        "note: row 1",
        "label is 'tree'",
    ):
        assert fact in text
