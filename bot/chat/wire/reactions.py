"""Reactions, which are worth adding only while they are fresh."""

import asyncio
import logging
from collections import deque
from functools import partial
from typing import NamedTuple

import discord

from bot.chat.wire.clock import loop_time
from bot.chat.wire.faults import reason
from bot.chat.wire.pacer import Priority
from bot.chat.wire.requests import Requests
from bot.hosting.table import OutageError

log = logging.getLogger(__name__)

_FRESH_SECONDS = 5
_MOST_WAITING = 20  # reactions in a channel: as many as Discord's rate limit lets through in _FRESH_SECONDS


class _Reaction(NamedTuple):
    message: discord.PartialMessage
    emoji: str
    stale_at: float


class Reactions:
    def __init__(self, requests: Requests) -> None:
        self._requests = requests
        self._waiting: dict[int, deque[_Reaction]] = {}

    def add(self, message: discord.PartialMessage, emoji: str) -> None:
        channel = message.channel.id
        if channel not in self._waiting:
            self._requests.spawn(self._drain(channel))
            self._waiting[channel] = deque(maxlen=_MOST_WAITING)
        self._waiting[channel].append(_Reaction(message, emoji, loop_time() + _FRESH_SECONDS))

    async def _drain(self, channel: int) -> None:
        """Add a channel's reactions in turn. discord.py returns from each when there is room for the next."""
        waiting = self._waiting[channel]
        try:
            while waiting:
                reaction = waiting.popleft()
                if reaction.stale_at > loop_time():
                    await self._send(reaction)
        finally:
            del self._waiting[channel]

    async def _send(self, reaction: _Reaction) -> None:
        try:
            async with asyncio.timeout_at(reaction.stale_at):
                await self._requests.pacer.admit(Priority.BACKGROUND)
            await self._requests.make(partial(reaction.message.add_reaction, reaction.emoji))
        except OutageError as error:
            await asyncio.sleep(error.retry_after)
        except (TimeoutError, discord.HTTPException) as error:
            log.debug("A reaction was dropped (%s).", reason(error))
