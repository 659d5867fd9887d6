"""The third layer of reading: tokens become the sums that a message holds.

The grammar, over tokens:

    message = chain, parted from the next by a word, a break, or the space after a stated result
    chain   = side { "=" side }
    side    = sum | sign ...          a leading sign carries on from the last result
    sum     = product { ("+" | "-") product }
    product = factor { ["*" | "/"] factor }     the sign may be left out beside a bracket
    factor  = ["-" | "+"] ( number | "(" sum ")" )

A number is written in digits, as a decimal, as a face letter or as a word. An earlier result may
also be written as `-4` or `1/3`, which is then one number and not an operation.
"""

import re
from collections.abc import Collection
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from game.expression import Number
from game.reading.tokens import BANG, BREAK, FORBIDDEN, NUMBER, SIGNS, WORD, Token
from game.reading.verdict import Cause

MAX_NESTING = 20

Side = tuple[Token, ...]
Chain = tuple[Side, ...]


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
    runs: list[list[Token]] = [[]]
    for at, token in enumerate(tokens):
        run = runs[-1]
        after = tokens[at + 1] if at + 1 < len(tokens) else Token(BREAK, "")
        following, negative = after.kind, token.text == "-" and not after.spaced
        if token.kind == BANG and run and following in (*SIGNS, "=", ")"):
            run.append(token._replace(kind=FORBIDDEN))
        elif token.kind == BREAK and (following == "=" or (token.text == "\n" and _unfinished(run))):
            continue
        elif token.kind in (WORD, BREAK, BANG):
            runs.append([])
        elif token.spaced and (token.kind in (NUMBER, "(") or negative) and _ends_in_result(run):
            runs.append([token])
        else:
            run.append(token)
    return [chain for chain in map(_sides, runs) if any(map(_is_arithmetic, chain))]


def _sides(run: list[Token]) -> Chain:
    """Numbers merely in a row are not a side: they quote the hand, as in `2 3 5 9 = ...`."""
    sides = (tuple(side) for equals, side in groupby(run, lambda token: token.kind == "=") if not equals)
    return tuple(side for side in sides if len(side) == 1 or any(token.kind != NUMBER for token in side))


def _is_arithmetic(side: Side) -> bool:
    kinds = [token.kind for token in side]
    return kinds.count(NUMBER) > 1 or (NUMBER in kinds and any(kind in (*SIGNS, FORBIDDEN) for kind in kinds))


def _unfinished(run: list[Token]) -> bool:
    return bool(run) and run[-1].kind in (*SIGNS, "(", "=")


def _ends_in_result(run: list[Token]) -> bool:
    ending = "".join(token.kind[0] for token in run[-6:])
    return re.search(r"[n)]=-?n(/n)?$", ending) is not None


def parse(side: Side, results: Collection[Number] = ()) -> Written:
    """The sum that a side spells; `results` are the earlier ones that it may name. Raises TypoError."""
    return _Parser(side, results).whole()


class _Parser:
    def __init__(self, side: Side, results: Collection[Number]) -> None:
        self._tokens = side
        self._kinds = [token.kind for token in side] + [BREAK]
        self._results = results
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
        if not self._take(kind):
            raise TypoError(Cause.MISSING_SIGN if self._kinds[self._at] == NUMBER else Cause.BRACKETS)

    def _sum(self, depth: int) -> Written:
        written = self._product(depth)
        while sign := self._take("+", "-"):
            written = Operation(written, sign, self._product(depth))
        return written

    def _product(self, depth: int) -> Written:
        written = self._factor(depth)
        while (sign := self._take("*", "/")) or self._implied():
            written = Operation(written, sign or "*", self._factor(depth))
        return written

    def _implied(self) -> bool:
        last, following = self._kinds[self._at - 1 : self._at + 1]
        return following == "(" or (last == ")" and following == NUMBER)

    def _factor(self, depth: int) -> Written:
        if depth > MAX_NESTING:
            raise TypoError(Cause.TOO_DEEP)
        polarity = -1 if self._take("+", "-") == "-" else 1
        written: Written
        if self._take("("):
            written = self._sum(depth + 1)
            self._close(")")
        elif self._take(NUMBER):
            written = self._tokens[self._at - 1].value
            if self._kinds[self._at : self._at + 2] == ["/", NUMBER] and (below := self._tokens[self._at + 1].value):
                fraction = Fraction(written, below)
                if fraction.denominator > 1 and polarity * fraction in self._results:
                    self._at += 2
                    written = fraction
            if polarity * written in self._results:
                return polarity * written
        else:
            raise TypoError(Cause.MISSING_NUMBER)
        return written if polarity > 0 else Operation(None, "-", written)
