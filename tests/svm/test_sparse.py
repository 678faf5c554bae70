import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from reportgen import SMOClassifier


def texts(rows, classes, features=5_000, words=30):
    """Each class shifts the frequent words a little."""
    generator = np.random.default_rng(0)
    y = np.arange(rows) % classes
    used = (features ** generator.random((rows, words))).astype(np.int32) + 3 * y[:, None].astype(np.int32)
    places = np.repeat(np.arange(rows, dtype=np.int32), words), used.ravel() % features
    return normalize(sparse.csr_matrix((np.ones(used.size), places), (rows, features))), y


@pytest.mark.parametrize(("rows", "classes"), [(500, 2), (1_000, 2), (900, 3)])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_it_agrees_with_svc(kernel, rows, classes):
    X, y = texts(rows + 100, classes)
    settings = {"kernel": kernel, "tol": 1e-6, "decision_function_shape": "ovo"}
    ours, theirs = (kind(**settings).fit(X[:rows], y[:rows]) for kind in (SMOClassifier, SVC))
    assert sparse.issparse(ours.support_vectors_)
    for new in (X[rows:], X[rows:].toarray()):
        assert ours.decision_function(new) == pytest.approx(theirs.decision_function(X[rows:]), abs=1e-4)
    if kernel == "linear":
        assert ours.coef_ == pytest.approx(theirs.coef_.toarray(), abs=1e-4)


def test_the_laplacian_is_that_of_the_dense_table():
    X, y = texts(700, 2)
    kept, dense = (SMOClassifier("laplacian", tol=1e-6).fit(rows, y) for rows in (X, X.toarray()))
    assert kept.decision_function(X) == pytest.approx(dense.decision_function(X), abs=1e-4)


def test_memory_follows_the_entries_and_threads_change_no_bit():
    X, y = texts(1_500, 2, features=200_000)  # 2.4 GB if dense
    with threadpool_limits(1):
        alone = SMOClassifier().fit(X, y).decision_function(X[:50])
    tracemalloc.start()
    shared = SMOClassifier().fit(X, y).decision_function(X[:50])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (peak < 100e6, shared.tolist()) == (True, alone.tolist())
