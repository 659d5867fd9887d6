"""What the judge says of a message."""

from dataclasses import dataclass
from enum import StrEnum

from game.expression import Expression, Number


class Kind(StrEnum):
    CORRECT = "correct"
    WRONG_VALUE = "wrong_value"
    WRONG_CARDS = "wrong_cards"
    UNREADABLE = "unreadable"
    CHATTER = "chatter"


class Cause(StrEnum):
    """Why a message is not a right answer."""

    MISSES = "misses"
    FALSE_STEP = "false_step"
    ZERO_DIVISION = "zero_division"
    NEEDS_BRACKETS = "needs_brackets"  # right only if it is grouped in another way that people read it
    SOLVABLE = "solvable"  # "none", for a hand that has a solution
    NOT_A_CARD = "not_a_card"
    OVERUSED = "overused"
    UNUSED = "unused"
    NOT_JOINED = "not_joined"
    ROUNDED = "rounded"
    BRACKETS = "brackets"
    FORBIDDEN = "forbidden"
    MISSING_NUMBER = "missing_number"
    MISSING_SIGN = "missing_sign"
    TOO_LONG = "too_long"
    TOO_DEEP = "too_deep"

    @property
    def kind(self) -> Kind:
        if self in (Cause.MISSES, Cause.FALSE_STEP, Cause.ZERO_DIVISION, Cause.NEEDS_BRACKETS, Cause.SOLVABLE):
            return Kind.WRONG_VALUE
        if self in (Cause.NOT_A_CARD, Cause.OVERUSED, Cause.UNUSED, Cause.NOT_JOINED):
            return Kind.WRONG_CARDS
        return Kind.UNREADABLE


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a message is, and what follows from it. It is true only if the message is a right answer."""

    kind: Kind
    cause: Cause | None = None
    numbers: tuple[Number, ...] = ()  # the value made, the cards at fault, or a false step's true and claimed values
    expression: Expression | None = None  # the answer as one sum, or the false step
    costs_life: bool = False  # by the rule in cost.py
    kept: tuple[Expression, ...] = ()  # the next message's `earlier`; empty if this one adds nothing
    left: tuple[Number, ...] = ()  # after true, unfinished working: the numbers still to be joined

    def __bool__(self) -> bool:
        return self.correct

    @property
    def correct(self) -> bool:
        return self.kind is Kind.CORRECT

    @property
    def fits(self) -> bool:
        """Whether the message, right or not, is made of the hand's cards."""
        return self.kind in (Kind.CORRECT, Kind.WRONG_VALUE)

    @property
    def wrong(self) -> bool:
        return self.kind in (Kind.WRONG_VALUE, Kind.WRONG_CARDS)


CHATTER = Verdict(Kind.CHATTER)


def fault(cause: Cause, *numbers: Number, expression: Expression | None = None) -> Verdict:
    """A verdict that is not right. A false "none" always costs a life; `cost.py` decides for the rest."""
    return Verdict(cause.kind, cause, numbers, expression, costs_life=cause is Cause.SOLVABLE)
