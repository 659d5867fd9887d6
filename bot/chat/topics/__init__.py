"""The commands and buttons. Each module here is a topic, and its `COMMANDS` and `CLICKS` are found by themselves."""

from importlib import import_module
from pkgutil import iter_modules

from bot.chat.commands import Click, Command

_TOPICS = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]

COMMANDS: dict[str, Command] = {each.name: each for topic in _TOPICS for each in getattr(topic, "COMMANDS", ())}
CLICKS: dict[str, Click] = {each.name: each for topic in _TOPICS for each in getattr(topic, "CLICKS", ())}
NAMES = COMMANDS | {alias: command for command in COMMANDS.values() for alias in command.aliases}
