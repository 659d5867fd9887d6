"""The `help` command, the reply to a mention, and the welcome to a new guild."""

import logging
from typing import Literal, get_args

import discord
from discord.ext import commands

from bot.cogs.settings import SET
from bot.core.cog import Cog, hybrid_command, on_press
from bot.core.context import Context, guild_language
from bot.engine.active_game import UnreachableError
from bot.storage.database import StorageError
from bot.transport.errors import reason
from bot.transport.post import Button, OutgoingMessage
from bot.transport.requests import Priority
from bot.views.buttons import PLAY_DAILY, ButtonSpec, start_button
from bot.words import ENGLISH, Translator, catalogue, keyword, written_in
from game.play.rules import Mode
from game.refusal import MistypedError

log = logging.getLogger(__name__)


_Topic = Literal[
    "answer", "practice", "techniques", "daily", "duel", "challenge", "race", "hunt", "options", "settings"
]

MORE = ButtonSpec("help", {}, "button.more")
TOPIC = ButtonSpec("topic", {"topic": str})


class Help(Cog):
    @hybrid_command(extras={"anywhere": True})
    async def help(self, ctx: Context, topic: _Topic | None = None) -> None:
        tr = ctx.tr
        if topic:
            await ctx.send(_about(ctx, topic), ephemeral=True)
            return
        play = start_button(tr, ctx.settings.rules(Mode.SOLO))
        text = tr("help.text")
        if ctx.lacks_message_content:
            text += "\n" + tr("game.use_button")
        await ctx.send(text, [play, MORE.button(tr)], ephemeral=True)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Post once in a guild, in its system channel or else the first where the bot may speak."""
        bot = self.bot
        database, settings, note = bot.store.database, bot.store.servers[guild.id], f"welcomed {guild.id}"
        channels = filter(None, [guild.system_channel, *guild.text_channels])
        channel = next((each for each in channels if bot.own_permissions(guild.id, each.id).send_messages), None)
        tr = bot.presenter.translator(guild.id, guild_language(guild), in_guild=True)
        try:
            if channel and not await database.note(note):
                await database.set_note(note, "yes")
                turn_on = SET.button(tr, "daily", channel.id, label=tr("button.post_daily"))
                buttons = [start_button(tr, settings.rules(Mode.SOLO)), PLAY_DAILY.button(tr), turn_on]
                await bot.outbox.post(channel.id, OutgoingMessage(tr("help.welcome"), buttons), Priority.BACKGROUND)
        except (UnreachableError, StorageError) as error:
            log.warning("Server %s was not welcomed (%s).", guild.id, reason(error))

    @on_press(MORE)
    async def more(self, ctx: Context) -> None:
        await ctx.send(ctx.tr("help.more"), _topic_buttons(ctx.tr), ephemeral=True)

    @on_press(TOPIC)
    async def topic(self, ctx: Context, topic: str) -> None:
        await ctx.responder.replace(OutgoingMessage(_about(ctx, topic), _topic_buttons(ctx.tr)))


def _topic_buttons(tr: Translator) -> list[Button]:
    return [TOPIC.button(tr, topic, label=tr(f"topic.{topic}")) for topic in get_args(_Topic)]


def _about(ctx: Context, topic: str) -> str:
    """Return a topic's page or, for a command that has none, its description."""
    tr, settings, known = ctx.tr, ctx.settings, catalogue(ENGLISH)
    name = keyword(topic.removeprefix(settings.prefix).lstrip("!/"))
    name = {"24": "play", "keypad": "answer"}.get(name, name)
    if name in ("techniques", "help"):
        return tr("help.techniques" if name == "techniques" else "help.text")
    if f"about.{name}" in known:
        text = tr(f"about.{name}", lives=tr("help.lives", count=settings.lives), seconds=settings.seconds)
    elif f"command.{name}" in known:
        text = tr("help.command", command=tr.command(name), description=tr(f"command.{name}"))
    else:
        raise MistypedError("bad_word", text=topic)
    return f"{text}\n-# {tr(f'usage.{name}')}" if f"usage.{name}" in known else text


async def explain_how_to_start(ctx: Context, text: str) -> None:
    """Tell someone who speaks to the bot, and is not playing, how to start."""
    ctx.charge_cooldown()
    ctx.bot.languages.note_command(ctx.player.id, written_in(text))
    await ctx.send(ctx.tr("help.pointer"), [start_button(ctx.tr, ctx.settings.rules(Mode.SOLO))])
