"""Finding the way in: help, a pointer, and the welcome to a new server."""

import logging

import discord

from bot.chat.app import App
from bot.chat.call import Call, server_language
from bot.chat.commands import Command, Option
from bot.chat.layout import play_button
from bot.chat.wire.faults import reason
from bot.chat.wire.outbox import Priority
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Post
from bot.hosting.table import UnreachableError
from bot.settings import Settings
from bot.storage.database import StorageError
from bot.words import Voice, keyword, written_in
from game.play.rules import Mode

log = logging.getLogger(__name__)


async def _help(call: Call, topic: str = "") -> None:
    say, settings = call.say, call.settings
    if keyword(topic) == "techniques":
        await call.reply(Post(say("help.techniques")), private=True)
        return
    text = say("help.text", lives=say("help.lives", count=settings.lives), seconds=settings.seconds)
    if call.app.stage.is_deaf(in_server=bool(call.server)):
        text += "\n" + say("game.use_button")
    await call.reply(Post(text), private=True)


async def point_the_way(call: Call, text: str) -> None:
    """For someone who speaks to the bot and is not playing."""
    call.spend()
    call.typed_language = written_in(text)
    await call.reply(_invitation(call.say, call.settings, "help.pointer"))


async def welcome(app: App, guild: discord.Guild) -> None:
    """Post once in a server, in its system channel or else the first where the bot may speak."""
    database, settings, note = app.store.database, app.store.servers[guild.id], f"welcomed {guild.id}"
    channels = filter(None, [guild.system_channel, *guild.text_channels])
    channel = next((each for each in channels if own_permissions(app.gateway, guild.id, each.id).send_messages), None)
    say = app.stage.voice(guild.id, server_language(guild), in_server=True)
    try:
        if channel and not await database.note(note):
            await database.set_note(note, "yes")
            await app.gateway.outbox.post(channel.id, _invitation(say, settings, "help.welcome"), Priority.BACKGROUND)
    except (UnreachableError, StorageError) as error:
        log.warning("Server %s was not welcomed (%s).", guild.id, reason(error))


def _invitation(say: Voice, settings: Settings, key: str) -> Post:
    return Post(say(key), [play_button(say("button.play"), settings.rules(Mode.SOLO))])


COMMANDS = [Command("help", _help, [Option("topic", choices=["techniques"])])]
