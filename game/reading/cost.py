"""The one rule for losing a life. When in doubt, a message is free.

A life goes only for one whole sum, written in signs, that is all the calculation in the message
and is put forward as the answer.
"""

from collections.abc import Sequence

from game.cards import Ranks
from game.reading.grammar import Chain, Side, TypoError, numbers_of, parse, value_of
from game.reading.tokens import HIGHEST_CARD, SIGNS

_WRITTEN_SIGNS = (*SIGNS, "x", ":")


def offers_an_answer(working: Sequence[Chain], cards: Ranks, target: int) -> bool:
    """Return whether working that is not right is one whole sum, put forward as the answer."""
    if len(working) != 1 or working[0].rejected:
        return False
    (chain,) = working
    sums = [side for side in chain.sides if [token.value for token in side] != [target]]  # all but its `= 24`
    if len(sums) != 1 or not _is_whole_and_in_signs(sums[0], cards):
        return False
    try:
        value = value_of(parse(sums[0]))
    except TypoError:
        return False
    except ZeroDivisionError:
        value = 0  # which is what a player who remarks on it says that it makes
    return value == target or not chain.remarks_on(value)  # `9+5+3+2 is only 19` offers nothing


def _is_whole_and_in_signs(side: Side, cards: Ranks) -> bool:
    """Return whether a sum is in signs and has a whole hand's numbers. One that no card shows is a slipped key."""
    numbers = numbers_of(side)
    is_whole = len(numbers) >= len(cards) and set(numbers) <= {*range(1, HIGHEST_CARD + 1), *cards}
    return is_whole and all(token.text in _WRITTEN_SIGNS for token in side if token.kind in SIGNS)
