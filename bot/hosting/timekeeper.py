"""Decides what a hand's clock leads to: a timeout, the hand shown again, or the end of an abandoned match.

A timeout stands only if its players could have been heard, and answered, for as long as its clock ran. Whatever puts
that in doubt stops the clock. Once the presenter has caught up, the hand is shown again with a fresh one.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from functools import partial

from bot.hosting.clock import ARRIVAL_SECONDS, RETRY_SECONDS, Paused, Retrying, Running, State, TimeWarning, Uncapped
from bot.hosting.table import Presenter, Table, UnreachableError
from game.play.events import Verb
from game.play.rules import Clock

log = logging.getLogger(__name__)

ABANDONED_SECONDS = 3600  # past its deadline, after which a stopped match is closed instead of resumed
_OVERSLEPT_SECONDS = 30  # a timeout that comes later than this shows that the host was asleep
_WARNING_SECONDS = 15  # or a quarter of a shorter clock
_SHORTEST_WARNED_CLOCK = 20


class Timekeeper:
    def __init__(
        self, presenter: Presenter, now: Callable[[], float], apply: Callable[[Table, Verb], Awaitable[None]]
    ) -> None:
        """`apply` makes a move that no player asked for."""
        self._presenter = presenter
        self._now = now
        self._apply = apply

    def start(self, table: Table, deadline: float) -> None:
        """Run the clock of a hand that has just appeared, and have its players warned before it is lost."""
        rules = table.match.rules
        seconds = rules.seconds_at(table.match.score)
        warning = None
        if rules.clock is Clock.DEADLINE and seconds >= _SHORTEST_WARNED_CLOCK:
            warning = TimeWarning(min(_WARNING_SECONDS, seconds // 4), partial(self._presenter.warn, table))
        table.clock.start(deadline, warning)

    async def hold_timeouts(self, tables: list[Table], asked_at: float, responding: Awaitable[bool]) -> None:
        """Hold back timeouts while `responding` answers a player about these games. If it fails, stop their clocks."""
        in_time = {table: table.clock.state for table in tables if _is_in_time(table.clock.state, asked_at)}
        with ExitStack() as owed:
            for table in in_time:
                owed.enter_context(table.clock.owing_a_reply())
            responded = await responding
        if responded:
            for table in tables:
                self._note_answered(table)
            return
        for table, state in in_time.items():
            if table.clock.state == state:  # with a new deadline, it has reached its player some other way
                table.clock.doubt(since=asked_at)

    def _note_answered(self, table: Table) -> None:
        rules = table.match.rules
        if rules.clock is Clock.SILENCE:  # a tap is no move, but it is no silence
            table.clock.extend(self._now() + rules.seconds)
        if rules.private and isinstance(table.clock.state, Retrying):  # it can be shown again at last
            table.clock.retry_in(0)

    async def time_out_before(self, table: Table, sent_at: float) -> None:
        """Put the timeout ahead of a late move, unless it turns out that the hand had more time."""
        clock = table.clock
        while clock.cutoff is not None and sent_at > clock.cutoff:
            if clock.replies_owed:
                await asyncio.sleep(ARRIVAL_SECONDS)
            else:
                await self.on_due(table, clock.state)

    def wait_for_player(self, table: Table) -> None:
        """Only a response to its player can show a private hand, so it waits for them, or until it is abandoned."""
        table.clock.note_heard()
        table.clock.retry_in(table.match.rules.seconds + ABANDONED_SECONDS + RETRY_SECONDS)

    def note_unheard(self, table: Table, look_again_in: float = RETRY_SECONDS) -> None:
        """From now, what a table's players send may not arrive."""
        table.clock.doubt(since=self._now())
        table.clock.retry_in(look_again_in)

    def note_heard_again(self, table: Table) -> None:
        """Show the hand again at once. A clock that is counting began during the fault, so none of its time stands."""
        if isinstance(table.clock.state, Running | Uncapped | Retrying):
            table.clock.doubt()
            table.clock.retry_in(0)

    def pause(self, tables: Iterable[Table], since: float) -> None:
        """The connection was lost at that moment. These hands wait for `resume`."""
        for table in tables:
            table.clock.pause(since)

    async def resume(self, tables: Iterable[Table]) -> None:
        """The connection is back: show each paused hand again, or close its match if long abandoned."""
        paused = [table for table in tables if isinstance(table.clock.state, Paused)]
        await asyncio.gather(*(self.on_due(table, table.clock.state) for table in paused))

    async def on_due(self, table: Table, state: State) -> None:
        """Act on a state whose wait is over. Whatever goes wrong, the clock does not stop for good."""
        try:
            await self._act_on(table, state)
        except Exception:
            log.exception("The clock of a game in channel %s failed, and will be tried again.", table.place.channel)
            if table.clock.state is state:
                table.clock.doubt()

    async def _act_on(self, table: Table, state: State) -> None:
        """The moves that were sent before now have their turn first."""
        clock, verb = table.clock, Verb.TIMEOUT if isinstance(state, Running) else Verb.RESUME
        if clock.replies_owed and clock.deadline:  # catching up costs requests, and would have to be done again
            clock.look_again()
            return
        try:
            caught_up = await self._presenter.catch_up(table)
        except UnreachableError:
            caught_up, verb = True, Verb.CLOSE
        async with table.turn:
            if clock.state is not state:
                return
            if caught_up and clock.replies_owed and clock.deadline:
                clock.look_again()
                return
            if not caught_up or (clock.deadline and self._now() > clock.deadline + _OVERSLEPT_SECONDS):
                clock.doubt()
                return
        if verb is Verb.RESUME and self._is_abandoned(table):
            verb = Verb.CLOSE
        await self._apply(table, verb)

    def _is_abandoned(self, table: Table) -> bool:
        rules = table.match.rules
        return rules.clock is not Clock.CAP and self._now() > table.touched + rules.seconds + ABANDONED_SECONDS


def _is_in_time(state: State, sent_at: float) -> bool:
    """Whether something was sent while its player's time on the hand was being counted."""
    return isinstance(state, Uncapped) or (isinstance(state, Running) and sent_at <= state.cutoff)
