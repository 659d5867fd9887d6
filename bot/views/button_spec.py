"""What defines a button or a modal. Whoever draws one and whoever handles it use the same `ButtonSpec`.

A `custom_id` is a click's name and then its arguments, parted by colons. It holds all that a press needs, so it
outlives a restart; and it lives on in old messages, so its shape never changes. Nothing else builds or splits one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import discord

from bot.transport.post import Button
from bot.words import Translator

PRIMARY, SECONDARY, DANGER = discord.ButtonStyle.primary, discord.ButtonStyle.secondary, discord.ButtonStyle.danger
KEYPAD = "keypad"  # as a click's `source`, it says that the button is under a keypad's ending


class Guard(float, Enum):
    """For how many seconds after a press the next one is taken for the second half of a double tap."""

    FULL = 0.8
    BRIEF = 0.35
    NONE = 0


@dataclass(frozen=True, eq=False)
class ButtonSpec:
    """Its handler takes an InteractionCall, the arguments that the id holds, and then a modal's fields."""

    name: str
    arguments: Mapping[str, Callable[[str], Any]] = field(default_factory=dict)  # and how each is read
    label: str = ""  # the catalogue's key for its button. A modal has none.
    style: discord.ButtonStyle = SECONDARY
    cost: int = 1  # against the presser's allowance. A move costs nothing, so that play is never slowed down.
    on_keypad: bool = False  # it is on a keypad, or opens one, and is answered there
    guards: Mapping[str, Guard] = field(default_factory=dict)  # by its last argument, where that is not Guard.FULL

    def id(self, *values: object) -> str:
        """Arguments may be left off the end, where the handler has defaults for them."""
        if len(values) > len(self.arguments):
            raise TypeError(f"{self.name} takes {list(self.arguments)}, and was given {values}")
        return ":".join(map(str, (self.name, *values)))

    def ids(self, *values: object) -> Callable[[str], str]:
        """For many buttons that differ only in their last argument: a function that takes that, and gives the id."""
        stem = self.id(*values, "")
        return lambda last: stem + last

    def button(self, tr: Translator, *values: object, label: str = "", row: int | None = None) -> Button:
        return Button(label or tr(self.label), self.id(*values), self.style, row)


class Press(NamedTuple):
    """A `custom_id`, read."""

    spec: ButtonSpec
    arguments: dict[str, Any]

    @property
    def is_on_keypad(self) -> bool:
        return self.spec.on_keypad or self.arguments.get("source") == KEYPAD

    @property
    def guard(self) -> Guard:
        return self.spec.guards.get(next(reversed(self.arguments.values()), ""), Guard.FULL)


def read_press(custom_id: str, specs: Mapping[str, ButtonSpec]) -> Press | None:
    """None for an id that no click has. `specs` are by name."""
    name, *texts = custom_id.split(":")
    if name not in specs:
        return None
    readers = specs[name].arguments.items()
    return Press(specs[name], {argument: read(text) for (argument, read), text in zip(readers, texts, strict=False)})
