"""One channel's queue of posts, and how those that wait are merged into one message.

A channel takes about one message a second. Unmerged, 25 games there would each wait 21 s for a hand, and not 0.6 s.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

import discord

from bot.engine.active_game import OutageError, UnreachableError
from bot.transport.clock import TOLERANCE, DiscordClock, loop_time, snowflake_at, time_of
from bot.transport.errors import ErrorLog, reason
from bot.transport.post import (
    MAX_BUTTONS,
    MAX_TEXT,
    Draft,
    OutgoingMessage,
    Receipt,
    clipped,
    length,
    send_arguments,
    written,
)
from bot.transport.requests import Priority, RateLimit, Requests

log = logging.getLogger(__name__)

_MOST_MENTIONS = 100
_FRESH_SECONDS = 0.5  # a post that leaves this soon is not written twice, since its deadline is in whole seconds
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 8  # seconds between retries
_NONCE_SECONDS = 60  # for which a nonce is trusted. Discord remembers one for "a few minutes".
_MOST_OVERTAKEN = 3  # after this many messages in a row have gone ahead of the oldest post, it goes next
_CROWDED_SECONDS = 10  # how long a channel counts as crowded after the last sign of it


@dataclass(eq=False, slots=True)
class QueuedPost:
    """A post that waits in its channel's queue."""

    draft: Draft
    post: OutgoingMessage  # the draft, as it was last written
    written_for: float
    priority: Priority
    expires_at: float  # by the loop's clock
    nonce: str = ""  # keeps a retry from posting twice
    has_fixed_nonce: bool = False  # so Discord may answer with an older message
    alone: bool = False
    outcome: Receipt | Exception | None = None
    _brief: OutgoingMessage | None = None  # of `post`, once it has been needed

    def write(self, at: float) -> None:
        """Write the draft again, so that its deadline is true for a message that appears at `at`."""
        if abs(at - self.written_for) < _FRESH_SECONDS:
            return
        try:
            self.post, self._brief, self.written_for = written(self.draft, at), None, at
        except Exception:  # others' posts must not fail with it
            log.exception("A post could not be written again, so it goes as it was.")

    @property
    def brief(self) -> OutgoingMessage | None:
        """How this post reads in a shared message. None if it cannot share one."""
        if self.alone:
            return None
        if self.post.brief is None and self.post.buttons:
            return None
        return None if self._shortest.files else self._shortest

    @property
    def people(self) -> set[int]:
        """The users whose later posts must wait for this one: those it mentions."""
        return {*self.post.mentions, *self._shortest.mentions}

    @property
    def _shortest(self) -> OutgoingMessage:
        if self._brief is None:
            self._brief = self.post.brief() if self.post.brief else self.post
        return self._brief


class ChannelQueue:
    """Sends a channel's posts, one message at a time, within the channel's rate limit."""

    def __init__(
        self,
        channel: discord.PartialMessageable,
        requests: Requests,
        clock: DiscordClock,
        errors: ErrorLog,
        *,
        read_own: Callable[[int], Awaitable[list[discord.Message]]],
        correct: Callable[[int, OutgoingMessage], None],
        forget: Callable[[], object],
    ) -> None:
        """Make an empty queue.

        `read_own` gives the bot's posts after an id, `correct` edits one's text, and `forget` drops this queue.
        """
        self.waiting: list[QueuedPost] = []
        self._sending: list[QueuedPost] = []  # the posts of the message in flight
        self._requests = requests
        self._clock = clock
        self._errors = errors
        self._read_own = read_own
        self._correct = correct
        self._channel = channel
        self._rate_limit = RateLimit()
        self._forget = forget
        self._forget_timer: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None  # which sends the next message
        self._last_sent = 0.0
        self._last_mentions: tuple[int, ...] = ()
        self._crowded_until = 0.0
        self._overtaken = 0

    def can_spare_a_request(self, keeping: int) -> bool:
        return self._task is None and self._rate_limit.has_more_than(keeping)

    async def send(self, queued: QueuedPost) -> Receipt:
        """Queue a post, and wait for it. The channel is crowded if posts overlap or mention different players."""
        if self._task or queued.post.mentions != self._last_mentions:
            self._crowded_until = loop_time() + _CROWDED_SECONDS
        self._last_mentions = queued.post.mentions
        self.waiting.append(queued)
        self._requests.pacer.promote(self, queued.priority)
        if self._task is None:
            self._start_next()
        try:
            while queued.outcome is None:
                assert self._task is not None
                await asyncio.shield(self._task)
        finally:
            if queued in self.waiting:  # its caller was cancelled before it left
                self.waiting.remove(queued)
        if isinstance(queued.outcome, Exception):
            raise queued.outcome
        return queued.outcome

    def _start_next(self) -> None:
        """Start on the next message. With none left, have this queue dropped when its rate limit resets."""
        if self._forget_timer:
            self._forget_timer.cancel()
        self._task, self._sending = None, []
        if self.waiting:
            self._task = self._requests.spawn(self._send_next())
        elif self._rate_limit.resets_at > loop_time():
            forget_at = max(self._rate_limit.resets_at, self._crowded_until)
            self._forget_timer = asyncio.get_running_loop().call_at(forget_at, self._forget)
        else:
            self._forget()

    async def _wait_for_room(self) -> None:
        """Wait for both rate limits. A crowd's messages are spread evenly, or every sixth would wait five seconds."""
        limit = self._rate_limit
        if limit.remaining == 0 or self._crowded_until >= loop_time():
            opens_at = self._last_sent + (limit.resets_at - self._last_sent) / (limit.remaining + 1)
            if opens_at > loop_time():
                await asyncio.sleep(opens_at - loop_time())
        if posts := self._sending + self.waiting:
            await self._requests.pacer.admit(min(queued.priority for queued in posts), self)

    async def _send_next(self) -> None:
        """Merge and send the next message, and give each of its posts the outcome."""
        await self._wait_for_room()
        if self.waiting:  # their callers may have been cancelled
            posts = choose(self.waiting, self._clock.arrival(), oldest_first=self._overtaken >= _MOST_OVERTAKEN)
            self._overtaken = 0 if posts[0] is self.waiting[0] else self._overtaken + 1
            self._sending, self.waiting = posts, [queued for queued in self.waiting if queued not in posts]
            outcome = await self._outcome()
            for queued in posts:
                queued.outcome, queued.alone = outcome, True
            if outcome is None:
                self.waiting[:0] = posts
        self._start_next()

    async def _outcome(self) -> Receipt | Exception | None:
        """Deliver the message. None if its posts should be tried one by one, as AutoMod may object to only one."""
        try:
            return await self._deliver()
        except (discord.HTTPException, OutageError) as error:
            if len(self._sending) > 1 and isinstance(error, discord.HTTPException) and error.status == 400:
                return None
            self._errors.failed("post", self._channel.id, error)
            return error if isinstance(error, OutageError) else UnreachableError(reason(error))
        except Exception as error:
            return error

    async def _deliver(self) -> Receipt:
        """Send the message exactly once, retrying through an outage. Raises HTTPException or OutageError.

        An attempt that seemed to fail may have been posted. Discord drops a repeat of its nonce for a while, and after
        that the channel is searched for it.
        """
        first, clock = self._sending[0], self._clock
        began, after = loop_time(), snowflake_at(clock.now() - TOLERANCE)
        tried: set[str] = set()
        pause, with_files = _FIRST_PAUSE, True
        while True:
            try:
                if loop_time() - began > _NONCE_SECONDS:
                    for message in await self._read_own(after):
                        if message.content in tried:
                            return self._confirm(message.id, message.content)
                post = self._write(clock.arrival())
                tried.add(clipped(post.text).strip())
                message_id = await self._request(post if with_files else replace(post, files=()), first.nonce)
            except discord.HTTPException as error:
                if not (with_files and post.files) or isinstance(error, discord.NotFound):
                    raise
                self._errors.failed("attach a file", self._channel.id, error)
                with_files = False  # a hand can be played without its picture
            except OutageError as error:
                if all(queued.expires_at < loop_time() for queued in self._sending):
                    raise
                if pause == _FIRST_PAUSE:
                    log.warning("A message did not get through (%s); trying again.", reason(error))
                await asyncio.sleep(error.retry_after or pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
            else:
                if not first.has_fixed_nonce:
                    clock.made(message_id, began)
                return self._confirm(message_id, post.text)
            await self._wait_for_room()

    def _write(self, at: float) -> OutgoingMessage:
        for queued in self._sending:
            queued.write(at)
        return message_of(self._sending)

    async def _request(self, post: OutgoingMessage, nonce: str) -> int:
        async def send() -> int:
            return (await self._channel.send(nonce=nonce, **arguments)).id

        self._last_sent = loop_time()
        with send_arguments(post) as arguments:  # out here, since `send` may go on sleeping in discord.py
            return await self._requests.make(send, self._rate_limit, is_upload=post.is_heavy)

    def _confirm(self, message_id: int, text: str) -> Receipt:
        """Make the receipt, and correct the message if it appeared so early or late that its deadline is untrue."""
        shown_at = time_of(message_id)
        self._clock.heard(message_id)
        if any(abs(shown_at - queued.written_for) > TOLERANCE for queued in self._sending):
            true = self._write(shown_at)
            if true.text != text:
                self._correct(message_id, true)
        return Receipt(message_id, shown_at, is_merged=len(self._sending) > 1)


def message_of(posts: Sequence[QueuedPost]) -> OutgoingMessage:
    """Merge posts into one message, in which each takes its brief form."""
    if len(posts) == 1:
        return posts[0].post
    briefs = [queued.brief or queued.post for queued in posts]
    buttons = {button.id: button for brief in briefs for button in brief.buttons}
    mentions = dict.fromkeys(user for brief in briefs for user in brief.mentions)
    footnotes = dict.fromkeys(line for brief in briefs for line in brief.footnotes)
    parts = filter(None, [*(brief.text for brief in briefs), "\n".join(footnotes)])
    return OutgoingMessage("\n\n".join(parts), tuple(buttons.values()), mentions=tuple(mentions))


def choose(waiting: Sequence[QueuedPost], at: float, *, oldest_first: bool) -> list[QueuedPost]:
    """Choose the posts of the next message, written for `at`. Both they and `waiting` are in order of arrival.

    Room goes by priority, and within a priority by age. Nothing overtakes an earlier post for the same person.
    """
    if len(waiting) == 1:
        waiting[0].write(at)
        return [*waiting]
    by_priority = sorted(waiting, key=lambda queued: queued.priority)
    if oldest_first:
        by_priority.insert(0, waiting[0])
    chosen: list[QueuedPost] = []
    full: set[Priority] = set()

    def take(queued: QueuedPost) -> bool:
        queued.write(at)
        if chosen and not _fit_together([*chosen, queued]):
            return False
        chosen.append(queued)
        return True

    for queued in by_priority:
        if queued in chosen or queued.priority in full:
            continue
        before = waiting[: waiting.index(queued)]
        ahead = [other for other in before if other not in chosen and other.people & queued.people]
        # A post brings along one earlier post for its player. More would let their commands crowd out others' games.
        if ahead and take(ahead[0]):
            del ahead[0]
        if not ahead and not take(queued):
            full.add(queued.priority)
    return [queued for queued in waiting if queued in chosen]


def _fit_together(posts: Sequence[QueuedPost]) -> bool:
    if not all(queued.brief for queued in posts):
        return False
    post = message_of(posts)
    return length(post.text) <= MAX_TEXT and len(post.buttons) <= MAX_BUTTONS and len(post.mentions) <= _MOST_MENTIONS
