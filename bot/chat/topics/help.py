"""Finding the way in: help, a pointer, and the welcome to a new guild."""

import logging

import discord

from bot.chat.app import App
from bot.chat.buttons import start_button
from bot.chat.call import Call, InteractionCall, guild_language
from bot.chat.clicks import Click
from bot.chat.commands import Command, Option
from bot.chat.wire.errors import reason
from bot.chat.wire.outbox import Priority
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Post
from bot.hosting.table import UnreachableError
from bot.settings import Settings
from bot.storage.database import StorageError
from bot.words import ENGLISH, Translator, catalogue, keyword, written_in
from game.play.rules import Mode
from game.refusal import MistypedError

log = logging.getLogger(__name__)

_TOPICS = ("answer", "practice", "techniques", "daily", "duel", "challenge", "race", "hunt", "options", "settings")

MORE = Click("help", {"topic": str}, "button.more")


async def _help(call: Call, topic: str = "") -> None:
    say = call.say
    if topic:
        await call.reply(Post(_about(call, topic)), ephemeral=True)
        return
    play = start_button(say, call.settings.rules(Mode.SOLO))
    text = say("help.text")
    if call.is_unheard:
        text += "\n" + say("game.use_button")
    await call.reply(Post(text, [play, MORE.button(say)]), ephemeral=True)


def _about(call: Call, topic: str) -> str:
    """A topic's page. A command that has none is explained by its description."""
    say, settings, known = call.say, call.settings, catalogue(ENGLISH)
    name = keyword(topic.removeprefix(settings.prefix).lstrip("!/"))
    name = {"24": "play", "keypad": "answer"}.get(name, name)
    if name in ("techniques", "help"):
        return say("help.techniques" if name == "techniques" else "help.text")
    if f"about.{name}" in known:
        text = say(f"about.{name}", lives=say("help.lives", count=settings.lives), seconds=settings.seconds)
    elif f"command.{name}" in known:
        text = say("help.command", command=say.command(name), description=say(f"command.{name}"))
    else:
        raise MistypedError("bad_word", text=topic)
    return f"{text}\n-# {say(f'usage.{name}')}" if f"usage.{name}" in known else text


async def _more(call: InteractionCall, topic: str = "") -> None:
    """One ephemeral message, which each topic's button rewrites."""
    say = call.say
    buttons = [MORE.button(say, each, label=say(f"topic.{each}")) for each in _TOPICS]
    if topic:
        await call.responder.replace(Post(_about(call, topic), buttons))
    else:
        await call.reply(Post(say("help.more"), buttons), ephemeral=True)


async def point_the_way(call: Call, text: str) -> None:
    """Tell someone who speaks to the bot, and is not playing, how to start."""
    call.spend()
    call.speak(written_in(text))
    await call.reply(_invitation(call.say, call.settings, "help.pointer"))


async def welcome(app: App, guild: discord.Guild) -> None:
    """Post once in a guild, in its system channel or else the first where the bot may speak."""
    database, settings, note = app.store.database, app.store.servers[guild.id], f"welcomed {guild.id}"
    channels = filter(None, [guild.system_channel, *guild.text_channels])
    channel = next((each for each in channels if own_permissions(app.client, guild.id, each.id).send_messages), None)
    say = app.presenter.translator(guild.id, guild_language(guild), in_guild=True)
    try:
        if channel and not await database.note(note):
            await database.set_note(note, "yes")
            await app.client.outbox.post(channel.id, _invitation(say, settings, "help.welcome"), Priority.BACKGROUND)
    except (UnreachableError, StorageError) as error:
        log.warning("Server %s was not welcomed (%s).", guild.id, reason(error))


def _invitation(say: Translator, settings: Settings, key: str) -> Post:
    return Post(say(key), [start_button(say, settings.rules(Mode.SOLO))])


COMMANDS = [Command("help", _help, [Option("topic", choices=_TOPICS, labels="topic")])]
CLICKS = {MORE: _more}
