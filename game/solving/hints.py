"""Hints that teach: first what to aim for, then where to start."""

from typing import NamedTuple

from game.cards import Ranks
from game.expression import Expression
from game.solving.sameness import Shapes
from game.solving.search import routes
from game.solving.solver import hardness
from game.solving.techniques import Technique, is_idle, last_step, likeliest, technique


class Hint(NamedTuple):
    technique: Technique
    step: Expression


def goal(ranks: Ranks, target: int) -> Hint | None:
    """The likeliest solution's last step that does something. None if there is no solution."""
    solution = likeliest(ranks, target)
    if solution is None:
        return None
    return Hint(technique(solution), last_step(solution))


def opening(ranks: Ranks, target: int) -> Hint | None:
    """A step on two cards towards the goal. It repeats the goal only if no other such step does anything."""
    solution = likeliest(ranks, target)
    if solution is None:
        return None
    told = last_step(solution)
    on_cards = [step for step in solution.steps() if not any(operand.sign for operand in step.operands)]
    return Hint(technique(solution), min(on_cards, key=lambda step: (is_idle(step), step == told)))


def working(solution: Expression, ranks: Ranks) -> list[Expression]:
    """A solution's steps in their easiest order: `6*4+5-5` ends with 24+0, not 29-5."""
    shapes = Shapes(keep_idle=True)
    shape = shapes.of(solution)
    reordered = [route for route in routes(ranks, int(solution.value)) if shapes.of(route) == shape]
    # A last step of 8×3 tells a player more than one of 24×1.
    easiest = min(solution, *reordered, key=lambda route: (hardness(route), route.operands[0].value == route.value))
    return list(easiest.steps())
