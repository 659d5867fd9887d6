"""A Discord client with an outbox and a clock, which reconnects soon but never logs in too often."""

import asyncio
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp

from bot.chat.wire.clock import DiscordClock, loop_time
from bot.chat.wire.host_log import HostLog
from bot.chat.wire.library import PatchedClient
from bot.chat.wire.outbox import Outbox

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


class BaseClient(PatchedClient):
    _logins = Logins()  # one stock for the process, which makes a new client after a fatal disconnection

    def __init__(self, requests_per_second: int = 50, **options: Any) -> None:
        self.clock = DiscordClock()
        self.host_log = HostLog()
        self.outbox = Outbox(self, self.clock, self.host_log, requests_per_second)
        self.outbox.requests.trace.on_request_end.append(self._note_date)
        super().__init__(http_trace=self.outbox.requests.trace, **options)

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
