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

from bot.chat.wire.clock import TOLERANCE, loop_time, time_of
from bot.chat.wire.faults import ALREADY_ACKNOWLEDGED, UNKNOWN_INTERACTION, UNKNOWN_MESSAGE, reason
from bot.chat.wire.host_log import is_already_answered
from bot.chat.wire.library import as_edit, rewrite_arguments, send_arguments, text_arguments
from bot.chat.wire.modals import discord_modal
from bot.chat.wire.outbox import Outbox, Priority
from bot.chat.wire.post import Draft, Modal, Post, Receipt, written
from bot.chat.wire.requests import patience_for
from bot.hosting.table import OutageError, UnreachableError

T = TypeVar("T")

TOKEN_SECONDS = 15 * 60 - 5  # for which an interaction's token is used, less a margin for the journey
_DEFER_AFTER = 1.5  # seconds, of the three that Discord allows for a first response
_SOONEST_DEFER = 0.3  # even a late interaction gets this long, since a modal cannot follow a defer
_PAUSES = (0.3, 0.6)  # seconds before each retry
# The longest Retry-After that is worth waiting for.
_FIRST_RESPONSE_SECONDS = 2
_FOLLOW_UP_SECONDS = 60
_MOST_SUGGESTIONS = 25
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
    """One for each interaction, which it acknowledges in time however long the reply takes.

    Its requests are not paced, since neither a channel's limit nor the global one applies to them.
    """

    def __init__(self, outbox: Outbox, interaction: discord.Interaction) -> None:
        self._outbox = outbox
        self._requests = outbox.requests
        self._clock = outbox.clock
        self._interaction = interaction
        self._turn = asyncio.Lock()  # held for each response
        self._showing = asyncio.Lock()
        self._chance_gone = False  # Discord takes no first response any more, though discord.py may not know it
        self._first_attempts = 0
        self._original = _Original.UNKNOWN
        self._original_id = 0  # where Discord had to be asked for it
        self._is_refused = False  # its token is no good. More requests would count towards a ban.
        self._follow_up_id: int | None = None  # of the latest reply, unless that was the first response
        self.has_replied = False  # true even if the reply failed, but not after a mere defer
        defer_in = max(_DEFER_AFTER - self._age, _SOONEST_DEFER)
        self._timer = asyncio.get_running_loop().call_later(defer_in, self._overdue)

    async def reply(self, draft: Draft, *, ephemeral: bool, priority: Priority = Priority.REPLY) -> Receipt:
        """A public reply that cannot be the first response is posted in the channel. Raises UnreachableError."""
        self.has_replied = True
        if isinstance(draft, Post) and draft.is_heavy:
            await self.acknowledge()
        async with self._turn:
            if not self._responded:
                with suppress(UnreachableError):
                    if receipt := await self._first(partial(self._send, draft, ephemeral, first=True)):
                        self._original = _Original.EPHEMERAL_REPLY if ephemeral else _Original.PUBLIC_REPLY
                        return receipt
                await self._defer()
                if not ephemeral and self._original is _Original.PUBLIC_REPLY:  # it had got through after all
                    return Receipt(self._original_id, time_of(self._original_id))
            if ephemeral:
                return await self._persist(partial(self._send, draft, ephemeral, first=False), _FOLLOW_UP_SECONDS)
            if self._original is _Original.THINKING:
                self._original = _Original.UNKNOWN
                await self._if_possible(self._interaction.delete_original_response)
        if self._interaction.channel_id is None:
            raise UnreachableError("the interaction has no channel")
        return await self._outbox.post(self._interaction.channel_id, draft, priority)

    async def replace(self, post: Post) -> None:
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
                await self._if_possible(partial(self._interaction.followup.delete_message, self._follow_up_id))
            elif self._has_ephemeral_reply or (self._original is _Original.PRESSED and self._is_on_ephemeral_message):
                await self._if_possible(self._interaction.delete_original_response)

    async def ask(self, modal: Modal) -> None:
        """Open a modal, which only a first response can do. Raises UnreachableError."""
        self.has_replied = True
        show = partial(self._interaction.response.send_modal, discord_modal(modal, self._interaction.id))
        async with self._turn:
            if self._responded:
                raise self._give_up(UnreachableError("it is too late to open a form"))
            await self._first(partial(self._requests.make, show))

    async def suggest(self, values: list[str]) -> None:
        """Answer an autocomplete. One that has expired is no loss: the next keystroke brings another."""
        choices = [discord.app_commands.Choice(name=value, value=value) for value in values[:_MOST_SUGGESTIONS]]
        self._timer.cancel()
        await self._if_possible(partial(self._interaction.response.autocomplete, choices))

    async def acknowledge(self) -> None:
        """Tell Discord that this has been received, unless a response already has."""
        async with self._turn:
            await self._defer()

    async def ignore(self) -> None:
        """Acknowledge a press, and say nothing."""
        self.has_replied = True
        await self.acknowledge()

    async def _rewrite(self, draft: Draft) -> float | None:
        """Rewrite this interaction's ephemeral reply or, if it has had none, the message whose button was pressed.

        Gives the moment at which it appeared. None, with nothing written, if an edit might land on another message.
        """
        self.has_replied = True
        async with self._turn:
            update = partial(self._edit, self._interaction.response.edit_message, draft)
            if not self._responded and (shown_at := await self._first(update)):
                self._original = _Original.PRESSED
                return shown_at
            if self._has_ephemeral_reply or self._original is _Original.PRESSED:
                return await self._persist(partial(self._edit, self._edit_reply, draft), _FOLLOW_UP_SECONDS)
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
        return self._chance_gone or self._interaction.response.is_done()

    def _overdue(self) -> None:
        self._requests.spawn(self.acknowledge())

    async def _defer(self) -> None:
        if self._responded:
            return
        asked_at = loop_time()
        defer = partial(self._interaction.response.defer, ephemeral=True)
        with suppress(UnreachableError):
            if response := await self._first(partial(self._requests.make, defer)):
                is_command = self._interaction.type is discord.InteractionType.application_command
                self._original = _Original.THINKING if is_command else _Original.PRESSED
                if is_command and response.message_id:
                    self._clock.made(response.message_id, asked_at)

    async def _first(self, attempt: Callable[[], Awaitable[T]]) -> T | None:
        """Give the first response. None if Discord had taken one that seemed to fail, which need not be this one."""

        async def once() -> T | None:
            self._first_attempts += 1
            try:
                return await attempt()
            except discord.HTTPException as error:
                is_answered = is_already_answered(error, self._age)
                self._chance_gone = is_answered or error.code == UNKNOWN_INTERACTION
                if is_answered and self._first_attempts > 1:
                    await self._find_original()
                    return None
                if is_answered:
                    self._requests.host_log.twin()  # this process has sent no other response
                raise

        self._timer.cancel()
        return await self._persist(once, _FIRST_RESPONSE_SECONDS)

    async def _find_original(self) -> None:
        """Ask Discord which response it took. An ephemeral one is written over, as it may not be the latest reply."""
        with suppress(OutageError, discord.HTTPException):
            message = await self._requests.make(self._interaction.original_response)
            self._original_id = message.id
            if self._interaction.message and message.id == self._interaction.message.id:
                self._original = _Original.PRESSED
            else:
                self._original = _Original.THINKING if message.flags.ephemeral else _Original.PUBLIC_REPLY

    async def _send(self, draft: Draft, ephemeral: bool, *, first: bool) -> Receipt:
        """One attempt at a reply, as the first response, in place of "thinking…", or as a follow-up."""
        at, asked_at = self._clock.arrival(), loop_time()
        post = written(draft, at)
        try:
            message_id = await self._request(post, ephemeral, first=first)
        except discord.HTTPException as error:
            if not post.files or isinstance(error, discord.NotFound) or error.code == ALREADY_ACKNOWLEDGED:
                raise
            self._requests.host_log.failed("attach a file", self._interaction.channel_id, error)
            # Discord may have refused only the attachments, so send the text without them.
            message_id = await self._request(replace(post, files=()), ephemeral, first=first)
        shown_at = self._clock.now()
        if self._original is _Original.THINKING:  # the reply is an edit of that, and so has an old id
            self._original = _Original.EPHEMERAL_REPLY
        elif message_id:
            self._clock.made(message_id, asked_at)
            shown_at = time_of(message_id)
        if abs(shown_at - at) > TOLERANCE and (true := written(draft, shown_at)).text != post.text:
            await self._correct(true)
        return Receipt(message_id, shown_at)

    async def _request(self, post: Post, ephemeral: bool, *, first: bool) -> int:
        async def call() -> int:
            if first:
                response = await self._interaction.response.send_message(ephemeral=ephemeral, **arguments)
                return response.message_id or 0
            if self._original is _Original.THINKING:
                return (await self._interaction.edit_original_response(**as_edit(arguments))).id
            message = await self._interaction.followup.send(ephemeral=ephemeral, wait=True, **arguments)
            self._follow_up_id = int(message.id)
            return self._follow_up_id

        with send_arguments(post) as arguments:
            return await self._requests.make(call, patience=patience_for(post))

    async def _edit(self, edit: Callable[..., Awaitable[object]], draft: Draft) -> float:
        """One attempt at a rewrite. An edit makes no id, so when it appeared can only be estimated."""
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

    async def _correct(self, post: Post) -> None:
        """The reply is not finished until this is, or it could land on top of a later rewrite."""
        await self._if_possible(partial(self._edit_reply, **text_arguments(post)))

    async def _if_possible(self, call: Callable[[], Awaitable[object]]) -> None:
        """Make a request whose failure does not matter, and so is not logged."""
        with suppress(UnreachableError, discord.HTTPException):
            await self._retry(partial(self._requests.make, call), _FIRST_RESPONSE_SECONDS)

    async def _persist(self, attempt: Callable[[], Awaitable[T]], longest_pause: float) -> T:
        """Make a request that its user is waiting for. Raises UnreachableError."""
        try:
            return await self._retry(attempt, longest_pause)
        except OutageError as error:
            raise self._give_up(error) from None
        except discord.HTTPException as error:
            raise self._give_up(error) from error

    async def _retry(self, attempt: Callable[[], Awaitable[T]], longest_pause: float) -> T:
        """Try a few times through passing faults. Raises HTTPException for a refusal, and else UnreachableError."""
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
        self._requests.host_log.failed("answer an interaction", self._interaction.channel_id, error, age=self._age)
        # People can have a message deleted at will, by pressing a button twice, so that is no fault.
        if not (isinstance(error, discord.HTTPException) and error.code == UNKNOWN_MESSAGE):
            self._interaction.extras[_FAILED] = True
        return error if isinstance(error, UnreachableError) else UnreachableError(reason(error))


def response_failed(interaction: discord.Interaction) -> bool:
    """Whether its Responder had to give up on any response."""
    return _FAILED in interaction.extras
