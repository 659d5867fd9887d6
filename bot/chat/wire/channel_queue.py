"""One channel's posts: one request at a time, each made by a short task that starts the next."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

import discord

from bot.chat.wire.clock import TOLERANCE, DiscordClock, loop_time, time_of
from bot.chat.wire.edits import Edit, Edits
from bot.chat.wire.faults import reason
from bot.chat.wire.library import send_arguments
from bot.chat.wire.merging import QueuedPost, choose, message_of
from bot.chat.wire.post import Post, Receipt
from bot.chat.wire.requests import Requests, Window, patience_for
from bot.hosting.table import OutageError, UnreachableError

log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 8
_MOST_OVERTAKEN = 3  # after this many messages in a row have gone ahead of the oldest post, it goes next
_CROWDED_SECONDS = 10  # how long a channel counts as crowded after the last sign of it
_CORRECTION_SECONDS = 60  # how long to keep trying an edit that corrects a deadline


@dataclass(slots=True)
class _Batch:
    """The posts of one message. They stay together through retries, since Discord drops a repeat of its nonce."""

    posts: list[QueuedPost]
    nonce: str
    first_sent: float
    pause: float = 0
    files_refused: bool = False

    def write(self, at: float) -> Post:
        for queued in self.posts:
            queued.write(at)
        post = message_of(self.posts)
        return replace(post, files=()) if self.files_refused else post


class ChannelQueue:
    def __init__(
        self,
        channel: discord.PartialMessageable,
        requests: Requests,
        edits: Edits,
        clock: DiscordClock,
        forget: Callable[[], object],
    ) -> None:
        self.waiting: list[QueuedPost] = []
        self._channel = channel
        self._requests = requests
        self._edits = edits
        self._clock = clock
        self._forget = forget
        self._forgetting: asyncio.TimerHandle | None = None
        self._turn: asyncio.Task[None] | None = None
        self._batch: _Batch | None = None
        self._window = Window()
        self._last_sent = 0.0
        self._last_mentions: tuple[int, ...] = ()
        self._retry_at = 0.0
        self._crowded_until = 0.0
        self._overtaken = 0

    def can_spare_a_request(self, keeping: int) -> bool:
        return self._turn is None and self._window.has_more_than(keeping)

    async def deliver(self, queued: QueuedPost) -> Receipt:
        self._notice_crowd(queued)
        self.waiting.append(queued)
        if self._turn is None:
            self._start_next_turn()
        else:
            self._requests.pacer.hurry(self, queued.priority)
        try:
            while queued.outcome is None:
                assert self._turn is not None
                await asyncio.shield(self._turn)
        finally:
            if queued in self.waiting:  # its caller was cancelled before it left
                self.waiting.remove(queued)
        if isinstance(queued.outcome, Exception):
            raise queued.outcome
        return queued.outcome

    def _notice_crowd(self, queued: QueuedPost) -> None:
        """Treat the channel as crowded if posts overlap or mention different players."""
        if self._turn is not None or queued.post.mentions != self._last_mentions:
            self._crowded_until = loop_time() + _CROWDED_SECONDS
        self._last_mentions = queued.post.mentions

    def _start_next_turn(self) -> None:
        """Start on the next message. With none left, have the outbox drop this queue when its rate limit resets."""
        if self._forgetting:
            self._forgetting.cancel()
        self._turn = None
        if self._batch or self.waiting:
            self._turn = self._requests.spawn(self._take_turn())
        elif self._window.resets_at > loop_time():
            forget_at = max(self._window.resets_at, self._crowded_until)
            self._forgetting = asyncio.get_running_loop().call_at(forget_at, self._forget)
        else:
            self._forget()

    async def _take_turn(self) -> None:
        if (wait := max(self._retry_at, self._opens_at()) - loop_time()) > 0:
            await asyncio.sleep(wait)
        if posts := self._unsent():
            await self._requests.pacer.admit(min(queued.priority for queued in posts), self)
        at = self._clock.arrival()
        if self._batch is None and self.waiting:
            self._batch = self._next_batch(at)
        if self._batch:
            await self._attempt(self._batch, at)
        self._start_next_turn()

    def _unsent(self) -> list[QueuedPost]:
        if self._batch:
            return self._batch.posts + self.waiting
        return self.waiting

    def _opens_at(self) -> float:
        """When the next message may go. A crowd's are spread over the rate limit's window, so that no wait is long."""
        window = self._window
        if window.remaining > 0 and self._crowded_until < loop_time():
            return 0
        return self._last_sent + (window.resets_at - self._last_sent) / (window.remaining + 1)

    def _next_batch(self, at: float) -> _Batch:
        posts = choose(self.waiting, at, oldest_first=self._overtaken >= _MOST_OVERTAKEN)
        self._overtaken = 0 if posts[0] is self.waiting[0] else self._overtaken + 1
        self.waiting = [queued for queued in self.waiting if queued not in posts]
        return _Batch(posts, self._requests.nonces.issue(posts[0].nonce), loop_time())

    async def _attempt(self, batch: _Batch, at: float) -> None:
        post = batch.write(at)
        self._last_sent = loop_time()
        try:
            message_id = await self._request(batch, post)
        except OutageError as error:
            self._try_later(batch, error)
        except discord.HTTPException as error:
            self._refused(batch, post, error)
        except Exception as error:
            self._settle(batch, error)
        else:
            self._delivered(batch, post, message_id)

    async def _request(self, batch: _Batch, post: Post) -> int:
        async def call() -> int:
            return (await self._channel.send(nonce=batch.nonce, **arguments)).id

        # The files are closed out here, since `call` may go on sleeping in discord.py, and Windows cannot delete them.
        with send_arguments(post) as arguments:
            return await self._requests.make(call, self._window, patience_for(post))

    def _try_later(self, batch: _Batch, error: OutageError) -> None:
        self._retry_at = loop_time() + error.retry_after
        if all(queued.expires_at < loop_time() for queued in batch.posts):
            self._give_up(batch, error)
            return
        if not batch.pause:
            log.warning("A message did not get through (%s); trying again.", reason(error))
        batch.pause = min(max(2 * batch.pause, _FIRST_PAUSE), _LONGEST_PAUSE)
        if not error.retry_after:
            self._retry_at += batch.pause

    def _refused(self, batch: _Batch, post: Post, error: discord.HTTPException) -> None:
        """Discord may have refused only the attachments, or one post of several, so try without them, or one by one."""
        if post.files and not isinstance(error, discord.NotFound):
            self._requests.host_log.failed("attach a file", self._channel.id, error)
            batch.files_refused = True
        elif len(batch.posts) > 1 and error.status == 400:
            for queued in batch.posts:
                queued.alone = True
            self.waiting[:0] = batch.posts
            self._batch = None
        else:
            self._give_up(batch, error)

    def _give_up(self, batch: _Batch, error: Exception) -> None:
        self._requests.host_log.failed("post", self._channel.id, error)
        self._settle(batch, error if isinstance(error, OutageError) else UnreachableError(reason(error)))

    def _delivered(self, batch: _Batch, post: Post, message_id: int) -> None:
        first, shown_at = batch.posts[0], time_of(message_id)
        self._settle(batch, Receipt(message_id, shown_at, is_merged=len(batch.posts) > 1))
        if first.nonce:  # a repeated nonce gives the id of an older message
            self._clock.heard(message_id)
        else:
            self._clock.made(message_id, batch.first_sent)
        if any(abs(shown_at - queued.written_for) > TOLERANCE for queued in batch.posts):
            true = batch.write(shown_at)
            if true.text != post.text:
                message = self._channel.get_partial_message(message_id)
                self._edits.add(Edit(message, true, loop_time() + _CORRECTION_SECONDS, text_only=True))

    def _settle(self, batch: _Batch, outcome: Receipt | Exception) -> None:
        for queued in batch.posts:
            queued.outcome = outcome
        self._batch = None
