import csv
import gzip
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reportgen.errors import InputError

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
seeds = st.integers(0, 2**32 - 1)
DIALECTS = [(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", "."), (" ", "."), (",", ",")]
CLASSES = [("-1", "1"), ("0", "1", "2"), ("no", "yes"), ("a, b", 'c "d"', "e;f"), ("恶性", "良性")]


@seeded
@given(
    seed=seeds,
    dialect=st.sampled_from(DIALECTS),
    classes=st.sampled_from(CLASSES),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    gap=st.sampled_from(["?", "NA", ""]),
    extras=st.sets(st.sampled_from(["header", "title", "counter", "gzip", "label first"])),
)
def test_a_random_table_is_read_back(read, seed, dialect, classes, encoding, line_end, quoting, gap, extras):
    random = np.random.default_rng(seed)
    separator, decimal = dialect
    height, width = random.integers(12, 260), random.integers(1, 8)
    X = random.normal(size=(height, width)) * 10.0 ** random.integers(-3, 7, width)
    X[random.random(X.shape) < 0.04] = np.nan
    y = random.permutation(np.arange(height) % len(classes))
    gap = "?" if separator == " " else gap
    rows = [[gap if np.isnan(x) else repr(x).replace(".", decimal) for x in row] for row in X.tolist()]
    columns = [[f"x{i}", *cells] for i, cells in enumerate(zip(*rows, strict=True))]
    columns.insert(0 if "label first" in extras else width, ["kind", *(classes[code] for code in y)])
    if "counter" in extras:
        columns.insert(0, ["n", *range(1, height + 1)])
    text = io.StringIO()
    text.write(f"Results{line_end}" * ("title" in extras))
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows(list(zip(*columns, strict=True))["header" not in extras :])
    data = text.getvalue().encode(encoding)

    dataset = read(gzip.compress(data) if "gzip" in extras else data)

    np.testing.assert_array_equal(dataset.X, X)
    np.testing.assert_array_equal(dataset.y, y)
    assert dataset.classes == classes


@seeded
@given(
    seed=seeds,
    size=st.integers(0, 20_000),
    start=st.sampled_from(
        [
            b"",
            b"\xff\xfe",
            b"\x1f\x8b",
            b"PK\x03\x04",
            b"\xd0\xcf\x11\xe0",
            b"MATLAB 5.0 MAT-file",
            b"@relation x\n",
        ]
    ),
)
def test_random_bytes_are_refused(read, seed, size, start):
    with pytest.raises(InputError):
        read(start + np.random.default_rng(seed).bytes(size))


CELLS = [
    "",
    " ",
    "0",
    "1",
    "2",
    "-1",
    "1.5",
    "1,234",
    "1e999",
    "1e308",
    "nan",
    "NA",
    "a",
    "B",
    "id",
    "y",
    '"',
    "1:2",
    "Total",
]


@seeded
@given(seed=seeds, separator=st.sampled_from(",; \t"))
def test_a_messy_table_is_refused_or_gives_a_sound_dataset(read, seed, separator):
    random = np.random.default_rng(seed)
    pools = [random.choice(CELLS, random.integers(1, 5)) for _ in range(random.integers(1, 5))]
    rows = [
        [random.choice(CELLS if random.random() < 0.03 else pool) for pool in pools] for _ in range(seed % 40)
    ]
    with suppress(InputError):
        dataset = read("\n".join(map(separator.join, rows)))
        assert dataset.X.shape == (len(dataset.y), len(dataset.features))
        assert np.bincount(dataset.y, minlength=len(dataset.classes)).min() >= 2
        assert not np.isinf(dataset.X).any()
        assert (np.nanmax(dataset.X, axis=0) > np.nanmin(dataset.X, axis=0)).all()
