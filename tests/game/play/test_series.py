from dataclasses import replace
from random import Random

import pytest

from game import difficulty
from game.cards import ranks
from game.play.dealer import Deck, count_hands, every_hand
from game.play.rules import HANDS, Mode, rules_for
from game.play.state import Player
from game.play.turns import deal_series, move_on, start
from game.solving.difficulty import Level, level

SMALLEST_DECK = Deck(highest=9, fractions=False)


def challenge(deck, count, seed=1, avoiding=()):
    rules = replace(rules_for(Mode.CHALLENGE, deck), hands=count)
    return [ranks(puzzle.cards) for puzzle in deal_series(rules, Random(seed), avoiding)]


def race(deck, count, seed=1):
    ann = Player(1, "Ann")
    match, hands = start(replace(rules_for(Mode.RACE, deck), hands=count), ann, seed, 0), []
    while not match.over:
        hands.append(match.ranks)
        match = move_on(match.tried_by(ann), None, (), 0).match
    return hands


def levels(hands, target=24):
    return [level(difficulty(hand, target)) for hand in hands]


def assert_rises(dealt):
    assert dealt[0] is Level.EASY
    assert dealt[-1] is not Level.EASY
    assert dealt.count(Level.EASY) <= len(dealt) / 2
    assert dealt.count(Level.HARD) <= len(dealt) / 5
    assert dealt == sorted(dealt, key=list(Level).index)


@pytest.mark.parametrize("play", [challenge, race])
@pytest.mark.parametrize("deck", [Deck(), SMALLEST_DECK])
def test_a_series_of_any_length_rises(play, deck):
    for count in HANDS[2:]:
        hands = play(deck, count, seed=count)
        assert len(set(hands)) == count
        assert_rises(levels(hands))


@pytest.mark.parametrize("deck", [Deck(size=5), Deck(target=36)])
def test_a_series_of_five_cards_or_another_target_rises_too(deck):
    assert_rises(levels(challenge(deck, 5), deck.target))


def test_a_duel_ends_on_a_hard_hand_that_can_be_solved_in_good_time():
    last = [difficulty(challenge(Deck(), 5, seed)[-1]) for seed in range(100)]
    assert min(last) > 12
    assert max(last) <= 20


@pytest.mark.parametrize("play", [challenge, race])
@pytest.mark.parametrize("named", Level)
def test_a_level_that_is_named_holds_throughout(play, named):
    assert set(levels(play(Deck(level=named), 10))) == {named}


def test_a_deck_that_lacks_a_level_deals_near_it_and_repeats_nothing():
    hands = challenge(Deck(target=500), 10)
    assert len(set(hands)) == 10
    assert difficulty(hands[1], 500) < 12


def test_a_rematch_deals_none_of_the_hands_before_it():
    for seed in range(20):
        before = challenge(Deck(), 5, seed)
        rematch = challenge(Deck(), 5, seed, avoiding=before)
        assert not set(before) & set(rematch)
        assert_rises(levels(rematch))


def test_avoided_hands_come_only_when_no_other_is_left_and_only_if_the_deck_allows_them():
    deck = Deck(highest=9, level=Level.HARD)
    every = every_hand(4, 13)[0]
    allowed = [hand for hand in every if max(hand) <= 9 and deck.allows(hand)]
    assert count_hands(deck) == len(allowed)
    assert challenge(deck, 1, avoiding=allowed[1:]) == allowed[:1]
    for seed in range(10):
        assert challenge(deck, 1, seed, avoiding=every)[0] in allowed
