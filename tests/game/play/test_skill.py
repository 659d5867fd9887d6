import csv
from dataclasses import FrozenInstanceError, asdict
from math import inf, isfinite, log
from random import Random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import Skill

EASY, MEDIUM, HARD = (1, 1, 4, 6), (5, 6, 7, 8), (3, 3, 8, 8)
HANDS = [(1, 2, 3, 8), (3, 8, 12, 13), MEDIUM, (2, 2, 3, 11), (3, 6, 8, 13), (4, 4, 5, 6), (2, 4, 6, 13)]


def trained(times, skill=None):
    """The skill after solving hands in these times."""
    skill = skill or Skill()
    for number, seconds in enumerate(times):
        skill = skill.after(HANDS[number % len(HANDS)], solved=True, seconds=seconds)
    return skill


def test_a_skill_is_four_stored_numbers_that_never_change():
    skill = trained([20])
    assert list(asdict(skill)) == ["ability", "uncertainty", "spread", "hands"]
    with pytest.raises(FrozenInstanceError):
        skill.ability = 0


def test_the_chance_grows_with_time_and_falls_with_difficulty():
    skill = Skill()
    assert 0 == skill.chance(MEDIUM, 0) < skill.chance(MEDIUM, 10) < skill.chance(MEDIUM, 60) < 1
    assert skill.chance(HARD, 60) < skill.chance(MEDIUM, 60) < skill.chance(EASY, 60) < skill.chance((1, 4, 6), 60)
    assert skill.chance("3 8 Q K", 60) == skill.chance([13, 12, 8, 3], 60)


def test_a_quick_answer_counts_for_more_and_a_long_struggle_for_less():
    def ability(solved, seconds):
        return Skill().after(MEDIUM, solved=solved, seconds=seconds).ability

    assert ability(False, 180) < ability(False, 60) < ability(False, 5) < 0 < ability(True, 60) < ability(True, 10)


def test_it_follows_a_player_who_takes_six_seconds():
    assert trained([6] * 10).chance(MEDIUM, 60) > 0.9
    skill = trained([6] * 40)
    assert skill.chance(MEDIUM, 3) < 0.2
    assert skill.chance(MEDIUM, 15) > 0.8
    assert skill.chance(MEDIUM, 60) > 0.98


def test_it_follows_a_player_who_improves_after_a_long_history():
    slow = trained([100] * 100)
    assert slow.chance(MEDIUM, 60) < 0.25
    assert trained([15] * 15, slow).chance(MEDIUM, 60) > 0.85


def test_it_learns_how_steady_a_player_is():
    rng = Random(1)
    erratic = trained(rng.choice((5, 180)) for _ in range(60))
    assert trained([30] * 60).spread < Skill().spread < erratic.spread


def test_steps_shrink_with_experience_so_that_one_long_pause_does_little():
    skill = trained([10] * 40)
    assert skill.uncertainty < Skill().uncertainty
    assert skill.after(EASY, solved=True, seconds=590).chance(MEDIUM, 60) > 0.9


@pytest.mark.parametrize(("cards", "target"), [((1, 1, 1, 1), 24), ((1, 2, 3, 4, 5), 24), ((4, 6), 24), (MEDIUM, 26)])
def test_other_puzzles_are_no_evidence(cards, target):
    assert Skill().after(cards, solved=True, seconds=5, target=target) == Skill()
    assert 0 <= Skill().chance(cards, 60, target=target) < 1


def test_a_hand_with_no_solution_is_never_solved():
    assert trained([6] * 10).chance((1, 1, 1, 1), inf) == 0


def test_cards_that_are_no_puzzle_are_refused():
    with pytest.raises(ValueError, match="not a card"):
        Skill().after("3 8 Q Z", solved=True, seconds=5)


@given(st.lists(st.tuples(st.sampled_from([EASY, HARD, (1, 4, 6)]), st.booleans(), st.floats(0, inf)), max_size=60))
def test_any_history_gives_a_sound_skill(history):
    skill = Skill()
    for cards, solved, seconds in history:
        skill = skill.after(cards, solved=solved, seconds=seconds)
        assert 0 <= skill.chance(cards, seconds) <= 1
    assert all(map(isfinite, asdict(skill).values()))


def test_the_committed_weights_predict_beginners(public_data):
    skills, losses = {}, []
    for row in csv.DictReader(public_data("novice-trials.csv")):
        skill = skills.get(row["person"], Skill())
        solved, seconds = row["solved"] == "1", float(row["seconds"])
        chance = skill.chance(row["hand"], 60)
        losses.append(-log(chance if solved and seconds <= 60 else 1 - chance))
        skills[row["person"]] = skill.after(row["hand"], solved=solved, seconds=seconds)
    assert mean(losses) < 0.5
