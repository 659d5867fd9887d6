"""Every distinct solution of a hand, in the spelling that a person would write."""

from game.cards import Cards, read_cards
from game.expression import Expression
from game.solving.sameness import Shape, Shapes
from game.solving.search import spellings

_SIGN_WORK = {"+": 2, "-": 3, "*": 3, "/": 5}
_LARGE_STEP_WORK = 4
_BRACKET_WORK = 1


def solve(cards: Cards, target: int = 24) -> list[Expression]:
    """One spelling of each distinct solution: the simplest sums first, and those with fractions last.

    Takes 2 to 6 numbers from 1 to 100 and a target from 1 to 999; raises ValueError otherwise.
    """
    shapes = Shapes()
    alike: dict[Shape, list[Expression]] = {}
    for spelling in spellings(read_cards(cards, target), target):
        alike.setdefault(shapes.of(spelling), []).append(spelling)
    return sorted((min(group, key=_clumsiness) for group in alike.values()), key=_listing_order)


def _clumsiness(spelling: Expression) -> tuple[object, ...]:
    text = spelling.text
    return spelling.fractional, text.count("("), text.count("/"), text.count("*"), text


def _listing_order(solution: Expression) -> tuple[bool, int]:
    """Sorts whole-number solutions first, and then by the work in their signs, brackets and large steps."""
    brackets = _BRACKET_WORK * solution.text.count("(")
    return solution.fractional, brackets + _work(solution, max(int(solution.value), 24))


def _work(step: Expression, large: int) -> int:
    if not step.sign:
        return 0
    left, right = step.operands
    idle = right.value == (0 if step.sign in "+-" else 1)
    own = 1 if idle else _SIGN_WORK[step.sign] + _LARGE_STEP_WORK * (step.value > large * 3 // 2)
    return own + _work(left, large) + _work(right, large)
