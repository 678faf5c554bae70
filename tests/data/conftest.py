import numpy as np
import pandas as pd
import pytest

from reportgen.data.load import load
from reportgen.spec import Reading


@pytest.fixture
def frame():
    """Thirty rows: two measurements, and three classes in a column with no conventional name."""
    generator = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "length": generator.uniform(1, 9, 30).round(2),
            "width": generator.uniform(1, 9, 30).round(2),
            "tree": np.repeat(["ash", "elm", "oak"], 10),
        }
    )


@pytest.fixture
def read(tmp_path):
    """Saves bytes, text or a frame as a file, and loads it with the given options."""

    def save_and_load(content, name="table.csv", **options):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False, lineterminator="\n")
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load([tmp_path / name], Reading(**options))[0]

    return save_and_load


@pytest.fixture
def is_frame(frame):
    """Asserts that a dataset holds exactly the numbers and the labels of `frame`."""

    def check(dataset):
        np.testing.assert_array_equal(dataset.X, frame[["length", "width"]])
        assert [dataset.classes[code] for code in dataset.y] == list(frame.tree)

    return check
