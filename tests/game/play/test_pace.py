from random import Random

import pytest

from game.play.pace import LEAST_HANDS, Timing, comparable, progress, speed_up, strengths, took_far_longer
from game.solving.techniques import Technique

FACTORS, ADDING, HARD, THREE = (1, 5, 8, 8), (1, 4, 8, 11), (3, 3, 8, 8), (2, 3, 4)


def hands(count, seconds, ranks=FACTORS, unaided=True):
    return [Timing(ranks, seconds, unaided)] * count


def pace(timings):
    return progress(timings * 10).history[-1][1]


def noisy(count, seconds, rng):
    return [Timing(FACTORS, seconds * rng.lognormvariate(0, 0.6), rng.random() < 0.9) for _ in range(count)]


def test_the_same_time_on_a_harder_hand_is_a_better_pace():
    assert pace(hands(10, 20, HARD)) < 20 / 2 < 20 < pace(hands(10, 20))


@pytest.mark.parametrize("solved", [5, 200])
def test_giving_up_at_once_counts_as_slow(solved):
    assert pace(hands(5, solved) + hands(5, 1, unaided=False)) == pytest.approx(2 * pace(hands(6, solved)))


def test_a_history_needs_twenty_hands_and_runs_from_the_first_pace_to_the_latest():
    assert progress(hands(LEAST_HANDS - 1, 10)) is None
    found = progress(hands(50, 30) + hands(900, 20) + hands(50, 10))
    assert (found.history[0], found.history[-1]) == ((50, pace(hands(50, 30))), (1000, pace(hands(50, 10))))
    assert (len(found.history), found.change) == (30, pytest.approx(3))


def test_chance_is_rarely_called_a_gain_and_a_doubling_nearly_always_is():
    rng = Random(24)
    steady = [progress(noisy(100, 20, rng)).change or 1 for _ in range(100)]
    doubled = [progress(noisy(50, 20, rng) + noisy(50, 10, rng)).change or 1 for _ in range(100)]
    assert sum(change > 1 for change in steady) <= 10
    assert sum(1.4 <= change <= 2.8 for change in doubled) >= 80


def test_a_few_hands_prove_nothing():
    assert speed_up(hands(50, 60), hands(4, 5)) is None
    assert speed_up(hands(50, 60), hands(5, 5)) == pytest.approx(12)


def test_being_dealt_three_cards_is_no_gain():
    timings = hands(40, 90) + hands(40, 10, THREE)
    assert comparable(timings) == hands(40, 10, THREE)
    assert progress(comparable(timings)).change is None


def test_a_technique_is_behind_only_beyond_chance():
    close = hands(48, 10) + hands(10, 10, unaided=False) + hands(30, 10, ADDING) + hands(6, 10, ADDING, unaided=False)
    assert [strength.lag for strength in strengths(close).values()] == [None, None]
    found = strengths(hands(30, 10) + hands(10, 30, ADDING))
    assert found[Technique.FACTORS] == (30, 30, None)
    assert found[Technique.ADDING].lag > 2


def test_a_hand_took_far_longer_only_against_a_known_pace():
    sitting = [*hands(1, 30), *hands(1, 45), *hands(1, 90, unaided=False)]
    assert took_far_longer(sitting, hands(LEAST_HANDS - 3, 10)) == hands(1, 45)
    assert took_far_longer(sitting, hands(LEAST_HANDS - 4, 10)) == []
