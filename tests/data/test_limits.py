import gzip

import numpy as np
import pandas as pd
import pytest

from reportgen.data.limits import MAX_BYTES, MAX_CLASSES, MAX_FEATURES, MAX_ROWS
from reportgen.data.load import load
from reportgen.errors import InputError
from reportgen.spec import Reading


def test_too_many_rows_can_be_sampled(read):
    content = "0.5,a\n1.5,b\n0.7,a\n0.5,b\n" * (MAX_ROWS // 4) + "2.5,a\n"
    with pytest.raises(InputError, match=r"200,000 rows.*--sample N"):
        read(content)
    assert np.bincount(read(content, sample=100).y).tolist() == [50, 50]


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        load([tmp_path / "large.csv"], Reading())


def test_the_size_limit_holds_after_unpacking(read):
    with pytest.raises(InputError, match="unpacks to more than"):
        read(gzip.compress(b"0,1\n" * 2**18) * 5000)


def test_too_many_features(read):
    with pytest.raises(InputError, match="limit is 10,000 features"):
        read(("1," * 2 * MAX_FEATURES + "a\n") * 12)
    towns = np.arange(3 * (MAX_FEATURES + 1)) // 3
    with pytest.raises(InputError, match="'town' has 10,001 categories"):
        read(pd.DataFrame({"town": [f"t{town}x" for town in towns], "label": towns % 2}))


def test_too_many_classes(read):
    rows = range(3 * (MAX_CLASSES + 1))
    with pytest.raises(InputError, match="up to 200 classes"):
        read("x,label\n" + "".join(f"{i / 7},c{i // 3}\n" for i in rows))


def test_a_table_that_would_take_hours_is_sampled_unless_told_otherwise(read):
    labels = np.repeat([0, 1, 2], [60_000, 30_000, 20])
    table = pd.DataFrame({"x": np.random.default_rng(0).normal(size=len(labels)), "label": labels})
    data = read(table)
    assert [(rows.reason, rows.count) for rows in data.origin.dropped_rows] == [("too_many", 21_020)]
    assert np.bincount(data.y).tolist() == pytest.approx([45_987, 22_993, 20], abs=1)
    assert len(read(table, sample=200_000).y) == len(labels)
