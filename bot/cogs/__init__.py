"""The commands and buttons. Each module here is a topic, and its `COMMANDS` and `CLICKS` are found by themselves."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from pkgutil import walk_packages

from bot.core.cog import Command
from bot.views.button_spec import ButtonSpec

_TOPICS = [import_module(module.name) for module in walk_packages(__path__, f"{__name__}.")]

COMMANDS: dict[str, Command] = {each.name: each for topic in _TOPICS for each in getattr(topic, "COMMANDS", ())}
HANDLERS: dict[ButtonSpec, Callable[..., Awaitable[None]]] = {
    spec: handler for topic in _TOPICS for spec, handler in getattr(topic, "CLICKS", {}).items()
}
CLICKS = {spec.name: spec for spec in HANDLERS}
NAMES = COMMANDS | {alias: command for command in COMMANDS.values() for alias in command.aliases}
