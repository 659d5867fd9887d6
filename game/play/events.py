"""What can be done to a match, and what can come of it."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from game.expression import Expression, Number
from game.play.coaching import Advice
from game.play.records import Played, Result
from game.play.state import Hand, Match, Player
from game.reading.verdict import Verdict
from game.solving.sameness import Likeness


class Verb(StrEnum):
    ANSWER = "answer"
    TAP = "tap"  # of the keypad key in `text`
    HINT = "hint"
    UNDO = "undo"  # take back the player's latest step
    SKIP = "skip"
    STOP = "stop"
    SHOW = "show"  # the player asks to see the hand again
    TIMEOUT = "timeout"
    RESUME = "resume"  # show the hand again after an interruption
    CLOSE = "close"  # the match cannot go on, through no fault of its players


@dataclass(frozen=True, slots=True)
class Action:
    verb: Verb
    player: Player
    at: float  # when it was sent, by the clock that the player sees
    hand: int | None = None  # the number of the hand that it is meant for; None is whichever is open
    text: str = ""
    to_others: bool = False  # it was addressed to someone else, so it can cost nothing
    neighbours: tuple[Hand, ...] = ()  # other hands that the player can see, such as other people's
    in_modal: bool = False  # `text` is then all of the player's working, and takes the place of their steps so far
    on_keypad: bool = False  # it was made on a keypad, or opens one
    drawn: str = ""  # for a tap, the taps that lead to the keypad as its player saw it


@dataclass(frozen=True, slots=True)
class Solved:
    player: Player
    seconds: float
    expression: Expression | None  # None for a rightful "none"


@dataclass(frozen=True, slots=True)
class Missed:
    """A hand is over unsolved."""

    hand: Hand
    result: Result
    verdict: Verdict | None = None  # on the wrong answer, if that is what ended it


@dataclass(frozen=True, slots=True)
class Rejected:
    """Not a right answer, but the hand stays open. `quiet` once enough has been said on this hand."""

    player: Player
    verdict: Verdict
    quiet: bool = False


@dataclass(frozen=True, slots=True)
class Stepped:
    """True working, which is remembered."""

    player: Player
    left: tuple[Number, ...]


@dataclass(frozen=True, slots=True)
class Tapped:
    whole_sum: Expression | None  # if the key has used the last card. A right one is still to be given as an answer.


@dataclass(frozen=True, slots=True)
class Undone:
    step: Expression
    left: tuple[Number, ...]


@dataclass(frozen=True, slots=True)
class Late:
    """An answer to the hand before, which costs nothing."""

    player: Player
    quiet: bool = False
    ranks_it: bool = False  # it gives a finished race the second player that it needs to be ranked


@dataclass(frozen=True, slots=True)
class Mistaken:
    """An answer to a neighbour's hand, which costs nothing."""


@dataclass(frozen=True, slots=True)
class Repeated:
    player: Player
    finder: Player
    original: str
    likeness: Likeness


@dataclass(frozen=True, slots=True)
class Several:
    """One message of a hunt that held several right answers."""

    player: Player
    new: tuple[Expression, ...]
    repeated: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Hinted:
    advice: Advice


Event = Solved | Missed | Rejected | Stepped | Tapped | Undone | Late | Mistaken | Repeated | Several | Hinted


def scores(event: Event | None) -> bool:
    return isinstance(event, Solved) or (isinstance(event, Several) and bool(event.new))


class Phase(Enum):
    SAME_HAND = auto()
    NEW_HAND = auto()
    SHOWN_AGAIN = auto()
    WAITING = auto()  # for its player to ask for the next hand
    OVER = auto()


class Ending(StrEnum):
    FINISHED = "finished"
    STOPPED = "stopped"
    IDLE = "idle"
    CLOSED = "closed"


@dataclass(frozen=True, slots=True)
class Outcome:
    match: Match  # the same object, if nothing changed
    event: Event | None = None
    phase: Phase = Phase.SAME_HAND
    played: tuple[Played, ...] = ()  # to be committed with the match
    ending: Ending | None = None
