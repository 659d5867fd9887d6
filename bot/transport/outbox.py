"""Makes every request to Discord, except the responses to interactions."""

import asyncio
import logging
import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import discord

from bot.engine.active_game import OutageError, UnreachableError
from bot.transport.channel_queue import ChannelQueue, QueuedPost
from bot.transport.clock import DiscordClock, loop_time
from bot.transport.errors import ErrorLog, reason
from bot.transport.post import Draft, OutgoingMessage, Receipt, rewrite_arguments, text_arguments, written
from bot.transport.requests import Priority, RateLimit, Requests

log = logging.getLogger(__name__)
T = TypeVar("T")

_RETRY_SECONDS = 15 * 60
_MOST_WAITING = 50  # posts of one priority in a channel. GAME has no limit: its posts are no more than the open games.
_EDIT_SECONDS = 30 * 60  # longer than the 19 minutes for which Discord has been seen to hold back an edit
_CORRECTION_SECONDS = 60  # how long to keep trying an edit that corrects a deadline
_EDIT_POLL_SECONDS, _EDIT_RETRY_SECONDS = 0.25, 4
_KEPT_FOR_POSTS = 3  # requests of a channel's rate limit, which edits probably share
_REACTION_SECONDS = 5  # after which a reaction is too late to be of use
_MOST_REACTIONS = 20  # waiting in a channel: as many as Discord's rate limit lets through in that time
_ANSWER_SECONDS = 10
_PAGE, _MOST_HISTORY = 100, 3000
_FIXED_NONCES_KEPT = 5000


class _Edit(NamedTuple):
    post: OutgoingMessage
    stale_at: float  # by the loop's clock
    text_only: bool


class Outbox:
    """Sends posts, edits and reactions. Each kind has its own queue in a channel, so no hand waits for the others."""

    def __init__(self, client: discord.Client, clock: DiscordClock, errors: ErrorLog, requests_per_second: int) -> None:
        self.clock = clock
        self.errors = errors
        self.requests = Requests(requests_per_second)
        self._client = client
        # By channel and `is_heavy`. Long uploads have a queue of their own, so that no game waits for one.
        self._queues: dict[tuple[int, bool], ChannelQueue] = {}
        self._edits: dict[int, dict[int, _Edit]] = {}  # by channel, and then by message. One in flight is still here.
        self._reactions: dict[int, deque[tuple[int, str, float]]] = {}  # by channel: message, emoji, when it is stale
        self._nonce_prefix = secrets.token_hex(3)
        self._fixed_nonces: deque[str] = deque(maxlen=_FIXED_NONCES_KEPT)

    async def post(
        self, channel: int, draft: Draft, priority: Priority = Priority.REPLY, nonce: str | None = None
    ) -> Receipt:
        """Post exactly once, perhaps in one message with others. A cancelled post is dropped unless it has left.

        Raises UnreachableError if Discord refuses it. That is an OutageError if Discord fails for a quarter of an hour,
        or too many posts are waiting.
        """
        at, expires_at = self.clock.arrival(), loop_time() + _RETRY_SECONDS
        queued = QueuedPost(draft, written(draft, at), at, priority, expires_at)
        queued.nonce = nonce or self._nonce_prefix + secrets.token_hex(7)
        if nonce:
            queued.has_fixed_nonce = queued.alone = True
            self._fixed_nonces.append(nonce)
        queue = self._queue(channel, queued.post.is_heavy)
        if priority is not Priority.GAME and sum(each.priority is priority for each in queue.waiting) >= _MOST_WAITING:
            error = OutageError("too many posts are waiting")
            self.errors.failed("post", channel, error)
            raise error
        return await queue.send(queued)

    def edit(
        self,
        channel: int,
        message_id: int,
        post: OutgoingMessage,
        *,
        within: float = _EDIT_SECONDS,
        text_only: bool = False,
    ) -> None:
        """Give one of the bot's messages this text. Unless `text_only`, replace its buttons and remove its attachments.

        It is done in the background, when posts leave room, or dropped if that is not `within` so many seconds. It
        takes the place of any edit of that message which is still waiting.
        """
        if channel not in self._edits:
            self._edits[channel] = {}
            self.requests.spawn(self._send_edits(channel))
        earlier = self._edits[channel].get(message_id)
        if earlier and text_only and not earlier.text_only:  # the earlier edit's buttons are still to be shown
            post, text_only = replace(post, buttons=earlier.post.buttons), False
        self._edits[channel][message_id] = _Edit(post, loop_time() + within, text_only)

    def cancel_edit(self, channel: int, message_id: int) -> None:
        """Drop any edit of this message that has not left yet."""
        self._edits.get(channel, {}).pop(message_id, None)

    def react(self, channel: int, message_id: int, emoji: str) -> None:
        """Add a reaction soon, or not at all."""
        if channel not in self._reactions:
            self._reactions[channel] = deque(maxlen=_MOST_REACTIONS)
            self.requests.spawn(self._send_reactions(channel))
        self._reactions[channel].append((message_id, emoji, loop_time() + _REACTION_SECONDS))

    def is_quiet(self, channel: int, keeping: int = 1) -> bool:
        """Whether no post is waiting there, and a request now would leave room for `keeping` more."""
        queue = self._queues.get((channel, False))
        return queue is None or queue.can_spare_a_request(keeping)

    async def history(self, channel: int, after: int) -> list[discord.Message]:
        """Read the messages after an id, oldest first, up to a few thousand. Raises UnreachableError or OutageError."""
        messages: list[discord.Message] = []
        while len(messages) < _MOST_HISTORY:
            page = await self._request_once(Priority.GAME, partial(self._page, channel, after))
            messages += page
            if len(page) < _PAGE:
                break
            after = page[-1].id
        return messages

    def check_for_duplicate_bot(self, message: discord.Message) -> None:
        """Log an error if the bot's own post has a nonce from another process, which would deal every hand twice."""
        if message.nonce and self._is_own(message):
            nonce = str(message.nonce)
            if not nonce.startswith(self._nonce_prefix) and nonce not in self._fixed_nonces:
                self.errors.duplicate_bot()

    def _is_own(self, message: discord.Message) -> bool:
        """Whether the bot's account posted this, other than as a response to an interaction."""
        return message.author == self._client.user and not message.webhook_id

    async def _read_own(self, channel: int, after: int) -> list[discord.Message]:
        """Read the bot's own posts after an id, or none if the history may not be read. Raises OutageError."""
        try:
            return list(filter(self._is_own, await self.history(channel, after)))
        except OutageError:
            raise
        except UnreachableError:
            return []

    def _queue(self, channel: int, is_heavy: bool) -> ChannelQueue:
        if (channel, is_heavy) not in self._queues:
            self._queues[channel, is_heavy] = ChannelQueue(
                self._client.get_partial_messageable(channel),
                self.requests,
                self.clock,
                self.errors,
                read_own=partial(self._read_own, channel),
                correct=partial(self.edit, channel, within=_CORRECTION_SECONDS, text_only=True),
                forget=partial(self._queues.pop, (channel, is_heavy)),
            )
        return self._queues[channel, is_heavy]

    async def _send_edits(self, channel: int) -> None:
        """Send a channel's edits one at a time, the most urgent first, using only the room that posts leave.

        It lasts until their rate limit resets, to remember that. A 429 on an edit stops only edits.
        """
        waiting, limit = self._edits[channel], RateLimit()
        try:
            while waiting or limit.resets_at > loop_time():
                message_id = min(waiting, key=lambda each: waiting[each].stale_at, default=0)
                edit = waiting.get(message_id)
                if not limit.has_more_than(_KEPT_FOR_POSTS):
                    await asyncio.sleep(limit.resets_at - loop_time())
                elif edit and edit.stale_at < loop_time():
                    del waiting[message_id]
                elif (
                    edit
                    and self.is_quiet(channel, _KEPT_FOR_POSTS)
                    and self.requests.pacer.admit_now(Priority.BACKGROUND)
                ):
                    if await self._try_edit(channel, message_id, edit, limit) and waiting.get(message_id) is edit:
                        del waiting[message_id]
                else:
                    await asyncio.sleep(_EDIT_POLL_SECONDS)
        finally:
            del self._edits[channel]

    async def _try_edit(self, channel: int, message_id: int, edit: _Edit, limit: RateLimit) -> bool:
        """Send an edit. False if it is worth trying again, once the rate limit has reset."""

        async def send() -> int:
            changes = text_arguments(edit.post) if edit.text_only else rewrite_arguments(edit.post)
            return (await self._message(channel, message_id).edit(**changes)).id

        try:
            await self.requests.make(send, limit)
        except OutageError as error:
            limit.remaining, limit.resets_at = 0, loop_time() + (error.retry_after or _EDIT_RETRY_SECONDS)
            return False
        except discord.NotFound:
            pass  # anyone may delete a message, so that is not logged
        except discord.HTTPException as error:
            self.errors.failed("edit a post", channel, error)
        return True

    async def _send_reactions(self, channel: int) -> None:
        """Add a channel's reactions in turn. discord.py returns from each when there is room for the next."""
        waiting = self._reactions[channel]
        try:
            while waiting:
                message_id, emoji, stale_at = waiting.popleft()
                if stale_at <= loop_time():
                    continue
                try:
                    async with asyncio.timeout_at(stale_at):
                        await self.requests.pacer.admit(Priority.BACKGROUND)
                    await self.requests.make(partial(self._message(channel, message_id).add_reaction, emoji))
                except OutageError as error:
                    await asyncio.sleep(error.retry_after)
                except (TimeoutError, discord.HTTPException) as error:
                    log.debug("A reaction was dropped (%s).", reason(error))
        finally:
            del self._reactions[channel]

    def _message(self, channel: int, message_id: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel).get_partial_message(message_id)

    async def _request_once(self, priority: Priority, call: Callable[[], Awaitable[T]]) -> T:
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
        known = self._client.get_channel(channel)  # a known channel gives its messages their guild
        source = known if isinstance(known, discord.abc.Messageable) else self._client.get_partial_messageable(channel)
        return [message async for message in source.history(limit=_PAGE, after=discord.Object(after))]
