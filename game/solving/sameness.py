"""When two solutions are the same: they differ only in order, signs or idle cards.

The rule is a structural key, the *shape*. Every part of a shape is positive, sums and products
are flat and sorted, and whatever cancels is gone. No other algebra applies.
"""

from enum import StrEnum
from functools import lru_cache
from itertools import combinations, product
from math import prod

from game.expression import FAMILY, Expression, Number

# Size, family, the parts added or multiplied, and the parts subtracted or divided by.
Shape = tuple[Number, str, tuple["Shape", ...], tuple["Shape", ...]]
Places = tuple[int, ...]


class Likeness(StrEnum):
    """What sets apart two spellings of one solution."""

    NOTHING = "nothing"
    ORDER = "order"
    SIGNS = "signs"
    IDLE = "idle"


class Shapes:
    """Works out shapes, remembering those of the parts that it meets."""

    def __init__(self, *, keep_idle: bool = False) -> None:
        self._keep_idle = keep_idle
        self._known: dict[str, Shape] = {}

    def of(self, expression: Expression) -> Shape:
        """Return an expression's shape, which two have in common exactly when they are the same solution."""
        negative, family = expression.value < 0, FAMILY[expression.sign]
        size = -expression.value if negative else expression.value
        if not family:
            return size, "", (), ()
        sides: tuple[list[Shape], list[Shape]] = [], []
        self._gather(expression, family, negative and family == "+", sides)
        ups, downs = sides
        ups.sort()
        downs.sort()
        if downs and not self._keep_idle:
            _cancel(family, ups, downs)
        if downs or len(ups) > 1:
            return size, family, tuple(ups), tuple(downs)
        return ups[0] if ups else (size, "", (), ())

    def _gather(self, part: Expression, family: str, down: bool, sides: tuple[list[Shape], list[Shape]]) -> None:
        """Put each term of a sum, or each factor of a product, on its side."""
        if FAMILY[part.sign] == family:
            left, right = part.operands
            self._gather(left, family, down, sides)
            self._gather(right, family, down != (part.sign != family), sides)
            return
        shape = self._known.get(part.text)
        if shape is None:
            shape = self._known[part.text] = self.of(part)
        if shape[0] == (0 if family == "+" else 1) and not (self._keep_idle and part.text):  # -x is 0-x, with no card
            return
        if family == "+" and part.value < 0:
            down = not down
        if shape[1] == family:  # without its idle cards it is of this family too, so merge its parts in
            sides[down].extend(shape[2])
            sides[not down].extend(shape[3])
        else:
            sides[down].append(shape)


def _cancel(family: str, ups: list[Shape], downs: list[Shape]) -> None:
    """Take out the parts that undo each other: identical ones first, then any of equal worth."""
    for part in downs.copy():
        if part in ups:
            ups.remove(part)
            downs.remove(part)
    while downs and (idle := _idle(family, tuple(p[0] for p in ups), tuple(p[0] for p in downs))):
        for side, places in zip((ups, downs), idle, strict=True):
            for at in reversed(places):
                del side[at]


@lru_cache(maxsize=4096)
def _idle(family: str, ups: tuple[Number, ...], downs: tuple[Number, ...]) -> tuple[Places, Places] | None:
    """The fewest parts that are together worth 0 in a sum, or 1 in a product."""

    def groups(sizes: tuple[Number, ...]) -> list[tuple[Number, Places]]:
        total = sum if family == "+" else prod
        choices = (group for n in range(1, len(sizes) + 1) for group in combinations(range(len(sizes)), n))
        return [(total(sizes[at] for at in group), group) for group in choices]

    pairs = [(up, down) for (a, up), (b, down) in product(groups(ups), groups(downs)) if a == b]
    return min(pairs, key=lambda pair: len(pair[0]) + len(pair[1]), default=None)


def likeness(one: Expression, other: Expression) -> Likeness:
    """Why two expressions of one shape are the same solution."""
    if one.text == other.text:
        return Likeness.NOTHING
    whole = Shapes(keep_idle=True)
    if whole.of(one) != whole.of(other):
        return Likeness.IDLE
    negative = any(step.value < 0 for step in (*one.steps(), *other.steps()))
    return Likeness.SIGNS if negative else Likeness.ORDER
