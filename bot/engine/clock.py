"""A hand's clock: its states, and the table of transitions between them.

What always holds:
- Only a `HandClock` writes its state and its timer. A trigger that `TRANSITIONS` does not allow changes nothing.
- A timer is set in `Running` and `Retrying`, and in no other state. Only `Running` can have a warning, and one at most.
- Every other state waits for something that is sure to be reported: `Showing` for its post to appear or fail,
  `Paused` for the connection, and `Uncapped` for a move or the end of its challenge.
- From `suspend` or a lost connection until `note_heard`, time is unheard, and is taken off the hand's seconds.
- Deadlines are on the players' clock. The loop's own clock only runs the timer.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

RETRY_SECONDS = 6
GRACE_SECONDS = 1
ARRIVAL_SECONDS = 0.3  # for a move that was sent at the last moment to arrive


@dataclass(frozen=True, slots=True)
class Showing:
    """The hand is being sent, and its players cannot see it yet."""


@dataclass(frozen=True, slots=True)
class Running:
    """The hand is shown, and times out at its deadline."""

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
    """The game is over, or the bot is stopping."""


State = Showing | Running | Retrying | Paused | Uncapped | Ended


class Trigger(Enum):
    SENT = auto()
    SHOWN = auto()
    SHOWN_WITHOUT_DEADLINE = auto()
    EXTENDED = auto()
    SUSPENDED = auto()
    DISCONNECTED = auto()
    ENDED = auto()


# For each trigger: the states in which it counts, and the state to which it leads.
TRANSITIONS: dict[Trigger, tuple[set[type[State]], Callable[..., State]]] = {
    Trigger.SENT: ({Running, Retrying, Paused, Uncapped}, Showing),
    Trigger.SHOWN: ({Showing, Retrying}, Running),
    Trigger.SHOWN_WITHOUT_DEADLINE: ({Showing, Retrying}, Uncapped),
    Trigger.EXTENDED: ({Running}, Running),
    Trigger.SUSPENDED: ({Showing, Running, Retrying, Paused, Uncapped}, Retrying),
    Trigger.DISCONNECTED: ({Running, Retrying, Uncapped}, Paused),
    Trigger.ENDED: ({Showing, Running, Retrying, Paused, Uncapped}, Ended),
}


class TimeWarning(NamedTuple):
    seconds: int  # before the deadline
    give: Callable[[int], None]  # is called with the seconds that are left, unless the clock has stopped by then


class HandClock:
    def __init__(self, now: Callable[[], float], on_due: Callable[[], None], paused_since: float) -> None:
        """Make a paused clock. `on_due` is called when the deadline has passed, or a retry is due."""
        self.state: State = Paused()
        self.replies_owed = 0  # while its players are waiting for a reply, they cannot be timed out
        self.warned: int | None = None  # the seconds left that this run of the clock has been warned of
        self._now = now
        self._on_due = on_due
        self._timers: list[asyncio.TimerHandle] = []
        self._warning: TimeWarning | None = None  # one that is still to be given
        self._heard_at = paused_since
        self._unheard_since: float | None = paused_since

    @property
    def deadline(self) -> float | None:
        return self.state.deadline if isinstance(self.state, Running) else None

    @property
    def cutoff(self) -> float | None:
        return self.state.cutoff if isinstance(self.state, Running) else None

    def take_unheard(self, until: float) -> float:
        """Return the seconds, up to a moment, in which its players may not have been heard. None is counted twice."""
        if self._unheard_since is None or until < self._unheard_since:
            return 0
        seconds, self._unheard_since = until - self._unheard_since, until
        return seconds

    def note_heard(self) -> None:
        self._heard_at, self._unheard_since = self._now(), None

    def await_showing(self) -> None:
        self._move(Trigger.SENT)

    def start(self, deadline: float | None, warning: TimeWarning | None = None) -> None:
        self.note_heard()
        if deadline is None:
            self._move(Trigger.SHOWN_WITHOUT_DEADLINE)
        else:
            self._move(Trigger.SHOWN, deadline, warning=warning)

    def look_again(self) -> None:
        """Call `on_due` again in a moment, for a deadline that has passed but cannot be acted on yet."""
        self._set_timers()

    def extend(self, deadline: float) -> None:
        self._move(Trigger.EXTENDED, deadline)

    def suspend(self, since: float = 0) -> None:
        """Stop the clock, as its players may have gone unheard since a moment, or else since they were last heard."""
        self._note_unheard(since)
        self.retry_in(RETRY_SECONDS)

    def retry_in(self, seconds: float) -> None:
        self._move(Trigger.SUSPENDED, self._now() + seconds)

    def pause(self, since: float) -> None:
        self._note_unheard(since)
        self._move(Trigger.DISCONNECTED)

    def end(self) -> None:
        self._move(Trigger.ENDED)

    @contextmanager
    def defer_timeout(self) -> Iterator[None]:
        self.replies_owed += 1
        try:
            yield
        finally:
            self.replies_owed -= 1

    def _note_unheard(self, since: float) -> None:
        if self._unheard_since is None:
            self._unheard_since = max(since, self._heard_at)

    def _move(self, trigger: Trigger, *values: float, warning: TimeWarning | None = None) -> None:
        sources, target = TRANSITIONS[trigger]
        if type(self.state) not in sources:
            return
        self.state = target(*values)
        if trigger is not Trigger.EXTENDED:
            self._warning, self.warned = warning, None
        self._set_timers()

    def _set_timers(self) -> None:
        for timer in self._timers:
            timer.cancel()
        self._timers.clear()
        match self.state:
            case Running(deadline, cutoff=cutoff):
                self._call_in(max(cutoff - self._now(), 0) + ARRIVAL_SECONDS, self._on_due)
                if self._warning:
                    warn = partial(self._warn, self._warning, deadline)
                    self._call_in(deadline - self._warning.seconds - self._now(), warn)
            case Retrying(retry_at):
                self._call_in(retry_at - self._now(), self._on_due)

    def _call_in(self, seconds: float, callback: Callable[[], None]) -> None:
        self._timers.append(asyncio.get_running_loop().call_later(seconds, callback))

    def _warn(self, warning: TimeWarning, deadline: float) -> None:
        """Give the warning, for the seconds that are really left, since a timer fires late after a sleep."""
        self._warning = None
        seconds = min(warning.seconds, round(deadline - self._now()))
        if seconds > 0:
            self.warned = seconds
            warning.give(seconds)
