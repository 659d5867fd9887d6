from dataclasses import replace
from hashlib import sha256
from random import Random
from statistics import mean

import pytest

from game import difficulty
from game.play.dealer import Deck
from game.play.events import Action, Verb
from game.play.rules import Mode, rules_for
from game.play.step import step
from game.play.turns import deal_series, start
from game.solving.difficulty import Level, level
from tests.benchmarks.first_games import OWNER, chance_of_no_score, scoreless_game
from tests.support.playing import right

SOLO = rules_for(Mode.SOLO, Deck())


def test_by_the_model_under_8_percent_of_first_games_end_at_0_with_many_different_openers():
    games = [scoreless_game(SOLO, 3 * seed) for seed in range(200)]
    assert mean(map(chance_of_no_score, games)) < 0.08
    openers = {hands[0] for hands in games}
    assert len(openers) >= 40
    assert {level(difficulty(hand)) for hand in openers} == {Level.EASY}
    assert {rank for hand in openers for rank in hand} == set(range(1, 14))


def test_after_the_first_point_hands_rise_as_they_do_without_openers():
    for seed in range(20):
        match = start(SOLO, OWNER, seed, 0)
        answer = Action(Verb.ANSWER, OWNER, 1, text=right(match.ranks))
        without = replace(match, rules=replace(SOLO, openers=False))
        assert step(match, answer).match.hand == step(without, answer).match.hand


def test_a_game_with_more_lives_than_there_are_openers_repeats_no_hand():
    assert len(set(scoreless_game(replace(SOLO, lives=99), 1))) == 99


@pytest.mark.parametrize(
    ("deck", "holds"),
    [
        (Deck(highest=9), lambda hand: max(hand) <= 9),
        (Deck(level=Level.EASY), lambda hand: level(difficulty(hand)) is Level.EASY),
    ],
)
def test_openers_keep_to_the_deck_and_help_there_too(deck, holds):
    rules = rules_for(Mode.SOLO, deck)
    games = [scoreless_game(rules, 3 * seed) for seed in range(40)]
    without = [scoreless_game(replace(rules, openers=False), 3 * seed) for seed in range(40)]
    assert all(holds(hand) for hands in games for hand in hands)
    assert mean(map(chance_of_no_score, games)) < 0.8 * mean(map(chance_of_no_score, without))


@pytest.mark.parametrize("deck", [Deck(level=Level.HARD), Deck(classic=True), Deck(size=5), Deck(target=36)])
def test_a_deck_that_was_chosen_for_being_harder_has_no_openers(deck):
    rules = rules_for(Mode.SOLO, deck)
    assert scoreless_game(rules, 1) == scoreless_game(replace(rules, openers=False), 1)


def test_a_seed_fixes_what_the_other_modes_deal():
    dealt = [start(rules_for(mode, Deck()), OWNER, 1, 0).hand.cards for mode in Mode if mode is not Mode.SOLO]
    dealt += [puzzle.cards for puzzle in deal_series(rules_for(Mode.CHALLENGE, Deck()), Random(1))]
    assert sha256(repr(dealt).encode()).hexdigest()[:12] == "20b96509555f"
