"""Every use of a name that discord.py does not document. Check this file when its version changes."""

import asyncio
import io
import logging
import random
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import aiohttp
import discord
import yarl

from bot.chat.wire.faults import NETWORK_ERRORS
from bot.chat.wire.post import Attachment, Button, Post, clipped, in_rows

log = logging.getLogger(__name__)

_RECONNECT_SECONDS = (2, 8)
_HEARTBEAT_LOOKS, _LOOK_AGAIN_SECONDS = 20, 0.25
# A request on a dead connection must end by itself, since discord.py may hold its channel's others behind it.
_TIMEOUT = aiohttp.ClientTimeout(total=300, sock_connect=10, sock_read=20)
_NOBODY = discord.AllowedMentions.none()


class _Rows(discord.ui.View):
    """A view that only shows buttons. Clicks are routed by custom_id, so discord.py need not keep it."""

    def __init__(self, buttons: Sequence[Button]) -> None:
        super().__init__(timeout=None)
        self._buttons = buttons
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        return [{"type": 1, "components": list(map(_component, row))} for row in in_rows(self._buttons)]


def _component(button: Button) -> dict[str, Any]:
    component = {"type": 2, "label": button.label, "custom_id": button.id, "style": button.style.value}
    return component | {"disabled": True} if button.disabled else component


class _Upload(discord.File):
    def __init__(self, file: Attachment) -> None:
        source = file.content if isinstance(file.content, Path) else io.BytesIO(file.content)
        super().__init__(source, file.name, description=file.description)

    def close(self) -> None:
        """Free the bytes too. discord.py leaves them in a reference cycle, where they would pile up."""
        super().close()
        self.fp.close()


def text_arguments(post: Post) -> dict[str, Any]:
    """The keywords for any of discord.py's edit methods, to change a message's text."""
    allowed = _NOBODY
    if post.mentions:
        users = [discord.Object(user) for user in post.mentions]
        allowed = discord.AllowedMentions(everyone=False, users=users, roles=False, replied_user=False)
    return {"content": clipped(post.text), "allowed_mentions": allowed}


def rewrite_arguments(post: Post) -> dict[str, Any]:
    """The keywords for an edit that replaces a message's buttons too, and removes its attachments."""
    return text_arguments(post) | {"view": _Rows(post.buttons) if post.buttons else None, "attachments": []}


@contextmanager
def send_arguments(post: Post) -> Iterator[dict[str, Any]]:
    """The keywords for any of discord.py's send methods. The files are open for as long as the block lasts."""
    arguments = text_arguments(post)
    arguments["silent"] = not post.notifies
    if post.buttons:
        arguments["view"] = _Rows(post.buttons)
    with ExitStack() as opened:
        if post.files:
            arguments["files"] = [opened.enter_context(closing(_Upload(file))) for file in post.files]
        yield arguments


def as_edit(arguments: dict[str, Any]) -> dict[str, Any]:
    """Turn the keywords of `send_arguments` into those of an edit, which replaces "thinking…"."""
    edit = {name: value for name, value in arguments.items() if name not in ("silent", "files")}
    return edit | {"attachments": arguments.get("files", [])}


async def put_commands(client: discord.Client, payload: Any) -> None:
    assert client.application_id is not None
    await client.http.bulk_upsert_global_commands(client.application_id, payload)


class _ShortBackoff:
    """discord.py's own pauses between attempts to reconnect grow to a quarter of an hour."""

    def delay(self) -> float:
        return random.uniform(*_RECONNECT_SECONDS)


class PatchedClient(discord.AutoShardedClient):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._launched: set[int] = set()
        self._has_warned = False
        http: Any = self.http
        http.request = partial(http.request, timeout=_TIMEOUT)

    def wants(self, message: discord.Message) -> bool:
        """Called at once for every new message, the bot's own too. Only one that is wanted reaches `on_message`."""
        return True

    def wants_update(self, message: discord.Message) -> bool:
        """Called at once for every updated message. Only one that is wanted reaches `on_raw_message_edit`."""
        return True

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if event == "message" and not self.wants(args[0]):
            return
        if event == "raw_message_edit" and not self.wants_update(args[0].message):
            return
        super().dispatch(event, *args, **kwargs)

    async def answers_heartbeat(self, shard_id: int) -> bool:
        """Whether a shard's websocket is alive. Left to itself, discord.py takes over a minute to notice a dead one."""
        try:
            return await self._beat(shard_id)
        except AttributeError as error:
            if not self._has_warned:
                log.warning("Heartbeats cannot be checked with this discord.py (%s), so timeouts may wait.", error)
            self._has_warned = True
            return False

    async def _beat(self, shard_id: int) -> bool:
        shard: Any = self.get_shard(shard_id)
        socket = shard._parent.ws if shard else None
        if not isinstance(socket, discord.gateway.DiscordWebSocket):
            return True  # the demo's simulated Discord has no websocket to lose
        if (heart := socket._keep_alive) is None:
            return False
        last_ack = heart._last_ack
        with suppress(discord.ConnectionClosed, *NETWORK_ERRORS):
            await socket.send_heartbeat(heart.beat())
        for _ in range(_HEARTBEAT_LOOKS):
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            if heart._last_ack != last_ack:
                return True
        return False

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        # discord.py would try again every five seconds for ever. The caller backs off instead.
        if shard_id in self._launched:
            raise ConnectionError("the gateway does not answer")
        self._launched.add(shard_id)
        await super().launch_shard(gateway, shard_id, initial=initial)
        shard: Any = self.get_shard(shard_id)
        shard._parent._backoff = _ShortBackoff()
        shard._parent._handle_disconnect = partial(self._report, shard_id, shard._parent._handle_disconnect)

    async def _report(self, shard_id: int, handle: Callable[[Exception], Awaitable[None]], error: Exception) -> None:
        """Dispatch `on_shard_unreachable` with the cause, which discord.py keeps to itself."""
        if not isinstance(error, discord.ConnectionClosed):  # that is Discord's own doing: routine, or else raised
            self.dispatch("shard_unreachable", shard_id, error)
        await handle(error)


def quieten_library() -> None:
    """discord.py logs an error and a traceback for each try to reconnect, and warns about voice, which is not used."""
    logging.getLogger("discord").setLevel(logging.WARNING)
    logging.getLogger("discord.shard").setLevel(logging.CRITICAL)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
