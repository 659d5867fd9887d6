"""What a hint says, given the steps that its player has made."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from game.cards import Ranks
from game.expression import Expression, Number
from game.play.state import Hand
from game.solving.finishing import aim, finish, is_same_operation
from game.solving.hints import goal, opening
from game.solving.techniques import Technique, is_idle
from game.working import Steps, numbers_left


class Advice(NamedTuple):
    """A way on, or a way back. For a hand with no solution it is empty."""

    left: tuple[Number, ...] = ()  # the numbers that it is about; empty for the bare cards
    goal: Expression | None = None
    technique: Technique | None = None  # named only for the bare cards
    next_step: Expression | None = None  # told from the second hint on, unless it is the goal
    take_back: Steps = ()  # the steps since the target could last be made, the newest first


def last_advice(hand: Hand) -> Advice:
    """What the latest hint on a hand said."""
    advice = _advice(hand.ranks, hand.target, hand.hinted_from)
    return advice if hand.hints > 1 else advice._replace(next_step=None)


def advice_in_force(hand: Hand, steps: Steps) -> Advice | None:
    """As much of the latest hint as still applies after these steps. It never says more than that hint did."""
    if not hand.hints:
        return None
    advice, asked_after = last_advice(hand), hand.hinted_from
    if steps == asked_after:
        return advice
    if advice.take_back:
        to_undo = tuple(step for step in advice.take_back if step in steps)
        return Advice(take_back=to_undo) if to_undo else None
    newer = [step for step in steps if step not in asked_after]
    if advice.goal and any(is_same_operation(step, advice.goal) for step in newer):
        return None
    if advice.goal and not _had_for(advice.goal, newer) <= Counter(numbers_left(steps, hand.ranks)):
        return None
    return advice._replace(left=(), next_step=None)


def _had_for(goal: Expression, newer: Sequence[Expression]) -> Counter[Number]:
    """The numbers of a goal that its player has had: those that were at hand, and those that they have made since."""
    at_hand = [operand for operand in goal.operands if not operand.sign]
    return Counter(operand.value for operand in goal.operands) & Counter(part.value for part in (*at_hand, *newer))


@lru_cache(maxsize=1024)  # a keypad shows its hint at every tap
def _advice(ranks: Ranks, target: int, steps: Steps) -> Advice:
    first, second = goal(ranks, target), opening(ranks, target)
    if first is None or second is None:
        return Advice()
    if not steps:
        return Advice((), first.step, first.technique, None if second.step == first.step else second.step)
    left = numbers_left(steps, ranks)
    way = finish(left, target, towards=first.step)
    if way is None:
        return Advice(left, take_back=(steps[-1], *_advice(ranks, target, steps[:-1]).take_back))
    last = aim(way)
    at_hand = [step for step in way.steps() if not any(operand.sign for operand in step.operands)]
    step = min(at_hand, key=lambda step: (is_idle(step), step == last))
    return Advice(left, last, next_step=None if step == last else step)
