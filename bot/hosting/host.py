"""Plays the open matches. Each change is committed, and only then announced.

A timeout stands only if its players could have been heard, and answered, for as long as its clock ran. Whatever puts
that in doubt stops the clock. Once the presenter has caught up, the hand is shown again with a fresh clock.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from random import Random

from bot.hosting.clocks import RETRY_SECONDS, Clocks
from bot.hosting.seats import Seats
from bot.hosting.summary import summarise
from bot.hosting.table import Announce, News, Presenter, Table, UnreachableError
from bot.hosting.tasks import Tasks
from bot.hosting.workers import Workers
from bot.storage import Store
from bot.storage.database import StorageError
from bot.storage.matches import Saved
from bot.storage.place import Place
from game.play.events import Action, Outcome, Phase, Verb
from game.play.records import Played
from game.play.rules import Clock, Rules
from game.play.state import Match, Player
from game.play.step import step
from game.play.turns import start

log = logging.getLogger(__name__)

ABANDONED_SECONDS = 3600  # past its deadline, after which a stopped match is closed instead of resumed
_OVERSLEPT_SECONDS = 30  # a timeout that comes later than this shows that the host was asleep
_LONGEST_SLEEP = 60


class BusyError(Exception):
    """The player is at another table in this channel, or already at this challenge."""

    def __init__(self, table: Table) -> None:
        self.table = table


class Host:
    def __init__(self, store: Store, seats: Seats, presenter: Presenter, now: Callable[[], float], rng: Random) -> None:
        self.seats = seats
        self.now = now
        self.rng = rng
        self.tasks = Tasks()
        self.workers = Workers()
        self._store = store
        self._presenter = presenter
        self._clocks = Clocks(now, lambda table, verb: self.tasks.spawn(self._ring(table, table.timer, verb)))

    async def load(self, *, terminal: bool = False) -> None:
        """Open a table for each stored match, with their clocks stopped until `resume`."""
        for saved in await self._store.matches.load(terminal=terminal):
            # When a hand appeared is stored only with the next change, so it may not be known.
            match = saved.match.shown(saved.match.hand.dealt_at).interrupted()
            self.seats.add(Table(saved.id, saved.place, match, saved.touched))

    async def open(
        self, rules: Rules, place: Place, player: Player, announce: Announce | None = None, asked_at: float = 0
    ) -> Table:
        """Start a match and show its first hand. No move from before `asked_at` counts in it.

        Raises BusyError, or RefusalError.
        """
        skill = await self._store.hands.skill(player.id) if rules.adapts else None
        now = self.now()
        begin = partial(start, rules, player, self.rng.getrandbits(64), now, skill)
        match = begin() if rules.series else await self.workers.deal(player.id, rules.deck, begin)
        match = replace(match, asked_at=asked_at)
        table = Table(f"{self.rng.getrandbits(64):016x}", place, match, now)
        if other := self.seats.in_the_way(table):
            raise BusyError(other)
        self.seats.add(table)
        async with table.turn:
            try:
                await self._commit(table, match)
                await self._show(News(table, Outcome(match, phase=Phase.NEW_HAND), now), announce)
            except StorageError:
                self._unseat(table)
                raise
            except UnreachableError:
                await self._discard(table)
        return table

    async def act(self, table: Table, action: Action, announce: Announce | None = None) -> Outcome:
        """Apply an action, in its turn, to the hand that was open when it arrived.

        Raises RefusalError for a move that is not allowed, and StorageError.
        """
        if action.hand is None and action.verb not in (Verb.STOP, Verb.CLOSE, Verb.SHOW):
            action = replace(action, hand=table.match.hand.number)
        try:
            async with table.turn:
                outcome = await self.workers.deal(table, table.match.rules.deck, partial(step, table.match, action))
                if outcome.match is not table.match:
                    await self._commit(table, outcome.match, outcome.played)
                stopped = table.deadline is None
                if outcome.phase is Phase.NEW_HAND or (outcome.phase is Phase.SHOWN_AGAIN and stopped):
                    # The next action waits for this, since its verdict depends on when the hand appeared.
                    await self._show(News(table, outcome, action.at), announce)
                    return outcome
            if outcome.phase is Phase.OVER:
                await self._conclude(News(table, outcome, action.at), announce)
            elif outcome.event or outcome.phase is Phase.SHOWN_AGAIN:
                await self._remark(News(table, outcome, action.at, table.deadline), announce)
        except UnreachableError:
            # A private hand needs no channel: its player can ask for it again.
            if not (table.match.over or table.match.rules.private):
                await self._unasked(table, Verb.CLOSE)
        return outcome

    def note_try(self, table: Table, player: Player) -> None:
        """A player has tried the open hand without making a move, as on a keypad. The next commit stores that."""
        if not table.turn.locked():  # or a move that is being committed would overwrite it
            table.match = table.match.tried_by(player)

    def pause(self, tables: Iterable[Table]) -> None:
        """Stop these clocks until `resume`."""
        for table in tables:
            self._clocks.stop(table)

    def interrupt(self, tables: Iterable[Table]) -> None:
        """Stop these clocks until their players can be heard again."""
        for table in tables:
            self._clocks.interrupt(table)

    async def attend(self, tables: list[Table], asked_at: float, responding: Awaitable[bool]) -> None:
        """Hold back timeouts at a player's tables while `responding` answers them. If it fails, stop their clocks."""
        running = {table: table.deadline for table in tables if table.deadline and asked_at < table.deadline}
        for table in running:
            table.replies_owed += 1
        try:
            responded = await responding
        finally:
            for table in running:
                table.replies_owed -= 1
        if not responded:
            # A table with a new deadline has reached its player some other way.
            self.interrupt(table for table, deadline in running.items() if table.deadline == deadline)
            return
        for table in tables:
            if table.match.rules.clock is Clock.SILENCE and table.deadline:  # a tap is no move, but it is no silence
                self._clocks.run(table, self.now() + table.match.rules.seconds)
            if table.match.rules.private and table.timer and table.deadline is None:  # it can be shown again at last
                self.tasks.spawn(self._ring(table, table.timer, Verb.RESUME))

    async def resume(self, tables: Iterable[Table]) -> None:
        """Show each stopped hand again with a fresh clock, or close its match if long abandoned."""
        stopped = (table for table in tables if table.timer is None and table.match.rules.clock is not Clock.CAP)
        await asyncio.gather(*(self._ring(table, None, Verb.RESUME) for table in stopped))

    async def abandon(self, tables: Iterable[Table]) -> None:
        """Close matches that cannot go on, keeping their scores."""
        await asyncio.gather(*(self._unasked(table, Verb.CLOSE) for table in tables))

    async def stop(self, tables: Iterable[Table]) -> None:
        """End matches as they stand, with no summary. Raises StorageError."""

        async def stop_one(table: Table) -> None:
            async with table.turn:
                if table.match.over:
                    return
                outcome = step(table.match, Action(Verb.STOP, table.match.owner, self.now()))
                await self._commit(table, outcome.match, outcome.played)
            with suppress(UnreachableError):
                await self._presenter.announce(News(table, outcome, self.now()))

        await asyncio.gather(*map(stop_one, tables))

    async def forget(self, player: int) -> None:
        """Take a player out of the store and out of every match, recording nothing.

        It is all or nothing: after a StorageError, nothing has changed.
        """
        tables = [table for table in self.seats if table.match.involves(player) or table.place.scope_id == player]
        async with AsyncExitStack() as turns:
            for table in tables:
                await turns.enter_async_context(table.turn)
            tables = [table for table in tables if not table.match.over]
            going_on = [table for table in tables if table.match.rules.shared and table.place.scope_id != player]
            ended = [table for table in tables if table not in going_on]
            changed = [Saved(table.id, table.place, table.match.without(player), table.touched) for table in going_on]
            self.seats.forget_ended(player)
            await self._store.forget(player, [table.id for table in ended], changed)
            for table in ended:
                self._unseat(table)
            for table in going_on:
                table.match = table.match.without(player)

    async def sleep_until(self, moment: float) -> None:
        """Wait for a time on the players' clock. It looks every minute, as timers stand still while a laptop sleeps."""
        while (left := moment - self.now()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(min(left, _LONGEST_SLEEP))

    async def close(self) -> None:
        """Stop every clock. The matches stay stored, to be resumed."""
        await self.tasks.close()
        self.pause(self.seats)
        self.workers.close()

    def _unseat(self, table: Table) -> None:
        self._clocks.stop(table)
        table.match = replace(table.match, over=True)
        self.seats.remove(table)

    async def _discard(self, table: Table) -> None:
        await self._store.matches.discard(table.id)
        self._unseat(table)

    async def _commit(self, table: Table, match: Match, played: tuple[Played, ...] = ()) -> None:
        now = self.now()
        try:
            await self._store.matches.save(table.id, table.place, match, played, now)
        except StorageError:
            self._clocks.interrupt(table)
            raise
        table.match, table.touched = match, now
        if match.over:
            self._unseat(table)
            self.seats.note_ended(table)
            self._store.toplist.update()

    async def _show(self, news: News, announce: Announce | None) -> None:
        """Show a hand, and start its clock from the moment that it appears."""
        table = news.table
        self._clocks.stop(table)
        try:
            shown_at = await (announce or self._presenter.announce)(news)
        except Exception:
            self._clocks.interrupt(table)
            raise
        if shown_at is None and news.match.rules.private and news.outcome.phase is Phase.SHOWN_AGAIN:
            # Only a response to its player can show a private hand, so it waits for them, or until it is abandoned.
            self._clocks.interrupt(table, news.match.rules.seconds + ABANDONED_SECONDS + RETRY_SECONDS)
            return
        shown_at = shown_at or self.now()
        table.match = table.match.shown(shown_at)
        self._clocks.run(table, news.deadline(shown_at))

    async def _remark(self, news: News, announce: Announce | None) -> None:
        """Say something about the open hand. A lone player gets back the time that they waited for it."""
        table, holds_clock = news.table, not news.match.rules.shared
        table.replies_owed += holds_clock
        try:
            shown_at = await (announce or self._presenter.announce)(news)
        except UnreachableError:
            return  # the match does not depend on it
        finally:
            table.replies_owed -= holds_clock
        same_hand = table.match.hand.number == news.match.hand.number
        if shown_at and same_hand and news.due and table.deadline and news.deadline(shown_at) > table.deadline:
            self._clocks.run(table, news.deadline(shown_at))

    async def _conclude(self, news: News, announce: Announce | None) -> None:
        place = news.table.place
        rivals = [table.match for table in self.seats.attempts_at(place.challenge)] if place.challenge else []
        with suppress(StorageError):  # the result is safe, and must be announced even so
            news = replace(news, summary=await summarise(self._store, place, news.match, self.now(), rivals))
        await (announce or self._presenter.announce)(news)

    async def _ring(self, table: Table, timer: asyncio.TimerHandle | None, verb: Verb) -> None:
        """Act on a timer, once the answers that were sent before it have had their turn."""
        try:
            caught_up = await self._presenter.catch_up(table)
        except UnreachableError:
            caught_up, verb = True, Verb.CLOSE
        async with table.turn:
            if table.timer is not timer or table.match.over:
                return
            if caught_up and table.replies_owed and table.deadline:
                self._clocks.run(table, table.deadline)
                return
            if not caught_up or (table.deadline and self.now() > table.deadline + _OVERSLEPT_SECONDS):
                self._clocks.interrupt(table)
                return
        if verb is Verb.RESUME and self.now() > table.touched + table.match.rules.seconds + ABANDONED_SECONDS:
            verb = Verb.CLOSE
        await self._unasked(table, verb)

    async def _unasked(self, table: Table, verb: Verb) -> None:
        """Apply a timeout, or any other action that no player asked for."""
        try:
            await self.act(table, Action(verb, table.match.owner, self.now()))
        except StorageError as error:
            log.error("A match is waiting, because it cannot be saved: %s", error.details["reason"])
