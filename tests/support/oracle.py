"""Sums made up at random, and a check of answers, that share no code with the reader."""

import ast
import operator
from fractions import Fraction
from typing import NamedTuple

from hypothesis import assume
from hypothesis import strategies as st

from game import solve

HANDS = st.lists(st.integers(1, 13), min_size=4, max_size=4)
SOLVABLE = HANDS.filter(solve)
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
NODES = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


class Made(NamedTuple):
    value: Fraction
    text: str  # with every bracket
    cards: list
    steps: list


def step(left, sign, right, value):
    left, right = (f"({number})" if number < 0 or number % 1 else number for number in (left, right))
    return f"{left}{sign}{right}={value}"


def steps_of(solution):
    return [step(s.operands[0].value, s.sign, s.operands[1].value, s.value) for s in solution.steps()]


@st.composite
def sums(draw, cards):
    """Any sum of all of these cards."""
    if len(cards) == 1:
        return Made(Fraction(cards[0]), str(cards[0]), cards, [])
    cut = draw(st.integers(1, len(cards) - 1))
    left, sign, right = draw(sums(cards[:cut])), draw(st.sampled_from("+-*/")), draw(sums(cards[cut:]))
    assume(sign != "/" or right.value != 0)
    value = OPERATIONS[sign](left.value, right.value)
    steps = [*left.steps, *right.steps, step(left.value, sign, right.value, value)]
    return Made(value, f"({left.text}{sign}{right.text})", cards, steps)


def worked_out(expression):
    """The value and the sorted cards of a printed expression, as Python reads it."""
    tree = ast.parse(str(expression), mode="eval").body

    def value(node):
        if isinstance(node, ast.Constant):
            return Fraction(node.value)
        if isinstance(node, ast.UnaryOp):
            return -value(node.operand)
        return OPERATIONS[NODES[type(node.op)]](value(node.left), value(node.right))

    return value(tree), sorted(node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
