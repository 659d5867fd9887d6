"""A solved puzzle, in words."""

from collections.abc import Sequence

from bot.words import Voice
from game.cards import Card
from game.expression import Expression
from game.solving.difficulty import difficulty, level


def listing(solutions: Sequence[Expression], target: int) -> str:
    return "\n".join(f"{solution} = {target}" for solution in solutions)


def block(solutions: Sequence[Expression], target: int) -> str:
    return f"```\n{listing(solutions, target)}\n```"


def heading(say: Voice, numbers: Sequence[int], target: int, count: int, dealt: Sequence[Card] = ()) -> str:
    """The puzzle, how many solutions it has, and its level."""
    hand = " ".join(map(str, dealt or numbers))
    if not count:
        return say("solve.none", hand=hand, target=target)
    grade = say(f"level.{level(difficulty(numbers, target))}")
    return say("solve.heading", hand=hand, target=target, count=count, level=grade)
