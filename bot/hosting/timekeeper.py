"""Decides what a hand's clock leads to: a timeout, the hand shown again, or the end of an abandoned match.

A timeout stands only if its players could have been heard, and answered, for as long as its clock ran. Whatever puts
that in doubt stops the clock. Once the presenter has caught up, the hand is shown again with a fresh one.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack

from bot.hosting.clock import RETRY_SECONDS, Paused, Retrying, Running, State
from bot.hosting.table import Presenter, Table, UnreachableError
from game.play.events import Verb
from game.play.rules import Clock

ABANDONED_SECONDS = 3600  # past its deadline, after which a stopped match is closed instead of resumed
_OVERSLEPT_SECONDS = 30  # a timeout that comes later than this shows that the host was asleep


class Timekeeper:
    def __init__(
        self, presenter: Presenter, now: Callable[[], float], apply: Callable[[Table, Verb], Awaitable[None]]
    ) -> None:
        """`apply` makes a move that no player asked for."""
        self._presenter = presenter
        self._now = now
        self._apply = apply

    async def hold_timeouts(self, tables: list[Table], asked_at: float, responding: Awaitable[bool]) -> None:
        """Hold back timeouts at a player's tables while `responding` answers them. If it fails, stop their clocks."""
        deadlines = {table: table.clock.deadline for table in tables}
        in_time = [table for table, deadline in deadlines.items() if deadline and asked_at < deadline]
        with ExitStack() as owed:
            for table in in_time:
                owed.enter_context(table.clock.owing_a_reply())
            responded = await responding
        if responded:
            for table in tables:
                self._note_answered(table)
            return
        for table in in_time:
            if table.clock.deadline == deadlines[table]:  # with a new one, it has reached its player some other way
                table.clock.retry()

    def _note_answered(self, table: Table) -> None:
        rules = table.match.rules
        if rules.clock is Clock.SILENCE:  # a tap is no move, but it is no silence
            table.clock.extend(self._now() + rules.seconds)
        if rules.private and isinstance(table.clock.state, Retrying):  # it can be shown again at last
            table.clock.retry(after=0)

    def wait_for_player(self, table: Table) -> None:
        """Only a response to its player can show a private hand, so it waits for them, or until it is abandoned."""
        table.clock.retry(after=table.match.rules.seconds + ABANDONED_SECONDS + RETRY_SECONDS)

    async def resume(self, tables: Iterable[Table]) -> None:
        """The connection is back: show each paused hand again, or close its match if long abandoned."""
        paused = [table for table in tables if isinstance(table.clock.state, Paused)]
        await asyncio.gather(*(self.on_due(table, table.clock.state) for table in paused))

    async def on_due(self, table: Table, state: State) -> None:
        """Act on a state whose wait is over, once the moves that were sent before then have had their turn."""
        clock, verb = table.clock, Verb.TIMEOUT if isinstance(state, Running) else Verb.RESUME
        try:
            caught_up = await self._presenter.catch_up(table)
        except UnreachableError:
            caught_up, verb = True, Verb.CLOSE
        async with table.turn:
            if clock.state is not state:
                return
            if caught_up and clock.replies_owed and clock.deadline:
                clock.extend(clock.deadline)  # to look again in a moment
                return
            if not caught_up or (clock.deadline and self._now() > clock.deadline + _OVERSLEPT_SECONDS):
                clock.retry()
                return
        if verb is Verb.RESUME and self._now() > table.touched + table.match.rules.seconds + ABANDONED_SECONDS:
            verb = Verb.CLOSE
        await self._apply(table, verb)
