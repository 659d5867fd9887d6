"""Which hand comes next."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement, islice
from math import comb, inf, prod
from random import Random

from game.cards import SUITS, Card, Ranks
from game.refusal import RefusalError
from game.solving.difficulty import FLOOR_SECONDS, SPANS, Level, is_easier_than, level, rate
from game.solving.search import routes_soonest_first
from game.solving.solver import solve
from game.solving.techniques import Technique, likeliest, technique

_DRAWS = 64  # hands drawn as from a shuffled deck, before going through the rest one by one
_CHOICES = 32  # allowed hands looked at for one of the right difficulty
_HARDEST_IN_A_SERIES = 20  # seconds. A hand that nobody solves decides no contest
_FIVE_CARD_LOOKS = 400  # finding the level or technique of all 6,175 five-card hands would delay a refusal too long


@dataclass(frozen=True)
class Deck:
    """The hands that a match may deal."""

    size: int = 4
    target: int = 24
    level: Level | None = None
    classic: bool = False  # hands with no solution are dealt too
    highest: int = 13
    fractions: bool = True  # whether a hand may need them
    solutions: int = 1  # at least this many
    technique: Technique | None = None  # that a hand's likeliest solution must use

    @property
    def usual(self) -> bool:
        """Whether it has four cards and the target 24. Dealing from any other deck can be slow."""
        return (self.size, self.target) == (4, 24)

    @property
    def rises(self) -> bool:
        """Whether its hands get harder as a match goes on, since no option has set their difficulty."""
        return not (self.level or self.classic or self.technique)

    def allows(self, hand: Ranks) -> bool:
        if self.size > 4 and self.level in (Level.MEDIUM, Level.HARD) and is_easier_than(self.level, hand, self.target):
            return False  # most five-card hands are too easy, and rating one in full is slow
        if self.technique and not _calls_for(self.technique, hand, self.target):
            return False
        seconds = rate(hand, self.target)
        if seconds == inf:
            return self.classic
        if self.level and level(seconds) is not self.level:
            return False
        if self.fractions and self.solutions == 1:
            return True
        found = solve(hand, self.target)
        if len(found) < self.solutions:
            return False
        if self.fractions:
            return True
        if self.solutions == 1:
            return not found[0].fractional  # whole-number solutions come first
        return not any(solution.fractional for solution in found)


def _calls_for(wanted: Technique, hand: Ranks, target: int) -> bool:
    if wanted is Technique.FRACTIONS and not all(route.fractional for route in routes_soonest_first(hand, target)):
        return False  # few hands need fractions, and one route without them is much quicker to find than the likeliest
    solution = likeliest(hand, target)
    return solution is not None and technique(solution) is wanted


def deal(deck: Deck, seen: int, progress: int | None, rng: Random) -> tuple[tuple[Card, ...], int]:
    """Deal a hand, and return it with `seen` with its bit set. No hand comes twice until all have come.

    Hands get harder with `progress`; None deals at any difficulty. Raises RefusalError if the deck
    allows no hand at all.
    """
    return _deal_near(deck, seen, _span(deck, progress), rng)


def deal_rising(deck: Deck, seen: int, number: int, count: int, rng: Random) -> tuple[tuple[Card, ...], int]:
    """Deal hand `number` (from 0) of a series of `count`: two fifths are easy, then medium, and a fifth hard.

    A deck that sets its own difficulty does not rise. One with no hand left of the level that is due deals a near one.
    """
    if not deck.rises:
        return deal(deck, seen, None, rng)
    due = _level_due(number, count)
    least, most = SPANS[due]
    span = least, min(most, _HARDEST_IN_A_SERIES)
    at = _nearest_unseen(replace(deck, level=due), seen, span, rng)
    if at is None:
        return _deal_near(deck, seen, span, rng)
    hands, _ = every_hand(deck.size, deck.highest)
    return with_suits(hands[at], rng), seen | 1 << at


def _level_due(number: int, count: int) -> Level:
    if number < max(2 * count // 5, 1):
        return Level.EASY
    return Level.MEDIUM if number < count - count // 5 else Level.HARD


def _deal_near(deck: Deck, seen: int, span: tuple[float, float], rng: Random) -> tuple[tuple[Card, ...], int]:
    hands, _ = every_hand(deck.size, deck.highest)
    at = _nearest_unseen(deck, seen, span, rng)
    if at is None:
        again = [at for at in range(len(hands)) if seen >> at & 1 and deck.allows(hands[at])]
        if not again:
            raise RefusalError("no_hand")
        at, seen = rng.choice(again), 0
    return with_suits(hands[at], rng), seen | 1 << at


def _nearest_unseen(deck: Deck, seen: int, span: tuple[float, float], rng: Random) -> int | None:
    """The place in `every_hand` of an allowed hand whose seconds lie within the span, or else near it."""
    hands, _ = every_hand(deck.size, deck.highest)
    unseen = (at for at in _shuffled(deck, rng) if not seen >> at & 1 and deck.allows(hands[at]))
    least, most = span
    misses = {}  # by how many seconds each hand lies outside the span
    for at in islice(unseen, _CHOICES):
        seconds = rate(hands[at], deck.target)
        if least <= seconds <= most:
            return at
        misses[at] = max(least - seconds, seconds - most)
    return min(sorted(misses), key=lambda at: misses[at], default=None)


def as_seen(deck: Deck, dealt: Iterable[Ranks]) -> int:
    """The `seen` bits of these hands. One that this deck's cards cannot make has none."""
    hands, dealt = every_hand(deck.size, deck.highest)[0], set(dealt)
    return sum(1 << at for at, hand in enumerate(hands) if hand in dealt)


@lru_cache(maxsize=8)
def count_hands(deck: Deck) -> int:
    """How many hands a deck allows. It rates every one, which is slow unless the deck is usual."""
    return sum(map(deck.allows, every_hand(deck.size, deck.highest)[0]))


def with_suits(hand: Ranks, rng: Random) -> tuple[Card, ...]:
    """Different cards of these ranks, in any order."""
    cards = [Card(rank, suit) for rank, count in Counter(hand).items() for suit in rng.sample(SUITS, count)]
    rng.shuffle(cards)
    return tuple(cards)


def rate_usual_hands() -> None:
    """Rate every four-card hand now, so that no deal waits for that later."""
    for hand in every_hand(4, 13)[0]:
        rate(hand, 24)


def _span(deck: Deck, progress: int | None) -> tuple[float, float]:
    """The least and the most seconds that a hand should take at this point in a match."""
    if progress is None or not deck.rises:
        return 0, inf
    above = 1.5 * 1.15 ** min(progress, 50)
    return FLOOR_SECONDS + min(above - 1.5, 30) / 3, FLOOR_SECONDS + above


def _shuffled(deck: Deck, rng: Random) -> Iterator[int]:
    hands, weights = every_hand(deck.size, deck.highest)
    places = range(len(hands))
    for _ in range(_DRAWS // 8):
        yield from rng.choices(places, cum_weights=weights, k=8)
    looks = len(hands)
    if deck.size > 4 and (deck.level or deck.technique not in (None, Technique.FRACTIONS)):
        looks = _FIVE_CARD_LOOKS
    yield from rng.sample(places, looks)


@lru_cache(maxsize=8)
def every_hand(size: int, highest: int) -> tuple[list[Ranks], list[int]]:
    """Every hand, and a running total of the ways to draw each. Stored matches rely on this order."""
    hands = [hand for hand in combinations_with_replacement(range(1, highest + 1), size) if _ways_to_draw(hand)]
    return hands, list(accumulate(map(_ways_to_draw, hands)))


def _ways_to_draw(hand: Ranks) -> int:
    """How many sets of suited cards have these ranks; 0 for five of a kind."""
    return prod(comb(len(SUITS), count) for count in Counter(hand).values())
