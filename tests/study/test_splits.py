import numpy as np
import pandas as pd
import pytest

from reportgen.data.dataset import Feature
from reportgen.data.load import load
from reportgen.errors import InputError
from reportgen.spec import Study
from reportgen.study.plan import make_plan
from reportgen.study.prepare import prepare
from reportgen.study.problem import pose_all
from reportgen.study.splits import subset


def pose(source, **settings):
    return pose_all(load([source], Study()), Study(**settings))[0]


def test_copies_never_sit_on_both_sides(blobs):
    problem = pose(pd.concat([blobs(), blobs().iloc[::3]]))
    for split in (problem.holdout, *problem.splits):
        train, test = ({*map(tuple, problem.data.X[rows])} for rows in (split.train, split.test))
        assert not train & test
        assert sorted([*split.train, *split.test]) == list(range(80))


def test_copies_do_not_make_noise_look_learnt(study, blobs):
    results = study(pd.concat([blobs(apart=0, features=10)] * 3), kernel="rbf", C=100, gamma=1)
    assert "no_better_than_chance" in [finding.kind for finding in results.findings]


def test_one_repeated_pair_keeps_the_plain_splits():
    problem = pose("iris")
    assert (problem.copies, problem.plan.grouped) == (1, False)


def test_subsets_are_nested_and_stratified():
    y, rows = np.repeat([0, 1, 2], [60, 30, 10]), np.arange(100)
    small, large = (subset(rows, y, size, seed=1) for size in (20, 50))
    assert set(small) < set(large)
    assert np.bincount(y[small]).tolist() == [12, 6, 2]
    assert set(y[subset(rows, y, 1, seed=1)]) == {0, 1, 2}


def test_test_rows_do_not_change_the_training_rows():
    features = [Feature(name="a", position=1)]
    train = np.array([[1.0], [np.nan], [3.0]])
    calm, wild = (prepare(features, train, np.array([[value], [np.nan]]), "standard") for value in (2.0, 1e9))
    np.testing.assert_array_equal(calm[0], wild[0])
    assert wild[1][1, 0] == 0  # the training median, which is also the training mean


def test_the_plan_shrinks_with_rows_width_and_classes():
    def repeats(*shape):
        return make_plan(*shape, Study(), folds=5, grouped=False).repeats

    assert [repeats(rows, 20, 2) for rows in (1000, 1001, 4001)] == [10, 3, 1]
    assert repeats(500, 2000, 2) == repeats(900, 20, 26) == 3


def test_a_sample_can_keep_its_rare_classes():
    y = np.repeat([0, 1, 2], [5000, 60, 8])
    assert np.bincount(y[subset(np.arange(len(y)), y, 200, 0, least=20)]).tolist() == [172, 20, 8]


def test_a_test_size_that_leaves_nothing_is_refused():
    with pytest.raises(InputError, match="Lower --test-size"):
        pose("iris", test_size=0.995)


def test_a_table_of_nothing_but_copies_is_refused(blobs):
    with pytest.raises(InputError, match="copies"):
        pose(pd.concat([blobs((1, 1), features=5)] * 10))


def test_a_named_class_need_be_in_one_dataset_only():
    problems = pose_all(load(["iris", "sonar"], Study()), Study(positive="mine"))
    assert [problem.positive for problem in problems] == [None, "Mine"]
    assert problems[1].classes == ("Rock", "Mine")
    with pytest.raises(InputError, match="setosa, versicolor, virginica"):
        pose("iris", positive="rose")
