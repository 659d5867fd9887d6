"""Making one request through discord.py, without cancelling it and without sleeping with it.

discord.py sleeps inside a request: after a 429 or a 5xx, to repeat it unpaced and with its deadlines gone stale, and
after a success that uses up a channel's window. Cancelling the sleep of a global 429 mutes the client for good. So each
request has a task of its own, and its caller is answered from the HTTP trace, as soon as Discord has spoken.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import aiohttp

from bot.chat.wire.clock import loop_time
from bot.chat.wire.faults import is_passing, reason
from bot.chat.wire.host_log import HostLog
from bot.chat.wire.nonces import Nonces
from bot.chat.wire.pacer import Pacer
from bot.chat.wire.post import Post
from bot.hosting.table import OutageError

log = logging.getLogger(__name__)
T = TypeVar("T")

_PATIENCE = 30
_UPLOAD_PATIENCE = 300
_CLOSING_SECONDS = 1


@dataclass(slots=True)
class Window:
    """A channel's rate limit, from Discord's latest headers. Until they come, there is no limit."""

    remaining: int = 0
    resets_at: float = 0  # by the loop's clock

    def has_more_than(self, requests: int) -> bool:
        return self.remaining > requests or self.resets_at <= loop_time()


class _Exchange(NamedTuple):
    answer: asyncio.Future[Any]
    window: Window | None

    def succeed(self, result: object) -> None:
        if not self.answer.done():
            self.answer.set_result(result)

    def fail(self, error: Exception) -> None:
        if not self.answer.done():
            self.answer.set_exception(error)


_exchange: ContextVar[_Exchange | None] = ContextVar("exchange", default=None)  # the running task's request


class Requests:
    def __init__(self, pacer: Pacer, host_log: HostLog) -> None:
        self.pacer = pacer
        self.host_log = host_log
        self.nonces = Nonces()
        self.trace = aiohttp.TraceConfig()  # the client's `http_trace`
        self.trace.on_request_end.append(self._on_response)
        self._closed = False
        self._in_flight: set[asyncio.Task[None]] = set()
        self._chores: set[asyncio.Task[None]] = set()

    async def make(
        self, call: Callable[[], Awaitable[T]], window: Window | None = None, patience: float = _PATIENCE
    ) -> T:
        """Make a request now. Raises OutageError for a passing fault, and HTTPException for a refusal.

        `window` is kept up to date. It is for a call that sends or edits a message, and returns the message's id.
        """
        if self._closed:
            raise asyncio.CancelledError
        loop = asyncio.get_running_loop()
        exchange = _Exchange(loop.create_future(), window)
        self._start(self._in_flight, _fly(call, exchange))
        timer = loop.call_later(patience, exchange.fail, TimeoutError())
        try:
            result: T = await exchange.answer
        except Exception as error:
            if is_passing(error):
                raise OutageError(reason(error)) from error
            raise
        finally:
            timer.cancel()
        return result

    def spawn(self, chore: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something that makes requests, until it ends or this is closed."""
        return self._start(self._chores, chore)

    async def close(self) -> None:
        """Cancel whoever still waits. An UnreachableError would make them close games that should be resumed."""
        self._closed = True
        for chore in self._chores:
            chore.cancel()
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=_CLOSING_SECONDS)
        for request in self._in_flight:
            request.cancel()  # this is safe now, since the client will not be used again
        await asyncio.gather(*self._chores, *self._in_flight, return_exceptions=True)

    def _start(self, tasks: set[asyncio.Task[None]], work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        if self._closed:
            task.cancel()
        tasks.add(task)
        task.add_done_callback(tasks.discard)
        return task

    async def _on_response(self, _session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        exchange, response = _exchange.get(), ended.response
        if exchange is None:
            return  # discord.py's own request, such as logging in
        if response.status == 429 or response.status >= 500:
            error = await self._outage(response)
            exchange.fail(error)
            raise error  # through discord.py, which would otherwise sleep and try again
        if exchange.window and "X-RateLimit-Remaining" in response.headers:
            exchange.window.remaining = int(response.headers["X-RateLimit-Remaining"])
            exchange.window.resets_at = loop_time() + float(response.headers.get("X-RateLimit-Reset-After", 0))
            if response.ok:
                exchange.succeed(int((await _body(response))["id"]))

    async def _outage(self, response: aiohttp.ClientResponse) -> OutageError:
        headers, body = response.headers, await _body(response)
        seconds = 0.0
        with suppress(ValueError):  # a proxy may give a date
            seconds = float(body.get("retry_after") or headers.get("Retry-After", 0))
        from_cloudflare = "Via" not in headers and "X-RateLimit-Bucket" not in headers
        if response.status == 429 and seconds and (body.get("global") or from_cloudflare):
            log.warning("Discord's global rate limit was hit; waiting for %.1f s.", seconds)
            self.pacer.hold(seconds)
        return OutageError(f"{response.status} {response.reason}", seconds)


def patience_for(post: Post) -> float:
    """How long to wait for Discord's answer."""
    return _UPLOAD_PATIENCE if post.is_heavy else _PATIENCE


async def _fly(call: Callable[[], Awaitable[object]], exchange: _Exchange) -> None:
    _exchange.set(exchange)
    try:
        exchange.succeed(await call())
    except Exception as error:
        exchange.fail(error)
    finally:
        exchange.answer.cancel()  # if the request was cancelled, so is its caller; a finished future ignores this


async def _body(response: aiohttp.ClientResponse) -> dict[str, Any]:
    """The response's JSON object. Empty for anything else, such as a page from Cloudflare."""
    with suppress(ValueError):
        body = json.loads(await response.read())
        if isinstance(body, dict):
            return body
    return {}
