import pytest

from game.play.dealer import Deck
from game.play.rules import SECONDS, Mode, rules_for

SCORES = range(120)
SOLO = rules_for(Mode.SOLO, Deck())


def test_the_usual_clock_shortens_from_25_points_to_a_quarter():
    assert [SOLO.seconds_at(score) for score in (0, 24, 25, 26, 35, 48, 49, 1000)] == [60, 60, 58, 56, 40, 16, 15, 15]


@pytest.mark.parametrize(("seconds", "shortest"), [(1, 1), (9, 9), (10, 10), (11, 10), (30, 10), (90, 22), (3600, 900)])
def test_a_clock_never_grows_and_stops_at_ten_seconds_or_a_lower_setting(seconds, shortest):
    clocks = [rules_for(Mode.SOLO, Deck(), seconds=seconds).seconds_at(score) for score in SCORES]
    assert clocks == sorted(clocks, reverse=True)
    assert (clocks[24], clocks[-1]) == (seconds, shortest)


def test_shortening_begins_at_one_score_unless_the_clock_is_too_short_already():
    for seconds in (*range(1, 130), SECONDS[-1]):
        rules = rules_for(Mode.SOLO, Deck(), seconds=seconds)
        assert list(filter(rules.first_shortens_at, SCORES)) == ([25] if seconds > 10 else [])


@pytest.mark.parametrize("mode", [mode for mode in Mode if mode is not Mode.SOLO])
def test_a_game_without_lives_keeps_its_clock(mode):
    rules = rules_for(mode, Deck())
    assert {rules.seconds_at(score) for score in SCORES} == {rules.seconds}
    assert not any(map(rules.first_shortens_at, SCORES))
