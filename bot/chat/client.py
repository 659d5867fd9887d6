"""The connection to Discord, and what its comings and goings mean for open games."""

import asyncio
import hashlib
import json
import logging
from collections import OrderedDict
from collections.abc import Callable
from random import Random, SystemRandom
from typing import Any

import discord
import yarl

from bot.chat import routing, stage
from bot.chat.post import is_passing, own_permissions
from bot.chat.throttle import Throttle
from bot.chat.topics import COMMANDS, daily
from bot.host import Host, News, Table
from bot.storage import Store
from bot.storage.database import StorageError
from bot.storage.matches import Place

log = logging.getLogger(__name__)

_EVENTS_REMEMBERED = 20_000
_LIVELY_SECONDS = 0.5  # a shard that was heard this recently is not holding anything back
_CATCH_UP_SECONDS = 10


class Client(discord.AutoShardedClient):
    def __init__(
        self,
        store: Store,
        *,
        reads_text: bool = True,
        rng: Random | None = None,
        requests_per_second: int = 50,
        **options: Any,
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=reads_text),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=1,
            **options,
        )
        self.store = store
        self.host = Host(store, self, lambda: discord.utils.utcnow().timestamp(), rng or SystemRandom())
        self.throttle = Throttle()
        self.big_puzzle = asyncio.Lock()
        self._events: OrderedDict[int, None] = OrderedDict()
        self._launched: set[int] = set()
        self._dropped: set[int] = set()
        self._heard: dict[int, float] = {}

    def is_deaf(self, server: object) -> bool:
        """Whether ordinary messages are hidden from the bot, which they never are in a DM."""
        return bool(server) and not self.intents.message_content

    def prefix(self, board: int, server: object) -> str:
        """What to tell people to type before a command."""
        return f"@{self.user.name} " if self.is_deaf(server) and self.user else self.store.servers[board].prefix

    def is_new(self, event: int) -> bool:
        """False for a message or an interaction that Discord has delivered before, or that comes too late to handle."""
        if event in self._events or self.host.closed:
            return False
        self._events[event] = None
        if len(self._events) > _EVENTS_REMEMBERED:
            self._events.popitem(last=False)
        return True

    async def setup_hook(self) -> None:
        await self.host.load()
        try:
            await self._sync_commands()
        except (discord.HTTPException, StorageError) as error:
            log.warning("The slash commands could not be updated (%s). The next start will try again.", error)
        self.host.spawn(daily.keep_posting(self))

    async def _sync_commands(self) -> None:
        assert self.application_id is not None
        payload: Any = [command.payload() for command in COMMANDS.values()]
        digest = hashlib.sha256(json.dumps([self.application_id, payload]).encode()).hexdigest()
        if await self.store.database.note("commands") != digest:
            await self.http.bulk_upsert_global_commands(self.application_id, payload)
            await self.store.database.set_note("commands", digest)

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        # discord.py would try again every five seconds for ever. The caller backs off instead.
        if shard_id in self._launched:
            raise ConnectionError("the gateway does not answer")
        self._launched.add(shard_id)
        await super().launch_shard(gateway, shard_id, initial=initial)

    async def close(self) -> None:
        await self.host.close()
        await super().close()

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """As in discord.py, but a message that is none of the bot's business does not get a task."""
        if event == "message":
            (message,) = args
            self._heard[message.guild.shard_id if message.guild else 0] = self.loop.time()
            if not routing.concerns(self, message):
                return
        super().dispatch(event, *args, **kwargs)

    async def on_message(self, message: discord.Message) -> None:
        await routing.on_message(self, message)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await routing.on_interaction(self, interaction)

    async def on_shard_disconnect(self, shard: int) -> None:
        self._dropped.add(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._dropped.discard(shard)

    async def on_shard_connect(self, shard: int) -> None:
        """A new session: whatever was said since the last one will never arrive."""
        for table in self._tables(lambda place: self._shard(place) == shard):
            self.host.pause(table)

    async def on_shard_ready(self, shard: int) -> None:
        self._dropped.discard(shard)
        self.host.spawn(self.host.resume(self._tables(lambda place: self._shard(place) == shard)))

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d server(s).", self.user, len(self.guilds))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_gone(channel.id)

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._channel_gone(deleted.thread_id)

    async def _channel_gone(self, channel: int) -> None:
        """A daily attempt goes on, since it can be shown again from any channel."""
        await self.host.abandon(self._tables(lambda place: place.channel == channel and not place.day))

    def _tables(self, where: Callable[[Place], bool]) -> list[Table]:
        return [table for table in self.host.tables.values() if where(table.place)]

    def _shard(self, place: Place) -> int:
        return (place.board >> 22) % (self.shard_count or 1) if place.server else 0

    # The host's stage.

    async def announce(self, news: News) -> None:
        await stage.announce(self, None, news)

    async def caught_up(self, table: Table) -> bool:
        """A connection can be dead for a minute before anyone knows, so if it is quiet, read the channel."""
        place, shard = table.place, self._shard(table.place)
        lively = table.deadline and self.loop.time() < self._heard.get(shard, -1) + _LIVELY_SECONDS
        readable = own_permissions(self, place.board, place.channel).read_message_history
        if shard not in self._dropped and not lively and readable and table.cursor:
            channel = self.get_channel(place.channel) or self.get_partial_messageable(place.channel)
            assert isinstance(channel, discord.abc.Messageable)
            try:
                async with asyncio.timeout(_CATCH_UP_SECONDS):
                    unheard = [message async for message in channel.history(after=discord.Object(table.cursor))]
            except Exception as error:
                return not is_passing(error)
            for message in unheard:
                playing = self.host.find(place.channel, message.author.id) is table
                if playing and not message.edited_at and routing.concerns(self, message):
                    await routing.on_message(self, message)
        return shard not in self._dropped
