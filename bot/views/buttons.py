"""How a button or a modal is defined, and the buttons of a game's own messages. Other buttons are in their cogs.

A `custom_id` is a spec's name and then its arguments, parted by colons. It holds all that a press needs, so it
outlives a restart. Nothing else builds or splits one.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import Any, NamedTuple

import discord

from bot.transport.post import Button
from bot.words import Translator
from game.play.events import Verb
from game.play.keypad import PLACES, SIGNS, UNDO
from game.play.rules import Mode, Rules

PRIMARY, SECONDARY, DANGER = discord.ButtonStyle.primary, discord.ButtonStyle.secondary, discord.ButtonStyle.danger
KEYPAD = "keypad"  # as a button's `source`, it says that the button is under a keypad's ending


class Guard(float, Enum):
    """For how many seconds after a press the next one is taken for the second half of a double tap."""

    FULL = 0.8
    BRIEF = 0.35
    NONE = 0


class ReviewSource(StrEnum):
    """Where a review's button is, which decides where the review is played."""

    POST = ""
    KEYPAD = KEYPAD
    PRIVATE = "private"  # the review is private, and has the misses from private play too


@dataclass(frozen=True, eq=False)
class ButtonSpec:
    """Defines a button or a modal, for whoever draws it and for its `on_press` handler."""

    name: str
    arguments: Mapping[str, Callable[[str], Any]] = field(default_factory=dict)  # and how each is read
    label: str = ""  # the catalogue's key for its button. A modal has none.
    style: discord.ButtonStyle = SECONDARY
    is_move: bool = False  # no cooldown slows it down
    cost: int = 1  # how many commands it counts as in the presser's cooldown
    on_keypad: bool = False  # it is on a keypad, or opens one, and is answered there
    guards: Mapping[str, Guard] = field(default_factory=dict)  # by its last argument, where that is not Guard.FULL

    def id(self, *values: object) -> str:
        if len(values) != len(self.arguments):
            raise TypeError(f"{self.name} takes {list(self.arguments)}, and was given {values}")
        return ":".join(map(str, (self.name, *values)))

    def ids(self, *values: object) -> Callable[[str], str]:
        """Return a function that makes ids from their last argument, for many buttons that share the others."""
        stem = self.id(*values, "")
        return lambda last: stem + last

    def button(self, tr: Translator, *values: object, label: str = "", row: int | None = None) -> Button:
        return Button(label or tr(self.label), self.id(*values), self.style, row)


Handler = Callable[..., Awaitable[object]]
Handlers = dict[str, tuple[ButtonSpec, Handler]]  # by the spec's name


class Press(NamedTuple):
    """A `custom_id`, read."""

    spec: ButtonSpec
    handler: Handler
    arguments: dict[str, Any]

    @property
    def is_on_keypad(self) -> bool:
        return self.spec.on_keypad or self.arguments.get("source") == KEYPAD

    @property
    def guard(self) -> Guard:
        return self.spec.guards.get(next(reversed(self.arguments.values()), ""), Guard.FULL)


def read_press(custom_id: str, handlers: Handlers) -> Press | None:
    """Read a `custom_id`. None for one that fits no spec, such as another release's."""
    name, *texts = custom_id.split(":")
    try:
        spec, handler = handlers[name]
        arguments = {key: read(text) for (key, read), text in zip(spec.arguments.items(), texts, strict=True)}
    except (KeyError, ValueError):
        return None
    return Press(spec, handler, arguments)


ANY_HAND = 0  # in place of a hand's number, on a message that several games share
MINE = "mine"  # in place of a game's id, on a message that several games share: each presser's own game
_HAND = {"game_id": str, "hand": int}

OPEN_KEYPAD = ButtonSpec("keypad", {"game_id": str}, "button.keypad", PRIMARY, is_move=True, on_keypad=True)
TYPE = ButtonSpec("answer", _HAND, "button.type", is_move=True)
TYPED = ButtonSpec("answered", _HAND, is_move=True)
HINT = ButtonSpec("hint", _HAND, "button.hint", is_move=True)
SKIP = ButtonSpec("skip", _HAND, "button.skip", is_move=True)
STOP = ButtonSpec("stop", _HAND, "button.stop", is_move=True)
SURE_STOP = ButtonSpec("sure", {"game_id": str}, "button.sure_stop", DANGER, is_move=True)
KEEP_PLAYING = ButtonSpec("dismiss", {}, "button.keep_playing", PRIMARY, is_move=True)
MOVES = {Verb.HINT: HINT, Verb.SKIP: SKIP, Verb.STOP: STOP}

# `taps` lead to the drawing that the key is on. A sum is tapped fast, and people take back several steps fast.
_KEY_GUARDS = dict.fromkeys((*PLACES, *SIGNS), Guard.NONE) | {UNDO: Guard.BRIEF}
KEY = ButtonSpec("key", _HAND | {"taps": str, "key": str}, is_move=True, on_keypad=True, guards=_KEY_GUARDS)
TYPED_ON_KEYPAD = ButtonSpec("keyform", _HAND, is_move=True, on_keypad=True)

START = ButtonSpec("again", {"mode": Mode, "source": str, "options": str}, "button.play", PRIMARY)
REVIEW = ButtonSpec("review", {"source": ReviewSource}, "button.review")
# The ids of these two are on posts that lead back to stored work, so they never change.
PLAY_DAILY = ButtonSpec("daily", {}, "button.daily", PRIMARY)
PLAY_CHALLENGE = ButtonSpec("challenge", {"key": str}, "button.play", PRIMARY)
OWN_RESULT = ButtonSpec("result", {"key": str}, "button.own_result")
SHOW_DAILY = ButtonSpec("show_daily", {}, "button.show", PRIMARY)
CANCEL = ButtonSpec("cancel", {"asker": int}, "button.cancel")


def offered_moves(rules: Rules) -> list[Verb]:
    """The moves that have a button in a game, on its posts and on its keypads alike."""
    offered = {Verb.HINT: rules.hints != 0, Verb.SKIP: rules.skips, Verb.STOP: not rules.private}
    return [verb for verb in MOVES if offered[verb]]


def answer_buttons(tr: Translator, game_id: str = MINE, hand: int = ANY_HAND) -> list[Button]:
    """The two ways to answer."""
    return [OPEN_KEYPAD.button(tr, game_id, row=0), TYPE.button(tr, game_id, hand, row=0)]


def hand_buttons(tr: Translator, rules: Rules, game_id: str = MINE, hand: int = ANY_HAND) -> list[Button]:
    """All the buttons under a hand."""
    moves = (MOVES[verb].button(tr, game_id, hand, row=1) for verb in offered_moves(rules))
    return [*answer_buttons(tr, game_id, hand), *moves]


def start_button(tr: Translator, rules: Rules, label: str = "", *, on_keypad: bool = False) -> Button:
    """A button that starts a game with these rules for whoever presses it."""
    options = list(rules.options)
    if rules.mode is Mode.RACE:
        options.append(str(rules.hands))
    return START.button(tr, rules.mode, KEYPAD if on_keypad else "", " ".join(options), label=label)
