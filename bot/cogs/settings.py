"""Showing and changing a server's settings."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import discord

from bot.cogs.records import ASK_SEASON
from bot.core.cog import Command, Option
from bot.core.context import Context, InteractionContext
from bot.settings import SETTINGS
from bot.transport.permissions import own_permissions
from bot.transport.post import Modal, OutgoingMessage
from bot.views.button_spec import ButtonSpec
from bot.words import first_word, keyword, normal
from game.play.rules import Mode
from game.refusal import MistypedError, RefusalError

_LONGEST_VALUE = 600

SETTING = ButtonSpec("setting", {"name": str})
SET = ButtonSpec("set", {"name": str, "value": str})  # as a modal, its field is the value


def _read_command(text: str) -> dict[str, str]:
    """A setting may be named as the panel prints it: in two words, and with a colon before its value."""
    word, value = first_word(text)
    if keyword(word) == "reset" and value:
        word, value = first_word(f"{value} reset")
    second, rest = first_word(value)
    for typed, after in ((f"{word} {second}", rest), (word, value)):
        if (name := keyword(typed.rstrip(":："))) in SETTINGS:
            return {"setting": name, "value": after.removeprefix("：") or after}
    raise MistypedError("bad_word", text=word)


async def _settings(ctx: Context, setting: str = "", value: str = "") -> None:
    if not ctx.guild_id:
        raise RefusalError("server_only")
    tr = ctx.tr
    if not setting:
        rows = [_row(ctx, name) for name in SETTINGS]
        buttons = [SETTING.button(tr, name, label=tr(f"choice.{name}")) for name in SETTINGS]
        await ctx.reply(OutgoingMessage("\n".join([tr("settings.heading"), *rows, tr("settings.footer")]), buttons))
    elif value:
        await _change(ctx, setting, value)
    else:
        await _describe(ctx, setting)


def _shown(ctx: Context, name: str) -> str:
    return SETTINGS[name].show(getattr(ctx.settings, name), ctx.tr)


def _row(ctx: Context, name: str) -> str:
    return ctx.tr("settings.row", label=ctx.tr(f"choice.{name}"), value=_shown(ctx, name))


async def _describe(ctx: Context, name: str) -> None:
    tr, setting = ctx.tr, SETTINGS[name]
    if setting.fixed:
        labels = {value: setting.show(setting.read(value), tr) for value in setting.suggestions()}
        post = OutgoingMessage(
            _row(ctx, name), [SET.button(tr, name, value, label=label) for value, label in labels.items()]
        )
    else:
        post = OutgoingMessage(f"{_row(ctx, name)}\n-# {tr(f'allowed.{name}')}")
    await ctx.reply(post, ephemeral=True)


async def _choose(ctx: InteractionContext, name: str) -> None:
    ctx.require_manager()
    tr = ctx.tr
    if SETTINGS[name].fixed:
        await _describe(ctx, name)
    else:
        texts = tr(f"choice.{name}"), tr("settings.value"), tr(f"allowed.{name}")
        await ctx.responder.ask(Modal(SET.id(name), *texts, _LONGEST_VALUE))


def _read(ctx: Context, name: str, text: str) -> Any:
    """The value that the text gives a setting, or None to reset it. Raises RefusalError."""
    setting, tr = SETTINGS[name], ctx.tr
    if keyword(text) in ("", "reset", setting.reset_word):
        return None
    value = setting.read(_channel_ids(ctx, text) if setting.names_channels else text)
    if name == "prefix" and normal(text).startswith("/"):
        raise RefusalError("slash_prefix")
    if value is None:
        raise RefusalError("bad_setting", name=tr(f"choice.{name}"), text=text, allowed=tr(f"allowed.{name}"))
    if name == "daily":
        _require_can_post(ctx, value)
    return value


def _channel_ids(ctx: Context, text: str) -> str:
    """The ids of the channels that the text names, by mention or by name. Empty if any is unknown."""
    channels = [*ctx.guild.channels, *ctx.guild.threads] if ctx.guild else []
    usable = [each for each in channels if isinstance(each, discord.abc.Messageable | discord.ForumChannel)]
    known = {key: str(channel.id) for channel in usable for key in (channel.name.lower(), str(channel.id))}
    words = set(re.findall(r"[^\s,，<#>]+", text.lower()))
    return " ".join(known[word] for word in words) if words <= known.keys() else ""


def _require_can_post(ctx: Context, channel: int) -> None:
    if isinstance(ctx.app.client.get_channel(channel), discord.ForumChannel):
        raise RefusalError("forum", channel=f"<#{channel}>")
    if not own_permissions(ctx.app.client, ctx.scope_id, channel).send_messages:
        raise RefusalError("cannot_post", channel=f"<#{channel}>")


async def _change(ctx: Context, name: str, text: str) -> None:
    ctx.require_manager()
    store, before, value = ctx.app.store, ctx.settings, _read(ctx, name, text.strip())
    await store.servers.change(ctx.scope_id, name, value)
    tr, after = ctx.tr, ctx.settings  # read again, so that a change of language is confirmed in it
    if after.timezone != before.timezone:
        await store.boards.excuse_change_of_zone(ctx.scope_id, before, ctx.at)
    if name == "pictures" and value and not after.pictures:
        await ctx.reply(OutgoingMessage(tr("settings.host_pictures")))
        return
    lines, buttons = [tr("settings.changed", label=tr(f"choice.{name}"), value=_shown(ctx, name))], []
    if before.rules(Mode.SOLO) != after.rules(Mode.SOLO):
        if any(game.place.scope_id == ctx.scope_id and not game.place.challenge for game in ctx.app.engine.registry):
            lines.append(tr("settings.open_games"))
        if await store.boards.podiums(ctx.scope_id, "all", ctx.at):
            lines.append(tr("settings.old_scores"))
            buttons.append(ASK_SEASON.button(tr))
    await ctx.reply(OutgoingMessage("\n".join(lines), buttons))


def _suggest(filled: Mapping[str, Any]) -> Iterable[str]:
    setting = SETTINGS.get(filled.get("setting", ""))
    return ["reset", *(setting.suggestions() if setting else ())]


_OPTIONS = [Option("setting", choices=list(SETTINGS)), Option("value", suggest=_suggest)]
COMMANDS = [Command("settings", _settings, _OPTIONS, _read_command)]
CLICKS = {SETTING: _choose, SET: _change}
