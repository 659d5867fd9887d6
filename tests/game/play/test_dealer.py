from hashlib import sha256
from itertools import pairwise
from random import Random
from statistics import mean, median

import pytest

from game import Skill, difficulty, solve
from game.cards import ranks
from game.play.adaptive import deal_for
from game.play.dealer import Deck, deal, every_hand
from game.refusal import RefusalError
from game.solving.difficulty import Level, level, rate
from game.solving.techniques import Technique, likeliest, technique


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


def test_the_quick_check_of_a_five_card_level_agrees_with_the_full_rating():
    hands = Random(1).sample(every_hand(5, 13)[0], 60)
    levels = [level(difficulty(hand)) if solve(hand) else None for hand in hands]
    for wanted in Level:
        assert wanted in levels
        assert [Deck(size=5, level=wanted).allows(hand) for hand in hands] == [found is wanted for found in levels]


def test_a_hard_five_card_deal_rates_few_hands_in_full():
    rated = rate.cache_info().misses
    assert all(level(difficulty(hand)) is Level.HARD for hand in run(Deck(size=5, level=Level.HARD), 5, seed=2))
    assert rate.cache_info().misses - rated < 15


def test_classic_deals_hands_with_and_without_solutions():
    assert {bool(solve(hand)) for hand in run(Deck(classic=True), 60)} == {True, False}


@pytest.mark.parametrize("deck", [Deck(target=997, highest=9), Deck(target=997, level=Level.EASY)])
def test_a_deck_that_allows_nothing_is_refused(deck):
    with pytest.raises(RefusalError, match="no_hand"):
        run(deck, 1)


@pytest.mark.parametrize("wanted", Technique)
def test_a_deck_of_one_technique_deals_each_of_its_hands_once(wanted):
    solutions = {hand: likeliest(hand, 24) for hand in every_hand(4, 9)[0]}
    expected = [hand for hand, solution in solutions.items() if solution and technique(solution) is wanted]
    deck = Deck(highest=9, technique=wanted)
    assert sorted(run(deck, len(expected), lambda number: number)) == expected


def test_a_technique_that_the_deck_forbids_is_refused():
    with pytest.raises(RefusalError, match="no_hand"):
        run(Deck(technique=Technique.FRACTIONS, fractions=False, classic=True), 1)


def test_a_seed_deals_what_it_always_has():
    rng, seen, dealt = Random(1), 0, []
    for number in range(300):
        cards, seen = deal(Deck(highest=9, fractions=False), seen, number, rng)
        dealt += map(str, cards)
    assert sha256("".join(dealt).encode()).hexdigest()[:12] == "6cbbf2a96d8e"


STRUGGLING = Skill(ability=-2, uncertainty=0.3, hands=20)
EXPERT = Skill(ability=6, uncertainty=0.3, hands=20)
FOUR_CARD_BITS = 1820


def practise(skill, deck, count, seed=1):
    rng, seen, hands = Random(seed), 0, []
    for _ in range(count):
        cards, seen = deal_for(skill, deck, seen, rng)
        assert len(set(cards)) == len(cards)
        hands.append(ranks(cards))
    return hands


@pytest.mark.parametrize("ability", [-1, 0.5, 1, 2])
def test_practice_deals_hands_that_are_solved_three_times_in_four(ability):
    skill = Skill(ability=ability, uncertainty=0.3, hands=20)
    assert mean(skill.chance(hand, 60) for hand in practise(skill, Deck(), 30)) == pytest.approx(0.75, abs=0.04)


@pytest.mark.parametrize("highest", [9, 10, 13])
def test_someone_new_starts_on_easy_hands_of_four_cards(highest):
    assert all(len(hand) == 4 and difficulty(hand) < 9 for hand in practise(Skill(), Deck(highest=highest), 10))


def test_an_expert_gets_the_hardest_hands_but_not_the_same_few():
    assert all(difficulty(hand) > 20 for hand in practise(EXPERT, Deck(), 30))
    assert len({practise(EXPERT, Deck(), 1, seed)[0] for seed in range(40)}) > 20


def test_practice_steps_down_to_three_cards_and_back_up():
    skill, seen, rng, sizes = Skill(), 0, Random(1), []
    for solved, seconds in [(False, 60)] * 6 + [(True, 8)] * 10:
        cards, seen = deal_for(skill, Deck(), seen, rng)
        skill = skill.after(ranks(cards), solved=solved, seconds=seconds)
        sizes.append(len(cards))
    assert (sizes[0], sizes[5], sizes[-1]) == (4, 3, 4)
    assert seen.bit_count() == len(sizes)


def test_three_card_hands_leave_the_four_card_bits_alone_even_when_they_start_afresh():
    four_card_bits = (1 << FOUR_CARD_BITS) - 1
    seen, rng = four_card_bits, Random(1)
    for _ in range(150):
        _, seen = deal_for(STRUGGLING, Deck(), seen, rng)
        assert seen & four_card_bits == four_card_bits
        assert seen >> FOUR_CARD_BITS


@pytest.mark.parametrize(("skill", "fresh"), [(STRUGGLING, 30), (EXPERT, 300)])
def test_practice_keeps_to_the_deck_and_repeats_nothing_soon(skill, fresh):
    hands = practise(skill, Deck(highest=9, fractions=False), 450)
    assert all(max(hand) <= 9 and not solve(hand)[0].fractional for hand in hands)
    assert len(set(hands[:fresh])) == fresh
    assert all(one != other for one, other in pairwise(hands))


def test_practice_goes_on_when_every_hand_has_been_seen():
    cards, seen = deal_for(EXPERT, Deck(), (1 << FOUR_CARD_BITS) - 1, Random(1))
    assert (len(cards), seen.bit_count()) == (4, 1)
