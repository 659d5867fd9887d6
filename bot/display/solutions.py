"""A solved puzzle, in words."""

from collections.abc import Sequence

from bot.words import Translator
from game.cards import Ranks
from game.expression import Expression, Number, as_printed
from game.solving.difficulty import difficulty, level
from game.solving.techniques import likeliest, technique

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


def listing(solutions: Sequence[Expression], target: int) -> str:
    return "\n".join(f"{solution} = {target}" for solution in solutions)


def quoted(tr: Translator, solutions: Sequence[Expression]) -> str:
    """List solutions in a quote, with the first in bold. An empty line ends the quote in any renderer."""
    first, *others = map(tr.sum, solutions)
    return "".join(f"> {line}\n" for line in (f"**{first}**", *others))


def heading(tr: Translator, numbers: Sequence[int], target: int, count: int, shown: Sequence[object] = ()) -> str:
    """The puzzle, how many solutions it has, and its level. `shown` is what to call each number."""
    hand = " ".join(map(str, shown or numbers))
    if not count:
        return _no_solution(tr, hand, len(numbers), target)
    grade = tr(f"level.{level(difficulty(numbers, target))}")
    key = "solve.title" if tr.markdown else "solve.heading"
    return tr(key, hand=hand, target=target, count=count, level=grade)


def _no_solution(tr: Translator, hand: str, size: int, target: int) -> str:
    """Say that there is no solution, and point out a size other than four, which may have been mistyped."""
    match size:
        case 2:
            return tr("solve.only_two", hand=hand, target=target)
        case 3:
            return tr("solve.only_three", hand=hand, target=target)
        case 4:
            return tr("solve.none", hand=hand, target=target)
        case _:
            return tr("solve.over_four", hand=hand, size=size, target=target)


def worked(tr: Translator, hand: Ranks, target: int, *, teaches: bool = False) -> str:
    """The solution that a person would find. To teach it, and in the terminal, its technique and steps follow."""
    solution = likeliest(hand, target)
    if solution is None:
        return tr("game.unsolvable")
    line = tr("game.solution", answer=tr.sum(solution))
    return f"{line}\n{working(tr, solution)}" if teaches or not tr.markdown else line


def working(tr: Translator, solution: Expression, *, has_others: bool = False) -> str:
    """Write a solution's technique, and every step in the order printed.

    Even `24 × 1` is shown, because it is the step in which a beginner sees the spare cards used.
    """
    steps, kind = tr.listed(map(equation, as_printed(solution).steps())), technique(solution)
    if has_others:
        return tr(f"first.{kind}", steps=steps)
    return tr("solve.working", technique=tr(f"technique.{kind}"), steps=steps)


def operation(step: Expression) -> str:
    """A step on the values of its two parts: `3 × 8`."""
    left, right = step.operands
    if not left.text:
        return f"−({value(right.value)})"
    return f"{operand(left.value)} {SIGNS[step.sign]} {operand(right.value)}"


def value(number: Number) -> str:
    return str(number).replace("-", SIGNS["-"])


def operand(number: Number) -> str:
    """A number as it stands beside a sign: a fraction or a negative number is in brackets."""
    return f"({value(number)})" if number < 0 or number.denominator > 1 else str(number)


def equation(step: Expression) -> str:
    return f"{operation(step)} = {value(step.value)}"
