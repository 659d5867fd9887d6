import ast
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from math import exp

from bot.display import solutions
from bot.words import Translator
from game import solve
from game.solving.difficulty import effort
from game.solving.sameness import Shapes
from game.solving.search import routes
from game.solving.techniques import likeliest, likeliest_first

PUZZLES = [(hand, 24) for hand in combinations_with_replacement(range(1, 14), 4)]
PUZZLES += [((1, 2, 3, 4, 5), 24), ((2, 2, 3, 5, 7), 6), ((1, 1, 6, 6, 11), 24), ((1, 2, 3, 4, 6, 12), 100)]
SIGNS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷"}


def every_step(text):
    """The steps, in the order in which Python reads a sum."""
    steps = []

    def value(node):
        if isinstance(node, ast.Constant):
            return Fraction(node.value)
        a, sign, b = value(node.left), SIGNS[type(node.op)], value(node.right)
        result = {"+": a + b, "−": a - b, "×": a * b, "÷": b and a / b}[sign]
        steps.append(f"{a} {sign} {b} = {result}")
        return result

    value(ast.parse(text, mode="eval").body)
    return steps


def test_each_solution_is_listed_once_and_the_first_is_worked_in_full_as_it_is_printed():
    shapes = Shapes()
    for hand, target in PUZZLES:
        listed = likeliest_first(hand, target)
        assert sorted(map(shapes.of, listed)) == sorted(map(shapes.of, solve(hand, target)))
        if listed:
            assert listed[0] == likeliest(hand, target)
            steps = solutions.working(Translator(), listed[0]).splitlines()[1]
            assert re.sub("[()]", "", steps).split(", ") == every_step(listed[0].text)


def test_the_solution_shown_after_a_miss_is_one_line_unless_it_teaches():
    say, hand = Translator(markdown=True), (3, 8, 12, 13)
    assert solutions.worked(say, hand, 24) == "One way: 3 × 8 × (13 − 12)"
    assert solutions.worked(say, hand, 24, teaches=True).endswith("3 × 8 = 24, 13 − 12 = 1, 24 × 1 = 24")
    assert solutions.worked(Translator(), hand, 24).endswith("3 × 8 = 24, 13 − 12 = 1, 24 × 1 = 24")


def test_solutions_are_listed_from_the_easiest_to_find_and_those_with_fractions_last():
    shapes = Shapes()
    for hand, target in PUZZLES[:-1:7]:
        listed, ease = likeliest_first(hand, target), Counter()
        for route in routes(hand, target):
            ease[shapes.of(route)] += 0 if route.fractional else exp(-effort(route))
        eases = [ease[shapes.of(solution)] for solution in listed]
        assert eases == sorted(eases, reverse=True)


def test_a_fraction_or_a_negative_number_beside_a_sign_is_in_brackets():
    assert [solutions.operand(value) for value in (4, -4, Fraction(8, 3), 0)] == ["4", "(−4)", "(8/3)", "0"]
