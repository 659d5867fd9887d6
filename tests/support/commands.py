"""The bot's commands and buttons, as its cogs define them."""

from types import SimpleNamespace

from bot.cogs import COGS

_BOT = SimpleNamespace(buttons={})
COMMANDS = {command.name: command for cog in COGS for command in cog(_BOT).get_commands()}
BUTTONS = list(_BOT.buttons)


def options_of(command):
    return command.app_command.parameters
