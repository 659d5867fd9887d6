"""Making one request through discord.py, within Discord's global rate limit.

discord.py sleeps inside a request: after a 429 or a 5xx, to repeat it unpaced and with its deadlines gone stale, and
after a success that uses up a channel's rate limit. Cancelling the sleep of a global 429 mutes the client for good. So
each request has a task of its own, and its caller is answered from the HTTP trace, as soon as Discord has responded.
"""

import asyncio
import json
import logging
from collections import OrderedDict, deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

import aiohttp

from bot.engine.active_game import OutageError
from bot.transport.clock import loop_time
from bot.transport.errors import is_transient, reason

log = logging.getLogger(__name__)
T = TypeVar("T")

_TIMEOUT, _UPLOAD_TIMEOUT = 30, 300  # seconds
_CLOSING_SECONDS = 1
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
    """Keeps requests under the global rate limit, and lets games go first.

    Without it, the daily posts at midnight would draw a 429 that stops every game on every server.
    """

    def __init__(self, requests_per_second: int) -> None:
        self._limit = requests_per_second
        self._burst = max(1, int(requests_per_second * _BACKGROUND_SHARE / _BURSTS_A_SECOND))
        self._departures: deque[float] = deque()  # of the last second
        self._held_until = 0.0
        self._queues: dict[Priority, OrderedDict[object, _Waiter]] = {each: OrderedDict() for each in Priority}
        self._overtaken = 0
        self._timer: asyncio.TimerHandle | None = None

    async def admit(self, priority: Priority, who: object = None) -> None:
        """Wait until one request may leave. `who` is the key by which `promote` finds this waiter."""
        if self.admit_now(priority):
            return
        waiter = _Waiter(loop_time(), asyncio.Event())
        who = who or waiter
        self._queues[priority][who] = waiter
        try:
            self._release()
            await waiter.admitted.wait()
        finally:
            for queue in self._queues.values():
                queue.pop(who, None)

    def admit_now(self, priority: Priority) -> bool:
        """Admit one request if there is room and nobody is waiting, and say whether it was."""
        if any(self._queues.values()) or self._opens_at(priority) > loop_time():
            return False
        self._depart()
        return True

    def promote(self, who: object, priority: Priority) -> None:
        """Raise a waiter's priority, so that a game does not wait behind its own channel's daily post."""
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


@dataclass(slots=True)
class RateLimit:
    """A channel's rate limit, from Discord's latest headers. Until they come, there is no limit."""

    remaining: int = 0
    resets_at: float = 0  # by the loop's clock

    def has_more_than(self, requests: int) -> bool:
        return self.remaining > requests or self.resets_at <= loop_time()


class _Pending(NamedTuple):
    """A request in flight: where its result goes, and the rate limit that its response updates."""

    result: asyncio.Future[Any]
    rate_limit: RateLimit | None


_pending: ContextVar[_Pending | None] = ContextVar("pending", default=None)  # the running task's request


class Requests:
    """Runs requests, and the background tasks that make them, until it is closed."""

    def __init__(self, requests_per_second: int) -> None:
        self.pacer = Pacer(requests_per_second)
        self.trace = aiohttp.TraceConfig()  # the client's `http_trace`
        self.trace.on_request_end.append(self._on_response)
        self._closed = False
        self._in_flight: set[asyncio.Task[None]] = set()
        self._background: set[asyncio.Task[Any]] = set()

    async def make(
        self, call: Callable[[], Awaitable[T]], rate_limit: RateLimit | None = None, *, is_upload: bool = False
    ) -> T:
        """Make a request now. Raises OutageError for a transient fault, and HTTPException for a refusal.

        `rate_limit` is kept up to date. It is for a call that sends or edits a message, and returns the message's id.
        """
        if self._closed:
            raise asyncio.CancelledError
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._start(self._in_flight, _run_request(call, _Pending(result, rate_limit)))
        try:
            async with asyncio.timeout(_UPLOAD_TIMEOUT if is_upload else _TIMEOUT):
                return await result
        except Exception as error:
            if is_transient(error):
                raise OutageError(reason(error)) from error
            raise

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Start a background task, which `close` cancels."""
        return self._start(self._background, work)

    async def close(self) -> None:
        """Cancel whoever still waits. An UnreachableError would make them close games that should be resumed."""
        self._closed = True
        for task in self._background:
            task.cancel()
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=_CLOSING_SECONDS)
        for request in self._in_flight:
            request.cancel()  # this is safe now, since the client will not be used again
        await asyncio.gather(*self._background, *self._in_flight, return_exceptions=True)

    def _start(self, tasks: set[asyncio.Task[Any]], work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        if self._closed:
            task.cancel()
        tasks.add(task)
        task.add_done_callback(tasks.discard)
        return task

    async def _on_response(self, _session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        """Give a response to its caller before discord.py can sleep on it."""
        pending, response = _pending.get(), ended.response
        if pending is None:
            return  # discord.py's own request, such as logging in
        if response.status == 429 or response.status >= 500:
            raise await self._outage(response)  # through discord.py, which would otherwise sleep and try again
        if pending.rate_limit and "X-RateLimit-Remaining" in response.headers:
            pending.rate_limit.remaining = int(response.headers["X-RateLimit-Remaining"])
            pending.rate_limit.resets_at = loop_time() + float(response.headers.get("X-RateLimit-Reset-After", 0))
            if response.ok:
                message = await _body(response)
                with suppress(asyncio.InvalidStateError):
                    pending.result.set_result(int(message["id"]))

    async def _outage(self, response: aiohttp.ClientResponse) -> OutageError:
        """Make the error for a 429 or a 5xx. A global 429 also holds back every other request."""
        headers, body = response.headers, await _body(response)
        seconds = 0.0
        with suppress(ValueError):  # a proxy may give a date
            seconds = float(body.get("retry_after") or headers.get("Retry-After", 0))
        from_cloudflare = "Via" not in headers and "X-RateLimit-Bucket" not in headers
        if response.status == 429 and seconds and (body.get("global") or from_cloudflare):
            log.warning("Discord's global rate limit was hit; waiting for %.1f s.", seconds)
            self.pacer.hold(seconds)
        return OutageError(f"{response.status} {response.reason}", seconds)


async def _run_request(call: Callable[[], Awaitable[object]], pending: _Pending) -> None:
    """Run a call to its end, and pass on its outcome unless the caller has been answered or has gone."""
    _pending.set(pending)
    try:
        outcome = await call()
        if not pending.result.done():
            pending.result.set_result(outcome)
    except Exception as error:
        if not pending.result.done():
            pending.result.set_exception(error)
    finally:
        pending.result.cancel()  # if the request was cancelled, so is its caller; a finished future ignores this


async def _body(response: aiohttp.ClientResponse) -> dict[str, Any]:
    """The response's JSON object. Empty for anything else, such as a page from Cloudflare."""
    with suppress(ValueError):
        body = json.loads(await response.read())
        if isinstance(body, dict):
            return body
    return {}
