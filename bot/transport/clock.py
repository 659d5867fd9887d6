"""Discord's time, worked out from the ids that it gives to messages."""

import asyncio
from collections import deque
from datetime import UTC, datetime
from functools import cached_property

import discord

TOLERANCE = 1.5  # seconds that a post may appear from the time it was written for, before it is corrected
_DISCORD_EPOCH = 1_420_070_400_000  # milliseconds since 1970
_ID_RESOLUTION = 0.001
_DATE_ERROR = 2  # an HTTP date is in whole seconds, and has travelled
_LONGEST_DELAY = 1.0  # seconds: a cap on a post's expected delay, so that a past stall skews no deadline


def time_of(snowflake: int) -> float:
    """When Discord made this id, in seconds since 1970."""
    return ((snowflake >> 22) + _DISCORD_EPOCH) / 1000  # `snowflake_time`, without making a datetime


def snowflake_at(moment: float) -> int:
    """The first id that Discord can make at a moment, given in seconds since 1970."""
    return discord.utils.time_snowflake(datetime.fromtimestamp(moment, UTC))


def loop_time() -> float:
    """The event loop's time. It never jumps, and it may stand still while the computer sleeps."""
    return asyncio.get_running_loop().time()


class DiscordClock:
    """Tells Discord's time: the loop's clock plus an offset, which is moved only as far as an id proves it wrong.

    By the computer's own clock, a countdown could be out by many seconds, and a timely answer be called late.
    """

    def __init__(self) -> None:
        self._delays = deque([0.0], maxlen=3)  # how long the latest posts took to appear
        self._has_heard = False

    @cached_property
    def _offset(self) -> float:
        """Discord's time less the loop's. The computer's own date is only the first guess."""
        return discord.utils.utcnow().timestamp() - loop_time()

    def now(self) -> float:
        return loop_time() + self._offset

    def arrival(self) -> float:
        """When a post that leaves now should appear, going by the quickest of the last three."""
        return self.now() + min(*self._delays, _LONGEST_DELAY)

    def dated(self, moment: float) -> None:
        """Correct the clock from a response's Date header, if the computer has slept or its clock is far out.

        A response may be slow, so once there is an id to go by, a date never sets the clock back.
        """
        behind = moment - self.now()
        if behind > _DATE_ERROR or (behind < -_DATE_ERROR and not self._has_heard):
            self._offset = moment - loop_time()

    def heard(self, snowflake: int) -> None:
        """Move the clock forward to a snowflake's time. Never back, since the gateway may have brought it late."""
        self._has_heard = True
        least = time_of(snowflake) - loop_time()
        if least > self._offset:
            self._offset = least

    def made(self, snowflake: int, asked_at: float) -> None:
        """Correct the clock either way from our own message, made between `asked_at` (by the loop's clock) and now."""
        self.heard(snowflake)
        most = time_of(snowflake) + _ID_RESOLUTION - asked_at
        self._offset = min(self._offset, most)
        self._delays.append(max(0.0, most - _ID_RESOLUTION - self._offset))
