"""The arithmetic tree: its exact value and how it prints."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

Number = int | Fraction

# The family of each sign: the sign that leads a sum, or a product. A lone number has none.
FAMILY = {"+": "+", "-": "+", "*": "*", "/": "*", "": ""}


class Expression(NamedTuple):
    """A number, or two expressions joined by a sign. `str()` has no needless bracket."""

    value: Number
    text: str
    sign: str = ""
    operands: tuple["Expression", ...] = ()

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.text} = {self.value}>"

    @property
    def fractional(self) -> bool:
        """Whether any step gives a fraction."""
        return "/" in self.text and (self.value.denominator > 1 or any(o.fractional for o in self.operands))

    def steps(self) -> Iterator["Expression"]:
        """Every operation, in the order in which a person would work them out."""
        for operand in self.operands:
            yield from operand.steps()
        if self.operands:
            yield self


# `-x` is stored as this unprinted zero minus x, so that the tree needs no second kind of node.
_NOTHING = Expression(0, "")


def number(value: Number) -> Expression:
    return Expression(value, str(value))


def negate(operand: Expression) -> Expression:
    return join(_NOTHING, "-", operand)


def calculate(left: Number, sign: str, right: Number) -> Number:
    """The exact result. Raises ZeroDivisionError."""
    if sign == "+":
        return left + right
    if sign == "-":
        return left - right
    if sign == "*":
        return left * right
    return Fraction(left, right) if left % right else left // right


def join(left: Expression, sign: str, right: Expression, value: Number | None = None) -> Expression:
    """Build `left sign right`. A caller that already knows the value can pass it."""
    if value is None:
        value = calculate(left.value, sign, right.value)
    left_family, right_family = FAMILY[left.sign], FAMILY[right.sign]
    before, after = left.text, right.text
    if left_family == "+" and sign in "*/":
        before = f"({before})"
    if (right_family == "+" and sign != "+") or (right_family == "*" and sign == "/"):
        after = f"({after})"
    return Expression(value, before + sign + after, sign, (left, right))


def as_printed(expression: Expression) -> Expression:
    """The same text, grouped as it is read. `11+1+(6+6)` prints as `11+1+6+6`, whose steps go from left to right."""
    if not expression.sign:
        return expression
    left, right = map(as_printed, expression.operands)
    if FAMILY[right.sign] != expression.sign:  # the right part is one step, or is printed in brackets
        return join(left, expression.sign, right)
    rest, last = right.operands
    return join(as_printed(join(left, expression.sign, rest)), right.sign, last)
