"""Makes every request to Discord, except the responses to interactions."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import discord

from bot.chat.wire.channel_queue import ChannelQueue
from bot.chat.wire.clock import DiscordClock, loop_time
from bot.chat.wire.edits import KEPT_FOR_POSTS, Edit, Edits
from bot.chat.wire.faults import reason
from bot.chat.wire.host_log import HostLog
from bot.chat.wire.library import put_commands
from bot.chat.wire.merging import QueuedPost
from bot.chat.wire.pacer import Pacer, Priority
from bot.chat.wire.post import Draft, Post, Receipt, written
from bot.chat.wire.reactions import Reactions
from bot.chat.wire.requests import Requests
from bot.hosting.table import OutageError, UnreachableError

__all__ = ["Outbox", "Priority"]

T = TypeVar("T")

_RETRY_SECONDS = 15 * 60
_EDIT_SECONDS = 30 * 60  # longer than the 19 minutes for which Discord has been seen to hold back an edit
# How many posts of one priority may wait. GAME has no limit, since its posts are no more than the open games.
_MOST_IN_A_CHANNEL = 50
_MOST_IN_ALL = 10_000
_ANSWER_SECONDS = 10
_PAGE = 100
_MOST_HISTORY = 3000


class _Route(NamedTuple):
    channel: int
    heavy: bool = False  # long uploads have a queue of their own, so that no game waits for one


class Outbox:
    def __init__(
        self, client: discord.Client, clock: DiscordClock, host_log: HostLog, requests_per_second: int
    ) -> None:
        self.clock = clock
        self.requests = Requests(Pacer(requests_per_second), host_log)
        self._client = client
        self._queues: dict[_Route, ChannelQueue] = {}
        self._unsent: Counter[Priority] = Counter()
        self._reactions = Reactions(self.requests)
        self._edits = Edits(self.requests, partial(self._can_spare_a_request, keeping=KEPT_FOR_POSTS))

    async def post(
        self, channel: int, draft: Draft, priority: Priority = Priority.REPLY, nonce: str | None = None
    ) -> Receipt:
        """Post exactly once, perhaps in one message with others. A cancelled post is dropped unless it has left.

        Raises UnreachableError if Discord refuses it. That is an OutageError if Discord fails for a quarter of an hour,
        or too many posts are waiting.
        """
        at, expires_at = self.clock.arrival(), loop_time() + _RETRY_SECONDS
        queued = QueuedPost(draft, written(draft, at), at, priority, expires_at, nonce, alone=nonce is not None)
        return await self._deliver(_Route(channel, queued.post.is_heavy), queued)

    def edit(
        self, channel: int, message_id: int, post: Post, *, within: float = _EDIT_SECONDS, text_only: bool = False
    ) -> None:
        """Give one of the bot's messages this text. Unless `text_only`, replace its buttons and remove its attachments.

        It is done in the background, when posts leave room, or dropped if that is not `within` so many seconds. It
        takes the place of any edit of that message which is still waiting.
        """
        self._edits.add(Edit(self._message(channel, message_id), post, loop_time() + within, text_only))

    def cancel_edit(self, channel: int, message_id: int) -> None:
        """Drop any edit of this message that has not left yet."""
        self._edits.cancel(channel, message_id)

    def react(self, channel: int, message_id: int, emoji: str) -> None:
        """Add a reaction soon, or not at all."""
        self._reactions.add(self._message(channel, message_id), emoji)

    def is_quiet(self, channel: int) -> bool:
        """Whether nothing is waiting there, and a post now would leave room for another."""
        return self._can_spare_a_request(channel, keeping=1)

    async def history(self, channel: int, after: int) -> list[discord.Message]:
        """The messages after an id, oldest first, up to a few thousand. Raises UnreachableError or OutageError."""
        messages: list[discord.Message] = []
        while len(messages) < _MOST_HISTORY:
            page = await self._ask(Priority.GAME, partial(self._page, channel, after))
            messages += page
            if len(page) < _PAGE:
                break
            after = page[-1].id
        return messages

    async def sync_commands(self, payload: list[dict[str, Any]]) -> None:
        """Replace the slash commands. Raises UnreachableError or OutageError."""
        await self._ask(Priority.REPLY, partial(put_commands, self._client, payload))

    async def close(self) -> None:
        """Whoever is waiting for a post, or makes one later, is cancelled."""
        await self.requests.close()

    def _message(self, channel: int, message_id: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel).get_partial_message(message_id)

    def _can_spare_a_request(self, channel: int, keeping: int) -> bool:
        queue = self._queues.get(_Route(channel))
        return queue is None or queue.can_spare_a_request(keeping)

    async def _deliver(self, route: _Route, queued: QueuedPost) -> Receipt:
        priority = queued.priority
        if priority is not Priority.GAME and self._is_full(route, priority):
            error = OutageError("too many posts are waiting")
            self.requests.host_log.failed("post", route.channel, error)
            raise error
        self._unsent[priority] += 1
        try:
            return await self._queue(route).deliver(queued)
        finally:
            self._unsent[priority] -= 1

    def _queue(self, route: _Route) -> ChannelQueue:
        if route not in self._queues:
            channel = self._client.get_partial_messageable(route.channel)
            self._queues[route] = ChannelQueue(
                channel, self.requests, self._edits, self.clock, forget=partial(self._queues.pop, route)
            )
        return self._queues[route]

    def _is_full(self, route: _Route, priority: Priority) -> bool:
        waiting = self._queues[route].waiting if route in self._queues else []
        here = sum(queued.priority is priority for queued in waiting)
        return here >= _MOST_IN_A_CHANNEL or self._unsent[priority] >= _MOST_IN_ALL

    async def _ask(self, priority: Priority, call: Callable[[], Awaitable[T]]) -> T:
        """Make a request once, with no retry, and wait ten seconds at most."""
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                await self.requests.pacer.admit(priority)
                return await self.requests.make(call)
        except TimeoutError as error:
            raise OutageError(reason(error)) from error
        except discord.HTTPException as error:
            raise UnreachableError(reason(error)) from error

    async def _page(self, channel: int, after: int) -> list[discord.Message]:
        source = self._client.get_channel(channel)  # a known channel gives its messages their server
        if not isinstance(source, discord.abc.Messageable):
            return await _read(self._client.get_partial_messageable(channel), after)
        return await _read(source, after)


async def _read(channel: discord.abc.Messageable, after: int) -> list[discord.Message]:
    return [message async for message in channel.history(limit=_PAGE, after=discord.Object(after))]
