"""The open matches and their timers. Each change is committed, and only then announced."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from random import Random
from typing import Protocol, TypeVar

from bot.hosting.table import UnreachableError as UnreachableError
from bot.storage import Store
from bot.storage.boards import Standing
from bot.storage.database import StorageError
from bot.storage.matches import Place
from game.cards import Card
from game.play.dealer import Deck
from game.play.events import Action, Dealt, Ended, Event, Player, Rejected, Verb
from game.play.match import Match, shown, start, step, without
from game.play.rules import Rules

log = logging.getLogger(__name__)
T = TypeVar("T")

ABANDONED_SECONDS = 3600  # past its deadline, for a match found at start-up
RETRY_SECONDS = 6
_RESUMING_AT_ONCE = 8

Seat = tuple[int, int | None, bool]


@dataclass(eq=False, slots=True)
class Table:
    """One open match."""

    id: str
    place: Place
    match: Match
    touched: float
    deadline: float | None = None  # None while the clock is not running
    cursor: int = 0  # the latest message that its stage has handled
    posts: tuple[int, int] = (0, 0)  # the messages that showed the hand before, and this one
    timer: asyncio.TimerHandle | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(frozen=True, slots=True)
class News:
    """What has just happened at a table, and the match as that left it."""

    table: Table
    match: Match
    events: list[Event]
    deadline: float | None = None  # None if the clock starts when this is delivered
    standing: Standing | None = None
    streak: int = 0


Announce = Callable[[News], Awaitable[None]]


class BusyError(Exception):
    """The player is at another table in this channel."""

    def __init__(self, table: Table) -> None:
        self.table = table


class Stage(Protocol):
    """Where matches are played: Discord, or a terminal."""

    async def announce(self, news: News) -> None:
        """Returns once the players have been told. Raises UnreachableError."""

    async def caught_up(self, table: Table) -> bool:
        """Whether every answer sent to this table so far has been passed on."""


class Host:
    def __init__(self, store: Store, stage: Stage, clock: Callable[[], float], rng: Random) -> None:
        self.clock = clock
        self.rng = rng
        self.closed = False
        self.tables: dict[str, Table] = {}
        self._store = store
        self._stage = stage
        self._seats: dict[Seat, Table] = {}
        self._tasks: set[asyncio.Task[object]] = set()

    def find(self, channel: int, player: int | None) -> Table | None:
        """The table that a player's words in a channel are for: their own, or else the channel's."""
        return self._seats.get((channel, player, False)) or self._seats.get((channel, None, False))

    def private(self, board: int, player: int) -> Table | None:
        return self._seats.get((board, player, True))

    async def load(self, *, terminal: bool = False) -> None:
        """Seat the stored matches, with their clocks stopped until `resume`."""
        for saved in await self._store.matches.load(terminal=terminal):
            self._seat(Table(*saved))

    async def open(
        self, rules: Rules, place: Place, player: Player, announce: Announce | None = None, cards: tuple[Card, ...] = ()
    ) -> Table:
        """Start a match and show its first hand. Raises BusyError, or RefusalError."""
        now = self.clock()
        match = await compute(rules.deck, partial(start, rules, player, self.rng.getrandbits(64), now, cards))
        table = Table(f"{self.rng.getrandbits(64):016x}", place, match, now)
        other = self._seats.get(_seat_of(table)) or (None if rules.private else self.find(place.channel, player.id))
        if other and (rules.shared or other.match.includes(player.id)):
            raise BusyError(other)
        self._seat(table)
        async with table.lock:
            try:
                await self._commit(table, match)
                await self._deliver(News(table, match, [Dealt()]), announce)
            except StorageError:
                self._unseat(table)
                raise
            except UnreachableError:
                await self._discard(table)
        return table

    async def act(self, table: Table, action: Action, announce: Announce | None = None, sent: int = 0) -> None:
        """Apply an action, in its turn, to the hand that was open when it arrived. Raises StorageError.

        `sent` is the message that carried it, where messages are numbered in the order of their sending.
        """
        now = self.clock()
        hand = None if action.verb in (Verb.STOP, Verb.CLOSE) else action.hand or table.match.hand.number
        try:
            async with table.lock:
                action = replace(action, hand=hand, early=0 < table.posts[0] < sent < table.posts[1])
                match, events = await compute(table.match.rules.deck, partial(step, table.match, action, now))
                if match is not table.match:
                    await self._commit(table, match)
                if not events:
                    return
                news = News(table, match, events)
                if isinstance(events[-1], Dealt):
                    # The next action waits for the hand, so an answer that beats the send still counts.
                    await self._deliver(news, announce)
                    return
                if isinstance(events[-1], Ended):
                    with suppress(StorageError):  # the result is safe, and must be announced even so
                        news = await self._with_rank(news)
                elif not (match.rules.clock or match.over or (isinstance(events[0], Rejected) and events[0].quiet)):
                    self._start_clock(table)  # with no clock, only silence closes a match
            await (announce or self._stage.announce)(replace(news, deadline=table.deadline))
        except UnreachableError:
            if not table.match.over:
                await self.act(table, Action(Verb.CLOSE, table.match.owner))

    async def resume(self, tables: Iterable[Table]) -> None:
        """Show each stopped hand again with a fresh clock, or close its match if long abandoned."""
        waiting = iter(list(tables))

        async def work() -> None:
            for table in waiting:
                if table.deadline is None:
                    await self._stage.caught_up(table)
                async with table.lock:
                    stopped = table.deadline is None
                if stopped:
                    abandoned = self.clock() > table.touched + table.match.rules.seconds + ABANDONED_SECONDS
                    await self._unasked(table, Verb.CLOSE if abandoned else Verb.RESUME)

        await asyncio.gather(*(work() for _ in range(_RESUMING_AT_ONCE)))

    async def abandon(self, tables: Iterable[Table]) -> None:
        """Close matches that cannot go on, keeping their scores."""
        for table in tables:
            await self._unasked(table, Verb.CLOSE)

    def pause(self, table: Table) -> None:
        if table.timer:
            table.timer.cancel()
        table.timer = table.deadline = None

    async def forget(self, player: int) -> None:
        """Take a player out of every open match, recording nothing, and out of the store."""
        for table in list(self.tables.values()):
            if table.match.includes(player) or player in table.match.hand.told:
                async with table.lock:
                    if table.place.day:
                        self._store.dailies.note_spent(table.place.board, table.place.day, player)
                    if not table.match.rules.shared:
                        await self._discard(table)
                    elif not table.match.over:
                        await self._commit(table, without(table.match, player))
        await self._store.forget(player)

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        self.adopt(asyncio.create_task(work))

    def adopt(self, task: asyncio.Task[object]) -> None:
        """Have a task cancelled when the host closes, so that it cannot touch a match afterwards."""
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        """Stop every clock. The matches stay stored, to be resumed."""
        self.closed = True
        for table in self.tables.values():
            self.pause(table)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _seat(self, table: Table) -> None:
        self.tables[table.id] = self._seats[_seat_of(table)] = table

    def _unseat(self, table: Table) -> None:
        self.pause(table)
        table.match = replace(table.match, over=True)
        if self.tables.pop(table.id, None):
            del self._seats[_seat_of(table)]

    async def _discard(self, table: Table) -> None:
        self._unseat(table)
        await self._store.matches.discard(table.id)

    async def _commit(self, table: Table, match: Match) -> None:
        now = self.clock()
        try:
            await self._store.matches.save(table.id, table.place, match, now)
        except StorageError:
            self._interrupt(table)
            raise
        table.match, table.touched = match, now
        if match.over:
            self._unseat(table)
            self._store.toplist.update()

    async def _deliver(self, news: News, announce: Announce | None) -> None:
        table = news.table
        self.pause(table)
        try:
            await (announce or self._stage.announce)(news)
        except Exception:
            self._interrupt(table)
            raise
        if not (table.match.rules.private and news.events == [Dealt(again=True)]):  # its time is a race
            table.match = shown(table.match, self.clock())
        self._start_clock(table)

    async def _with_rank(self, news: News) -> News:
        place, match, boards = news.table.place, news.match, self._store.boards
        if place.day:
            return replace(news, streak=await boards.streak(place.board, match.owner.id, date.fromisoformat(place.day)))
        if match.rules.ranked and not match.rules.shared:
            standing = await boards.standing(place.board, match.rules.mode, "all", self.clock(), match.owner.id)
            return replace(news, standing=standing)
        return news

    def _start_clock(self, table: Table) -> None:
        self._arm(table, table.match.rules.seconds, Verb.TIMEOUT)
        table.deadline = self.clock() + table.match.rules.seconds

    def _interrupt(self, table: Table) -> None:
        """Nobody loses a life to our faults: stop the clock, and keep trying to start a fresh one."""
        self._arm(table, RETRY_SECONDS, Verb.RESUME)

    def _arm(self, table: Table, seconds: float, verb: Verb) -> None:
        self.pause(table)
        loop = asyncio.get_running_loop()
        table.timer = loop.call_later(seconds, lambda: self.spawn(self._ring(table, table.timer, verb)))

    async def _ring(self, table: Table, timer: asyncio.TimerHandle | None, verb: Verb) -> None:
        caught_up = await self._stage.caught_up(table)
        async with table.lock:  # let the answers that have arrived go first
            current = table.timer is timer
        if current and caught_up:
            await self._unasked(table, verb)
        elif current:
            self._interrupt(table)

    async def _unasked(self, table: Table, verb: Verb) -> None:
        try:
            await self.act(table, Action(verb, table.match.owner))
        except StorageError as error:
            log.error("A match is waiting, because it cannot be saved: %s", error.details["reason"])


def _seat_of(table: Table) -> Seat:
    rules, place = table.match.rules, table.place
    return (
        place.board if rules.private else place.channel,
        None if rules.shared else table.match.owner.id,
        rules.private,
    )


async def compute(deck: Deck, work: Callable[[], T]) -> T:
    """Do work that deals from a deck, without holding up other games."""
    return work() if deck.usual else await asyncio.to_thread(work)
