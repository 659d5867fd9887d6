"""What can be done to a match, and what can come of it."""

from dataclasses import dataclass
from enum import StrEnum

from game.cards import Card
from game.expression import Expression
from game.reading.verdict import Verdict
from game.solving.sameness import Likeness


@dataclass(frozen=True)
class Player:
    id: int
    name: str


class Verb(StrEnum):
    ANSWER = "answer"
    HINT = "hint"
    SKIP = "skip"
    STOP = "stop"
    TIMEOUT = "timeout"
    RESUME = "resume"  # show the hand again, with a fresh clock
    CLOSE = "close"  # the match cannot go on, through no fault of its players


@dataclass(frozen=True, slots=True)
class Action:
    verb: Verb
    player: Player
    hand: int | None = None  # the number of the hand that it is meant for; None is whichever is open
    text: str = ""
    early: bool = False  # it was sent before the open hand appeared, so it can cost nothing


class Ending(StrEnum):
    FINISHED = "finished"
    STOPPED = "stopped"
    IDLE = "idle"
    CLOSED = "closed"


@dataclass(frozen=True, slots=True)
class Dealt:
    """The match's hand is to be shown, and its clock starts when it has been."""

    again: bool = False


@dataclass(frozen=True, slots=True)
class Solved:
    player: Player
    seconds: float
    expression: Expression | None  # None for a rightful "none"


@dataclass(frozen=True, slots=True)
class Missed:
    """A hand is over unsolved, by a wrong answer's verdict or by another action."""

    cards: tuple[Card, ...]
    why: Verdict | Verb


@dataclass(frozen=True, slots=True)
class Rejected:
    """Not a right answer, but the hand stays open. `quiet` once enough has been said on this hand."""

    player: Player
    verdict: Verdict
    quiet: bool = False


@dataclass(frozen=True, slots=True)
class Late:
    """An answer to the hand before, which costs nothing."""

    player: Player
    quiet: bool = False


@dataclass(frozen=True, slots=True)
class Repeated:
    player: Player
    finder: Player
    original: str
    likeness: Likeness


@dataclass(frozen=True, slots=True)
class Hinted:
    step: Expression | None  # None for a hand with no solution
    last: bool


@dataclass(frozen=True, slots=True)
class Refused:
    """Nothing changed. `cause` names the sentence that says why."""

    cause: str


@dataclass(frozen=True, slots=True)
class Ended:
    how: Ending


Event = Dealt | Solved | Missed | Rejected | Late | Repeated | Hinted | Refused | Ended
