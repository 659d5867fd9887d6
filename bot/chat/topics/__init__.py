"""The commands and buttons. Each module here is a topic, and its `COMMANDS` and `CLICKS` are found by themselves."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from pkgutil import iter_modules

from bot.chat.clicks import Click
from bot.chat.commands import Command

_TOPICS = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]

COMMANDS: dict[str, Command] = {each.name: each for topic in _TOPICS for each in getattr(topic, "COMMANDS", ())}
Handlers = dict[Click, Callable[..., Awaitable[None]]]
CLICKS: Handlers = {click: run for topic in _TOPICS for click, run in getattr(topic, "CLICKS", {}).items()}
NAMES = COMMANDS | {alias: command for command in COMMANDS.values() for alias in command.aliases}
