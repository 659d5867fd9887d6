"""Showing and changing a server's settings."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import discord

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Click, Command, Option
from bot.chat.post import Button, Post, own_permissions
from bot.config import read_number, read_prefix, read_switch
from bot.words import LANGUAGES, Voice, keyword, language_for
from game.cards import label
from game.play.rules import LIVES, SECONDS
from game.refusal import RefusalError

_MOST_CHANNELS = 25
_LONGEST_VALUE = 600
_DEFAULT_WORDS = {"channels": "all", "daily": "off", "language": "auto"}
# Every setting, and the values that its slash command offers.
_SUGGESTIONS = {
    "prefix": ["!", "?", "24!"],
    "lives": ["1", "3", "5"],
    "seconds": ["30", "60", "120"],
    "timezone": [],
    "language": ["auto", *LANGUAGES],
    "channels": ["all"],
    "daily": ["off"],
    "highest": ["9", "10", "K"],
    "fractions": ["on", "off"],
    "pictures": ["on", "off"],
}


@cache
def zones() -> dict[str, str]:
    """Each time zone, by its name and by its city, in lower case."""
    names = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {name.rpartition("/")[2].lower(): name for name in names if not name.startswith("Etc/")}
    return cities | {name.lower(): name for name in names}


def _channels(call: Call, text: str, kinds: tuple[type, ...], most: int) -> list[int]:
    """The channels that the text names, by mention or by name; none if any is unknown."""
    guild = call.source.guild
    channels: list[discord.abc.GuildChannel | discord.Thread] = [*guild.channels, *guild.threads] if guild else []
    channels = [channel for channel in channels if isinstance(channel, kinds)]
    known = {key: channel.id for channel in channels for key in (channel.name.lower(), str(channel.id))}
    words = set(re.findall(r"[^\s,，<#>]+", text.lower()))
    return sorted({known[word] for word in words}) if words <= known.keys() and len(words) <= most else []


def _read(call: Call, name: str, text: str) -> object:
    """The value that the text gives a setting. For text that gives none: None, or a RefusalError."""
    word = keyword(text)[0]
    match name:
        case "prefix":
            return read_prefix(name, text)
        case "lives" | "seconds":
            return read_number(LIVES if name == "lives" else SECONDS, name, word)
        case "fractions" | "pictures":
            return read_switch(name, word)
        case "timezone":
            return zones().get(word.replace(" ", "_"))
        case "channels":
            return _channels(call, text, (discord.abc.Messageable, discord.ForumChannel), _MOST_CHANNELS) or None
        case "daily":
            return next(iter(_channels(call, text, (discord.abc.Messageable,), 1)), None)
        case "highest":
            return {"9": 9, "10": 10, "k": 13, "13": 13}.get(word)
        case _:
            return language_for(word)


def _shown(call: Call, name: str) -> str:
    say, value = call.say, getattr(call.settings, name)
    match name:
        case "prefix" | "timezone":
            return f"`{value}`"
        case "fractions" | "pictures":
            return say("settings.on" if value else "settings.off")
        case "channels":
            return " ".join(f"<#{channel}>" for channel in value) or say("settings.everywhere")
        case "daily":
            return f"<#{value}>" if value else say("settings.off")
        case "highest":
            return label(value)
        case "language":
            return Voice(value)("language.name") if value else say("settings.automatic")
        case _:
            return str(value)


async def _settings(call: Call, text: str) -> None:
    if not call.server:
        raise RefusalError("server_only")
    say, words = call.say, text.split(maxsplit=1)
    if not words:
        rows = [_row(call, name) for name in _SUGGESTIONS]
        buttons = [Button(say(f"choice.{name}"), f"setting:{name}") for name in _SUGGESTIONS]
        await call.reply(Post("\n".join([say("settings.heading"), *rows, say("settings.footer")]), buttons))
        return
    if keyword(words[0])[0] == "reset":
        words.reverse()
    name = keyword(words[0])[0]
    if name not in _SUGGESTIONS:
        raise RefusalError("bad_word", text=words[0])
    if len(words) == 1:
        await call.reply(Post(f"{_row(call, name)}\n-# {say(f'allowed.{name}')}"), private=True)
    else:
        await _change(call, name, words[1])


def _row(call: Call, name: str) -> str:
    return call.say("settings.row", label=call.say(f"choice.{name}"), name=name, value=_shown(call, name))


async def _change(call: Call, name: str, text: str) -> None:
    call.require_manager()
    text, value = text.strip(), None
    if keyword(text)[0] not in ("", "reset", _DEFAULT_WORDS.get(name)):
        with suppress(RefusalError):
            value = _read(call, name, text)
        if value is None:
            raise RefusalError("bad_setting", name=name, text=text, allowed=call.say(f"allowed.{name}"))
    if name == "daily" and isinstance(value, int) and not own_permissions(call.bot, call.board, value).send_messages:
        raise RefusalError("cannot_post", channel=f"<#{value}>")
    await call.bot.store.servers.change(call.board, name, value)
    say = call.say  # in the new language, if that is what changed
    if name == "pictures" and value and not call.settings.pictures:
        await call.reply(Post(say("settings.host_pictures")))
    else:
        await call.reply(Post(say("settings.changed", label=say(f"choice.{name}"), value=_shown(call, name))))


async def _open_form(call: InteractionCall, name: str) -> None:
    call.require_manager()
    say = call.say
    await call.ask(say(f"choice.{name}"), f"set:{name}", say("settings.value"), say(f"allowed.{name}"), _LONGEST_VALUE)


def _suggest(filled: Mapping[str, Any]) -> Iterable[str]:
    name = filled.get("setting", "")
    return ["reset", *(sorted(set(zones().values())) if name == "timezone" else _SUGGESTIONS.get(name, ()))]


COMMANDS = [
    Command("settings", _settings, [Option("setting", choices=list(_SUGGESTIONS)), Option("value", suggest=_suggest)])
]
CLICKS: dict[str, Click] = {"setting": _open_form, "set": _change}
