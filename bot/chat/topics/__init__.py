"""The commands and buttons. Each module here is a topic, and its `COMMANDS` and `CLICKS` are found by themselves."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from pkgutil import iter_modules

from bot.chat.clicks import Click
from bot.chat.commands import Command

_TOPICS = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]

COMMANDS: dict[str, Command] = {each.name: each for topic in _TOPICS for each in getattr(topic, "COMMANDS", ())}
HANDLERS: dict[Click, Callable[..., Awaitable[None]]] = {
    click: handler for topic in _TOPICS for click, handler in getattr(topic, "CLICKS", {}).items()
}
CLICKS = {click.name: click for click in HANDLERS}
NAMES = COMMANDS | {alias: command for command in COMMANDS.values() for alias in command.aliases}
