"""Messages and modals as plain data, and the discord.py objects that they are sent as."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import discord

from bot.text import width

MAX_TEXT = 2000
_MOST_ROWS = _MOST_IN_A_ROW = 5
MAX_BUTTONS = _MOST_ROWS * _MOST_IN_A_ROW
# In pixels. A screen of 390 leaves this width beside the avatar.
_PHONE_WIDTH, _NARROWEST, _PADDING, _LETTER, _GAP = 310, 60, 32, 7, 8
_TEXT_CHANNELS = [
    discord.ChannelType[name] for name in ("text", "news", "voice", "forum", "public_thread", "private_thread")
]
_MENUS: dict[str, Callable[..., discord.ui.Item[discord.ui.Modal]]] = {
    "user": discord.ui.UserSelect,
    "role": discord.ui.RoleSelect,
    "channel": partial(discord.ui.ChannelSelect, channel_types=_TEXT_CHANNELS),
}


class Button(NamedTuple):
    label: str
    id: str  # "handler:argument:...". It outlives a restart, so it should say all that a press needs.
    style: discord.ButtonStyle = discord.ButtonStyle.secondary
    row: int | None = None  # without one, a row holds as many as fit on a phone
    disabled: bool = False


class Attachment(NamedTuple):
    name: str
    content: bytes | Path  # a path is streamed from disk
    description: str | None = None


@dataclass(frozen=True, slots=True)
class OutgoingMessage:
    """A message for the bot to send."""

    text: str
    buttons: Sequence[Button] = ()
    files: Sequence[Attachment] = ()
    mentions: tuple[int, ...] = ()  # the only users whom the text can ping
    # Writes its short form, for a message that it shares with other posts. It is lazy, since most never need one.
    brief: Callable[[], "OutgoingMessage"] | None = None
    footnotes: Sequence[str] = ()  # of a brief: lines that the shared message says once, at its end
    notifies: bool = False  # else it is silent: nobody gets a push notification, and a mention only highlights it

    @property
    def is_heavy(self) -> bool:
        """Whether it has a file from disk, which may take long to upload."""
        return any(isinstance(file.content, Path) for file in self.files)


# A post that names a deadline is written as it leaves, given Discord's time at which it should appear.
Draft = OutgoingMessage | Callable[[float], OutgoingMessage]


class Receipt(NamedTuple):
    """Which message a post became, and when it appeared."""

    message_id: int  # 0 where Discord did not say
    shown_at: float  # by Discord's clock
    is_merged: bool = False  # the message holds other posts too


class Select(NamedTuple):
    """An optional menu of the guild's users, roles or channels."""

    kind: Literal["user", "role", "channel"]  # also its custom_id
    label: str
    most: int = 1


class Modal(NamedTuple):
    """A modal: a text field called "text", if it has a label, and then any menus."""

    id: str
    title: str
    label: str = ""
    example: str = ""
    length: int = 0
    required: bool = False
    paragraph: bool = False
    text: str = ""  # what the field holds when it opens
    selects: Sequence[Select] = ()  # shown below the text field


def written(draft: Draft, at: float) -> OutgoingMessage:
    """Write a draft for the moment at which it should appear."""
    if isinstance(draft, OutgoingMessage):
        return draft
    return draft(at)


def in_rows(buttons: Sequence[Button]) -> list[list[Button]]:
    """Lay buttons out in rows of a phone's width, unless they name a row or Discord would not take so many."""
    rows: dict[int, list[Button]] = {}
    row = room = 0
    for button in buttons:
        if button.row is not None:
            rows.setdefault(button.row, []).append(button)
            continue
        if _width(button) > room:
            row, room = len(rows), _PHONE_WIDTH
        rows.setdefault(row, []).append(button)
        room -= _width(button) + _GAP
    if len(rows) > _MOST_ROWS:
        return [list(buttons[at : at + _MOST_IN_A_ROW]) for at in range(0, len(buttons), _MOST_IN_A_ROW)]
    return list(rows.values())


def _width(button: Button) -> int:
    """Estimate a button's width in pixels."""
    return max(_NARROWEST, _PADDING + _LETTER * width(button.label))


def length(text: str) -> int:
    """A text's length in UTF-16 units, where an emoji is two or more: never less than Discord's own count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clipped(text: str) -> str:
    """As much of a text as a message holds."""
    if length(text) <= MAX_TEXT:
        return text
    return text.encode("utf-16-le", "surrogatepass")[: 2 * MAX_TEXT].decode("utf-16-le", "ignore")


def text_arguments(post: OutgoingMessage) -> dict[str, Any]:
    """The keywords for any of discord.py's edit methods, to change a message's text."""
    users = [discord.Object(user) for user in post.mentions]
    allowed = discord.AllowedMentions(everyone=False, users=users or False, roles=False, replied_user=False)
    return {"content": clipped(post.text), "allowed_mentions": allowed}


def rewrite_arguments(post: OutgoingMessage) -> dict[str, Any]:
    """The keywords for an edit that replaces a message's buttons too, and removes its attachments."""
    return text_arguments(post) | {"view": _view(post.buttons) if post.buttons else None, "attachments": []}


@contextmanager
def send_arguments(post: OutgoingMessage) -> Iterator[dict[str, Any]]:
    """The keywords for any of discord.py's send methods. The files are open for as long as the block lasts.

    Left to discord.py, pictures would pile up in reference cycles, and Windows could not delete an export.
    """
    arguments = text_arguments(post)
    arguments["silent"] = not post.notifies
    if post.buttons:
        arguments["view"] = _view(post.buttons)
    with ExitStack() as opened:
        for name, content, description in post.files:
            stream = content.open("rb") if isinstance(content, Path) else io.BytesIO(content)
            opened.callback(stream.close)  # taken first, since discord.File disables the method
            arguments.setdefault("files", []).append(discord.File(stream, name, description=description))
        yield arguments


def _view(buttons: Sequence[Button]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(in_rows(buttons)):
        for label, custom_id, style, _, disabled in row:
            view.add_item(
                discord.ui.Button(label=label, custom_id=custom_id, style=style, disabled=disabled, row=number)
            )
    view.stop()  # presses are routed by custom_id, so discord.py need not keep the view
    return view


def discord_modal(wanted: Modal, nonce: int) -> discord.ui.Modal:
    """Build a modal, with a nonce in its id. A phone may show the text of the last modal that had the same id."""
    modal = discord.ui.Modal(title=wanted.title, custom_id=f"{wanted.id}#{nonce:x}")
    if wanted.label:
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="text",
            style=discord.TextStyle.paragraph if wanted.paragraph else discord.TextStyle.short,
            placeholder=wanted.example,
            max_length=wanted.length,
            required=wanted.required,
            default=wanted.text or None,
        )
        modal.add_item(discord.ui.Label(text=wanted.label, component=field))
    for kind, label, most in wanted.selects:
        menu = _MENUS[kind](custom_id=kind, min_values=0, max_values=most, required=False)
        modal.add_item(discord.ui.Label(text=label, component=menu))
    modal.stop()  # routed by its id, like a button
    return modal


def without_nonce(custom_id: str) -> str:
    """A submitted modal's id, as its `Modal` gave it."""
    return custom_id.partition("#")[0]
