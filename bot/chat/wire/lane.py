"""One channel's posts: one request at a time, each made by a short task that starts the next."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

import discord

from bot.chat.wire.clock import TOLERANCE, DiscordClock, loop_time, time_of
from bot.chat.wire.faults import reason
from bot.chat.wire.library import send_arguments, text_arguments
from bot.chat.wire.merging import Parcel, choose, message_of
from bot.chat.wire.pacer import Priority
from bot.chat.wire.post import Post, Receipt
from bot.chat.wire.requests import Requests, Window, patience_for
from bot.hosting.table import OutageError, UnreachableError

log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 8
_MOST_OVERTAKEN = 3  # messages in a row, and then whoever has waited longest goes next
_CROWDED_SECONDS = 10  # how long a sign of several people is remembered
_CORRECTION_SECONDS = 60  # how long a correction is worth trying


@dataclass(slots=True)
class _Letter:
    """The parcels of one message. They stay together through retries, since Discord drops a repeat of its nonce."""

    parcels: list[Parcel]
    nonce: str
    first_sent: float
    pause: float = 0
    files_refused: bool = False

    def write(self, at: float) -> Post:
        for parcel in self.parcels:
            parcel.write(at)
        post = message_of(self.parcels)
        return replace(post, files=()) if self.files_refused else post


class Lane:
    def __init__(
        self, channel: discord.PartialMessageable, requests: Requests, clock: DiscordClock, forget: Callable[[], object]
    ) -> None:
        self.waiting: list[Parcel] = []
        self._channel = channel
        self._requests = requests
        self._clock = clock
        self._forget = forget
        self._forgetting: asyncio.TimerHandle | None = None
        self._turn: asyncio.Task[None] | None = None
        self._letter: _Letter | None = None
        self._window = Window()
        self._last_sent = 0.0
        self._last_mentions: tuple[int, ...] = ()
        self._retry_at = 0.0
        self._crowded_until = 0.0
        self._overtaken = 0

    def is_quiet(self) -> bool:
        return self._turn is None and (self._window.remaining > 1 or self._window.resets_at <= loop_time())

    async def deliver(self, parcel: Parcel) -> Receipt:
        self._notice_crowd(parcel)
        self.waiting.append(parcel)
        if self._turn is None:
            self._carry_on()
        else:
            self._requests.pacer.hurry(self, parcel.priority)
        try:
            while parcel.outcome is None:
                assert self._turn is not None
                await asyncio.shield(self._turn)
        finally:
            if parcel in self.waiting:  # its caller was cancelled before it left
                self.waiting.remove(parcel)
        if isinstance(parcel.outcome, Exception):
            raise parcel.outcome
        return parcel.outcome

    def _notice_crowd(self, parcel: Parcel) -> None:
        """Someone who is alone waits for each reply, and is never mentioned in turn with others."""
        if self._turn is not None or parcel.post.mentions != self._last_mentions:
            self._crowded_until = loop_time() + _CROWDED_SECONDS
        self._last_mentions = parcel.post.mentions

    def _carry_on(self) -> None:
        """Start the next turn or, if there is nothing to send, be forgotten when the window no longer matters."""
        if self._forgetting:
            self._forgetting.cancel()
        self._turn = None
        if self._letter or self.waiting:
            self._turn = self._requests.spawn(self._take_turn())
        elif self._window.resets_at > loop_time():
            forget_at = max(self._window.resets_at, self._crowded_until)
            self._forgetting = asyncio.get_running_loop().call_at(forget_at, self._forget)
        else:
            self._forget()

    async def _take_turn(self) -> None:
        if (wait := max(self._retry_at, self._opens_at()) - loop_time()) > 0:
            await asyncio.sleep(wait)
        if parcels := self._unsent():
            await self._requests.pacer.admit(min(parcel.priority for parcel in parcels), self)
        at = self._clock.arrival()
        if self._letter is None and self.waiting:
            self._letter = self._seal(at)
        if self._letter:
            await self._attempt(self._letter, at)
        self._carry_on()

    def _unsent(self) -> list[Parcel]:
        if self._letter:
            return self._letter.parcels + self.waiting
        return self.waiting

    def _opens_at(self) -> float:
        """A crowd's posts are spread over what is left of the window, so that nobody waits for a whole one."""
        window = self._window
        if window.remaining > 0 and self._crowded_until < loop_time():
            return 0
        return self._last_sent + (window.resets_at - self._last_sent) / (window.remaining + 1)

    def _seal(self, at: float) -> _Letter:
        parcels = choose(self.waiting, at, oldest_first=self._overtaken >= _MOST_OVERTAKEN)
        self._overtaken = 0 if parcels[0] is self.waiting[0] else self._overtaken + 1
        self.waiting = [parcel for parcel in self.waiting if parcel not in parcels]
        return _Letter(parcels, parcels[0].nonce or secrets.token_hex(10), loop_time())

    async def _attempt(self, letter: _Letter, at: float) -> None:
        post = letter.write(at)
        self._last_sent = loop_time()
        try:
            message_id = await self._request(letter, post)
        except OutageError as error:
            self._try_later(letter, error)
        except discord.HTTPException as error:
            self._refused(letter, post, error)
        except Exception as error:
            self._settle(letter, error)
        else:
            self._delivered(letter, post, message_id)

    async def _request(self, letter: _Letter, post: Post) -> int:
        async def call() -> int:
            if edited := letter.parcels[0].edits:
                return (await self._channel.get_partial_message(edited).edit(**text_arguments(post))).id
            return (await self._channel.send(nonce=letter.nonce, **arguments)).id

        # The files are closed out here, since `call` may go on sleeping in discord.py, and Windows cannot delete them.
        with send_arguments(post) as arguments:
            return await self._requests.make(call, self._window, patience_for(post))

    def _try_later(self, letter: _Letter, error: OutageError) -> None:
        self._retry_at = loop_time() + error.retry_after
        if all(parcel.expires_at < loop_time() for parcel in letter.parcels):
            self._give_up(letter, error)
            return
        if not letter.pause:
            log.warning("A message did not get through (%s); trying again.", reason(error))
        letter.pause = min(max(2 * letter.pause, _FIRST_PAUSE), _LONGEST_PAUSE)
        if not error.retry_after:
            self._retry_at += letter.pause

    def _refused(self, letter: _Letter, post: Post, error: discord.HTTPException) -> None:
        if post.files and not isinstance(error, discord.NotFound):  # the files may be all that was refused
            letter.files_refused = True
        elif len(letter.parcels) > 1 and error.status == 400:  # and so may one person's part
            for parcel in letter.parcels:
                parcel.alone = True
            self.waiting[:0] = letter.parcels
            self._letter = None
        else:
            self._give_up(letter, error)

    def _give_up(self, letter: _Letter, error: Exception) -> None:
        log.warning("Cannot post in channel %s: %s", self._channel.id, reason(error))
        self._settle(letter, error if isinstance(error, OutageError) else UnreachableError(reason(error)))

    def _delivered(self, letter: _Letter, post: Post, message_id: int) -> None:
        first, shown_at = letter.parcels[0], time_of(message_id)
        self._settle(letter, Receipt(message_id, shown_at))
        if first.edits or first.nonce:  # the message may be older than this letter
            self._clock.heard(message_id)
        else:
            self._clock.made(message_id, letter.first_sent)
        if not first.edits and any(abs(shown_at - parcel.written_for) > TOLERANCE for parcel in letter.parcels):
            true = letter.write(shown_at)
            if true.text != post.text:
                expires_at = loop_time() + _CORRECTION_SECONDS
                edit = Parcel(true, true, shown_at, Priority.GAME, expires_at, alone=True, edits=message_id)
                self.waiting.insert(0, edit)

    def _settle(self, letter: _Letter, outcome: Receipt | Exception) -> None:
        for parcel in letter.parcels:
            parcel.outcome = outcome
        self._letter = None
