"""A `Modal`, as discord.py sends it."""

from collections.abc import Callable
from functools import partial

import discord

from bot.chat.wire.post import Modal

_TEXT_CHANNELS = [discord.ChannelType[name] for name in ("text", "news", "public_thread", "private_thread")]
_MENUS: dict[str, Callable[..., discord.ui.Item[discord.ui.Modal]]] = {
    "user": discord.ui.UserSelect,
    "role": discord.ui.RoleSelect,
    "channel": partial(discord.ui.ChannelSelect, channel_types=_TEXT_CHANNELS),
}


def discord_modal(wanted: Modal, nonce: int) -> discord.ui.Modal:
    """A phone may show the text of the last modal that had the same id, so a nonce makes each id new."""
    field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text",
        style=discord.TextStyle.paragraph if wanted.paragraph else discord.TextStyle.short,
        placeholder=wanted.example,
        max_length=wanted.length,
        required=wanted.required,
        default=wanted.text or None,
    )
    modal = discord.ui.Modal(title=wanted.title, custom_id=f"{wanted.id}#{nonce:x}")
    modal.add_item(discord.ui.Label(text=wanted.label, component=field))
    for kind, label, most in wanted.selects:
        menu = _MENUS[kind](custom_id=kind, min_values=0, max_values=most, required=False)
        modal.add_item(discord.ui.Label(text=label, component=menu))
    modal.stop()  # routed by its id, like a button
    return modal


def without_nonce(custom_id: str) -> str:
    """A submitted modal's id, as its `Modal` gave it."""
    return custom_id.partition("#")[0]
