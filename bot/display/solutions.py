"""A solved puzzle, in words."""

from collections.abc import Sequence

from bot.words import Translator
from game.cards import Card, Ranks
from game.expression import Expression, Number, as_printed
from game.solving.difficulty import difficulty, level
from game.solving.techniques import likeliest, technique

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


def listing(solutions: Sequence[Expression], target: int) -> str:
    return "\n".join(f"{solution} = {target}" for solution in solutions)


def block(solutions: Sequence[Expression], target: int) -> str:
    return f"```\n{listing(solutions, target)}\n```"


def heading(say: Translator, numbers: Sequence[int], target: int, count: int, dealt: Sequence[Card] = ()) -> str:
    """The puzzle, how many solutions it has, and its level."""
    hand = " ".join(map(str, dealt or numbers))
    if not count:
        return _no_solution(say, hand, len(numbers), target)
    grade = say(f"level.{level(difficulty(numbers, target))}")
    return say("solve.heading", hand=hand, target=target, count=count, level=grade)


def _no_solution(say: Translator, hand: str, size: int, target: int) -> str:
    """A hand that is not four cards may have been mistyped, so its size is pointed out."""
    match size:
        case 2:
            return say("solve.only_two", hand=hand, target=target)
        case 3:
            return say("solve.only_three", hand=hand, target=target)
        case 4:
            return say("solve.none", hand=hand, target=target)
        case _:
            return say("solve.over_four", hand=hand, size=size, target=target)


def worked(say: Translator, hand: Ranks, target: int) -> str:
    """The solution that a person would find, with its technique and its steps."""
    solution = likeliest(hand, target)
    if solution is None:
        return say("game.unsolvable")
    return say("game.solution", answer=f"{solution} = {target}", working=working(say, solution))


def working(say: Translator, solution: Expression) -> str:
    """A solution's technique, and every step in the order printed.

    Even `24 × 1` is shown, because it is the step in which a beginner sees the spare cards used.
    """
    name = say(f"technique.{technique(solution)}")
    return say("solve.working", technique=name, steps=say.listed(map(equation, as_printed(solution).steps())))


def operation(step: Expression) -> str:
    """A step on the values of its two parts: `3 × 8`."""
    left, right = step.operands
    if not left.text:
        return f"−({right.value})"
    return f"{operand(left.value)} {SIGNS[step.sign]} {operand(right.value)}"


def operand(value: Number) -> str:
    """A number as it stands beside a sign: a fraction or a negative number is in brackets."""
    return f"({value})" if value < 0 or value.denominator > 1 else str(value)


def equation(step: Expression) -> str:
    return f"{operation(step)} = {step.value}"
