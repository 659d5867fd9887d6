"""One open match, and what its presenter is told of it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol

from bot.engine.clock import HandClock
from bot.engine.summary import Summary
from bot.place import Place
from game.play.events import Outcome, Phase
from game.play.rules import Clock
from game.play.state import Match

PROMPT_SECONDS = 1.5  # a remark that comes later than this has kept its player waiting


@dataclass(eq=False)
class ActiveGame:
    id: str
    place: Place
    match: Match
    touched: float  # when it was last played
    clock: HandClock
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)  # held by a move until the hand that it deals is shown
    saving: asyncio.Lock = field(default_factory=asyncio.Lock)  # held to change `match`, and never across a post

    @property
    def guild_id(self) -> int | None:
        return self.place.scope_id if self.place.in_guild else None


@dataclass(slots=True)
class GameUpdate:
    """What has just happened in a game."""

    game: ActiveGame
    outcome: Outcome
    at: float  # when the action behind it was sent
    due: float | None = None  # the deadline until now; None if the clock starts when this is shown
    summary: Summary = field(default_factory=Summary)  # of a match that is over
    written_deadline: float | None = None  # the one that its players read, which the clock then keeps to

    @property
    def match(self) -> Match:
        return self.outcome.match

    @property
    def is_remark(self) -> bool:
        """Whether it leaves the hand, and its running clock, as they are."""
        phase = self.outcome.phase
        return phase is Phase.SAME_HAND or (phase is Phase.SHOWN_AGAIN and self.due is not None)

    def deadline(self, shown_at: float) -> float:
        """The hand's deadline if this appears at that moment. A lone player's clock stops while they wait for it."""
        rules = self.match.rules
        if self.due is None or rules.clock is Clock.SILENCE:
            return shown_at + rules.seconds_at(self.match.score)
        waited = shown_at - self.at
        return self.due + waited if waited > PROMPT_SECONDS and not rules.shared else self.due

    def write_deadline(self, shown_at: float) -> float:
        """The deadline to put in a message that should appear at that moment, give or take its journey."""
        self.written_deadline = self.deadline(shown_at)
        return self.written_deadline


# Shows an update, and returns the moment at which it appeared: None if it was not worth a message.
Announce = Callable[[GameUpdate], Awaitable[float | None]]


class UnreachableError(Exception):
    """A message was not delivered. Unless this is an OutageError, it was refused, and would be again."""


class OutageError(UnreachableError):
    """A request could not get through just now. The same one may succeed later."""

    def __init__(self, why: str, retry_after: float = 0) -> None:
        super().__init__(why)
        self.retry_after = retry_after  # 0 where Discord did not say


class Presenter(Protocol):
    """Where matches are played: Discord, or a terminal."""

    async def announce(self, update: GameUpdate) -> float | None:
        """Show an update that nobody asked for, as an `Announce` does. Raises UnreachableError."""

    def warn(self, game: ActiveGame, seconds: int) -> None:
        """Say that the open hand has this long left."""

    async def catch_up(self, game: ActiveGame) -> bool:
        """Pass on every move sent to this game so far. False if some may be unheard. Raises UnreachableError."""
