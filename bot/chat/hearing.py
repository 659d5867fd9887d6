"""What has been heard from Discord, by message id: how far it has come, and what is yet to arrive."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import discord

from bot.chat.wire.clock import loop_time, time_of
from bot.chat.wire.gateway import Gateway
from bot.hosting.table import OutageError, Table
from bot.storage.place import Place

_NOTICEABLE_LAG = 0.5
_SUDDEN_LAG = 6  # allowed for when messages have just stopped coming, in a channel that cannot be read
_LONGEST_LAG = 15
_LOOK_AGAIN_SECONDS = 0.25


@dataclass(slots=True)
class _Shard:
    latest: int = 0  # events come in order, so all before this message have been heard
    heard_at: float = 0  # by the loop's clock, like the next, since our idea of Discord's may yet be corrected
    dropped_at: float | None = None

    def has_passed(self, moment: float | None) -> bool:
        return moment is not None and time_of(self.latest) >= moment


class _HandPost(NamedTuple):
    hand: int
    message: int
    latest_try: int = 0  # a message to this hand, which an edit may mend


class _Reading(NamedTuple):
    began: float
    after: int
    done: asyncio.Task[bool]


class Hearing:
    def __init__(self, gateway: Gateway, deliver: Callable[[discord.Message], None]) -> None:
        """`deliver` takes a message that was found by reading a channel."""
        self._gateway = gateway
        self._deliver = deliver
        self._shards: defaultdict[int, _Shard] = defaultdict(_Shard)
        self._hand_posts: WeakKeyDictionary[Table, _HandPost] = WeakKeyDictionary()
        self._readings: dict[int, _Reading] = {}  # those under way, by channel

    def shard_of(self, place: Place) -> int:
        return (place.board >> 22) % (self._gateway.shard_count or 1) if place.server else 0

    def note_message(self, shard_id: int, message_id: int) -> None:
        """Any message that the gateway delivers, whoever it is for."""
        self._gateway.clock.heard(message_id)
        shard = self._shards[shard_id]
        shard.latest, shard.heard_at = message_id, loop_time()

    def note_dropped(self, shard_id: int) -> None:
        shard = self._shards[shard_id]
        shard.dropped_at = shard.dropped_at or loop_time()

    def note_back(self, shard_id: int) -> float:
        """Gives the seconds for which the shard was away."""
        shard, now = self._shards[shard_id], loop_time()
        away, shard.dropped_at = now - (shard.dropped_at or now), None
        return away

    def note_hand(self, table: Table, message_id: int) -> None:
        """The open hand has appeared in this message, perhaps not for the first time."""
        post = self._hand_posts.get(table)
        if post is None or post.hand != table.match.hand.number:
            self._hand_posts[table] = _HandPost(table.match.hand.number, message_id)

    def note_try(self, table: Table, message_id: int) -> None:
        if not self.is_before_hand(table, message_id):
            self._hand_posts[table] = self._hand_posts[table]._replace(latest_try=message_id)

    def is_before_hand(self, table: Table, message_id: int) -> bool:
        """Whether a message was sent before the open hand appeared."""
        post = self._hand_posts.get(table)
        return post is None or post.hand != table.match.hand.number or message_id < post.message

    async def catch_up(self, table: Table, *, can_read: bool) -> bool:
        """Deliver all that was sent to a table before its deadline. False if that is not possible just now.

        A connection can lag, or be dead for a minute before anyone knows. So unless it has already
        brought something later, wait out its lag, and then read the channel. Raises UnreachableError.
        """
        shard, deadline = self._shards[self.shard_of(table.place)], table.deadline
        if deadline:
            await self._wait_out_lag(shard, deadline, can_read=can_read)
        post = self._hand_posts.get(table)
        if post and post.message and can_read and shard.dropped_at is None and not shard.has_passed(deadline):
            # While the clock is stopped there may have been a new session, which skips what the old one missed.
            heard = shard.latest if deadline else 0
            if post.latest_try:  # an edit of it may be held back too
                heard = min(heard, post.latest_try - 1)
            after = max(post.message, heard)
            if not await self._read(table.place.channel, after, deadline or 0):
                return False
        await asyncio.sleep(0)  # so that what has been delivered takes its turn first
        return shard.dropped_at is None

    async def _wait_out_lag(self, shard: _Shard, deadline: float, *, can_read: bool) -> None:
        began = loop_time()
        while not shard.has_passed(deadline):
            lag = self._lag(shard)
            if not can_read and shard.has_passed(deadline - _SUDDEN_LAG):
                lag = max(lag, _SUDDEN_LAG)
            if lag <= _NOTICEABLE_LAG or loop_time() - began >= min(lag, _LONGEST_LAG):
                return
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)

    def _lag(self, shard: _Shard) -> float:
        """How late its latest message came."""
        if not shard.latest:
            return 0
        age = self._gateway.clock.now() - time_of(shard.latest)
        return age - (loop_time() - shard.heard_at)

    async def _read(self, channel: int, after: int, until: float) -> bool:
        """One reading of a channel serves every table that it covers."""
        while reading := self._readings.get(channel):
            read = await asyncio.shield(reading.done)
            if not read or (reading.after <= after and reading.began >= until):
                return read
        done = asyncio.create_task(self._deliver_history(channel, after))
        self._readings[channel] = _Reading(self._gateway.clock.now(), after, done)
        return await done

    async def _deliver_history(self, channel: int, after: int) -> bool:
        try:
            for message in await self._gateway.outbox.history(channel, after):
                self._deliver(message)
        except OutageError:
            return False
        finally:
            del self._readings[channel]
        return True
