"""Tell talk that happens to hold numbers from a calculation that is meant for the game."""

from collections import Counter
from collections.abc import Sequence

from game.cards import Ranks
from game.reading.grammar import Chain, numbers_of
from game.reading.tokens import HIGHEST_CARD, NUMBER

_FEW_WORDS = 12
_IN_RANGES = {"-", "/", ":", "~"}
_IN_DATES = _IN_RANGES | {"x", "_", "#", "&", "$"}  # also the marks in times, sizes, smileys and file names


def is_talk(working: Sequence[Chain], words: int, cards: Ranks, target: int) -> bool:
    """Whether a message with this working, which is not right, and this many words was not meant as an answer."""
    sides = [side for chain in working for side in chain.sides]
    numbers = [number for side in sides for number in numbers_of(side)]
    marks = _marks(working)
    states_a_result = len(sides) > len(working)
    operations = len(numbers) - len(sides) + sum(chain.carries_on for chain in working)
    if words > _FEW_WORDS:
        return True
    if len(numbers) < 2:  # "+1" is talk, and "(3+" an answer that was sent too soon
        return words > 0 or "(" not in marks or ")" in marks
    if len(numbers) == 2:  # as in "(9:30)"
        marks -= {"(", ")"}
    if not states_a_result and marks == {"x"} and words == 0:  # "4x6" may be cards, but "1920x1080" is not
        is_long = len(numbers) >= max(len(cards), 4) and max(numbers) <= HIGHEST_CARD
        return not is_long and not set(numbers) <= set(cards)
    if not states_a_result and marks <= _IN_DATES:
        return len(working) > 1 or sorted(numbers) != list(cards)
    if states_a_result and operations == 1 and target not in numbers and len(cards) > 2:
        return True  # thinking aloud: "9-5=4"
    cards_used = (Counter(numbers) & Counter(cards)).total()
    return words > 0 and min(operations, cards_used) < len(cards) - 1


def is_range(chain: Chain) -> bool:
    """Whether a chain in a sentence is likelier a range, a time or a score than a step: `2-3 mins`."""
    return not chain.is_claim and len(chain.sides[0]) == 3 and _marks([chain]) <= _IN_RANGES


def _marks(working: Sequence[Chain]) -> set[str]:
    return {token.text for chain in working for side in chain.sides for token in side if token.kind != NUMBER}
