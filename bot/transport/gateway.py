"""Tracks what the gateway has delivered, so that an answer sent in time is never timed out.

Events keep their order within one guild or DM, and no further. So only an event from a game's own guild or DM shows
that all which was sent there before it has arrived.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol
from weakref import WeakSet

import discord
from cachetools import LRUCache

from bot.engine.active_game import ActiveGame, OutageError, UnreachableError
from bot.transport.base_client import BaseClient
from bot.transport.clock import loop_time, snowflake_at, time_of
from bot.transport.post import Receipt

_NOTICEABLE_LAG = 0.5
_SUDDEN_LAG = 5  # waited for in a silent guild, when a move may be on its way that reading the channel cannot find
_LONGEST_LAG = 15
_POLL_SECONDS = 0.25
_OLDEST_EDIT = 60  # seconds by which an edit may be older than its shard's latest event
_MOST_STREAMS = 50_000
_REMEMBERED = 20_000


@dataclass(slots=True)
class _Stream:
    """The latest event of one guild, or of one DM."""

    latest: int = 0  # a snowflake
    heard_at: float = 0  # by the loop's clock, since our idea of Discord's may yet be corrected

    def has_passed(self, moment: float | None) -> bool:
        return moment is not None and time_of(self.latest) >= moment


@dataclass(slots=True)
class _Shard:
    latest: int = 0  # the snowflake of its latest event
    session_began: float = 0
    away_since: float | None = None  # None while it is connected
    heartbeat: asyncio.Task[bool] | None = None  # the latest test of its websocket
    heartbeat_at: float = 0


class _HistoryRead(NamedTuple):
    began: float
    after: int
    done: asyncio.Task[None]


class _ChannelState(Protocol):
    post: Receipt | None  # in which a game's open hand first appeared
    latest_try: int  # an answer to it, which its author may yet edit


class GatewayTracker:
    """Says whether a timeout is fair, after fetching any moves that the gateway is holding back."""

    def __init__(
        self,
        client: BaseClient,
        state_of: Callable[[ActiveGame], _ChannelState],
        deliver: Callable[[discord.Message], None],
    ) -> None:
        """Make a tracker that has heard nothing. `deliver` takes a message that was found by reading a channel."""
        self.out_of_view: WeakSet[ActiveGame] = WeakSet()  # games in whose channel the bot has lost View Channel
        self._client = client
        self._clock = client.clock
        self._state_of = state_of
        self._deliver = deliver
        self._shards: defaultdict[int, _Shard] = defaultdict(_Shard)
        self._streams: LRUCache[int, _Stream] = LRUCache(_MOST_STREAMS)  # by guild or DM
        self._history_reads: dict[int, _HistoryRead] = {}  # those under way, by channel
        # Games whose moves the history may not give: someone uses interactions, or reading it has been refused.
        self._not_in_history: WeakSet[ActiveGame] = WeakSet()

    def shard_of(self, guild_id: int | None) -> int:
        """The shard that brings a guild's events. DMs all come on the first."""
        return ((guild_id or 0) >> 22) % (self._client.shard_count or 1)

    def note_event(self, guild_id: int | None, channel_id: int, snowflake: int) -> None:
        """Note any message or interaction that the gateway delivers, whoever it is for."""
        self._clock.heard(snowflake)
        stream = self._stream(guild_id or channel_id)
        stream.latest, stream.heard_at = snowflake, loop_time()
        self._shards[self.shard_of(guild_id)].latest = snowflake

    def note_interaction(self, games: list[ActiveGame]) -> None:
        """Note that these games are played by interactions, which leave nothing in a channel's history."""
        self._not_in_history.update(games)

    def note_session(self, shard_id: int) -> None:
        self._shards[shard_id].session_began = self._clock.now()

    def note_dropped(self, shard_id: int) -> None:
        """Mark a shard as away since its latest event, since a connection can be dead long before it drops."""
        shard = self._shards[shard_id]
        if shard.away_since is None:
            shard.away_since = time_of(shard.latest)

    def note_back(self, shard_id: int) -> None:
        self._shards[shard_id].away_since = None

    def away_since(self, shard_id: int) -> float:
        """Since when a shard's players may have gone unheard. For one that has not dropped, that is now."""
        away_since = self._shards[shard_id].away_since
        return self._clock.now() if away_since is None else away_since

    def is_connected_everywhere(self) -> bool:
        return bool(self._shards) and all(shard.away_since is None for shard in self._shards.values())

    def was_just_edited(self, message: discord.Message) -> bool:
        """Whether an edit caused this update. A pin, say, repeats the time of an edit that was made long ago.

        An edit's age is measured against its shard's events, since a resumed connection replays them all late.
        """
        shard = self._shards[message.guild.shard_id if message.guild else 0]
        earliest = max(shard.session_began, time_of(shard.latest) - _OLDEST_EDIT)
        return message.edited_at is not None and message.edited_at.timestamp() >= earliest

    async def catch_up(self, game: ActiveGame, *, can_read: bool) -> bool:
        """Deliver every move that was sent to a game before its deadline. False if some may have gone unheard.

        A connection can lag, or be dead for a minute before anyone knows. So unless the game's guild has already
        sent something later, wait out its lag, and then read the channel. Even where the history cannot hold the
        moves, Discord's response shows that its API is up, and what time it is. The websocket must be alive too, since
        anyone may have pressed a button.
        """
        place, guild_id, deadline = game.place, game.guild_id, game.clock.cutoff
        stream, state = self._stream(guild_id or place.channel), self._state_of(game)
        can_read = can_read and game not in self._not_in_history
        if deadline:
            await self._wait_out_lag(stream, deadline, least=0 if can_read else _SUDDEN_LAG)
        is_resuming_unseen = can_read and not deadline and state.post is None  # there is nothing to find
        if self._is_connected(guild_id) and not stream.has_passed(deadline) and not is_resuming_unseen:
            try:
                await self._read(place.channel, self._heard_up_to(game, stream), deadline or 0)
            except OutageError:
                return False
            except UnreachableError:
                self._not_in_history.add(game)
                if can_read:  # the lag was not waited out, and the bot may even have been removed
                    return False
        if deadline and not await self._was_alive(guild_id, deadline):
            return False
        await asyncio.sleep(0)  # so that what has been delivered takes its turn first
        return self._is_connected(guild_id)

    def _stream(self, guild_or_dm: int) -> _Stream:
        """Get a guild's or a DM's stream. One that was evicted begins again empty, which only makes a timeout wait."""
        return self._streams.setdefault(guild_or_dm, _Stream())

    def _is_connected(self, guild_id: int | None) -> bool:
        guild = self._client.get_guild(guild_id or 0)
        return self._shards[self.shard_of(guild_id)].away_since is None and not (guild and guild.unavailable)

    async def _was_alive(self, guild_id: int | None, deadline: float) -> bool:
        """Whether a shard's websocket has worked since a deadline. One heartbeat serves all the deadlines before it."""
        shard_id = self.shard_of(guild_id)
        shard = self._shards[shard_id]
        if time_of(shard.latest) >= deadline:
            return True
        if shard.heartbeat is None or shard.heartbeat_at < deadline:
            shard.heartbeat = asyncio.create_task(self._client.answers_heartbeat(shard_id))
            shard.heartbeat_at = self._clock.now()
        return await asyncio.shield(shard.heartbeat)

    async def _wait_out_lag(self, stream: _Stream, deadline: float, least: float) -> None:
        """Wait for an event from after the deadline, for as long as the latest one was late, or `least` seconds."""
        while not stream.has_passed(deadline):
            now = self._clock.now()
            lag = now - time_of(stream.latest) - (loop_time() - stream.heard_at) if stream.latest else 0
            patience = min(max(lag, least), _LONGEST_LAG)
            if patience <= _NOTICEABLE_LAG or now >= deadline + patience:
                return
            await asyncio.sleep(_POLL_SECONDS)

    def _heard_up_to(self, game: ActiveGame, stream: _Stream) -> int:
        """The snowflake after which a game's channel may hold moves that have not been heard."""
        state = self._state_of(game)
        if not (state.post and state.post.message_id):
            return snowflake_at(self._clock.now())
        # While the clock is stopped there may have been a new session, which skips what the old one missed.
        heard = stream.latest if game.clock.deadline else 0
        if state.latest_try:  # an edit of it may be held back too
            heard = min(heard, state.latest_try - 1)
        return max(state.post.message_id, heard)

    async def _read(self, channel: int, after: int, until: float) -> None:
        """Deliver a channel's messages. One reading serves every game that it covers. Raises UnreachableError."""
        while reading := self._history_reads.get(channel):
            await asyncio.shield(reading.done)
            if reading.after <= after and reading.began >= until:
                return
        done = asyncio.create_task(self._deliver_history(channel, after))
        self._history_reads[channel] = _HistoryRead(self._clock.now(), after, done)
        await done

    async def _deliver_history(self, channel: int, after: int) -> None:
        try:
            for message in await self._client.outbox.history(channel, after):
                self._deliver(message)
        finally:
            del self._history_reads[channel]


@dataclass(slots=True)
class _Record:
    text_hash: int | None = None
    took_effect: bool = False
    turn: asyncio.Lock | None = None  # held while a version of the message is being handled


class Handled:
    """Keeps an event from being acted on twice. Discord may repeat one, and a history holds what was already heard."""

    def __init__(self) -> None:
        self._records: LRUCache[int, _Record] = LRUCache(_REMEMBERED)

    def is_repeat(self, interaction_id: int) -> bool:
        known = interaction_id in self._records
        self._records[interaction_id] = _Record()
        return known

    async def once(self, message_id: int, text: str, handle: Callable[[], Awaitable[bool]]) -> None:
        """Handle a message, or an edit of one that has had no effect. `handle` says whether it took effect."""
        record = self._records.setdefault(message_id, _Record())
        if record.text_hash == hash(text):
            return
        record.text_hash = hash(text)
        record.turn = record.turn or asyncio.Lock()
        async with record.turn:
            if not record.took_effect:
                record.took_effect = await handle()
