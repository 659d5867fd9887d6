"""Every way in which some cards make a value.

The search works back from the target, so it builds only the trees that reach it. No step is
negative: any solution can be respelled that way by moving its signs outward.

Values are pairs of integers in lowest terms here, which is exact and far quicker than Fraction.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import gcd

from game.cards import Ranks
from game.expression import FAMILY, Expression, join, number

Ratio = tuple[int, int]
Splits = list[tuple[Ranks, Ranks]]  # ways to part some cards in two

_ZERO = (0, 1)
_TABLED = 3  # up to this many cards, listing all that they make beats searching them


def spellings(ranks: Ranks, target: int) -> list[Expression]:
    """The solutions in their tidy spellings, one for each arrangement of sums and products.

    A tidy sum adds before it subtracts and a tidy product multiplies before it divides, larger
    parts first. That needs the fewest brackets, and keeps every step whole that can be.
    """
    return list(_build(ranks, (target, 1), True, _splits(ranks)))


def routes(ranks: Ranks, target: int) -> Iterator[Expression]:
    """The solutions in every order of working, as they are found: `(a+b)+c` and `a+(b+c)` are two routes."""
    return _build(ranks, (target, 1), False, _splits(ranks))


def routes_soonest_first(ranks: Ranks, target: int) -> Iterator[Expression]:
    """The same routes, for a caller that may stop early. The most even splits come first: their parts are tabled."""
    return _build(ranks, (target, 1), False, _splits(ranks)[::-1])


def _build(ranks: Ranks, target: Ratio, tidy: bool, splits: Splits) -> Iterator[Expression]:
    if len(ranks) == 1:
        if target == (ranks[0], 1):
            yield number(ranks[0])
        return
    value = target[0] if target[1] == 1 else Fraction(*target)
    for left, sign, right in _last_steps(splits, target):
        lefts = _part(*left, tidy)
        for b in _part(*right, tidy):
            if not tidy:
                yield from [join(a, sign, b, value) for a in lefts if left != right or a.text >= b.text]
            elif FAMILY[b.sign] != FAMILY[sign]:
                yield from [join(a, sign, b, value) for a in lefts if _may_follow(a, sign, b)]


@lru_cache(maxsize=8192)
def _part(ranks: Ranks, target: Ratio, tidy: bool) -> list[Expression]:
    return list(_build(ranks, target, tidy, _splits(ranks)))


def _may_follow(left: Expression, sign: str, right: Expression) -> bool:
    """Whether `right` can be the last part of a tidy sum or product that begins with `left`."""
    if left.sign == sign:
        left = left.operands[1]
    elif sign in "-/":
        return True
    elif FAMILY[left.sign] == sign:
        return False
    return (left.value, left.text) >= (right.value, right.text)


def _last_steps(splits: Splits, target: Ratio) -> Iterator[tuple[tuple[Ranks, Ratio], str, tuple[Ranks, Ratio]]]:
    """Each last step that gives the target: the cards and value on either side, and its sign."""
    for few, rest in splits:
        made = _values(rest) if len(rest) <= _TABLED else None
        for x in _values(few):
            # Zero times anything is zero, so when x and the target are both zero, every y must be tried.
            for y in _values(rest) if x == target == _ZERO else _partners(x, target):
                if (y in made if made else _reaches(rest, y)) and (few != rest or x >= y):
                    a, b = (few, x), (rest, y)
                    if x[0] * y[1] < y[0] * x[1]:
                        a, b = b, a
                    for sign, flipped in _signs(a[1], b[1], target):
                        yield (b, sign, a) if flipped else (a, sign, b)
                        if x == y and few != rest:
                            yield b, sign, a


@lru_cache(maxsize=8192)
def _reaches(ranks: Ranks, target: Ratio) -> bool:
    return any(_last_steps(_splits(ranks), target))


@lru_cache(maxsize=8192)
def _signs(large: Ratio, small: Ratio, target: Ratio) -> list[tuple[str, bool]]:
    """The signs that turn two values into the target, and whether the small one goes first."""
    ways = [("+", False), ("-", False), ("*", False), ("/", False), ("/", True)]
    results = _results(large, small)[: 4 if large == small else 5]
    return [way for way, result in zip(ways, results, strict=False) if result == target]


@lru_cache(maxsize=8192)
def _partners(x: Ratio, target: Ratio) -> frozenset[Ratio]:
    """The values that can make the target with `x`: each operation undoes another."""
    return frozenset(y for y in _results(target, x) if y[1])


def _results(x: Ratio, y: Ratio) -> list[Ratio]:
    """x+y, |x-y|, x*y, x/y and y/x. Dividing by zero leaves a denominator of 0."""
    (a, b), (c, d) = x, y
    ad, bc, bd = a * d, b * c, b * d
    raw = (ad + bc, bd), (abs(ad - bc), bd), (a * c, bd), (ad, bc), (bc, ad)
    return [(top // (common := gcd(top, bottom) or 1), bottom // common) for top, bottom in raw]


@lru_cache(maxsize=1024)
def _values(ranks: Ranks) -> frozenset[Ratio]:
    """All that these cards can make."""
    if len(ranks) == 1:
        return frozenset({(ranks[0], 1)})
    return frozenset(
        result
        for few, rest in _splits(ranks)
        for x in _values(few)
        for y in _values(rest)
        for result in _results(x, y)
        if result[1]
    )


@lru_cache(maxsize=1024)
def _splits(ranks: Ranks) -> Splits:
    """Each way to part the cards in two, once, the smaller part first."""
    splits = {}
    for size in range(1, len(ranks) // 2 + 1):
        # Combinations come in order, so their complements are the larger ones in reverse.
        rests = reversed(list(combinations(ranks, len(ranks) - size)))
        for few, rest in zip(combinations(ranks, size), rests, strict=True):
            if len(few) < len(rest) or few <= rest:
                splits[few] = rest
    return list(splits.items())
