import pytest

from reportgen.svm.threads import SMALLEST_SHARE, Team


@pytest.mark.parametrize("size", [1, 2, 7])
def test_nested_work_is_done_exactly_once(size):
    team, done = Team(lambda: size), []

    def task(item):
        team.share(
            lambda start, stop: done.extend(range(10 * item + start, 10 * item + stop)),
            10,
            99 * SMALLEST_SHARE,
        )

    team.each(task, range(20), at_once=3)
    assert sorted(done) == list(range(200))


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        Team(lambda: 3).each(lambda item: 1 / (item - 5), range(10), at_once=3)
