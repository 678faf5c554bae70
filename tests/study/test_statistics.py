import pytest

from reportgen.study.statistics import compare, holm, p_value, spread

# By hand: mean 0.03, s² = 0.001/4, variance (1/5 + 1/4)·s² = 1.125e-4, so t = 0.03/0.0106066 = √8.
# With four degrees of freedom P(|T| > t) = 1 − u(3 − u²)/2, where u = t/√(4 + t²) = √(2/3).
DIFFERENCES = [0.01, 0.02, 0.03, 0.04, 0.05]
TWO_SIDED = 1 - (2 / 3) ** 0.5 * (3 - 2 / 3) / 2


def test_corrected_test_matches_a_hand_computation():
    assert p_value(DIFFERENCES, overlap=0.25) == pytest.approx(TWO_SIDED)
    assert p_value(DIFFERENCES, overlap=0.25, one_sided=True) == pytest.approx(TWO_SIDED / 2)
    losses = [-value for value in DIFFERENCES]
    assert p_value(losses, overlap=0.25, one_sided=True) == pytest.approx(1 - TWO_SIDED / 2)


def test_interval_uses_the_tabulated_quantile():
    found = spread(DIFFERENCES, overlap=0.25)
    assert found.high - 0.03 == pytest.approx(2.776 * 0.0106066, rel=1e-3)


def test_holm_steps_down_and_never_decreases():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_a_difference_shown_alone_is_not_shown_in_a_family():
    assert compare({"a": DIFFERENCES}, 0.25)["a"].shown
    assert not compare({"a": DIFFERENCES, "b": [0.0] * 5}, 0.25)["a"].shown


def test_constant_differences():
    assert p_value([0.0] * 5, 0.25) == 1
    assert p_value([0.1] * 5, 0.25) < 1e-9
