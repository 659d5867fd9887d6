"""Showing and changing a server's settings."""

import re
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.records import ASK_SEASON
from bot.core.cog import Cog, hybrid_command, on_press
from bot.core.context import Context
from bot.settings import MOST_CHANNELS, SETTINGS
from bot.storage.database import StorageError
from bot.transport.errors import NETWORK_ERRORS
from bot.transport.post import Modal, Select
from bot.views.buttons import ButtonSpec
from bot.words import first_word, keyword, normal
from game.play.rules import Mode
from game.refusal import MistypedError, RefusalError

_LONGEST_VALUE = 600
_MOST_SUGGESTIONS = 25  # Discord's limit

SETTING = ButtonSpec("setting", {"name": str})
SET = ButtonSpec("set", {"name": str, "value": str})
SET_IN_MODAL = ButtonSpec("set_in_modal", {"name": str})


def _read_command(text: str) -> dict[str, str]:
    """Read a setting and its value. It may be named as the panel prints it: in two words, and with a colon."""
    word, value = first_word(text)
    if keyword(word) == "reset" and value:
        word, value = first_word(f"{value} reset")
    second, rest = first_word(value)
    for typed, after in ((f"{word} {second}", rest), (word, value)):
        if (name := keyword(typed.rstrip(":："))) in SETTINGS:
            return {"setting": name, "value": after.removeprefix("：") or after}
    raise MistypedError("bad_word", text=word)


class ServerSettings(Cog):
    @hybrid_command(extras={"read": _read_command, "anywhere": True})
    @app_commands.choices(setting=[app_commands.Choice(name=name, value=name) for name in SETTINGS])
    async def settings(self, ctx: Context, setting: str = "", value: str = "") -> None:
        if not ctx.guild_id:
            raise RefusalError("server_only")
        if not setting:
            rows = [_row(ctx, name) for name in SETTINGS]
            buttons = [SETTING.button(ctx.tr, name, label=ctx.tr(f"choice.{name}")) for name in SETTINGS]
            await ctx.send("\n".join([ctx.tr("settings.heading"), *rows, ctx.tr("settings.footer")]), buttons)
        elif value:
            await self.change(ctx, setting, value)
        else:
            await _describe(ctx, setting)

    @settings.autocomplete("value")
    async def suggest(self, interaction: discord.Interaction, begun: str) -> list[app_commands.Choice[str]]:
        setting = SETTINGS.get(interaction.namespace.setting)
        values = ["reset", *(setting.suggestions() if setting else ())]
        matching = [value for value in values if begun.lower().replace(" ", "_") in value.lower()]
        return [app_commands.Choice(name=value, value=value) for value in matching[:_MOST_SUGGESTIONS]]

    @on_press(SETTING)
    async def choose(self, ctx: Context, name: str) -> None:
        """Offer a setting's values: as buttons, in Discord's channel picker, or as text to type."""
        ctx.require_manager()
        tr, custom_id = ctx.tr, SET_IN_MODAL.id(name)
        if SETTINGS[name].fixed:
            await _describe(ctx, name)
        elif SETTINGS[name].names_channels:
            picker = Select("channel", tr("settings.value"), MOST_CHANNELS if name == "channels" else 1)
            await ctx.responder.ask(Modal(custom_id, tr(f"choice.{name}"), selects=[picker]))
        else:
            texts = tr(f"choice.{name}"), tr("settings.value"), tr(f"allowed.{name}")
            await ctx.responder.ask(Modal(custom_id, *texts, _LONGEST_VALUE))

    @on_press(SET, SET_IN_MODAL)
    async def change(self, ctx: Context, name: str, text: str) -> None:
        ctx.require_manager()
        if SETTINGS[name].names_channels and (namesakes := _namesakes(ctx, text)):
            question = ctx.tr("settings.which_channel", channels=" ".join(each.mention for each in namesakes))
            await ctx.send(question, [SETTING.button(ctx.tr, name, label=ctx.tr(f"choice.{name}"))], ephemeral=True)
            return
        store, before, value = ctx.bot.store, ctx.settings, _read_value(ctx, name, text.strip())
        if name == "timezone":  # so that a move to the west takes the boards back to no earlier week
            await store.servers.change(ctx.scope_id, "latest_day", before.today(ctx.at).toordinal())
        await store.servers.change(ctx.scope_id, name, value)
        tr, after = ctx.tr, ctx.settings  # read again, so that a change of language is confirmed in it
        if after.timezone != before.timezone:
            await store.boards.excuse_change_of_zone(ctx.scope_id, before, ctx.at)
        if name == "pictures" and value and not after.pictures:
            await ctx.send(tr("settings.host_pictures"))
            return
        lines, buttons = [tr("settings.changed", label=tr(f"choice.{name}"), value=_shown(ctx, name))], []
        if before.rules(Mode.SOLO) != after.rules(Mode.SOLO):
            if any(game.place.scope_id == ctx.scope_id and not game.place.challenge for game in ctx.bot.registry):
                lines.append(tr("settings.open_games"))
            if await store.boards.podiums(ctx.scope_id, "all", ctx.at):
                lines.append(tr("settings.old_scores"))
                buttons.append(ASK_SEASON.button(tr))
        await ctx.send("\n".join(lines), buttons)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.drop_deleted_channels(channel.guild)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        if guild := self.bot.get_guild(deleted.guild_id):
            await self.drop_deleted_channels(guild)

    @commands.Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        for guild in self.bot.guilds:
            if guild.shard_id == shard and not guild.unavailable:
                await self.drop_deleted_channels(guild)

    async def drop_deleted_channels(self, guild: discord.Guild) -> None:
        """Take channels that are gone out of the settings. Discord is asked, as an archived thread is in no cache."""
        servers = self.bot.store.servers
        for channel in filter(None, {*servers[guild.id].channels, servers[guild.id].daily}):
            if guild.get_channel_or_thread(channel):
                continue
            with suppress(discord.HTTPException, StorageError, *NETWORK_ERRORS):  # the next connection tries again
                try:
                    await guild.fetch_channel(channel)
                except discord.NotFound:
                    left = tuple(each for each in servers[guild.id].channels if each != channel)
                    await servers.change(guild.id, "channels", left or None)
                    if servers[guild.id].daily == channel:
                        await servers.change(guild.id, "daily", None)


def _shown(ctx: Context, name: str) -> str:
    return SETTINGS[name].show(getattr(ctx.settings, name), ctx.tr)


def _row(ctx: Context, name: str) -> str:
    return ctx.tr("settings.row", label=ctx.tr(f"choice.{name}"), value=_shown(ctx, name))


async def _describe(ctx: Context, name: str) -> None:
    """Show one setting, and what it takes."""
    tr, setting = ctx.tr, SETTINGS[name]
    if setting.fixed:
        labels = {value: setting.show(setting.read(value), tr) for value in setting.suggestions()}
        buttons = [SET.button(tr, name, value, label=label) for value, label in labels.items()]
        await ctx.send(_row(ctx, name), buttons, ephemeral=True)
    else:
        await ctx.send(f"{_row(ctx, name)}\n-# {tr(f'allowed.{name}')}", ephemeral=True)


def _read_value(ctx: Context, name: str, text: str) -> Any:
    """The value that the text gives a setting, or None to reset it. Raises RefusalError."""
    setting, tr = SETTINGS[name], ctx.tr
    if keyword(text) in ("", "reset", setting.reset_word):
        return None
    if name == "prefix" and normal(text).startswith("/"):
        raise RefusalError("slash_prefix")
    value = setting.read(_channel_ids(ctx, name, text) if setting.names_channels else text)
    if value is None:
        raise RefusalError("bad_setting", name=tr(f"choice.{name}"), text=text, allowed=tr(f"allowed.{name}"))
    return value


def _channels_named(ctx: Context, text: str) -> list[list[Any]]:
    """For each word of a text, the channels that have it as their name or id."""
    channels = [*ctx.guild.channels, *ctx.guild.threads] if ctx.guild else []
    known: dict[str, list[Any]] = {}
    for channel in channels:
        if isinstance(channel, discord.abc.Messageable | discord.ForumChannel):
            for key in (channel.name.lower(), str(channel.id)):
                known.setdefault(key, []).append(channel)
    return [known.get(word, []) for word in re.findall(r"[^\s,，<#>]+", text.lower())]


def _namesakes(ctx: Context, text: str) -> list[Any]:
    """The channels of the first name in a text that fits more than one."""
    return next((found[:MOST_CHANNELS] for found in _channels_named(ctx, text) if len(found) > 1), [])


def _channel_ids(ctx: Context, name: str, text: str) -> str:
    """The ids of the channels that a text names, or "" if any is unknown. Refuses one that the bot cannot post in."""
    named = _channels_named(ctx, text)
    if not all(named):
        return ""
    for (channel,) in named:
        if name == "daily" and isinstance(channel, discord.ForumChannel):
            raise RefusalError("forum", channel=channel.mention)
        may = ctx.bot.own_permissions(ctx.scope_id, channel.id)
        if not (may.send_messages_in_threads if isinstance(channel, discord.ForumChannel) else may.send_messages):
            raise RefusalError("cannot_post", channel=channel.mention)
    return " ".join(str(channel.id) for (channel,) in named)
