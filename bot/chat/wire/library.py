"""Every use of a name that discord.py does not document. Check this file when its version changes."""

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import discord

from bot.chat.wire.post import Attachment, Button, Post, clipped, in_rows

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


def quieten_library() -> None:
    """discord.py logs an error and a traceback for each try to reconnect, and warns about voice, which is not used."""
    logging.getLogger("discord").setLevel(logging.WARNING)
    logging.getLogger("discord.shard").setLevel(logging.CRITICAL)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
