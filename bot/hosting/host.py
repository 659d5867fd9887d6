"""Plays the open matches. Each change is committed, and only then announced."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import replace
from functools import partial
from math import inf
from random import Random

from bot.hosting.clock import HandClock
from bot.hosting.seats import Seats
from bot.hosting.sparing_log import SparingLog
from bot.hosting.summary import summarise
from bot.hosting.table import Announce, News, Presenter, Table, UnreachableError
from bot.hosting.tasks import Tasks
from bot.hosting.timekeeper import Timekeeper
from bot.hosting.workers import Workers
from bot.place import Place
from bot.storage import Store
from bot.storage.database import StorageError
from bot.storage.matches import Saved
from game.play.events import Action, Outcome, Phase, Verb
from game.play.records import Played
from game.play.rules import Clock, Rules
from game.play.state import Match, Player
from game.play.step import step
from game.play.turns import start

_LONGEST_SLEEP = 60
_LATEST_MOVE = 3600  # seconds, which is longer than a move can wait behind a slow post
_TIMED_MOVES = (Verb.ANSWER, Verb.HINT, Verb.SKIP)


class BusyError(Exception):
    """The player is at another table in this channel, or already at this challenge."""

    def __init__(self, table: Table) -> None:
        self.table = table


class Host:
    def __init__(
        self,
        store: Store,
        seats: Seats,
        presenter: Presenter,
        now: Callable[[], float],
        rng: Random,
        check_move: Callable[[Table, Action], None] = lambda _table, _action: None,
    ) -> None:
        """`check_move` raises RefusalError for an action that must not count, whatever its match would say."""
        self.seats = seats
        self.now = now
        self.rng = rng
        self.log = SparingLog()
        self.tasks = Tasks()
        self.workers = Workers()
        self.timekeeper = Timekeeper(presenter, now, self._unasked)
        self._store = store
        self._presenter = presenter
        self._forgotten_at: dict[int, float] = {}  # by player, for as long as a move of theirs may still be on its way
        self._check_move = check_move

    async def load(self, *, terminal: bool = False) -> None:
        """Open a table for each stored match, with its clock paused."""
        last_running = 0 if terminal else await self._store.uptime.latest()
        for saved in await self._store.matches.load(terminal=terminal):
            # When a hand appeared is stored only with the next change, so it may not be known.
            match = saved.match.shown(saved.match.hand.dealt_at).interrupted()
            match = match if terminal else match.restored()
            self.seats.add(self._new_table(saved._replace(match=match), max(saved.touched, last_running)))

    async def open(
        self, rules: Rules, place: Place, player: Player, announce: Announce | None = None, asked_at: float = 0
    ) -> Table:
        """Start a match and show its first hand. No move from before `asked_at` counts in it.

        Raises BusyError, or RefusalError.
        """
        skill = await self._store.hands.skill(player.id) if rules.adapts else None
        is_beginner = await self._store.hands.is_beginner(player.id)
        now = self.now()
        begin = partial(start, rules, player, self.rng.getrandbits(64), now, skill)
        match = begin() if rules.series else await self.workers.deal(player.id, rules.deck, begin)
        return await self.seat(replace(match, asked_at=asked_at, is_beginners=is_beginner), place, announce)

    async def seat(self, match: Match, place: Place, announce: Announce | None) -> Table:
        """Open a table for a match, and show its hand. Raises BusyError, or StorageError."""
        now = self.now()
        table = self._new_table(Saved(f"{self.rng.getrandbits(64):016x}", place, match, now), now)
        if other := self.seats.in_the_way(table):
            raise BusyError(other)
        self.seats.add(table)
        async with table.turn:
            try:
                async with table.saving:
                    await self._commit(table, match, (), now)
                await self._show(News(table, Outcome(match, phase=Phase.NEW_HAND), now), announce)
            except StorageError:
                self._unseat(table)
                raise
            except UnreachableError:
                await self._discard(table)
        return table

    async def act(self, table: Table, action: Action, announce: Announce | None = None) -> Outcome:
        """Apply an action, in its turn, to the hand that was open when it arrived.

        A tap waits for no turn and is not announced: its keypad redraws itself.
        Raises RefusalError for a move that is not allowed, and StorageError.
        """
        if action.verb in (Verb.ANSWER, Verb.TAP):
            self.seats.require_free_to_join(table, action.player.id)
        if action.verb is Verb.TAP:
            return await self._tap(table, action)
        if action.hand is None and action.verb not in (Verb.STOP, Verb.CLOSE, Verb.SHOW):
            action = replace(action, hand=table.match.hand.number)
        if action.verb in _TIMED_MOVES and table.match.rules.clock is Clock.DEADLINE:
            await self.timekeeper.time_out_before(table, action.at)
        try:
            async with table.turn:
                outcome = await self._apply(table, action)
                stopped = table.clock.deadline is None
                if outcome.phase is Phase.NEW_HAND or (outcome.phase is Phase.SHOWN_AGAIN and stopped):
                    # The next action waits for this, since its verdict depends on when the hand appeared.
                    await self._show(News(table, outcome, action.at), announce)
                    return outcome
            if outcome.phase is Phase.OVER:
                await self._conclude(News(table, outcome, action.at), announce)
            elif outcome.event or outcome.phase is Phase.SHOWN_AGAIN:
                await self._remark(News(table, outcome, action.at, table.clock.deadline), announce)
        except UnreachableError:
            # A private hand needs no channel: its player can ask for it again.
            if not (table.match.over or table.match.rules.private):
                await self._unasked(table, Verb.CLOSE)
        return outcome

    async def abandon(self, tables: Iterable[Table]) -> None:
        """Close matches that cannot go on, keeping their scores."""
        await asyncio.gather(*(self._unasked(table, Verb.CLOSE) for table in tables))

    async def stop(self, tables: Iterable[Table], at: float) -> None:
        """End matches as they stood at a moment, with no summary. Raises StorageError."""

        async def stop_one(table: Table) -> None:
            async with table.turn:
                if table.match.over:
                    return
                outcome = await self._apply(table, Action(Verb.STOP, table.match.owner, at))
            with suppress(UnreachableError):
                await self._presenter.announce(News(table, outcome, self.now()))

        await asyncio.gather(*map(stop_one, tables))

    async def forget(self, player: int) -> None:
        """Take a player out of the store and out of every match, recording nothing.

        It is all or nothing: after a StorageError, nothing has changed. It waits for no post.
        """
        tables = [table for table in self.seats if table.match.involves(player) or table.place.scope_id == player]
        async with AsyncExitStack() as locks:
            for table in tables:
                await locks.enter_async_context(table.saving)
            tables = [table for table in tables if not table.match.over]
            going_on = [table for table in tables if table.match.rules.shared and table.place.scope_id != player]
            ended = [table for table in tables if table not in going_on]
            changed = [Saved(table.id, table.place, table.match.without(player), table.touched) for table in going_on]
            self.seats.forget_ended(player)
            await self._store.forget(player, [table.id for table in ended], changed)
            self._forgotten_at[player] = self.now()
            asyncio.get_running_loop().call_later(_LATEST_MOVE, self._forgotten_at.pop, player, None)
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
        with suppress(StorageError):  # a keypad's next tap brings its steps back too
            await asyncio.gather(*(self._save(table) for table in self.seats if table.has_unsaved_taps))
        for table in self.seats:
            table.clock.end()
        self.workers.close()

    def _new_table(self, saved: Saved, paused_since: float) -> Table:
        def ring() -> None:
            self.tasks.spawn(self.timekeeper.on_due(table, table.clock.state))

        table = Table(*saved, HandClock(self.now, ring, paused_since))
        return table

    def _unseat(self, table: Table) -> None:
        table.clock.end()
        table.match = replace(table.match, over=True)
        self.seats.remove(table)

    async def _discard(self, table: Table) -> None:
        await self._store.matches.discard(table.id)
        self._unseat(table)

    async def _tap(self, table: Table, action: Action) -> Outcome:
        """A tap's step is stored with the next commit, or when the host closes."""
        async with table.saving:  # or a move that is being committed would overwrite the step
            if self._is_forgotten(table, action):
                return Outcome(table.match)
            outcome = step(table.match, action)
            table.match, table.has_unsaved_taps = outcome.match, True
        return outcome

    async def _apply(self, table: Table, action: Action) -> Outcome:
        """Work out what an action does, and commit it."""
        async with table.saving:
            if action.verb is Verb.ANSWER and self._is_forgotten(table, action):
                return Outcome(table.match)
            self._check_move(table, action)
            if unheard := table.clock.take_unheard(action.at):
                table.match = table.match.interrupted(unheard)
            outcome = await self.workers.deal(table, table.match.rules.deck, partial(step, table.match, action))
            if outcome.match is not table.match:
                # Showing a hand again is no play, and must not keep an abandoned match open.
                touched = table.touched if action.verb is Verb.RESUME else self.now()
                await self._commit(table, outcome.match, outcome.played, touched)
        return outcome

    def _is_forgotten(self, table: Table, action: Action) -> bool:
        """Whether a move was sent before its player was forgotten, and would bring them back into a shared match."""
        return table.match.rules.shared and action.at <= self._forgotten_at.get(action.player.id, -inf)

    async def _save(self, table: Table) -> None:
        await self._store.matches.save(table.id, table.place, table.match, (), table.touched)

    async def _commit(self, table: Table, match: Match, played: tuple[Played, ...], touched: float) -> None:
        began = self.now()
        table.has_unsaved_taps = False  # even if this is cancelled it may be stored, and must not be overwritten
        try:
            await self._store.matches.save(table.id, table.place, match, played, touched)
        except Exception:
            table.clock.doubt(since=began)
            raise
        table.match, table.touched = match, touched
        if match.over:
            self._unseat(table)
            self.seats.note_ended(table)
            self._store.toplist.update()

    async def _show(self, news: News, announce: Announce | None) -> None:
        """Show a hand, and start its clock from the moment that it appears."""
        table, rules = news.table, news.match.rules
        table.clock.await_showing()
        try:
            shown_at = await (announce or self._presenter.announce)(news)
        except Exception:
            table.clock.doubt(since=news.at)
            raise
        if shown_at is not None:
            table.match = table.match.shown(shown_at)
        if rules.clock is Clock.CAP:
            table.clock.start(None)
        elif shown_at is None and rules.private and news.outcome.phase is Phase.SHOWN_AGAIN:
            self.timekeeper.wait_for_player(table)
        else:
            self.timekeeper.start(table, news.written_deadline or news.deadline(shown_at or self.now()))

    async def _remark(self, news: News, announce: Announce | None) -> None:
        """Say something about the open hand. A lone player gets back the time that they waited for it."""
        table, clock = news.table, news.table.clock
        try:
            with nullcontext() if news.match.rules.shared else clock.owing_a_reply():
                shown_at = await (announce or self._presenter.announce)(news)
        except UnreachableError:
            return  # the match does not depend on it
        same_hand = table.match.hand.number == news.match.hand.number
        if shown_at and same_hand and news.due and clock.deadline:
            deadline = news.written_deadline or news.deadline(shown_at)
            if deadline > clock.deadline:
                clock.extend(deadline)

    async def _conclude(self, news: News, announce: Announce | None) -> None:
        place = news.table.place
        rivals = [table.match for table in self.seats.attempts_at(place.challenge)] if place.challenge else []
        with suppress(StorageError):  # the result is safe, and must be announced even so
            news = replace(news, summary=await summarise(self._store, place, news.match, self.now(), rivals))
        await (announce or self._presenter.announce)(news)

    async def _unasked(self, table: Table, verb: Verb) -> None:
        """Apply a timeout, or any other action that no player asked for."""
        try:
            await self.act(table, Action(verb, table.match.owner, self.now()))
        except StorageError as error:
            self.log.cannot_save(error)
