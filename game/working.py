"""A player's working on a hand: which of their true steps still stand, and the numbers that those leave.

Every step is remembered, the oldest first, however it was entered. A step that needs a card which an older one has
used begins again, and the older one no longer stands.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from game.cards import Ranks
from game.expression import Expression, Number, number

MAX_KEPT = 12  # steps that are remembered

Steps = tuple[Expression, ...]


@lru_cache(maxsize=4096)  # the judge asks about the same parts for every way of reading a step
def cards_in(expression: Expression) -> Ranks:
    if expression.operands:
        return tuple(sorted(card for operand in expression.operands for card in cards_in(operand)))
    if expression.value == 0:  # the zero in `0 - x`, which is how `-x` is stored, is no card
        return ()
    return (int(expression.value),)


def is_step(operation: Expression) -> bool:
    """Return whether a part is a step. A negated card is only part of the step that uses it, as in `-3+9`."""
    return len(cards_in(operation)) > 1


def pool_after(made: Sequence[Expression], cards: Ranks) -> tuple[Expression, ...]:
    """The results and cards that are still to be joined, the newest result first."""
    results: list[Expression] = []
    inner: list[Expression] = []  # the steps that those results were made from
    spare = Counter(cards)
    for step in reversed(made):
        if step in inner:
            inner.remove(step)
        elif is_step(step) and (used := Counter(cards_in(step))) <= spare:
            spare -= used
            results.append(step)
            inner += list(step.steps())[:-1]
    return *results, *map(number, spare.elements())


@lru_cache(maxsize=4096)  # a keypad asks several times at every tap
def standing(made: Steps, cards: Ranks) -> Steps:
    """The steps that lead from the cards to the pool, one operation each, in the order in which they were made."""
    places = {step: place for place, step in enumerate(made)}

    def finished_at(step: Expression) -> int:
        return max(places.get(inner, -1) for inner in step.steps())

    steps = [step for result in reversed(pool_after(made, cards)) for step in result.steps() if is_step(step)]
    return tuple(sorted(steps, key=finished_at))


def numbers_left(made: Sequence[Expression], cards: Ranks) -> tuple[Number, ...]:
    """The pool's values, the smallest first."""
    return tuple(sorted(part.value for part in pool_after(made, cards)))
