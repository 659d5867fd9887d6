"""Which hand fits a player: in practice, and at the opening of a game."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice
from math import inf
from random import Random
from statistics import median

from game.cards import Card
from game.play.dealer import Deck, deal, every_hand, with_suits
from game.play.skill import Skill, hardness
from game.solving.difficulty import Level

_SECONDS = 60
_CHANCE = 0.75
_HANDS_TO_TELL = 3  # hands played before three cards may be dealt, so that one bad hand is not enough
_LEAST_CHANCE = 0.68  # below this on easy hands, deal three cards. Four are worth a few more misses
_OPENERS = 50


def deal_for(skill: Skill, deck: Deck, seen: int, rng: Random) -> tuple[tuple[Card, ...], int]:
    """Deal a hand that this player solves within a minute three times in four. Return `seen` with its bit set too.

    Takes a deck of four cards with the target 24 and no level or technique. If even its easiest hands are too
    hard, the hand has three cards, and its bit lies above those of the four-card hands. No hand
    comes twice until nearly all of its size have come.
    """
    first_bit = 0
    if skill.hands >= _HANDS_TO_TELL and skill.reach(_LEAST_CHANCE, _SECONDS) < _easy_end(deck):
        first_bit = len(every_hand(deck.size, deck.highest)[0])
        deck = replace(deck, size=3)
    hands, _ = every_hand(deck.size, deck.highest)
    ladder = _ladder(deck)
    wanted = skill.reach(_CHANCE, _SECONDS)
    nearest = sorted(ladder, key=lambda at: abs(ladder[at] - wanted))
    unseen = [at for at in nearest if not seen >> (first_bit + at) & 1]
    variety = _variety(deck)
    if len(unseen) <= variety:
        # Start afresh, but still draw from what was left, so that the last hand cannot come straight back.
        every_bit = (1 << len(hands)) - 1
        seen &= ~(every_bit << first_bit)
    best = unseen[:variety]
    rng.shuffle(best)
    at = next(at for at in best + nearest if deck.allows(hands[at]))
    return with_suits(hands[at], rng), seen | 1 << (first_bit + at)


def deal_opener(deck: Deck, seen: int, rng: Random) -> tuple[tuple[Card, ...], int]:
    """Deal one of the easy hands that someone new is likeliest to solve. Return `seen` with its bit set too.

    If the deck has no such hands, or all have been seen, this is the hand that `deal` would start with.
    """
    unseen = [at for at in _openers(deck) if not seen >> at & 1]
    if not unseen:
        return deal(deck, seen, 0, rng)
    hands, _ = every_hand(deck.size, deck.highest)
    at = rng.choice(unseen)
    return with_suits(hands[at], rng), seen | 1 << at


@lru_cache(maxsize=16)
def _openers(deck: Deck) -> tuple[int, ...]:
    """The places in `every_hand` of a deck's openers. A deck that a player chose for being harder has none."""
    if not deck.usual or deck.classic or deck.level not in (None, Level.EASY):
        return ()
    hands, _ = every_hand(deck.size, deck.highest)
    ladder = _ladder(deck)
    easiest_first = sorted(ladder, key=lambda at: ladder[at])
    easy = replace(deck, level=Level.EASY)  # a hand is shown with its level, and "Medium" would put a newcomer off
    return tuple(islice((at for at in easiest_first if easy.allows(hands[at])), _OPENERS))


def _variety(deck: Deck) -> int:
    """How many of the best-suited hands a deal chooses among."""
    return max(len(_ladder(deck)) // 30, 15)


def _easy_end(deck: Deck) -> float:
    """The typical hardness of a hand drawn from the very easiest."""
    return median(sorted(_ladder(deck).values())[: _variety(deck)])


@lru_cache(maxsize=16)
def _ladder(deck: Deck) -> dict[int, float]:
    """The hardness of each solvable hand, by its place in `every_hand`."""
    hands, _ = every_hand(deck.size, deck.highest)
    rated = {at: hardness(hand, deck.target) for at, hand in enumerate(hands)}
    return {at: value for at, value in rated.items() if value < inf}
