"""A hand's clock: its states, and the one table of what moves it between them.

What always holds:
- Only a `HandClock` writes its state and its timer. An event that the table does not allow changes nothing.
- A timer is set in `Running` and `Retrying`, and in no other state.
- Every other state waits for something that is sure to be reported: `Showing` for its post to appear or fail,
  `Paused` for the connection, and `Uncapped` for a move or the end of its challenge.
- Deadlines are on the players' clock. The loop's own clock only rings the timer.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

RETRY_SECONDS = 6
GRACE_SECONDS = 0.3  # for an answer sent at the last moment to arrive


@dataclass(frozen=True, slots=True)
class Showing:
    """The hand is on its way to its players."""


@dataclass(frozen=True, slots=True)
class Running:
    deadline: float


@dataclass(frozen=True, slots=True)
class Retrying:
    """Its players may not have been heard, so the hand is to be shown again with a fresh clock."""

    retry_at: float


@dataclass(frozen=True, slots=True)
class Paused:
    """There is no connection to its players."""


@dataclass(frozen=True, slots=True)
class Uncapped:
    """This hand never times out."""


@dataclass(frozen=True, slots=True)
class Ended:
    pass


State = Showing | Running | Retrying | Paused | Uncapped | Ended


class Event(Enum):
    SENT = auto()
    SHOWN = auto()
    EXTENDED = auto()
    DOUBTED = auto()
    DISCONNECTED = auto()
    ENDED = auto()


# For each event: the states in which it counts, and the state to which it leads.
TRANSITIONS: dict[Event, tuple[set[type[State]], Callable[..., State]]] = {
    Event.SENT: ({Running, Retrying, Paused}, Showing),
    Event.SHOWN: ({Showing, Retrying}, Running),
    Event.EXTENDED: ({Running}, Running),
    Event.DOUBTED: ({Showing, Running, Retrying, Paused}, Retrying),
    Event.DISCONNECTED: ({Running, Retrying}, Paused),
    Event.ENDED: ({Showing, Running, Retrying, Paused, Uncapped}, Ended),
}


class HandClock:
    def __init__(self, now: Callable[[], float], ring: Callable[[], None], *, times_out: bool) -> None:
        """`ring` is called when the deadline has passed, or a retry is due."""
        self.state: State = Paused() if times_out else Uncapped()
        self.replies_owed = 0  # while its players are waiting for a reply, they cannot be timed out
        self._now = now
        self._ring = ring
        self._timer: asyncio.TimerHandle | None = None

    @property
    def deadline(self) -> float | None:
        return self.state.deadline if isinstance(self.state, Running) else None

    def await_showing(self) -> None:
        self._move(Event.SENT)

    def start(self, deadline: float) -> None:
        self._move(Event.SHOWN, deadline)

    def extend(self, deadline: float) -> None:
        self._move(Event.EXTENDED, deadline)

    def retry(self, after: float = RETRY_SECONDS) -> None:
        self._move(Event.DOUBTED, self._now() + after)

    def pause(self) -> None:
        self._move(Event.DISCONNECTED)

    def end(self) -> None:
        self._move(Event.ENDED)

    @contextmanager
    def owing_a_reply(self) -> Iterator[None]:
        self.replies_owed += 1
        try:
            yield
        finally:
            self.replies_owed -= 1

    def _move(self, event: Event, *values: float) -> None:
        sources, target = TRANSITIONS[event]
        if type(self.state) not in sources:
            return
        self.state = target(*values)
        if self._timer:
            self._timer.cancel()
        match self.state:
            case Running(deadline):
                self._set_timer(max(deadline - self._now(), 0) + GRACE_SECONDS)
            case Retrying(retry_at):
                self._set_timer(retry_at - self._now())

    def _set_timer(self, seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self._ring)
