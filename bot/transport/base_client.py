"""A Discord client with an outbox and a clock, which reconnects soon but never logs in too often.

Every use of a name that discord.py does not document is here. Check this file when its version changes.
"""

import asyncio
import logging
import random
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any

import aiohttp
import discord
import yarl

from bot.transport.clock import DiscordClock, loop_time
from bot.transport.errors import NETWORK_ERRORS, ErrorLog, GatewayError
from bot.transport.outbox import Outbox

log = logging.getLogger(__name__)

_RECONNECT_SECONDS = (2, 8)
_HEARTBEAT_LOOKS, _LOOK_AGAIN_SECONDS = 20, 0.25
_TIMEOUT = aiohttp.ClientTimeout(total=300, sock_connect=10, sock_read=20)
# Discord resets the token after 1,000 logins in a day. These allow 50 + 864.
_SPARE_LOGINS = 50
_SECONDS_A_LOGIN = 100


class Logins:
    """Limits how often the bot logs in, so that a bad day does not cost its token. A failed connection is free."""

    def __init__(self) -> None:
        self._full_at = 0.0

    async def take(self) -> None:
        while (wait := self._full_at - (_SPARE_LOGINS - 1) * _SECONDS_A_LOGIN - loop_time()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        self._full_at = max(self._full_at, loop_time()) + _SECONDS_A_LOGIN


class _ShortBackoff:
    """Replaces discord.py's pauses between reconnections, which would keep players waiting a quarter of an hour."""

    def delay(self) -> float:
        return random.uniform(*_RECONNECT_SECONDS)


class BaseClient(discord.AutoShardedClient):
    _logins = Logins()  # one stock for the process, which makes a new client after a fatal disconnection

    def __init__(self, requests_per_second: int = 50, **options: Any) -> None:
        self.clock = DiscordClock()
        self.errors = ErrorLog()
        self.outbox = Outbox(self, self.clock, self.errors, requests_per_second)
        self.outbox.requests.trace.on_request_end.append(self._note_date)
        super().__init__(http_trace=self.outbox.requests.trace, **options)
        self._launched: set[int] = set()
        self._has_warned = False
        # Undocumented. Without a timeout, one request on a dead connection silences its channel for five minutes.
        http: Any = self.http
        http.request = partial(http.request, timeout=_TIMEOUT)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await super().before_identify_hook(shard_id, initial=initial)
        await self._logins.take()

    async def close(self) -> None:
        await self.outbox.requests.close()
        await super().close()

    def own_permissions(self, scope_id: int, channel_id: int) -> discord.Permissions:
        """Return what the bot may do in a channel. Where that is unknown, anything is worth trying."""
        guild = self.get_guild(scope_id)
        channel = guild and guild.get_channel_or_thread(channel_id)
        if not guild or not channel or not guild.me or (isinstance(channel, discord.Thread) and not channel.parent):
            return discord.Permissions.all()
        permissions = channel.permissions_for(guild.me)
        if isinstance(channel, discord.Thread):
            permissions.send_messages = permissions.send_messages_in_threads
        if isinstance(channel, discord.VoiceChannel | discord.StageChannel) and not permissions.connect:
            permissions.read_message_history = False
        return permissions

    async def _note_date(self, _session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        """Set the clock from each login, reconnection, history read and refusal. Other responses bring snowflakes."""
        if ended.method == "GET" or not ended.response.ok:
            with suppress(ValueError):
                self.clock.dated(parsedate_to_datetime(ended.response.headers.get("Date", "")).timestamp())

    def wants(self, message: discord.Message) -> bool:
        """Whether a new message should reach `on_message`. It is called at once for each, the bot's own too."""
        return True

    def wants_update(self, message: discord.Message) -> bool:
        """Whether an updated message should reach `on_raw_message_edit`. It is called at once for each."""
        return True

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """Filter messages before each gets a task. Undocumented; without it, a busy server's chat slows games."""
        if event == "message" and not self.wants(args[0]):
            return
        if event == "raw_message_edit" and not self.wants_update(args[0].message):
            return
        super().dispatch(event, *args, **kwargs)

    async def answers_heartbeat(self, shard_id: int) -> bool:
        """Send a heartbeat, and say whether a shard's websocket answers it.

        Undocumented. discord.py takes over a minute to notice a dead one, in which players would lose lives unheard.
        """
        try:
            return await self._send_heartbeat(shard_id)
        except AttributeError as error:
            if not self._has_warned:
                log.warning("Heartbeats cannot be checked with this discord.py (%s), so timeouts may wait.", error)
            self._has_warned = True
            return False

    async def _send_heartbeat(self, shard_id: int) -> bool:
        shard: Any = self.get_shard(shard_id)
        socket = shard._parent.ws if shard else None
        if not isinstance(socket, discord.gateway.DiscordWebSocket):
            return True  # the demo's simulated Discord has no websocket to lose
        if (heart := socket._keep_alive) is None:
            return False
        last_ack = heart._last_ack
        with suppress(discord.ConnectionClosed, *NETWORK_ERRORS):
            await socket.send_heartbeat(heart.beat())
        for _ in range(_HEARTBEAT_LOOKS):
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            if heart._last_ack != last_ack:
                return True
        return False

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        """Connect a shard, or raise the cause of its failure.

        Undocumented. discord.py would try again for ever, and the log would not say why the bot is offline.
        """
        if shard_id in self._launched:  # discord.py is trying again, from inside its `except`
            cause = sys.exception()
            if isinstance(cause, (discord.DiscordException, *NETWORK_ERRORS)):
                raise cause
            raise GatewayError(f"{type(cause).__name__}: {cause}")
        self._launched.add(shard_id)
        await super().launch_shard(gateway, shard_id, initial=initial)
        shard: Any = self.get_shard(shard_id)
        shard._parent._backoff = _ShortBackoff()
        shard._parent._handle_disconnect = partial(self._report_disconnect, shard_id, shard._parent._handle_disconnect)

    async def _report_disconnect(
        self, shard_id: int, handle: Callable[[Exception], Awaitable[None]], error: Exception
    ) -> None:
        """Dispatch `on_shard_unreachable` with the cause, which discord.py keeps to itself."""
        if not isinstance(error, discord.ConnectionClosed):  # that is Discord's own doing: routine, or else raised
            self.dispatch("shard_unreachable", shard_id, error)
        await handle(error)


def quieten_library() -> None:
    """Mute discord.py's traceback for each try to reconnect, and its warnings about voice, which is not used."""
    logging.getLogger("discord").setLevel(logging.WARNING)
    logging.getLogger("discord.shard").setLevel(logging.CRITICAL)
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in str(record.msg))
