"""Keeping under Discord's global limit, and choosing who goes next when it is reached."""

import asyncio
from collections import OrderedDict, deque
from enum import IntEnum
from typing import NamedTuple

from bot.chat.wire.clock import loop_time

_SECOND = 1.1  # with a margin, since requests that leave a second apart may arrive closer together
_MOST_OVERTAKEN = 4  # after this many requests in a row have gone ahead of the oldest, it goes next
# Background work goes in small bursts, and leaves a fifth of the limit free for players.
_BACKGROUND_SHARE = 0.8
_BURSTS_A_SECOND = 5


class Priority(IntEnum):
    GAME = 0
    REPLY = 1
    BACKGROUND = 2


class _Waiter(NamedTuple):
    since: float
    admitted: asyncio.Event


class Pacer:
    def __init__(self, requests_per_second: int) -> None:
        self._limit = requests_per_second
        self._burst = max(1, int(requests_per_second * _BACKGROUND_SHARE / _BURSTS_A_SECOND))
        self._departures: deque[float] = deque()  # of the last second
        self._held_until = 0.0
        self._queues: dict[Priority, OrderedDict[object, _Waiter]] = {each: OrderedDict() for each in Priority}
        self._overtaken = 0
        self._timer: asyncio.TimerHandle | None = None

    async def admit(self, priority: Priority, who: object = None) -> None:
        """Returns when one request may leave. Say `who` is waiting if they may need to `hurry`."""
        if self.admit_now(priority):
            return
        waiter = _Waiter(loop_time(), asyncio.Event())
        if who is None:
            who = waiter
        self._queues[priority][who] = waiter
        try:
            self._release()
            await waiter.admitted.wait()
        finally:
            for queue in self._queues.values():
                queue.pop(who, None)

    def admit_now(self, priority: Priority) -> bool:
        """Let one request leave if it need not wait, and so goes ahead of nobody."""
        if any(self._queues.values()) or self._opens_at(priority) > loop_time():
            return False
        self._depart()
        return True

    def hurry(self, who: object, priority: Priority) -> None:
        """Move someone up to this priority, if they are waiting at a lower one."""
        for lower, queue in self._queues.items():
            if lower > priority and who in queue:
                self._queues[priority][who] = queue.pop(who)
                self._release()

    def hold(self, seconds: float) -> None:
        """Let nothing leave for this long."""
        self._held_until = max(self._held_until, loop_time() + seconds)

    def _release(self) -> None:
        """Wake as many as may leave now, and set the timer for the next."""
        if self._timer:
            self._timer.cancel()
        while waiting := [priority for priority in Priority if self._queues[priority]]:
            oldest = min(waiting, key=self._waiting_since)
            if self._overtaken < _MOST_OVERTAKEN:
                chosen, opens_at = waiting[0], self._opens_at(waiting[0])
            else:
                chosen, opens_at = oldest, self._opens_at(Priority.GAME)
            if opens_at > loop_time():
                self._timer = asyncio.get_running_loop().call_at(opens_at, self._release)
                return
            self._overtaken = 0 if chosen is oldest else self._overtaken + 1
            _, waiter = self._queues[chosen].popitem(last=False)
            waiter.admitted.set()
            self._depart()

    def _waiting_since(self, priority: Priority) -> float:
        return next(iter(self._queues[priority].values())).since

    def _opens_at(self, priority: Priority) -> float:
        opens_at = self._held_until
        if len(self._departures) >= self._limit:
            opens_at = max(opens_at, self._departures[-self._limit] + _SECOND)
        if priority is Priority.BACKGROUND and len(self._departures) >= self._burst:
            opens_at = max(opens_at, self._departures[-self._burst] + _SECOND / _BURSTS_A_SECOND)
        return opens_at

    def _depart(self) -> None:
        now = loop_time()
        self._departures.append(now)
        while self._departures[0] < now - _SECOND:
            self._departures.popleft()
