"""Tables that would mislead a plain study get the right answer under default settings."""

import numpy as np
import pandas as pd
import pytest

from reportgen.data.load import load
from reportgen.spec import Study
from reportgen.study.problem import pose_all


def found(results, kind):
    return next((finding for finding in results.findings if finding.kind == kind), None)


def posed(frame, **settings):
    return pose_all(load([frame], Study(**settings)), Study(**settings))[0]


def people(identify):
    """Thirty people with six similar rows each, and labels that have nothing to do with the rows."""
    random, person = np.random.default_rng(0), np.repeat(np.arange(30), 6)
    values = random.normal(size=(30, 6))[person] + random.normal(scale=0.2, size=(180, 6))
    names = [identify(who, at % 6) for at, who in enumerate(person)]
    return pd.DataFrame(values).add_prefix("x").assign(name=names, label=random.permutation(30)[person] % 2)


@pytest.mark.parametrize(
    "identify", [lambda who, _: f"P{who:03}", lambda who, take: f"voice_S{who:02}_{take + 1}"]
)
def test_random_labels_for_each_person_cannot_be_predicted(study, identify):
    results = study(people(identify), kernel="rbf")
    lesson = found(results, "grouped_rows")
    assert (lesson.column, lesson.groups) == ("name", 30)
    assert lesson.ungrouped > 0.95
    assert found(results, "no_better_than_chance")
    assert not found(results, "recommendation")


def test_every_split_follows_the_groups():
    problem = posed(people(lambda who, _: f"P{who:03}"))
    inner = problem.scheme.inner(problem.splits[0])
    assert len(inner) > 1
    for split in (*problem.splits, *inner, problem.holdout):
        assert not set(split.train // 6) & set(split.test // 6)


def test_chance_copies_do_not_chain_people_together(blobs):
    frame = blobs((42, 18), features=2).round().assign(person=np.arange(60) // 3)
    assert len(np.unique(posed(frame, group="person").scheme.groups)) == 20


def test_a_rare_class_inside_mixed_groups_is_in_every_training_set(blobs):
    frame = blobs((40, 2)).assign(person=[*np.arange(40) // 4, 0, 1])
    problem = posed(frame, group="person")
    assert all(problem.y[split.train].any() for split in problem.splits)


def test_groups_can_be_switched_off():
    assert not posed(people(lambda who, _: f"P{who:03}"), group=False).data.origin.groups


@pytest.mark.parametrize("pattern", ["{}", "row_{}", "S{:04}"])
def test_unique_identifiers_group_nothing(blobs, pattern):
    frame = blobs((60, 60))
    frame.insert(0, "id", [pattern.format(at + 1) for at in range(120)])
    assert not posed(frame).data.origin.groups


def left_out(frame, **settings):
    return {c.column: c.reason for c in load([frame], Study(**settings))[0].origin.dropped_columns}


def test_columns_that_recode_the_label_are_left_out_unless_kept(blobs):
    frame = blobs((20, 20, 20))
    coded = frame.assign(is0=(frame.label == "c0") * 1, is1=(frame.label == "c1") * 1)
    assert left_out(coded) == {"is0": "copy_of_label", "is1": "copy_of_label"}
    assert left_out(coded, keep=["is0", "is1"]) == {}
    assert left_out(coded.drop(columns="is1")) == {}  # true of one class, as "has feathers" is


def test_a_small_table_keeps_a_feature_that_happens_to_match(blobs):
    frame = blobs((8, 8))
    assert left_out(frame.assign(ripe=(frame.label == "c0") * 1)) == {}


def test_a_near_leak_is_scored_with_and_without(study, blobs):
    frame = blobs((100, 100), apart=0.5)
    rescued = (frame.label == "c1").to_numpy() ^ (np.arange(200) % 70 == 0)
    leak = found(study(frame.assign(boat=rescued * 1), kernel="linear"), "possible_leak")
    assert (leak.column, leak.score) == ("boat", pytest.approx(197 / 200))
    without = study(frame, kernel="linear").datasets[0].kernels.ranked[0].score.mean
    assert leak.score_without == pytest.approx(without, abs=0.03)


@pytest.mark.parametrize("code", [-999, 9999, -99, 999.9])
def test_a_code_far_outside_its_column_is_an_empty_cell(study, blobs, code):
    coded, empty = blobs(), blobs()
    coded.loc[[3, 40], "f1"], empty.loc[[3, 40], "f1"] = code, np.nan
    first, second = (study(frame, kernel="rbf").datasets[0] for frame in (coded, empty))
    assert first.kernels == second.kernels
    assert first.origin.missing_codes


def test_a_code_inside_its_column_is_a_value(blobs):
    frame = blobs().assign(price=[*np.linspace(300, 1400, 59).round(), 999])
    assert not load([frame], Study())[0].origin.missing_codes


def test_a_rare_class_is_learnt_through_its_weight(study, blobs):
    results = study(blobs((270, 30), apart=0.7), kernel="linear")
    assert found(results, "recommendation").weighted
    bought = found(results, "class_weights")
    assert bought.before < 0.55 < 0.65 < bought.after


def test_the_grid_grows_towards_a_best_cell_beyond_its_edge(study):
    """Fine stripes need a larger gamma than the first grid holds."""
    x = np.random.default_rng(0).uniform(0, 12, 200)
    frame = pd.DataFrame({"x": x, "label": x.astype(int) % 2})
    wide, narrow = (study(frame, kernel="rbf", quick=False, search=kind) for kind in ("wide", "narrow"))
    chosen = [found(results, "chosen_setting").gamma for results in (wide, narrow)]
    assert chosen[0] > chosen[1] == pytest.approx(4)
    assert found(wide, "given_ranking").score < 0.65 < 0.9 < found(wide, "recommendation").score
