"""Showing and changing a server's settings."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import discord

from bot.chat.call import Call, InteractionCall
from bot.chat.clicks import Click
from bot.chat.commands import Command, Option
from bot.chat.topics.records import ASK_SEASON
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Modal, Post
from bot.settings import SETTINGS
from bot.words import first_word, keyword, normal
from game.play.rules import Mode
from game.refusal import MistypedError, RefusalError

_LONGEST_VALUE = 600

SETTING = Click("setting", {"name": str})
SET = Click("set", {"name": str, "value": str})  # as a modal, its field is the value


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


async def _settings(call: Call, setting: str = "", value: str = "") -> None:
    if not call.guild_id:
        raise RefusalError("server_only")
    say = call.say
    if not setting:
        rows = [_row(call, name) for name in SETTINGS]
        buttons = [SETTING.button(say, name, label=say(f"choice.{name}")) for name in SETTINGS]
        await call.reply(Post("\n".join([say("settings.heading"), *rows, say("settings.footer")]), buttons))
    elif value:
        await _change(call, setting, value)
    else:
        await _describe(call, setting)


def _shown(call: Call, name: str) -> str:
    return SETTINGS[name].show(getattr(call.settings, name), call.say)


def _row(call: Call, name: str) -> str:
    return call.say("settings.row", label=call.say(f"choice.{name}"), value=_shown(call, name))


async def _describe(call: Call, name: str) -> None:
    say, setting = call.say, SETTINGS[name]
    if setting.fixed:
        labels = {value: setting.show(setting.read(value), say) for value in setting.suggestions()}
        post = Post(_row(call, name), [SET.button(say, name, value, label=label) for value, label in labels.items()])
    else:
        post = Post(f"{_row(call, name)}\n-# {say(f'allowed.{name}')}")
    await call.reply(post, ephemeral=True)


async def _choose(call: InteractionCall, name: str) -> None:
    call.require_manager()
    say = call.say
    if SETTINGS[name].fixed:
        await _describe(call, name)
    else:
        texts = say(f"choice.{name}"), say("settings.value"), say(f"allowed.{name}")
        await call.responder.ask(Modal(SET.id(name), *texts, _LONGEST_VALUE))


def _read(call: Call, name: str, text: str) -> Any:
    """The value that the text gives a setting, or None to reset it. Raises RefusalError."""
    setting, say = SETTINGS[name], call.say
    if keyword(text) in ("", "reset", setting.reset_word):
        return None
    value = setting.read(_channel_ids(call, text) if setting.names_channels else text)
    if name == "prefix" and normal(text).startswith("/"):
        raise RefusalError("slash_prefix")
    if value is None:
        raise RefusalError("bad_setting", name=say(f"choice.{name}"), text=text, allowed=say(f"allowed.{name}"))
    if name == "daily":
        _require_can_post(call, value)
    return value


def _channel_ids(call: Call, text: str) -> str:
    """The ids of the channels that the text names, by mention or by name. Empty if any is unknown."""
    channels = [*call.guild.channels, *call.guild.threads] if call.guild else []
    usable = [each for each in channels if isinstance(each, discord.abc.Messageable | discord.ForumChannel)]
    known = {key: str(channel.id) for channel in usable for key in (channel.name.lower(), str(channel.id))}
    words = set(re.findall(r"[^\s,，<#>]+", text.lower()))
    return " ".join(known[word] for word in words) if words <= known.keys() else ""


def _require_can_post(call: Call, channel: int) -> None:
    if isinstance(call.app.client.get_channel(channel), discord.ForumChannel):
        raise RefusalError("forum", channel=f"<#{channel}>")
    if not own_permissions(call.app.client, call.scope_id, channel).send_messages:
        raise RefusalError("cannot_post", channel=f"<#{channel}>")


async def _change(call: Call, name: str, text: str) -> None:
    call.require_manager()
    store, before, value = call.app.store, call.settings, _read(call, name, text.strip())
    await store.servers.change(call.scope_id, name, value)
    say, after = call.say, call.settings  # read again, so that a change of language is confirmed in it
    if after.timezone != before.timezone:
        await store.boards.excuse_change_of_zone(call.scope_id, before, call.at)
    if name == "pictures" and value and not after.pictures:
        await call.reply(Post(say("settings.host_pictures")))
        return
    lines, buttons = [say("settings.changed", label=say(f"choice.{name}"), value=_shown(call, name))], []
    if before.rules(Mode.SOLO) != after.rules(Mode.SOLO):
        if any(table.place.scope_id == call.scope_id and not table.place.challenge for table in call.app.host.seats):
            lines.append(say("settings.open_games"))
        if await store.boards.podiums(call.scope_id, "all", call.at):
            lines.append(say("settings.old_scores"))
            buttons.append(ASK_SEASON.button(say))
    await call.reply(Post("\n".join(lines), buttons))


def _suggest(filled: Mapping[str, Any]) -> Iterable[str]:
    setting = SETTINGS.get(filled.get("setting", ""))
    return ["reset", *(setting.suggestions() if setting else ())]


_OPTIONS = [Option("setting", choices=list(SETTINGS)), Option("value", suggest=_suggest)]
COMMANDS = [Command("settings", _settings, _OPTIONS, _read_command)]
CLICKS = {SETTING: _choose, SET: _change}
