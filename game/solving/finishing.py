"""How to finish a hand from the numbers that some steps have left, which may be fractions, negative or zero.

At most four are left, so every way of joining them is tried.
"""

from collections.abc import Iterator
from itertools import permutations

from game.expression import Expression, Number, join, number
from game.solving.techniques import is_idle


def finish(left: tuple[Number, ...], target: int, towards: Expression) -> Expression | None:
    """The plainest way to make the target from every number, or None. Of ways as short, one to `towards` wins."""

    def awkwardness(way: Expression) -> tuple[Number, ...]:
        values = [step.value for step in way.steps()]
        negatives = sum(value < 0 for value in values)
        size: Number = sum(max(value, -value) for value in values)
        goal = aim(way)
        steps_to_goal = len(list(goal.steps()))  # people make 3 * 8, and only then use up the 1
        inverses = sum(step.sign in "-/" for step in way.steps())
        return steps_to_goal, not is_same_operation(goal, towards), way.fractional, negatives, size, inverses

    return min(_ways(tuple(map(number, left)), target), key=awkwardness, default=None)


def aim(way: Expression) -> Expression:
    """The last step that does something: `4*6` in `4*6*1`, and `9-9` in `24+(9-9)`. If none does, the first."""
    if not is_idle(way):
        return way
    worked = [operand for operand in way.operands if operand.sign]
    return aim(max(worked, key=lambda operand: operand.value == way.value)) if worked else way


def is_same_operation(step: Expression, other: Expression) -> bool:
    """Whether two steps join the same values in the same way, whichever cards those were made from."""
    return _operation(step) == _operation(other)


def _operation(step: Expression) -> tuple[object, ...]:
    return step.sign, step.value, sorted(operand.value for operand in step.operands)


def _ways(parts: tuple[Expression, ...], target: int) -> Iterator[Expression]:
    if len(parts) == 1 and parts[0].value == target:
        yield parts[0]
    for first, second in permutations(range(len(parts)), 2):
        others = tuple(part for place, part in enumerate(parts) if place not in (first, second))
        # A sum or a product is tried once. People write `13 + 11`, but `3 * 8`.
        signs = "-/+" if first > second else "-/*"
        for sign in signs:
            if sign != "/" or parts[second].value != 0:
                yield from _ways((*others, join(parts[first], sign, parts[second])), target)
