"""Edits of the bot's own messages, which use only the room that posts leave.

What always holds:
- No post waits for an edit. One leaves only while no post is waiting, and a 429 on one stops only edits.
- A channel's edits leave one at a time, and only a message's latest one is kept, so none lands out of order.
- An edit that has not left in time is dropped.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import discord

from bot.chat.wire.clock import loop_time
from bot.chat.wire.library import rewrite_arguments, text_arguments
from bot.chat.wire.pacer import Priority
from bot.chat.wire.post import Post
from bot.chat.wire.requests import Requests, Window
from bot.hosting.table import OutageError

KEPT_FOR_POSTS = 3  # requests of a channel's rate limit, which edits probably share
_LOOK_AGAIN_SECONDS = 0.25
_RETRY_SECONDS = 4


class Edit(NamedTuple):
    message: discord.PartialMessage
    post: Post
    stale_at: float  # by the loop's clock
    text_only: bool


class Edits:
    def __init__(self, requests: Requests, has_room: Callable[[int], bool]) -> None:
        """`has_room` says whether a channel's posts can spare a request."""
        self._requests = requests
        self._has_room = has_room
        self._waiting: dict[int, dict[int, Edit]] = {}  # by channel, and then by message. One in flight is still here.

    def add(self, edit: Edit) -> None:
        channel = edit.message.channel.id
        if channel not in self._waiting:
            self._waiting[channel] = {}
            self._requests.spawn(self._drain(channel))
        earlier = self._waiting[channel].get(edit.message.id)
        if earlier and edit.text_only and not earlier.text_only:  # the earlier edit's buttons are still to be shown
            edit = edit._replace(post=replace(edit.post, buttons=earlier.post.buttons), text_only=False)
        self._waiting[channel][edit.message.id] = edit

    def cancel(self, channel: int, message_id: int) -> None:
        self._waiting.get(channel, {}).pop(message_id, None)

    async def _drain(self, channel: int) -> None:
        """Send a channel's edits, the most urgent first. It lasts until their rate limit resets, to remember that."""
        waiting, window = self._waiting[channel], Window()
        try:
            while waiting or window.resets_at > loop_time():
                edit = min(waiting.values(), key=lambda each: each.stale_at, default=None)
                if not window.has_more_than(KEPT_FOR_POSTS):
                    await asyncio.sleep(window.resets_at - loop_time())
                elif edit and edit.stale_at < loop_time():
                    del waiting[edit.message.id]
                elif edit and self._has_room(channel) and self._requests.pacer.admit_now(Priority.BACKGROUND):
                    if await self._send(edit, window) and waiting.get(edit.message.id) is edit:
                        del waiting[edit.message.id]
                else:
                    await asyncio.sleep(_LOOK_AGAIN_SECONDS)
        finally:
            del self._waiting[channel]

    async def _send(self, edit: Edit, window: Window) -> bool:
        """False if it is worth trying again, once the window has reset."""

        async def call() -> int:
            changes = text_arguments(edit.post) if edit.text_only else rewrite_arguments(edit.post)
            return (await edit.message.edit(**changes)).id

        try:
            await self._requests.make(call, window)
        except OutageError as error:
            window.remaining, window.resets_at = 0, loop_time() + (error.retry_after or _RETRY_SECONDS)
            return False
        except discord.NotFound:
            pass  # anyone may delete a message, so that is no news
        except discord.HTTPException as error:
            self._requests.host_log.failed("edit a post", edit.message.channel.id, error)
        return True
