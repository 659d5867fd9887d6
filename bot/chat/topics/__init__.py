"""The commands and buttons, one module a topic."""

from bot.chat.commands import Click, Command
from bot.chat.topics import boards, daily, play, records, settings, solve

COMMANDS: dict[str, Command] = {
    command.name: command for topic in (play, daily, solve, boards, records, settings) for command in topic.COMMANDS
}
CLICKS: dict[str, Click] = {**play.CLICKS, **daily.CLICKS, **records.CLICKS, **settings.CLICKS}
