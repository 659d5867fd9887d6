"""Hints that teach: first what to aim for, then where to start."""

from typing import NamedTuple

from game.cards import Ranks
from game.expression import Expression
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
