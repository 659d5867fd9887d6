"""What can be said on Discord, as plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import discord

from bot.text import width

MAX_TEXT = 2000
_MOST_ROWS = _MOST_IN_A_ROW = 5
MAX_BUTTONS = _MOST_ROWS * _MOST_IN_A_ROW
# In pixels. A screen of 390 leaves this width beside the avatar.
_PHONE_WIDTH, _NARROWEST, _PADDING, _LETTER, _GAP = 310, 60, 32, 7, 8


class Button(NamedTuple):
    label: str
    id: str  # "handler:argument:...". It outlives a restart, so it should say all that a click needs.
    style: discord.ButtonStyle = discord.ButtonStyle.secondary
    row: int | None = None  # without one, a row holds as many as fit on a phone
    disabled: bool = False


class Attachment(NamedTuple):
    name: str
    content: bytes | Path  # a path is streamed from disk
    description: str | None = None


@dataclass(frozen=True, slots=True)
class Post:
    text: str
    buttons: Sequence[Button] = ()
    files: Sequence[Attachment] = ()
    mentions: tuple[int, ...] = ()  # the only users whom the text can ping
    brief: Callable[[], "Post"] | None = None  # writes it as it reads when it shares a message, which most never do
    footnotes: Sequence[str] = ()  # of a brief: lines that the shared message says once, at its end
    notifies: bool = False  # else it is silent: nobody gets a push notification, and a mention only highlights it

    @property
    def is_heavy(self) -> bool:
        """Whether it may take long to upload."""
        return any(isinstance(file.content, Path) for file in self.files)


# A post that names a deadline is written as it leaves, given Discord's time at which it should appear.
Draft = Post | Callable[[float], Post]


class Receipt(NamedTuple):
    message_id: int  # 0 where Discord did not say
    shown_at: float  # by Discord's clock
    is_merged: bool = False  # the message holds other posts too


class Select(NamedTuple):
    """An optional menu of the guild's users, roles or channels."""

    kind: Literal["user", "role", "channel"]  # also its custom_id
    label: str
    most: int = 1


class Modal(NamedTuple):
    """A modal with one text field, called "text". What is typed comes back under the modal's id."""

    id: str
    title: str
    label: str
    example: str
    length: int
    required: bool = False
    paragraph: bool = False
    text: str = ""  # what the field holds when it opens
    selects: Sequence[Select] = ()  # shown below the text field


def written(draft: Draft, at: float) -> Post:
    if isinstance(draft, Post):
        return draft
    return draft(at)


def in_rows(buttons: Sequence[Button]) -> list[list[Button]]:
    """Buttons that name no row fill rows of a phone's width, unless Discord would not take so many rows."""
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
    """Roughly, in pixels."""
    return max(_NARROWEST, _PADDING + _LETTER * width(button.label))


def length(text: str) -> int:
    """A text's length in UTF-16 units, where an emoji is two or more: never less than Discord's own count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clipped(text: str) -> str:
    """As much of a text as a message holds."""
    if length(text) <= MAX_TEXT:
        return text
    return text.encode("utf-16-le", "surrogatepass")[: 2 * MAX_TEXT].decode("utf-16-le", "ignore")
