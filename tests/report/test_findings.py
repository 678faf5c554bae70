"""Each finding appears when it should, in its sentence, and not otherwise."""

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import ReportError
from reportgen.output.alerts import require_agreement
from reportgen.results.saved import Results
from reportgen.study.findings import models, rule
from reportgen.study.findings.decide import decide


@pytest.fixture(scope="module")
def base(study, blobs):
    frame = blobs((40, 40), apart=1.2)
    return study(frame, kernel=("linear", "rbf", "sigmoid"), quick=False, C=1)


@pytest.fixture
def edited(base):
    """The base results with some values set, as in {"kernels.scores.0.training": 1}, and findings anew."""

    def edit(changes):
        saved = base.model_dump(mode="json")
        for path, value in changes.items():
            *parents, last = (int(key) if key.lstrip("-").isdigit() else key for key in path.split("."))
            holder = saved["datasets"][0]
            for key in parents:
                holder = holder[key]
            holder[last] = value
        changed = Results.model_validate(saved)
        of_table = [f.model_dump(exclude={"dataset"}) for f in base.findings if f.kind == "class_separation"]
        findings = tuple(decide(changed.datasets, changed.settings, [of_table]))
        return changed.model_copy(update={"findings": findings})

    return edit


def kinds(results):
    return {finding.kind for finding in results.findings}


def above_baseline(*shown):
    return {
        f"kernels.over_baseline.{k}.shown": flag
        for k, flag in zip(("linear", "rbf", "sigmoid"), shown, strict=True)
    }


def ranked(beats_rbf, beats_sigmoid):
    means = {f"kernels.scores.{at}.score.mean": mean for at, mean in ((0, 0.9), (2, 0.85), (4, 0.8))}
    pairs = [("linear", "rbf", beats_rbf), ("linear", "sigmoid", beats_sigmoid), ("rbf", "sigmoid", False)]
    lead = {"mean": 0.05, "sd": 0.1, "low": 0, "high": 0.1}
    return means | {
        "kernels.pairs": [
            {"better": a, "worse": b, "difference": lead | {"p": 0.01 if shown else 0.5, "shown": shown}}
            for a, b, shown in pairs
        ]
    }


def training(*scores):
    return ranked(False, False) | {f"kernels.scores.{2 * at}.training": x for at, x in enumerate(scores)}


def gain(part, mean, shown):
    calm = {f"{part}.changes.{at}.gain.shown": False for at in range(3)}
    return calm | {f"{part}.changes.1.gain.mean": mean, f"{part}.changes.1.gain.shown": shown}


def peak(row, column, lead):
    changes = {}
    for at in range(3):
        grid = np.full((7, 6 if at else 1), 0.7)
        best = (row, column) if at == 1 else (3, 0 if at == 0 else 3)
        grid[best] += lead
        axes = {"Cs": [2.0**at for at in range(7)], "gamma_factors": [2.0**at for at in range(grid.shape[1])]}
        search = axes | {"grid": grid.tolist(), "best": best}
        changes |= {f"tuning.searches.{at}.{key}": value for key, value in search.items()}
    return changes


def curves(*means):
    return {
        f"sizes.curves.{2 * k}.test.{at}.mean": x for k, one in enumerate(means) for at, x in enumerate(one)
    }


def late(mean, shown):
    return {
        f"sizes.late_gains.{kernel}.{key}": value
        for kernel in ("linear", "rbf", "sigmoid")
        for key, value in (("mean", mean), ("shown", shown))
    }


def penalty(test, train):
    return {
        f"penalty.curves.{at}.{key}": x for at in (0, 1) for key, x in (("test", test), ("training", train))
    }


def scored(by_svc):
    ours = {f"kernels.scores.{at}.values": [0.75] * 50 for at in (0, 2, 4)}
    return ours | {f"kernels.scores.{at}.score.mean": by_svc for at in (1, 3, 5)}


def objectives(ours, textbook, kernel=0):
    values = (ours, textbook, 10.0)
    return {f"check.runs.{3 * kernel + at}.objective": value for at, value in enumerate(values)}


FLAT, RISING = [0.8] * 10, np.linspace(0.5, 0.95, 10).tolist()
EARLY = [0.6, 0.7, *[0.8] * 8]
CONFUSED = {"holdout.featured": "linear", "holdout.runs.0.confusion": [[5, 3], [1, 7]]}
CASES = [
    (
        "No kernel was significantly better than the baseline, so these scores may be luck alone. Table",
        above_baseline(0, 0, 0),
        above_baseline(1, 0, 0),
    ),
    (
        "The sigmoid kernel did not beat the baseline significantly",
        above_baseline(1, 1, 0),
        above_baseline(1, 1, 1),
    ),
    ("No other kernel did as well: the gap was 5.0 to 10.0 points", ranked(True, True), ranked(False, True)),
    (
        "we recommend the linear kernel (C = 1)",
        ranked(True, True),
        ranked(True, True) | above_baseline(0, 0, 0),
    ),
    (
        "The sigmoid kernel fell 10.0 points short, a significant loss",
        ranked(False, True),
        ranked(False, False),
    ),
    (
        "overfitting in the RBF kernel",
        training(0.9, 0.99, 0.88),
        training(0.9, 0.9, 0.88),
    ),
    ("underfitting in the sigmoid kernel", training(0.9, 0.9, 0.81), training(0.9, 0.9, 0.88)),
    (
        "Scaling the features significantly helped the RBF",
        gain("scaling", 0.2, True),
        gain("scaling", 0.2, False),
    ),
    (
        "The loss is significant for the RBF kernel. The features’ own scales",
        gain("scaling", -0.2, True),
        gain("scaling", 0.2, True),
    ),
    ("The gain is significant for the RBF kernel", gain("tuning", 0.2, True), gain("tuning", 0.2, False)),
    ("For the RBF kernel the score was still rising at the edge", peak(6, 0, 0.1), peak(3, 3, 0.1)),
    ("still rising at the edge", peak(6, 0, 0.003), peak(6, 0, 0.001)),
    (
        "commonest of the 4 errors was to take “c0” for “c1”",
        CONFUSED,
        CONFUSED | {"holdout.runs.0.confusion": [[8, 0], [0, 8]]},
    ),
    (
        "The check failed. With the linear kernel our objective is 1.00% below",
        objectives(9.9, 10),
        objectives(9.995, 10),
    ),
    (
        "With the linear and RBF kernels, our objective is within 0.050%",
        objectives(9.995, 10),
        objectives(9.9, 10),
    ),
    ("The check failed", objectives(9, 10), objectives(9, 10) | {"check.runs.0.converged": False}),
    (
        "two correct solvers can stop at different points",
        objectives(9, 10, kernel=2),
        objectives(10, 10, kernel=2),
    ),
    ("it ended more than 0.1% short", objectives(10, 9), objectives(10, 10) | objectives(10, 10, kernel=1)),
    (
        "our SMO reached its iteration limit before converging in 1 of its fits",
        {"fits.0.converged": False},
        {},
    ),
    ("In the search, 3 of the fits stopped", {"tuning.unfinished": 3}, {}),
    ("the means of SVC and our SMO differ by at most", scored(0.5), scored(0.75)),
    (
        "highest at C = 1/2 (90.0%) and ended at 70.0% while the training score climbed",
        penalty([0.6, 0.8, 0.9, 0.8, 0.8, 0.8, 0.7], RISING[:7]),
        penalty([0.6, 0.8, 0.9, 0.8, 0.8, 0.8, 0.7], FLAT[:7]),
    ),
    ("hardly responded", penalty(FLAT[:7], FLAT[:7]), penalty(RISING[:7], FLAT[:7])),
    (
        "The RBF kernel depended most on the amount of data, rising from 50.0% to 95.0%",
        curves(EARLY, RISING, FLAT),
        curves(RISING, EARLY, FLAT),
    ),
    (
        "the linear kernel did best with the fewest samples, and the RBF",
        curves(FLAT, RISING, EARLY),
        curves(FLAT, EARLY, EARLY),
    ),
    ("further samples would probably add something", late(0.05, True), late(0.05, False)),
    ("the question stays open", late(0.05, False), late(0.005, False)),
    (
        "largest standard deviation is 50 times",
        {f"exploration.features.{at}.sd": sd for at, sd in enumerate((1, 2, 50))},
        {},
    ),
    ("It is the only pair shown to reach 0.8", {"exploration.correlation.0.1": -0.9}, {}),
]


@pytest.mark.parametrize(("sentence", "holds", "fails"), CASES, ids=[case[0][:40] for case in CASES])
def test_sentence_follows_the_numbers(edited, page, words, sentence, holds, fails):
    assert sentence in words(page(edited(holds)))
    assert sentence not in words(page(edited(fails)))


def test_ranking_lists_what_the_best_is_not_shown_to_beat(edited):
    (ranking,) = (f for f in edited(ranked(False, True)).findings if f.kind == "kernel_ranking")
    assert (ranking.best, ranking.tied_with) == ("linear", ["rbf"])


def test_a_worse_objective_fails_the_build(edited):
    require_agreement(edited(objectives(9.995, 10)), [])
    with pytest.raises(ReportError, match="solver check failed") as failure:
        require_agreement(edited(objectives(9.9, 10)), [])
    assert failure.value.exit_status == 1


TABLES = {
    "class_imbalance": (lambda make: make((198, 2)), "“c0” has 99.0 times as many samples as “c1”"),
    "rare_classes": (lambda make: make((20, 20, 3)), "fewer samples than folds in “c2”"),
    "small_table": (lambda make: make((9, 8)), "With only 17 samples"),
    "wide_table": (lambda make: make(features=80, apart=0.3), "more features than samples"),
    "duplicate_rows": (lambda make: pd.concat([make(), make()[:9]]), "copies always stay on the same side"),
    "possible_leak": (
        lambda make: make().assign(f1=np.repeat([0, 1], 30) * np.geomspace(0.01, 900, 60)),
        "The label can nearly be read off “f1”",
    ),
    "no_better_than_chance": (lambda make: make(apart=0), "no kernel was significantly better than guessing"),
}


@pytest.mark.parametrize("kind", TABLES)
def test_awkward_table_is_mentioned(kind, base, study, blobs, page, words):
    make, sentence = TABLES[kind]
    results = study(make(blobs), kernel=("linear", "rbf"))
    assert kind in kinds(results) - kinds(base)
    assert sentence in words(page(results))
    assert sentence not in words(page(base))


def test_a_category_that_names_the_class_is_a_leak(study, blobs):
    frame = blobs().assign(ward=["a", "c"] * 15 + ["b", "d"] * 15)
    assert [f.column for f in study(frame, kernel="rbf").findings if f.kind == "possible_leak"] == ["ward"]


def test_setosa_is_separable_and_no_leak(study, page, words):
    assert not {"possible_leak", "separable"} & kinds(study("iris", kernel="rbf"))
    results = study("iris", kernel=("linear", "poly"), positive="setosa")
    assert "possible_leak" not in kinds(results)
    text = words(page(results))
    assert "The classes are linearly separable." in text
    assert "The linear and polynomial kernels tied for the highest mean accuracy, 100.0%" in text
    assert "could still be as low as 97.6%" in text  # Clopper and Pearson, for 150 of 150


@pytest.mark.parametrize(
    ("module", "name", "sentence"),
    [
        (models, "OVERFIT_GAP", "no training score is {} points above"),
        (rule, "NOTABLE", "within {} points"),
    ],
)
def test_a_sentence_quotes_the_threshold_that_decided_it(
    edited, page, words, monkeypatch, module, name, sentence
):
    for points in (37, 41):
        monkeypatch.setattr(module, name, points / 100)
        assert sentence.format(points) in words(page(edited({})))


def test_a_kernel_that_tuning_mends_is_not_blamed(study, page, words):
    results = study("circles", kernel=("poly", "rbf"), quick=False, sample=120)
    (mended,) = (f for f in results.findings if f.kind == "loss_removed")
    assert (mended.kernel, mended.before > 0.2) == ("poly", True)
    assert "was down to those settings" in words(page(results))


def test_constant_pixels_are_named(study, page, words):
    text = words(page(study("digits", kernel="linear", sample=100)))
    assert "There is no variation in pixel (0, 0)" in text


def test_one_feature_has_no_regions(study, blobs, page, words):
    assert "With a single column there is no plane" in words(page(study(blobs(features=1))))


def test_rbf_is_shown_to_beat_linear_on_circles_only(study, page, words):
    results = study("circles", "iris", kernel=("linear", "rbf"))
    rankings = {f.dataset: f for f in results.findings if f.kind == "kernel_ranking"}
    assert (rankings["circles"].best, rankings["circles"].tied_with) == ("rbf", [])
    assert rankings["iris"].tied_with
    text = words(page(results))
    assert "the RBF kernel on the circles data; the linear kernel on the iris data" in text
    assert "petal length (cm) alone separates “versicolor” from “setosa”" in text
    assert "No feature in Table 3 reaches" in text


def test_scale_and_infinity_do_not_change_the_scores(study, blobs):
    frame = blobs()
    gap, wild = frame.copy(), frame.assign(f0=frame.f0 * 1e9, f1=frame.f1 * 1e-3)
    gap.loc[4, "f2"], wild.loc[4, "f2"] = np.nan, np.inf
    first, second = (study(table, kernel="rbf").datasets[0].kernels.scores for table in (gap, wild))
    assert first[0].values == second[0].values


def test_a_contrast_holds_for_rows_that_are_not_plotted(study, blobs):
    frame = blobs((900, 900), features=1, apart=30)
    frame.loc[0, "f0"] = 99
    results = study(frame, kernel="linear")
    assert (99,) not in results.datasets[0].exploration.pairs.values
    (contrast,) = (f.easiest for f in results.findings if f.kind == "class_separation")
    assert contrast["share"] == pytest.approx(899 / 900)
