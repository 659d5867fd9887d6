"""A Discord client with an outbox and a clock, which reconnects soon but never logs in too often."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any

import aiohttp
import discord
import yarl

from bot.chat.wire.clock import DiscordClock, loop_time
from bot.chat.wire.faults import NETWORK_ERRORS
from bot.chat.wire.host_log import HostLog
from bot.chat.wire.outbox import Outbox

log = logging.getLogger(__name__)

_RECONNECT_SECONDS = (2, 8)
_HEARTBEAT_LOOKS, _LOOK_AGAIN_SECONDS = 20, 0.25
# A request on a dead connection must end by itself, since discord.py may hold its channel's others behind it.
_TIMEOUT = aiohttp.ClientTimeout(total=300, sock_connect=10, sock_read=20)
# Discord resets the token after 1,000 logins in a day. These allow 50 + 864.
_SPARE_LOGINS = 50
_SECONDS_A_LOGIN = 100


class Logins:
    """A stock of logins, which refills slowly. A failed attempt to connect uses none."""

    def __init__(self) -> None:
        self._full_at = 0.0

    async def take(self) -> None:
        while (wait := self._full_at - (_SPARE_LOGINS - 1) * _SECONDS_A_LOGIN - loop_time()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        self._full_at = max(self._full_at, loop_time()) + _SECONDS_A_LOGIN


class _ShortBackoff:
    """discord.py's own pauses between attempts to reconnect grow to a quarter of an hour."""

    def delay(self) -> float:
        return random.uniform(*_RECONNECT_SECONDS)


class BaseClient(discord.AutoShardedClient):
    _logins = Logins()  # one stock for the process, which makes a new client after a fatal disconnection

    def __init__(self, requests_per_second: int = 50, **options: Any) -> None:
        self.clock = DiscordClock()
        self.host_log = HostLog()
        self.outbox = Outbox(self, self.clock, self.host_log, requests_per_second)
        self.outbox.requests.trace.on_request_end.append(self._note_date)
        super().__init__(http_trace=self.outbox.requests.trace, **options)
        self._launched: set[int] = set()
        self._has_warned = False
        http: Any = self.http
        http.request = partial(http.request, timeout=_TIMEOUT)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await super().before_identify_hook(shard_id, initial=initial)
        await self._logins.take()

    async def close(self) -> None:
        await self.outbox.close()
        await super().close()

    async def _note_date(self, _session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        """Set the clock from each login, reconnection, history read and refusal. Other responses bring snowflakes."""
        if ended.method == "GET" or not ended.response.ok:
            with suppress(ValueError):
                self.clock.dated(parsedate_to_datetime(ended.response.headers.get("Date", "")).timestamp())

    def wants(self, message: discord.Message) -> bool:
        """Called at once for every new message, the bot's own too. Only one that is wanted reaches `on_message`."""
        return True

    def wants_update(self, message: discord.Message) -> bool:
        """Called at once for every updated message. Only one that is wanted reaches `on_raw_message_edit`."""
        return True

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if event == "message" and not self.wants(args[0]):
            return
        if event == "raw_message_edit" and not self.wants_update(args[0].message):
            return
        super().dispatch(event, *args, **kwargs)

    async def answers_heartbeat(self, shard_id: int) -> bool:
        """Whether a shard's websocket is alive. Left to itself, discord.py takes over a minute to notice a dead one."""
        try:
            return await self._beat(shard_id)
        except AttributeError as error:
            if not self._has_warned:
                log.warning("Heartbeats cannot be checked with this discord.py (%s), so timeouts may wait.", error)
            self._has_warned = True
            return False

    async def _beat(self, shard_id: int) -> bool:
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
        # discord.py would try again every five seconds for ever. The caller backs off instead.
        if shard_id in self._launched:
            raise ConnectionError("the gateway does not answer")
        self._launched.add(shard_id)
        await super().launch_shard(gateway, shard_id, initial=initial)
        shard: Any = self.get_shard(shard_id)
        shard._parent._backoff = _ShortBackoff()
        shard._parent._handle_disconnect = partial(self._report, shard_id, shard._parent._handle_disconnect)

    async def _report(self, shard_id: int, handle: Callable[[Exception], Awaitable[None]], error: Exception) -> None:
        """Dispatch `on_shard_unreachable` with the cause, which discord.py keeps to itself."""
        if not isinstance(error, discord.ConnectionClosed):  # that is Discord's own doing: routine, or else raised
            self.dispatch("shard_unreachable", shard_id, error)
        await handle(error)
