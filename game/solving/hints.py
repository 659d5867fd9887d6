"""The working behind hints and worked solutions."""

from game.cards import Ranks
from game.expression import Expression
from game.solving.sameness import Shapes
from game.solving.search import routes
from game.solving.solver import hardness


def working(solution: Expression, ranks: Ranks) -> list[Expression]:
    """A solution's steps in their easiest order: `6*4+5-5` ends with 24+0, not 29-5."""
    shapes = Shapes(keep_idle=True)
    shape = shapes.of(solution)
    reordered = [route for route in routes(ranks, int(solution.value)) if shapes.of(route) == shape]
    # A last step of 8×3 tells a player more than one of 24×1.
    easiest = min(solution, *reordered, key=lambda route: (hardness(route), route.operands[0].value == route.value))
    return list(easiest.steps())
