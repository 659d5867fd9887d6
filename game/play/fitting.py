"""Which hand fits a player in practice."""

from dataclasses import replace
from functools import lru_cache
from math import inf
from random import Random

from game.cards import Card
from game.play.dealer import Deck, _hands, with_suits
from game.play.skill import Skill, hardness
from game.refusal import RefusalError

CHANCE = 0.75
SECONDS = 60
_VARIETY = 40  # a hand is drawn from this many that fit best


def deal_for(skill: Skill, deck: Deck, seen: int, rng: Random) -> tuple[tuple[Card, ...], int]:
    """A hand that this player solves within a minute three times in four, and `seen` with its bit set.

    The deck is one of four cards. If even its easiest hands are too hard, the hand has three cards,
    and its bit lies above those of the four-card hands. No hand comes twice until all of its size have.
    """
    wanted = skill.reach(CHANCE, SECONDS)
    first_bit = 0
    if wanted < _easy_end(deck):
        first_bit = len(_hands(deck.size, deck.highest)[0])
        deck = replace(deck, size=3)
    hands, _ = _hands(deck.size, deck.highest)
    ladder = _ladder(deck)
    nearest = sorted(ladder, key=lambda at: abs(ladder[at] - wanted))
    unseen = [at for at in nearest if not seen >> (first_bit + at) & 1]
    at = _draw(deck, unseen, rng)
    if at is None:
        seen &= ~sum(1 << (first_bit + at) for at in ladder)
        at = _draw(deck, nearest, rng)
    if at is None:
        raise RefusalError("no_hand")
    return with_suits(hands[at], rng), seen | 1 << (first_bit + at)


def _draw(deck: Deck, places: list[int], rng: Random) -> int | None:
    """The place of a hand that the deck allows, at random from among the first."""
    hands, _ = _hands(deck.size, deck.highest)
    best = places[:_VARIETY]
    rng.shuffle(best)
    return next((at for at in best + places[_VARIETY:] if deck.allows(hands[at])), None)


def _easy_end(deck: Deck) -> float:
    """The typical hardness of the easiest hands that there are to draw from."""
    easiest = sorted(_ladder(deck).values())[:_VARIETY]
    return easiest[len(easiest) // 2]


@lru_cache(maxsize=16)
def _ladder(deck: Deck) -> dict[int, float]:
    """The hardness of each solvable hand, by its place in `_hands`."""
    hands, _ = _hands(deck.size, deck.highest)
    rated = {at: hardness(hand, deck.target) for at, hand in enumerate(hands)}
    return {at: value for at, value in rated.items() if value < inf}
