"""Each table's one timer. Deadlines are on the players' clock; the host's own only rings the timers."""

import asyncio
from collections.abc import Callable

from bot.hosting.table import Table
from game.play.events import Verb
from game.play.rules import Clock

RETRY_SECONDS = 6
GRACE_SECONDS = 0.3  # for an answer sent at the last moment to arrive


class Clocks:
    def __init__(self, now: Callable[[], float], ring: Callable[[Table, Verb], None]) -> None:
        self._now = now
        self._ring = ring

    def run(self, table: Table, deadline: float) -> None:
        """Ring for a timeout at the deadline, or soon if that has passed."""
        if table.match.rules.clock is not Clock.CAP:
            self._arm(table, max(deadline - self._now(), 0) + GRACE_SECONDS, Verb.TIMEOUT)
            table.deadline = deadline

    def interrupt(self, table: Table, seconds: float = RETRY_SECONDS) -> None:
        """Stop a clock whose player cannot be heard or answered, and after `seconds` try to start a fresh one."""
        if table.match.rules.clock is not Clock.CAP:
            self._arm(table, seconds, Verb.RESUME)

    def stop(self, table: Table) -> None:
        if table.timer:
            table.timer.cancel()
        table.timer = table.deadline = None

    def _arm(self, table: Table, seconds: float, verb: Verb) -> None:
        self.stop(table)
        table.timer = asyncio.get_running_loop().call_later(seconds, self._ring, table, verb)
