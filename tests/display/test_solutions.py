import ast
import re
from fractions import Fraction
from itertools import combinations_with_replacement

from bot.display import solutions
from bot.words import Translator
from game import solve
from game.solving.sameness import Shapes
from game.solving.techniques import likeliest, likeliest_first

PUZZLES = [(hand, 24) for hand in combinations_with_replacement(range(1, 14), 4)]
PUZZLES += [((1, 2, 3, 4, 5), 24), ((2, 2, 3, 5, 7), 6), ((1, 1, 6, 6, 11), 24), ((1, 2, 3, 4, 6, 12), 100)]
SIGNS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷"}


def useful_steps(text):
    """The steps that change a number, in the order in which Python reads a sum."""
    steps = []

    def value(node):
        if isinstance(node, ast.Constant):
            return Fraction(node.value)
        a, sign, b = value(node.left), SIGNS[type(node.op)], value(node.right)
        result = {"+": a + b, "−": a - b, "×": a * b, "÷": b and a / b}[sign]
        if (sign, b) not in [("+", 0), ("−", 0), ("×", 1), ("÷", 1)] and (a, sign) not in [(0, "+"), (1, "×")]:
            steps.append(f"{a} {sign} {b} = {result}")
        return result

    value(ast.parse(text, mode="eval").body)
    return steps


def test_each_solution_is_listed_once_and_the_first_is_worked_as_it_is_printed():
    shapes = Shapes()
    for hand, target in PUZZLES:
        listed = likeliest_first(hand, target)
        assert sorted(map(shapes.of, listed)) == sorted(map(shapes.of, solve(hand, target)))
        if listed:
            assert listed[0] == likeliest(hand, target)
            steps = solutions.working(Translator(), listed[0]).partition(": ")[2]
            shown, useful = re.sub("[()]", "", steps).split(", "), useful_steps(listed[0].text)
            reaching = [at for at, step in enumerate(useful) if step.endswith(f"= {target}")]
            if len(reaching) < 2:
                assert shown == useful
            else:  # what follows the first may only cancel out, as in 24 + 1 − 1
                assert shown[: reaching[0] + 1] == useful[: reaching[0] + 1] and set(shown) <= set(useful)


def test_a_solution_with_only_idle_steps_still_shows_them():
    assert solutions.worked(Translator(), (1, 24), 24).endswith("24 × 1 = 24")


def test_a_fraction_or_a_negative_number_beside_a_sign_is_in_brackets():
    assert [solutions.operand(value) for value in (4, -4, Fraction(8, 3), 0)] == ["4", "(-4)", "(8/3)", "0"]
