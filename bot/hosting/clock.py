"""A hand's clock: its states, and the one table of what moves it between them.

What always holds:
- Only a `HandClock` writes its state and its timer. An event that the table does not allow changes nothing.
- A timer is set in `Running` and `Retrying`, and in no other state.
- Every other state waits for something that is sure to be reported: `Showing` for its post to appear or fail,
  `Paused` for the connection, and `Uncapped` for a move or the end of its challenge.
- From a doubt or a lost connection until `note_heard`, time is unheard, and is taken off the hand's seconds.
- Deadlines are on the players' clock. The loop's own clock only rings the timer.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

RETRY_SECONDS = 6
GRACE_SECONDS = 1
ARRIVAL_SECONDS = 0.3  # for a move that was sent at the last moment to arrive


@dataclass(frozen=True, slots=True)
class Showing:
    """The hand is on its way to its players."""


@dataclass(frozen=True, slots=True)
class Running:
    deadline: float

    @property
    def cutoff(self) -> int:
        """The latest time stamp of a move that counts. A deadline is shown in whole seconds."""
        return round(self.deadline) + GRACE_SECONDS


@dataclass(frozen=True, slots=True)
class Retrying:
    """Its players may not have been heard, so the hand is to be shown again with a fresh clock."""

    retry_at: float


@dataclass(frozen=True, slots=True)
class Paused:
    """There is no connection to its players."""


@dataclass(frozen=True, slots=True)
class Uncapped:
    """The hand is shown and its players are heard, but it never times out."""


@dataclass(frozen=True, slots=True)
class Ended:
    pass


State = Showing | Running | Retrying | Paused | Uncapped | Ended


class Event(Enum):
    SENT = auto()
    SHOWN = auto()
    SHOWN_WITHOUT_DEADLINE = auto()
    EXTENDED = auto()
    DOUBTED = auto()
    DISCONNECTED = auto()
    ENDED = auto()


# For each event: the states in which it counts, and the state to which it leads.
TRANSITIONS: dict[Event, tuple[set[type[State]], Callable[..., State]]] = {
    Event.SENT: ({Running, Retrying, Paused, Uncapped}, Showing),
    Event.SHOWN: ({Showing, Retrying}, Running),
    Event.SHOWN_WITHOUT_DEADLINE: ({Showing, Retrying}, Uncapped),
    Event.EXTENDED: ({Running}, Running),
    Event.DOUBTED: ({Showing, Running, Retrying, Paused, Uncapped}, Retrying),
    Event.DISCONNECTED: ({Running, Retrying, Uncapped}, Paused),
    Event.ENDED: ({Showing, Running, Retrying, Paused, Uncapped}, Ended),
}


class HandClock:
    def __init__(self, now: Callable[[], float], ring: Callable[[], None], paused_since: float) -> None:
        """`ring` is called when the deadline has passed, or a retry is due."""
        self.state: State = Paused()
        self.replies_owed = 0  # while its players are waiting for a reply, they cannot be timed out
        self._now = now
        self._ring = ring
        self._timer: asyncio.TimerHandle | None = None
        self._heard_at = paused_since
        self._unheard_since: float | None = paused_since

    @property
    def deadline(self) -> float | None:
        return self.state.deadline if isinstance(self.state, Running) else None

    @property
    def cutoff(self) -> float | None:
        return self.state.cutoff if isinstance(self.state, Running) else None

    def take_unheard(self, until: float) -> float:
        """The seconds up to this moment in which its players may not have been heard. Each is given once."""
        if self._unheard_since is None or until < self._unheard_since:
            return 0
        seconds, self._unheard_since = until - self._unheard_since, until
        return seconds

    def note_heard(self) -> None:
        self._heard_at, self._unheard_since = self._now(), None

    def await_showing(self) -> None:
        self._move(Event.SENT)

    def start(self, deadline: float | None) -> None:
        self.note_heard()
        if deadline is None:
            self._move(Event.SHOWN_WITHOUT_DEADLINE)
        else:
            self._move(Event.SHOWN, deadline)

    def extend(self, deadline: float) -> None:
        self._move(Event.EXTENDED, deadline)

    def doubt(self, since: float = 0) -> None:
        """Its players may have gone unheard since a moment or, where that is unknown, since they were last heard."""
        self._note_unheard(since)
        self.retry_in(RETRY_SECONDS)

    def retry_in(self, seconds: float) -> None:
        self._move(Event.DOUBTED, self._now() + seconds)

    def pause(self, since: float) -> None:
        self._note_unheard(since)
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

    def _note_unheard(self, since: float) -> None:
        if self._unheard_since is None:
            self._unheard_since = max(since, self._heard_at)

    def _move(self, event: Event, *values: float) -> None:
        sources, target = TRANSITIONS[event]
        if type(self.state) not in sources:
            return
        self.state = target(*values)
        if self._timer:
            self._timer.cancel()
        match self.state:
            case Running(cutoff=cutoff):
                self._set_timer(max(cutoff - self._now(), 0) + ARRIVAL_SECONDS)
            case Retrying(retry_at):
                self._set_timer(retry_at - self._now())

    def _set_timer(self, seconds: float) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self._ring)
