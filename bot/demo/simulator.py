"""simcord, made to behave as Discord does: in real time, never waiting for the bot, and with a page that keeps up.

simcord is made for tests. Its clock stands still, each action waits until the bot has nothing left to do, and its page
is a workbench. Changing that takes its private names, which is why its version is pinned exactly. They are all in this
module and in the two files that it adds to the page, and a test fails when one is gone.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any
from unittest.mock import patch

import discord
import simcord
from aiohttp import web
from simcord._clock import Clock
from simcord.backend import Backend
from simcord.preview import Preview, _action_plans, _snapshot
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

MESSAGES_SHOWN = 16  # each redraw costs time for every message on the page; a button loads earlier ones
RESPONSE_SECONDS = 3  # how long Discord waits for the response to an interaction
LOOK_AGAIN_SECONDS = 0.002
MOVES = {"send_message", "run_command", "click", "modal_submit"}  # the actions that the bot may answer with a message

ADDED_FILES = {"/preview.css": "page.css", "/app.js": "page.js"}  # ours go at the end of simcord's
REPLACED_TEXT = {
    "/session.js": ("interval = 500", "interval = 200"),  # milliseconds between the page's looks for new messages
    "/text.js": ("if (title) time.title = title;", "if (title) time.title = title; time.dataset.style = style;"),
}


class RealClock(Clock):
    def now(self) -> datetime:
        return datetime.now(UTC)


class RealTimeEnv(simcord.Env):
    """simcord's `Env` in real time. The event loop runs the bot's tasks and timers, so none holds up an action."""

    def __init__(self, client: discord.Client) -> None:
        super().__init__(client)
        self.backend = Backend(clock=RealClock())

    def _bot_scope(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Open no scope, since simcord would track whatever starts in one and give it virtual time."""
        return nullcontext()

    async def _settle_internal(self, *, dispatch: str | None = None, **_: Any) -> None:
        """Wait only as a Discord client does: for the first response to an interaction, which may be a modal."""
        if dispatch != "INTERACTION_CREATE":
            return
        interaction = next(reversed(self.backend.interactions.values()))
        loop = asyncio.get_running_loop()
        deadline = loop.time() + RESPONSE_SECONDS
        while not interaction.responded and loop.time() < deadline:  # noqa: ASYNC110 (simcord has no event for it)
            await asyncio.sleep(LOOK_AGAIN_SECONDS)


@asynccontextmanager
async def real_time_discord(client: discord.Client) -> AsyncIterator[simcord.Env]:
    """The client, logged in to a simulated Discord whose clock is the computer's."""
    env = RealTimeEnv(client)
    env.backend.bot_user.name = "twentyfour"
    await env.start()
    try:
        await client.wait_until_ready()
        yield env
    finally:
        await client.close()
        await env.shutdown()


class GameServer(PreviewServer):
    """Serves simcord's page with our changes."""

    async def _static(self, request: web.Request) -> web.Response:
        response: web.Response = await super()._static(request)
        if request.path in ADDED_FILES:
            added = files(__package__).joinpath(ADDED_FILES[request.path]).read_text("utf-8")
            response.text = f"{response.text}\n{added}"
        if request.path in REPLACED_TEXT:
            response.text = str(response.text).replace(*REPLACED_TEXT[request.path])
        return response


class LivePreview(Preview):
    """A page that follows the end of the channel, and is redrawn when it asks and something has happened."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._server = GameServer(self)
        self.turn = asyncio.Lock()  # simcord refuses an action while one from another tab is under way
        self.drawn_at: dict[str, int] = {}  # for each page, how many events and requests it has been drawn from

    def _initial_target(self, viewer: Any, channel_id: int) -> None:
        """Focus on no message, since a page would stay with that one as the channel moves on."""

    def _publish(self, page: _Page, **options: Any) -> None:
        self.drawn_at[page.id] = len(self.env.backend.transcript)
        self._advance_presentation_time()  # which a countdown is first drawn from
        super()._publish(page, **options)

    def _publish_message_pages(self, *, reason: str = "action") -> None:
        """Draw nothing ahead, since the page may have been closed."""

    def _page_payload(self, page: _Page) -> dict[str, Any]:
        if self.drawn_at[page.id] != len(self.env.backend.transcript):
            self._publish(page)
        return super()._page_payload(page)

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with self.turn:
            page = self._get_page(context_id)
            if body["kind"] in MOVES:
                page.window_end_id = None  # back from any earlier messages
            # simcord drops an action from a page that has not yet fetched the latest posts. Discord does not.
            body = {**body, "published_revision": page.revision}
            if "content" in body:
                body["content"] = self.with_mentions(body["content"])
            if "options" in body:
                body["options"] = {name: self.with_mentions(value) for name, value in body["options"].items()}
            return await super()._action(context_id, body)

    def with_mentions(self, typed: object) -> object:
        """Turn each @name in a text into a member's or a role's mention. The page has no list to pick one from."""
        if not isinstance(typed, str):
            return typed
        for named in (*self.viewers, *self.env.bot.guilds[0].roles):
            typed = re.sub(f"(?i)@{re.escape(named.name)}(?![a-z])", named.mention, typed)
        return typed


@asynccontextmanager
async def channel_page(
    env: simcord.Env, channel: simcord.ChannelHandle, viewers: Sequence[simcord.MemberActor], **options: Any
) -> AsyncIterator[Preview]:
    """Serve a channel to a browser, where any of the viewers can play. The options are those of `Env.preview`."""
    message_index = _snapshot._message_navigation  # type: ignore[attr-defined]
    with (
        patch("simcord.preview.Preview", LivePreview),
        patch.object(_snapshot, "HISTORY_WINDOW_SIZE", MESSAGES_SHOWN),
        patch.multiple(_action_plans, HISTORY_WINDOW_SIZE=MESSAGES_SHOWN, HISTORY_STEP=MESSAGES_SHOWN // 2),
        # The hidden sidebar's index would parse every message in the channel at each redraw.
        patch.object(_snapshot, "_message_navigation", lambda preview, page, _: message_index(preview, page, [])),
        # A tab that was left in the background, or on a laptop that slept, still works.
        patch.object(Preview, "_PAGE_LEASE_SECONDS", 24 * 60 * 60),
    ):
        async with env.preview(channel, viewers=viewers, layout="channel", **options) as preview:
            yield preview
