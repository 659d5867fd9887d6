"""The third layer of reading: tokens become the sums that a message holds.

The grammar, over tokens:

    message = chain, parted from the next by a word, a break, or the space after a stated result
    chain   = side { "=" side }
    side    = sum | sign ...          a leading sign carries on from the last result
    sum     = product { ("+" | "-") product }
    product = factor { ["*" | "/"] factor }     the sign may be left out beside a bracket
    factor  = ["-" | "+"] ( number | "(" sum ")" )

A number is written in digits, as a decimal or mixed number, as a face letter or as a word. An
earlier result may also be written as `-4` or `1/3`, which is then one number and not an operation.
"""

import re
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from game.expression import Expression, Number, calculate, join, negate
from game.reading.tokens import BANG, BREAK, DENIALS, EDGE, FORBIDDEN, NUMBER, REJECTIONS, SIGNS, WORD, Token
from game.reading.verdict import Cause

MAX_NESTING = 20
_RESULT = rf"({NUMBER}|\))=-?{NUMBER}(/{NUMBER})?$"

Side = tuple[Token, ...]


class Chain(NamedTuple):
    """Sums that are said to be equal, or a lone sum."""

    sides: tuple[Side, ...]
    remark: tuple[Token, ...] = ()  # the talk between it and the next chain
    rejected: bool = False  # the player takes it back
    opening: tuple[Token, ...] = ()  # the talk that the message opens with
    left_to_right: bool = False  # read it as a pocket calculator would

    @property
    def carries_on(self) -> bool:
        return self.sides[0][0].kind in SIGNS

    @property
    def is_claim(self) -> bool:
        """Whether it is surely working. A lone sum could be a date or a score."""
        return len(self.sides) > 1 or self.carries_on

    @property
    def states_two_results(self) -> bool:
        """Whether it ends in two different results, as `2*3=6 x 9-5=4 = 24` does."""
        results = {side[0].value for side in self.sides[-2:] if len(side) == 1}
        return len(self.sides) > 2 and len(results) == 2

    def remarks_on(self, value: Number) -> bool:
        """Whether the talk around it names this value: `... is only 19`, or `I got 19 with ...`."""
        talk = self.opening + self.remark
        return any(token.value == value for token in talk if token.value or token.kind == NUMBER)


class Operation(NamedTuple):
    """A sum as it was written: not yet worked out, and not yet matched with cards."""

    left: "Written | None"  # None negates the right
    sign: str
    right: "Written"


Written = Number | Operation


class TypoError(ValueError):
    """The tokens do not follow the grammar."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


def chains(tokens: list[Token]) -> list[Chain]:
    """The chains of a message that hold any arithmetic."""
    found = []
    talk: list[list[Token]] = [[]]  # before the first chain, and then after each
    for run in _runs(tokens):
        sides = _sides(run)
        if any(map(_is_arithmetic, sides)):
            found.append(sides)
            talk.append([])
        else:
            talk[-1] += run
    opening, *remarks = talk
    denied = any(token.text in DENIALS for token in opening)
    working: list[Chain] = []
    for sides, remark in zip(found, remarks, strict=True):
        rejected = any(token.text in REJECTIONS for token in remark) or (denied and not working)
        working.append(Chain(sides, tuple(remark), rejected, tuple(opening)))
    return working


def standing(working: Sequence[Chain]) -> list[Chain]:
    """The chains after the last that is rejected, since a rejection takes back all that led to it."""
    rejected = [at for at, chain in enumerate(working) if chain.rejected]
    return list(working[max(rejected, default=-1) + 1 :])


def numbers_of(side: Side) -> list[Number]:
    return [token.value for token in side if token.kind == NUMBER]


def _runs(tokens: list[Token]) -> list[list[Token]]:
    """The tokens, cut wherever a chain must end. Each word or break is a run of its own."""
    runs: list[list[Token]] = [[]]
    for token, after in pairwise([*tokens, EDGE]):
        run = runs[-1]
        if token.kind == BANG and run and after.kind in (*SIGNS, "=", ")"):
            run.append(token._replace(kind=FORBIDDEN))
        elif token.kind == BREAK and (after.kind == "=" or (token.text == "\n" and _unfinished(run))):
            continue
        elif token.kind in (WORD, BREAK, BANG):
            runs += [[token], []]
        elif token.spaced and _opens_a_sum(token, after) and _ends_in_result(run):
            runs.append([token])
        else:
            run.append(token)
    return [run for run in runs if run]


def _opens_a_sum(token: Token, after: Token) -> bool:
    return token.kind in (NUMBER, "(") or (token.text == "-" and not after.spaced)


def _sides(run: list[Token]) -> tuple[Side, ...]:
    """Cut a run at each `=`. A mere row of numbers is dropped, since it quotes the hand: `2 3 5 9 = ...`."""
    sides = (tuple(side) for equals, side in groupby(run, lambda token: token.kind == "=") if not equals)
    return tuple(side for side in sides if len(side) == 1 or any(token.kind != NUMBER for token in side))


def _is_arithmetic(side: Side) -> bool:
    kinds = [token.kind for token in side]
    return kinds.count(NUMBER) > 1 or (NUMBER in kinds and any(kind in (*SIGNS, FORBIDDEN) for kind in kinds))


def _unfinished(run: list[Token]) -> bool:
    return bool(run) and run[-1].kind in (*SIGNS, "(", "=")


def _ends_in_result(run: list[Token]) -> bool:
    """Whether a run ends in a stated result: `...=4`, `...=-4` or `...=1/3`."""
    ending = "".join(token.kind for token in run[-6:])
    return "=" in ending and re.search(_RESULT, ending) is not None


def parse(side: Side, results: Collection[Number] = (), *, left_to_right: bool = False) -> Written:
    """The sum that a side spells; `results` are the earlier ones that it may name. Raises TypoError."""
    return _Parser(side, results, left_to_right).whole()


def meanings(side: Side, results: Collection[Number], *, left_to_right: bool = False) -> list[Written]:
    """The sums that a side may spell: `1/3` and `-4` name a result, or else are operations. Raises TypoError."""
    as_operations = parse(side, left_to_right=left_to_right)
    signed = {result for result in results if result <= 0 or result.denominator > 1}
    if not signed:
        return [as_operations]
    return list(dict.fromkeys([parse(side, signed, left_to_right=left_to_right), as_operations]))


def carried_on(total: Number, side: Side) -> Side:
    """Put the running total before a side that opens with a sign."""
    return Token(NUMBER, "", value=total), *side


def build(written: Written, leaf: Callable[[Number], Expression]) -> Expression:
    """The sum worked out, with what `leaf` gives for each number. Raises ZeroDivisionError."""
    if not isinstance(written, Operation):
        return leaf(written)
    if written.left is None:
        return negate(build(written.right, leaf))
    return join(build(written.left, leaf), written.sign, build(written.right, leaf))


def value_of(written: Written) -> Number:
    """Work out a sum's exact value. Raises ZeroDivisionError."""
    if not isinstance(written, Operation):
        return written
    if written.left is None:
        return -value_of(written.right)
    return calculate(value_of(written.left), written.sign, value_of(written.right))


def first_number(written: Written) -> Number | None:
    """The number with which a sum opens, unless that is negated."""
    if not isinstance(written, Operation):
        return written
    if written.left is None:
        return None
    return first_number(written.left)


class _Parser:
    def __init__(self, side: Side, results: Collection[Number], left_to_right: bool) -> None:
        self._tokens = side
        self._kinds = [token.kind for token in side] + [BREAK]
        self._results = results
        self._left_to_right = left_to_right
        self._at = 0

    def whole(self) -> Written:
        if FORBIDDEN in self._kinds:
            raise TypoError(Cause.FORBIDDEN)
        if self._kinds.count("(") != self._kinds.count(")"):
            raise TypoError(Cause.BRACKETS)
        written = self._sum(0)
        self._close(BREAK)
        return written

    def _take(self, *kinds: str) -> str | None:
        if (kind := self._kinds[self._at]) not in kinds:
            return None
        self._at += 1
        return kind

    def _close(self, kind: str) -> None:
        if self._take(kind):
            return
        if self._kinds[self._at] == NUMBER:
            raise TypoError(Cause.MISSING_SIGN)
        raise TypoError(Cause.BRACKETS)

    def _sum(self, depth: int) -> Written:
        written = self._product(self._factor(depth), depth)
        while sign := self._take("+", "-"):
            factor = self._factor(depth)
            if self._left_to_right:
                written = self._product(Operation(written, sign, factor), depth)
            else:
                written = Operation(written, sign, self._product(factor, depth))
        return written

    def _product(self, written: Written, depth: int) -> Written:
        while sign := self._product_sign():
            written = Operation(written, sign, self._factor(depth))
        return written

    def _product_sign(self) -> str | None:
        last, following = self._kinds[self._at - 1 : self._at + 1]
        if following == "(" or (last == ")" and following == NUMBER):
            return "*"
        return self._take("*", "/")

    def _factor(self, depth: int) -> Written:
        if depth > MAX_NESTING:
            raise TypoError(Cause.TOO_DEEP)
        negative = self._take("+", "-") == "-"
        written: Written
        if self._take("("):
            written = self._sum(depth + 1)
            self._close(")")
        elif self._take(NUMBER):
            written = self._number(negative)
            if negative and -written in self._results:
                return -written
        else:
            raise TypoError(Cause.MISSING_NUMBER)
        if negative:
            return Operation(None, "-", written)
        return written

    def _number(self, negative: bool) -> Number:
        """The number just taken, or the fraction that it opens, if that names a result."""
        above = self._tokens[self._at - 1].value
        if not self._results or self._kinds[self._at : self._at + 2] != ["/", NUMBER]:
            return above
        below = self._tokens[self._at + 1].value
        if below == 0 or above % below == 0:
            return above
        fraction = Fraction(above, below)
        if (-fraction if negative else fraction) not in self._results:
            return above
        self._at += 2
        return fraction
