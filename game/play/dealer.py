"""Which hand comes next."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement, islice
from math import comb, inf, prod
from random import Random

from game.cards import SUITS, Card, Ranks
from game.refusal import RefusalError
from game.solving.difficulty import FLOOR_SECONDS, Level, level, rate
from game.solving.solver import solve

_DRAWS = 64  # hands drawn as from a shuffled deck, before going through the rest one by one
_CHOICES = 32  # allowed hands looked at for one of the right difficulty
_FIVE_CARD_LOOKS = 400  # rating all 6,175 five-card hands would take too long for an answer "at once"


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

    @property
    def usual(self) -> bool:
        """Dealing from any other deck can take long enough to be noticed."""
        return (self.size, self.target) == (4, 24)

    def allows(self, hand: Ranks) -> bool:
        seconds = rate(hand, self.target)
        if seconds == inf:
            return self.classic
        if self.level and level(seconds) is not self.level:
            return False
        if self.fractions and self.solutions == 1:
            return True
        found = solve(hand, self.target)
        needed = found if self.solutions > 1 else found[:1]
        return len(found) >= self.solutions and (self.fractions or not any(s.fractional for s in needed))


def deal(deck: Deck, seen: int, progress: int | None, rng: Random) -> tuple[tuple[Card, ...], int]:
    """A hand, and `seen` with its bit set. No hand comes twice until all have come.

    Hands get harder with `progress`; None deals at any difficulty. Raises RefusalError if the deck
    allows no hand at all.
    """
    hands, _ = _hands(deck.size, deck.highest)
    allowed = (at for at in _shuffled(deck, rng) if not seen >> at & 1 and deck.allows(hands[at]))
    least, most = (0, inf) if progress is None or deck.level or deck.classic else _span(progress)
    choices = []
    for at in islice(allowed, _CHOICES):
        seconds = rate(hands[at], deck.target)
        choices.append((0 if least <= seconds <= most else max(least - seconds, seconds - most), at))
        if not choices[-1][0]:
            break
    if choices:
        at = min(choices)[1]
    elif seen:
        at, seen = rng.choice([at for at in range(len(hands)) if seen >> at & 1]), 0
    else:
        raise RefusalError("no_hand")
    cards = [Card(rank, suit) for rank, count in Counter(hands[at]).items() for suit in rng.sample(SUITS, count)]
    rng.shuffle(cards)
    return tuple(cards), seen | 1 << at


def rate_usual_hands() -> None:
    """Fill the cache that dealing draws on."""
    for hand in _hands(4, 13)[0]:
        rate(hand, 24)


def _span(progress: int) -> tuple[float, float]:
    """The seconds that a hand should take."""
    above = 1.5 * 1.15 ** min(progress, 50)
    return FLOOR_SECONDS + min(above - 1.5, 30) / 3, FLOOR_SECONDS + above


def _shuffled(deck: Deck, rng: Random) -> Iterator[int]:
    hands, weights = _hands(deck.size, deck.highest)
    places = range(len(hands))
    for _ in range(_DRAWS // 8):
        yield from rng.choices(places, cum_weights=weights, k=8)
    yield from rng.sample(places, _FIVE_CARD_LOOKS if deck.size > 4 and deck.level else len(hands))


@lru_cache(maxsize=8)
def _hands(size: int, highest: int) -> tuple[list[Ranks], list[int]]:
    """Every hand, and a running total of the ways to draw each. Stored matches rely on this order."""
    hands = [hand for hand in combinations_with_replacement(range(1, highest + 1), size) if hand[4:5] != hand[:1]]
    return hands, list(accumulate(prod(comb(4, n) for n in Counter(hand).values()) for hand in hands))
