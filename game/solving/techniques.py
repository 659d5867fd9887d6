"""The six ways to reach a target, and the solution that a person is likeliest to find."""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from math import exp

from game.cards import Ranks
from game.expression import FAMILY, Expression, join
from game.solving.difficulty import effort
from game.solving.sameness import Shape, Shapes
from game.solving.search import routes, spellings
from game.solving.solver import solve

_MOST_ROUTED = 5  # more cards than this have too many orders of working to weigh them all

# Which operand people write first, by its own sign. A quotient leads a product so that `10/5*12` reads as 2×12.
_FIRST_IN_PRODUCT = {"/": 0, "+": 1, "-": 1, "*": 2, "": 3}
_FIRST_IN_SUM = {"*": 0, "/": 0, "+": 1, "-": 1, "": 2}


class Technique(StrEnum):
    """A way to reach the target. Each value names its sentences in the catalogues."""

    FACTORS = "factors"  # (8-5)*8
    ADDING = "adding"  # 11+8+4+1
    PRODUCT = "product"  # 2*7+10
    QUOTIENT = "quotient"  # 12/2+9+9
    DIVIDING = "dividing"  # (10*11+10)/5
    FRACTIONS = "fractions"  # 8/(3-8/3)


def technique(solution: Expression) -> Technique:
    """Names any right answer by its last step that does something."""
    step = last_step(solution)
    if step.fractional:
        return Technique.FRACTIONS
    if step.sign == "*":
        return Technique.FACTORS
    if step.sign == "/":
        _, _, _, divisors = Shapes().of(step)  # none are left in 4*5*6/5
        return Technique.DIVIDING if divisors else Technique.FACTORS
    adjusted = _adjusted(step)
    if adjusted is None:
        return Technique.ADDING
    if adjusted.sign == "*":
        return Technique.PRODUCT
    return Technique.QUOTIENT


def last_step(solution: Expression) -> Expression:
    """The last step that does something: `4*6` in `4*6+5-5`. If a card is the target, the step that first keeps it."""
    same_size = [step for step in solution.steps() if abs(step.value) == abs(solution.value)]
    if len(same_size) < 2:
        return solution
    shapes = Shapes()
    whole = shapes.of(solution)
    return next(step for step in same_size if shapes.of(step) == whole)


def is_idle(step: Expression) -> bool:
    """Whether a step only hands on one of its operands, as `8*1` and `24+0` do."""
    left, right = step.operands
    if step.sign in "+*" and _is_neutral(left, step.sign):
        return True
    return _is_neutral(right, step.sign)


def _is_neutral(operand: Expression, sign: str) -> bool:
    if FAMILY[sign] == "+":
        return operand.value == 0
    return operand.value == 1


def _adjusted(total: Expression) -> Expression | None:
    """The largest product or quotient in a sum, if it has one."""
    return max(_worked_terms(total), key=lambda term: abs(term.value), default=None)


def _worked_terms(part: Expression) -> Iterator[Expression]:
    """The terms of a sum that multiply or divide to some purpose."""
    if not part.sign or part.value == 0:
        return
    part = last_step(part)
    if FAMILY[part.sign] == "+":
        for operand in part.operands:
            yield from _worked_terms(operand)
    elif not _is_just_a_card(part):
        yield part


def _is_just_a_card(part: Expression) -> bool:
    """Return whether a part only repeats one card's value, as `12*1` and `12*5/5` do."""
    shapes = Shapes()
    return any(shapes.of(card) == shapes.of(part) for card in _cards(part))


def _cards(part: Expression) -> list[Expression]:
    return [operand for step in part.steps() for operand in step.operands if not operand.sign]


@lru_cache(maxsize=2048)
def likeliest(ranks: Ranks, target: int) -> Expression | None:
    """The solution that a person would find, as they would write it. None if there is no solution."""
    return _likeliest_of(_routes_by_solution(ranks, target, Shapes()))


def likeliest_first(ranks: Ranks, target: int) -> list[Expression]:
    """What `solve` gives, from the easiest to find to the hardest. The first is spelt as `likeliest` spells it."""
    shapes = Shapes()
    solutions = _routes_by_solution(ranks, target, shapes)
    first = _likeliest_of(solutions)
    if first is None:
        return []
    others = [other for other in solve(ranks, target) if shapes.of(other) != shapes.of(first)]
    return [first, *sorted(others, key=lambda other: -_ease(solutions.get(shapes.of(other), [])))]


def _routes_by_solution(ranks: Ranks, target: int, shapes: Shapes) -> dict[Shape, list[Expression]]:
    """Each solution's routes. Those through fractions are left out, unless the hand needs them."""
    found = list(routes(ranks, target)) if len(ranks) <= _MOST_ROUTED else spellings(ranks, target)
    whole = [route for route in found if not route.fractional]
    solutions: dict[Shape, list[Expression]] = {}
    for route in whole or found:
        solutions.setdefault(shapes.of(route), []).append(route)
    return solutions


def _likeliest_of(solutions: dict[Shape, list[Expression]]) -> Expression | None:
    if not solutions:
        return None
    easiest = max(solutions.values(), key=_ease)
    return _as_written(min(easiest, key=_awkwardness))


def _ease(ways: list[Expression]) -> float:
    """How readily a solution is found. Any of its routes will do, so their chances add up."""
    return sum(exp(-effort(route)) for route in ways)


def _awkwardness(route: Expression) -> tuple[float, ...]:
    """Sorts the routes to one solution, with the best to learn from first."""
    step = last_step(route)
    cards_before_idling = len(_cards(step))
    idles_twice = step != route and step not in route.operands  # 24+5-5, where 24+0 would do
    adjusted = _adjusted(step)
    hides_product = adjusted not in (None, step, *step.operands)  # 2*7+11-1 as 25-1, where 14+10 shows the 14
    brackets, divisions, products = map(route.text.count, "(/*")
    return cards_before_idling, idles_twice, hides_product, brackets, divisions, products, effort(route)


def _as_written(route: Expression) -> Expression:
    """Order parts as people write them: ones and zeros last, worked parts before cards, else as in 3*8 and 13+11."""
    if not route.sign:
        return route
    operands = [_as_written(operand) for operand in route.operands]
    if route.sign == "*":
        operands.sort(key=lambda part: (part.value == 1, _FIRST_IN_PRODUCT[part.sign], part.value))
    elif route.sign == "+":
        operands.sort(key=lambda part: (part.value <= 1, _FIRST_IN_SUM[part.sign], -part.value))
    left, right = operands
    return join(left, route.sign, right, route.value)
