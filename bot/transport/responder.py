"""Responds to an interaction: a slash command, a button or a modal."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar

import discord

from bot.engine.active_game import OutageError, UnreachableError
from bot.transport.clock import TOLERANCE, loop_time, time_of
from bot.transport.errors import ALREADY_ACKNOWLEDGED, UNKNOWN_INTERACTION, UNKNOWN_MESSAGE, is_already_answered, reason
from bot.transport.outbox import Outbox
from bot.transport.post import (
    Draft,
    Modal,
    OutgoingMessage,
    Receipt,
    discord_modal,
    rewrite_arguments,
    send_arguments,
    text_arguments,
    written,
)
from bot.transport.requests import Priority

T = TypeVar("T")

TOKEN_SECONDS = 15 * 60 - 5  # for which an interaction's token is used, less a margin for the journey
_DEFER_AFTER = 1.5  # seconds, of the three that Discord allows for a first response
_SOONEST_DEFER = 0.3  # even a late interaction gets this long, since a modal cannot follow a defer
_PAUSES = (0.3, 0.6)  # seconds before each retry
# The longest Retry-After that is worth waiting for.
_FIRST_RESPONSE_SECONDS = 2
_FOLLOW_UP_SECONDS = 60
_FAILED = "failed"  # a key of Interaction.extras


class _Original(Enum):
    """Which message is an interaction's "original response", and so where an edit of that would land.

    Only Discord's own answer settles this: a response that seemed to fail may have been taken, and may be public.
    """

    UNKNOWN = auto()
    PRESSED = auto()  # the message whose button was pressed
    THINKING = auto()  # an ephemeral placeholder, which the reply is to replace
    EPHEMERAL_REPLY = auto()
    PUBLIC_REPLY = auto()


class Responder:
    """Responds to one interaction, and defers it if the reply is slow, or Discord would show that it failed.

    Its requests are not paced, since neither a channel's limit nor the global one applies to them.
    """

    def __init__(self, outbox: Outbox, interaction: discord.Interaction) -> None:
        self._outbox = outbox
        self._requests = outbox.requests
        self._clock = outbox.clock
        self._interaction = interaction
        self._lock = asyncio.Lock()  # held for each response
        self._showing = asyncio.Lock()
        self._is_too_late = False  # Discord takes no first response any more, though discord.py may not know it
        self._first_attempts = 0
        self._original = _Original.UNKNOWN
        self._original_id = 0  # where Discord had to be asked for it
        self._is_refused = False  # its token is no good. More requests would count towards a ban.
        self._follow_up_id: int | None = None  # of the latest ephemeral reply, unless that was the first response
        self.has_replied = False  # true even if the reply failed, but not after a mere defer
        defer_in = max(_DEFER_AFTER - self._age, _SOONEST_DEFER)
        self._timer = asyncio.get_running_loop().call_later(defer_in, lambda: self._requests.spawn(self.acknowledge()))

    async def reply(self, draft: Draft, *, ephemeral: bool, priority: Priority = Priority.REPLY) -> Receipt:
        """Send a reply. Raises UnreachableError.

        A public one that cannot be the first response is posted in the channel or, where the bot may not post, is sent
        as a follow-up.
        """
        self.has_replied = True
        follow_up = partial(self._send, draft, ephemeral, first=False)
        if isinstance(draft, OutgoingMessage) and draft.is_heavy:
            await self.acknowledge()
        async with self._lock:
            if not self._responded:
                with suppress(UnreachableError):
                    if receipt := await self._respond_first(partial(self._send, draft, ephemeral, first=True)):
                        self._original = _Original.EPHEMERAL_REPLY if ephemeral else _Original.PUBLIC_REPLY
                        return receipt
                await self._defer()
                if not ephemeral and self._original is _Original.PUBLIC_REPLY:  # it had got through after all
                    return Receipt(self._original_id, time_of(self._original_id))
            if ephemeral:
                return await self._retry_or_raise(follow_up, _FOLLOW_UP_SECONDS)
            await self._stop_thinking()
        try:
            return await self._outbox.post(self._interaction.channel_id or 0, draft, priority)
        except OutageError:
            raise
        except UnreachableError:
            async with self._lock:
                return await self._retry_or_raise(follow_up, _FOLLOW_UP_SECONDS)

    async def replace(self, post: OutgoingMessage) -> None:
        """Turn the message whose button was pressed into this post, or else reply privately."""
        if self._interaction.message:
            with suppress(UnreachableError):
                if await self._rewrite(post):
                    return
        await self.reply(post, ephemeral=True)

    async def show_privately(self, draft: Draft, *, in_place: bool) -> float:
        """Rewrite this interaction's ephemeral message, or make one. A public message is never written to.

        With `in_place`, that is the message whose button was pressed. The token allows this for a quarter of an hour.
        Gives the moment at which it appeared. Raises UnreachableError.
        """
        self.has_replied = True
        async with self._showing:  # so that two calls make one message
            has_a_message = self._has_ephemeral_reply or (in_place and self._is_on_ephemeral_message)
            if has_a_message and (shown_at := await self._rewrite(draft)):
                return shown_at
            return (await self.reply(draft, ephemeral=True)).shown_at

    async def dismiss(self) -> None:
        """Delete this interaction's ephemeral reply or, if it has had none, the ephemeral message that it came from."""
        await self.ignore()
        async with self._showing:
            if self._follow_up_id:
                await self._try_quietly(partial(self._interaction.followup.delete_message, self._follow_up_id))
            elif self._has_ephemeral_reply or (self._original is _Original.PRESSED and self._is_on_ephemeral_message):
                await self._try_quietly(self._interaction.delete_original_response)

    async def ask(self, modal: Modal) -> None:
        """Open a modal, which only a first response can do. Raises UnreachableError."""
        self.has_replied = True
        show = partial(self._interaction.response.send_modal, discord_modal(modal, self._interaction.id))
        async with self._lock:
            if self._responded:
                raise self._give_up(UnreachableError("it is too late to open a form"))
            await self._respond_first(partial(self._requests.make, show))

    async def acknowledge(self) -> None:
        """Tell Discord that this has been received, unless a response already has."""
        async with self._lock:
            await self._defer()

    async def ignore(self) -> None:
        """Acknowledge the interaction, and show nothing."""
        self.has_replied = True
        async with self._lock:
            await self._defer()
            await self._stop_thinking()

    async def _stop_thinking(self) -> None:
        """Delete "thinking…", if that is showing."""
        if self._original is _Original.THINKING:
            self._original = _Original.UNKNOWN
            await self._try_quietly(self._interaction.delete_original_response)

    async def _rewrite(self, draft: Draft) -> float | None:
        """Rewrite this interaction's ephemeral reply or, if it has had none, the message whose button was pressed.

        Gives the moment at which it appeared. None, with nothing written, if an edit might land on another message.
        """
        self.has_replied = True
        async with self._lock:
            update = partial(self._edit, self._interaction.response.edit_message, draft)
            if not self._responded and (shown_at := await self._respond_first(update)):
                self._original = _Original.PRESSED
                return shown_at
            if self._has_ephemeral_reply or self._original is _Original.PRESSED:
                return await self._retry_or_raise(partial(self._edit, self._edit_reply, draft), _FOLLOW_UP_SECONDS)
        return None

    @property
    def _age(self) -> float:
        return max(0.0, self._clock.now() - time_of(self._interaction.id))

    @property
    def _has_ephemeral_reply(self) -> bool:
        return self._follow_up_id is not None or self._original is _Original.EPHEMERAL_REPLY

    @property
    def _is_on_ephemeral_message(self) -> bool:
        return self._interaction.message is not None and self._interaction.message.flags.ephemeral

    @property
    def _responded(self) -> bool:
        return self._is_too_late or self._interaction.response.is_done()

    async def _defer(self) -> None:
        """Defer unseen if the interaction came from a message. Otherwise Discord allows only "thinking…"."""
        if self._responded:
            return
        asked_at, thinking = loop_time(), self._interaction.message is None
        defer = partial(self._interaction.response.defer, ephemeral=True, thinking=thinking)
        with suppress(UnreachableError):
            if response := await self._respond_first(partial(self._requests.make, defer)):
                self._original = _Original.THINKING if thinking else _Original.PRESSED
                if thinking and response.message_id:
                    self._clock.made(response.message_id, asked_at)

    async def _respond_first(self, attempt: Callable[[], Awaitable[T]]) -> T | None:
        """Give the first response. None if Discord had taken one that seemed to fail, which need not be this one."""

        async def once() -> T | None:
            self._first_attempts += 1
            try:
                return await attempt()
            except discord.HTTPException as error:
                is_answered = is_already_answered(error, self._age)
                self._is_too_late = is_answered or error.code == UNKNOWN_INTERACTION
                if is_answered and self._first_attempts > 1:
                    await self._find_original()
                    return None
                if is_answered:
                    self._outbox.errors.duplicate_bot()  # this process has sent no other response
                raise

        self._timer.cancel()
        return await self._retry_or_raise(once, _FIRST_RESPONSE_SECONDS)

    async def _find_original(self) -> None:
        """Ask Discord which response it took, so that no reply is doubled. An ephemeral one will be written over."""
        with suppress(OutageError, discord.HTTPException):
            message = await self._requests.make(self._interaction.original_response)
            self._original_id = message.id
            if self._interaction.message and message.id == self._interaction.message.id:
                self._original = _Original.PRESSED
            else:
                self._original = _Original.THINKING if message.flags.ephemeral else _Original.PUBLIC_REPLY

    async def _send(self, draft: Draft, ephemeral: bool, *, first: bool) -> Receipt:
        """Try once to reply, as the first response, in place of "thinking…", or as a follow-up."""
        at, asked_at = self._clock.arrival(), loop_time()
        post = written(draft, at)
        try:
            message_id = await self._request(post, ephemeral, first=first)
        except discord.HTTPException as error:
            if not post.files or isinstance(error, discord.NotFound) or error.code == ALREADY_ACKNOWLEDGED:
                raise
            self._outbox.errors.failed("attach a file", self._interaction.channel_id, error)
            # Discord may have refused only the attachments, so send the text without them.
            message_id = await self._request(replace(post, files=()), ephemeral, first=first)
        shown_at = self._clock.now()
        if self._original is _Original.THINKING:  # the reply is an edit of that, and so has an old id
            self._original = _Original.EPHEMERAL_REPLY
        elif message_id:
            self._clock.made(message_id, asked_at)
            shown_at = time_of(message_id)
        if abs(shown_at - at) > TOLERANCE and (true := written(draft, shown_at)).text != post.text:
            is_public_follow_up = not first and not ephemeral
            await self._correct(true, message_id if is_public_follow_up else None)
        return Receipt(message_id, shown_at)

    async def _request(self, post: OutgoingMessage, ephemeral: bool, *, first: bool) -> int:
        async def call() -> int:
            if first:
                response = await self._interaction.response.send_message(ephemeral=ephemeral, **arguments)
                return response.message_id or 0
            if self._original is _Original.THINKING:
                changes = rewrite_arguments(post) | {"attachments": arguments.get("files", [])}
                return (await self._interaction.edit_original_response(**changes)).id
            message = await self._interaction.followup.send(ephemeral=ephemeral, wait=True, **arguments)
            self._follow_up_id = message.id if ephemeral else self._follow_up_id
            return int(message.id)

        with send_arguments(post) as arguments:
            return await self._requests.make(call, is_upload=post.is_heavy)

    async def _edit(self, edit: Callable[..., Awaitable[object]], draft: Draft) -> float:
        """Try a rewrite once, and estimate when it appeared, since an edit makes no id."""
        at = self._clock.arrival()
        post = written(draft, at)
        await self._requests.make(partial(edit, **rewrite_arguments(post)))
        now = self._clock.now()
        if now - at <= TOLERANCE:
            return min(at, now)
        if (true := written(draft, now)).text != post.text:
            await self._correct(true)
        return now

    async def _edit_reply(self, **arguments: Any) -> None:
        if self._follow_up_id:
            await self._interaction.followup.edit_message(self._follow_up_id, **arguments)
        else:
            await self._interaction.edit_original_response(**arguments)

    async def _correct(self, post: OutgoingMessage, follow_up_id: int | None = None) -> None:
        """Correct the deadline in a reply that appeared late. It is awaited, or it could land on a later rewrite."""
        edit = partial(self._interaction.followup.edit_message, follow_up_id) if follow_up_id else self._edit_reply
        await self._try_quietly(partial(edit, **text_arguments(post)))

    async def _try_quietly(self, call: Callable[[], Awaitable[object]]) -> None:
        """Make a request whose failure does not matter, and so is not logged."""
        with suppress(UnreachableError, discord.HTTPException):
            await self._retry(partial(self._requests.make, call), _FIRST_RESPONSE_SECONDS)

    async def _retry_or_raise(self, attempt: Callable[[], Awaitable[T]], longest_pause: float) -> T:
        """Make a request with retries, and log its failure. Raises UnreachableError."""
        try:
            return await self._retry(attempt, longest_pause)
        except OutageError as error:
            raise self._give_up(error) from None
        except discord.HTTPException as error:
            raise self._give_up(error) from error

    async def _retry(self, attempt: Callable[[], Awaitable[T]], longest_pause: float) -> T:
        """Try a few times through transient faults. Raises HTTPException for a refusal, and else UnreachableError."""
        pauses = list(_PAUSES)
        while True:
            if self._is_refused or self._age > TOKEN_SECONDS:
                self._interaction.extras[_FAILED] = True
                raise UnreachableError("the interaction's token has expired")
            try:
                return await attempt()
            except discord.HTTPException as error:
                is_gone = error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)
                self._is_refused = is_gone and error.code != UNKNOWN_MESSAGE
                raise
            except OutageError as error:
                if not pauses or error.retry_after > longest_pause:
                    raise
                await asyncio.sleep(max(pauses.pop(0), error.retry_after))

    def _give_up(self, error: UnreachableError | discord.HTTPException) -> UnreachableError:
        """Log a response that has failed, and give the error to raise."""
        self._outbox.errors.failed("answer an interaction", self._interaction.channel_id, error, age=self._age)
        # People can have a message deleted at will, by pressing a button twice, so that is no fault.
        if not (isinstance(error, discord.HTTPException) and error.code == UNKNOWN_MESSAGE):
            self._interaction.extras[_FAILED] = True
        return error if isinstance(error, UnreachableError) else UnreachableError(reason(error))


def response_failed(interaction: discord.Interaction) -> bool:
    """Whether an interaction's Responder had to give up on any response."""
    return _FAILED in interaction.extras
