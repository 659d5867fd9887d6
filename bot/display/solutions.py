"""A solved puzzle, in words."""

from collections.abc import Sequence

from bot.words import Translator
from game.cards import Card, Ranks
from game.expression import Expression, Number, as_printed
from game.solving.difficulty import difficulty, level
from game.solving.techniques import is_idle, last_step, likeliest, technique

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


def listing(solutions: Sequence[Expression], target: int) -> str:
    return "\n".join(f"{solution} = {target}" for solution in solutions)


def block(solutions: Sequence[Expression], target: int) -> str:
    return f"```\n{listing(solutions, target)}\n```"


def heading(say: Translator, numbers: Sequence[int], target: int, count: int, dealt: Sequence[Card] = ()) -> str:
    """The puzzle, how many solutions it has, and its level."""
    hand = " ".join(map(str, dealt or numbers))
    if not count:
        return say("solve.none", hand=hand, target=target)
    grade = say(f"level.{level(difficulty(numbers, target))}")
    return say("solve.heading", hand=hand, target=target, count=count, level=grade)


def worked(say: Translator, hand: Ranks, target: int) -> str:
    """The solution that a person would find, with its technique and its steps."""
    solution = likeliest(hand, target)
    if solution is None:
        return say("game.unsolvable")
    return say("game.solution", answer=f"{solution} = {target}", working=working(say, solution))


def working(say: Translator, solution: Expression) -> str:
    """A solution's technique, and its steps in the order printed. Idle steps are left out: `24 × 1`, and `+ 5 − 5`."""
    printed = as_printed(solution)
    steps, last = list(printed.steps()), last_step(printed)
    useful = [step for step in steps if not is_idle(step) and (step == last or last not in step.steps())] or steps
    name = say(f"technique.{technique(solution)}")
    return say("solve.working", technique=name, steps=say.listed(map(equation, useful)))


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
