"""The textbook search, which shares nothing with the solver: pick two numbers, combine them, repeat."""

import ast
import operator
from fractions import Fraction
from itertools import combinations

_OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def every_solution(cards, target=24):
    """Every fully bracketed spelling, negative steps and all, but for the order of a+b and a*b."""

    def search(parts):
        if len(parts) == 1:
            if parts[0][0] == target:
                yield parts[0][1]
            return
        for i, j in combinations(range(len(parts)), 2):
            (a, x), (b, y) = parts[i], parts[j]
            rest = [part for at, part in enumerate(parts) if at not in (i, j)]
            made = [(a + b, f"({x}+{y})"), (a * b, f"({x}*{y})"), (a - b, f"({x}-{y})"), (b - a, f"({y}-{x})")]
            if b:
                made.append((a / b, f"({x}/{y})"))
            if a:
                made.append((b / a, f"({y}/{x})"))
            for part in made:
                yield from search([*rest, part])

    return set(search([(Fraction(card), str(card)) for card in cards]))


def worked_out(text):
    """An expression's numbers and the value of each step, the last one last, by Python's own parser."""
    numbers, steps = [], []

    def value(node):
        if isinstance(node, ast.Constant):
            numbers.append(node.value)
            return Fraction(node.value)
        steps.append(_OPERATIONS[type(node.op)](value(node.left), value(node.right)))
        return steps[-1]

    value(ast.parse(text, mode="eval").body)
    return sorted(numbers), steps
