from random import Random
from statistics import median

import pytest

from game import difficulty, solve
from game.cards import ranks
from game.play.dealer import Deck, deal
from game.refusal import RefusalError
from game.solving.difficulty import Level, level


def run(deck, count, progress=lambda number: None, seed=1):
    rng, seen, hands = Random(seed), 0, []
    for number in range(count):
        cards, seen = deal(deck, seen, progress(number), rng)
        assert len(set(cards)) == deck.size
        hands.append(ranks(cards))
    return hands


def test_every_solvable_hand_comes_once_before_any_comes_twice():
    hands = run(Deck(), 1364, lambda number: number)
    assert len(set(hands[:1362])) == 1362
    assert all(difficulty(hand) < 1000 for hand in hands)


def test_hands_start_easy_and_the_slowest_come_only_deep_into_a_run():
    games = [[difficulty(hand) for hand in run(Deck(), 30, lambda score: score, seed)] for seed in range(30)]
    assert all(level(game[0]) is Level.EASY and max(game[:20]) < 60 for game in games)
    typical = [median(game[score] for game in games) for score in (0, 8, 16, 28)]
    assert typical == sorted(typical)
    assert typical[-1] > 20


@pytest.mark.parametrize(
    ("deck", "holds"),
    [
        (Deck(level=Level.HARD), lambda hand: level(difficulty(hand)) is Level.HARD),
        (Deck(level=Level.EASY, size=5), lambda hand: level(difficulty(hand)) is Level.EASY),
        (Deck(highest=9), lambda hand: max(hand) <= 9),
        (Deck(level=Level.HARD, highest=9, fractions=False), lambda hand: not solve(hand)[0].fractional),
        (Deck(target=100), lambda hand: solve(hand, 100)),
        (Deck(solutions=4), lambda hand: len(solve(hand)) >= 4),
    ],
)
def test_a_deck_deals_only_what_it_allows(deck, holds):
    assert all(map(holds, run(deck, 60)))


def test_classic_deals_hands_with_and_without_solutions():
    assert {bool(solve(hand)) for hand in run(Deck(classic=True), 60)} == {True, False}


@pytest.mark.parametrize("deck", [Deck(target=997, highest=9), Deck(target=997, level=Level.EASY)])
def test_a_deck_that_allows_nothing_is_refused(deck):
    with pytest.raises(RefusalError, match="no_hand"):
        run(deck, 1)
