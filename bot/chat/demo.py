"""`twentyfour demo`: the real client on a simulated Discord, which simcord's preview shows in a browser.

simcord is made for tests, so its clock moves and its page is redrawn only when it is told to. This module does both
as real time passes. That takes a few of simcord's private names, which is why its version is pinned exactly.
"""

import asyncio
import re
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import discord
import simcord
from simcord.preview import Preview

from bot.chat.client import Client
from bot.chat.wire.library import quieten_library
from bot.config import Config
from bot.storage import open_store
from bot.words import Translator

_TICK_SECONDS = 0.25
_SETTLE_SECONDS = 20  # how long the bot may work on one action, such as dealing a long challenge


async def run_demo(say: Translator) -> None:
    """Runs until it is cancelled, or ended from the page's menu. What it stores goes with it."""
    quieten_library()
    async with simulated_discord() as env:
        guild = env.create_guild("twentyfour", preferred_locale=say("demo.locale"))
        channel = guild.create_text_channel(say("demo.channel"))
        managers = guild.create_role(say("demo.manager"), permissions=discord.Permissions(manage_guild=True))
        members = [
            guild.add_member(env.create_user(say("demo.first_member"))),
            guild.add_member(env.create_user(say("demo.second_member"))),
            guild.add_member(env.create_user(say("demo.manager")), roles=[managers]),
        ]
        await env.settle()
        with env._bot_scope():  # simcord reports a new guild as one that the bot was in already
            env.bot.dispatch("guild_join", env.bot.get_guild(guild.id))
        await env.settle()
        async with env.preview(channel, viewers=members, layout="channel", locale=say("demo.locale")) as preview:
            print(say("demo.running", address=preview.url), flush=True)
            # Opening a browser may not return until the browser is closed.
            threading.Thread(target=webbrowser.open, args=[preview.url], daemon=True).start()
            await _RealTime(env, preview).keep_up()


@asynccontextmanager
async def simulated_discord() -> AsyncIterator[simcord.Env]:
    """The bot, logged in to a Discord whose date is today's."""
    # simcord would wait for any timer that is nearly due, so nobody could act in the last seconds of a hand.
    with TemporaryDirectory() as folder, patch("simcord.env._callback_is_parked", _is_not_due):
        async with open_store(Config(database=Path(folder, "demo.db"), toplist=Path(folder, "TopList.txt"))) as store:
            client = Client(store, shard_count=1)
            env = simcord.Env(client, settle_timeout=_SETTLE_SECONDS)
            env.backend.advance_clock(_seconds_behind(env))
            env.backend.bot_user.name = "twentyfour"
            await env.start()
            try:
                yield env
            finally:
                await env.shutdown()


def _is_not_due(state: Any, timer: Any, _deadline: float) -> bool:
    return timer.when is not None and bool(timer.when > state.virtual_time)


def _seconds_behind(env: simcord.Env) -> float:
    return max(time.time() - env.now().timestamp(), 0)


class _RealTime:
    """Moves simcord's clock along. It takes turns with the page's actions, because simcord refuses any overlap."""

    def __init__(self, env: simcord.Env, preview: Preview) -> None:
        self._env = env
        self._preview = preview
        self._turn = asyncio.Lock()
        self._act = preview._action

    async def keep_up(self) -> None:
        closed = asyncio.ensure_future(self._preview.wait_closed())
        drawn = 0  # how many requests the bot had made when the page was last drawn
        with patch.object(self._preview, "_action", self._act_in_turn):
            while not closed.done():
                async with self._turn:
                    with suppress(TimeoutError, simcord.SetupError):  # the bot is still busy, or the page has closed
                        await self._env.advance_time(_seconds_behind(self._env))
                        if (made := len(self._env.http_requests)) != drawn:
                            await self._preview.refresh()
                            drawn = made
                await asyncio.wait([closed], timeout=_TICK_SECONDS)

    async def _act_in_turn(self, page: str | None, action: Mapping[str, Any]) -> dict[str, Any]:
        async with self._turn:
            await self._env.advance_time(_seconds_behind(self._env))
            self._preview._advance_presentation_time()  # which countdowns are drawn from
            # simcord drops an action from a page that has not yet fetched the latest posts. Discord does not.
            action = {**action, "published_revision": self._preview._get_page(page).revision}
            if "content" in action:
                action["content"] = self._with_mentions(action["content"])
            return await self._act(page, action)

    def _with_mentions(self, text: str) -> str:
        """Turn a typed @name into a mention, which a duel needs. The page has no list to pick one from."""
        for member in self._preview.viewers:
            text = re.sub(f"(?i)@{member.user.name}(?![a-z])", member.mention, text)
        return text
