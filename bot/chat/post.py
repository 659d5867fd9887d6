"""A message to send, and getting it to Discord exactly once."""

import asyncio
import io
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import aiohttp
import discord

from bot.host import UnreachableError

log = logging.getLogger(__name__)
T = TypeVar("T")

MAX_TEXT = 2000
NETWORK_ERRORS = (OSError, aiohttp.ClientError, discord.DiscordServerError)
_ATTEMPT_SECONDS = 30
_PAUSES = (0.5, 1, 2, 4, *[8] * 8, *[30] * 28)  # a quarter of an hour in all
_ASSUMED = discord.Permissions.all()


class Button(NamedTuple):
    label: str
    id: str  # "handler:argument:...". It says all that a click needs, so a button outlives a restart.
    style: discord.ButtonStyle = discord.ButtonStyle.secondary


class Attachment(NamedTuple):
    name: str
    content: bytes
    description: str | None = None


class _Rows(discord.ui.View):
    """Buttons to show and no more: clicks are routed by id, so discord.py need not build or remember them."""

    def __init__(self, buttons: Sequence[Button]) -> None:
        super().__init__(timeout=None)
        self._buttons = [{"type": 2, "label": b.label, "custom_id": b.id, "style": b.style.value} for b in buttons]
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        return [{"type": 1, "components": self._buttons[at : at + 5]} for at in range(0, len(self._buttons), 5)]


class _Upload(discord.File):
    def close(self) -> None:
        """Free the bytes too. discord.py leaves them in a reference cycle, where they would pile up."""
        super().close()
        self.fp.close()


@dataclass(frozen=True, slots=True)
class Post:
    text: str
    buttons: Sequence[Button] = ()
    file: Attachment | None = None

    def arguments(self) -> dict[str, Any]:
        """For any of discord.py's send methods. A file can be sent once, so each attempt asks anew."""
        arguments: dict[str, Any] = {"content": self.text[:MAX_TEXT]}
        if self.buttons:
            arguments["view"] = _Rows(self.buttons)
        if file := self.file:
            arguments["file"] = _Upload(io.BytesIO(file.content), file.name, description=file.description)
        return arguments


Draft = Post | Callable[[], Post]  # one that names a deadline is written afresh for each attempt


def written(draft: Draft) -> Post:
    return draft if isinstance(draft, Post) else draft()


def own_permissions(client: discord.Client, board: int, channel_id: int) -> discord.Permissions:
    """What the bot may do in a channel. Where that is unknown, anything is worth trying."""
    guild = client.get_guild(board)
    channel = guild and guild.get_channel_or_thread(channel_id)
    if not guild or not channel or not guild.me or (isinstance(channel, discord.Thread) and not channel.parent):
        return _ASSUMED
    permissions = channel.permissions_for(guild.me)
    if isinstance(channel, discord.Thread):
        permissions.send_messages = permissions.send_messages_in_threads
    return permissions


def is_passing(error: Exception) -> bool:
    """Whether the same request may succeed if it is made again."""
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status == 429
    return isinstance(error, NETWORK_ERRORS)


async def persistently(attempt: Callable[[], Awaitable[T]], pauses: Sequence[float] = _PAUSES) -> T:
    """Repeat a request through passing faults. Raises UnreachableError when the pauses run out."""
    for pause in (0, *pauses):
        if pause:
            await asyncio.sleep(pause)
        try:
            async with asyncio.timeout(_ATTEMPT_SECONDS):
                return await attempt()
        except Exception as error:
            if not is_passing(error):
                raise
            if not pause:
                log.warning("A message did not get through (%s); trying again.", error or type(error).__name__)
    raise UnreachableError


async def send(client: discord.Client, channel_id: int, draft: Draft, nonce: str | None = None) -> int:
    """The id of the message. Discord drops a repeat of one nonce, so a retry never posts twice."""
    channel, nonce = client.get_partial_messageable(channel_id), nonce or secrets.token_hex(10)
    try:
        return (await persistently(lambda: channel.send(nonce=nonce, **written(draft).arguments()))).id
    except discord.HTTPException as error:
        if written(draft).file and not isinstance(error, discord.NotFound):  # the file may be all that was refused
            return await send(client, channel_id, lambda: replace(written(draft), file=None), nonce)
        log.warning("Cannot post in channel %s: %s", channel_id, error)
        raise UnreachableError from error
