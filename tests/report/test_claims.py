"""On varied small tables, what the report claims agrees with the saved numbers."""

import re

import numpy as np
import pytest


def shown(share):
    return round(100 * share, 1)


@pytest.mark.parametrize("seed", range(12))
def test_claims_agree_with_the_numbers(study, blobs, page, words, seed):
    random = np.random.default_rng(seed)
    counts = random.integers(6, 30, random.integers(2, 4))
    frame = blobs(counts, int(random.choice([1, 2, 6, 20])), random.choice([0, 0.6, 2, 9]), seed)
    frame["f0"] *= random.choice([1, 1000])
    kernels = random.choice(["linear", "poly", "rbf", "sigmoid", "laplacian"], 3, replace=False).tolist()
    results = study(frame, kernel=kernels, quick=seed % 3 > 0, seed=seed)
    saved, text = results.datasets[0], words(page(results))
    found = {finding.kind: finding for finding in results.findings}

    comparisons = [saved.kernels, *([saved.tuning.comparison] if saved.tuning else [])]
    means = [sorted((shown(score.score.mean) for score in one.ranked), reverse=True) for one in comparisons]
    assert text.count("had the highest mean") == sum(first > second for first, second, _ in means)
    assert text.count("tied for the highest mean") == sum(first == second for first, second, _ in means)

    over, under = (
        set(found[kind].kernels) if kind in found else set() for kind in ("overfitting", "underfitting")
    )
    assert not over & under
    for score in saved.kernels.ranked:
        assert score.kernel not in over or score.training - score.score.mean >= 0.1

    for before, after in re.findall(r"(?:rose|rising) from ([\d.]+)% to ([\d.]+)%", text):
        assert float(before) < float(after)
    for before, after in re.findall(r"fell from ([\d.]+)% to ([\d.]+)%", text):
        assert float(before) > float(after)
    for raw, scaled in re.findall(
        r"did most for [^.]*? scored ([\d.]+)% on the raw features and ([\d.]+)%", text
    ):
        assert float(raw) < float(scaled)
    assert not re.search(r"(gained|added up to|trailed by|fell)( only)? (−|0\.0 points)", text)

    headline = comparisons[-1]
    assert ("we recommend none" in text) == (not any(one.shown for one in headline.over_baseline.values()))
    if advice := found.get("recommendation"):
        assert headline.over_baseline[advice.kernel].shown
        assert advice.low <= advice.score <= advice.high
        for score in headline.ranked:
            assert score.kernel not in advice.as_good or shown(advice.score - score.score.mean) <= 2
