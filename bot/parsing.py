"""Finding the command in a typed message: its prefix or mention, its name, and the rest."""

import re
from typing import NamedTuple

import discord

from bot.cogs import NAMES
from bot.core.cog import Command
from bot.core.context import MessageContext
from bot.core.services import App
from bot.words import alias_language, first_word, keyword, normal, written_in
from bot.words.moves import bare_move
from game.reading.judge import numbers_in

_MENTION = re.compile(r"<@([!&]?)(\d+)>")
_OPENS_ANSWER = re.compile(r"[-=\w]")  # as a prefix, these may also be the start of an answer
_WORD = re.compile(r"(?i)^[^\W\dajqk]|[^\W\d]{2}")  # letters that are no face card


class TypedCommand(NamedTuple):
    command: Command
    text: str
    language: str | None
    prefixed: bool


def prefix_of(app: App, message: discord.Message, text: str) -> str:
    """The guild's prefix if the text opens with it, in either width or case; else nothing."""
    prefix = app.store.servers[message.guild.id if message.guild else message.author.id].prefix
    return prefix if normal(text[: len(prefix)]).lower() == prefix.lower() else ""


def own_mention(app: App, message: discord.Message) -> str | None:
    """The mention in a message of the bot, or of the role that bears its name."""
    for found in _MENTION.finditer(message.content):
        own = (message.guild and message.guild.self_role) if found[1] == "&" else app.client.user
        if own and str(own.id) == found[2]:
            return found[0]
    return None


def typed_command(ctx: MessageContext, text: str, prefix: str, mention: str | None) -> TypedCommand | None:
    """The command in a message. With no prefix it must be plainly meant, since `stop` and `24` also begin sentences."""
    in_dm = ctx.guild_id is None
    if not (prefix or mention or in_dm):
        return None
    text = text[len(prefix) :].lstrip()
    word, rest = first_word(text)
    command = NAMES.get(keyword(word))
    if command is None or _is_part_of_a_word(word, text):
        return None
    if bare_move(text):  # all that follows the command is politeness
        rest = ""
    if rest and not prefix:
        opens_with_mention = mention and ctx.message.content.startswith(mention)
        if word.isdecimal() or not (opens_with_mention or (in_dm and ctx.game is None)):
            return None
    language = written_in(rest) if word.isdecimal() else alias_language(word)
    return TypedCommand(command, rest, language, bool(prefix))


def _is_part_of_a_word(word: str, text: str) -> bool:
    """Chinese has no spaces, so a one-character command such as 玩 may only begin a word, as in 玩家."""
    rest = normal(text[len(word) :])
    runs_on = rest[:1].isalpha() and not rest[0].isascii()
    return len(word) == 1 and runs_on and alias_language(first_word(rest)[0]) is None


def opens_with_a_name(text: str) -> bool:
    """Whether its first word could be a command, ours or another bot's: `roll` could, but `eight` could not."""
    name = re.match(r"[a-zA-Z]{2,}", text)
    return name is not None and not numbers_in(name[0])


def possible_move(text: str, prefix: str) -> str | None:
    """None where a word follows the prefix, which is another bot's command or a mistyped one of ours."""
    unprefixed = text[len(prefix) :].strip()
    if prefix and _WORD.search(unprefixed) and not bare_move(unprefixed):
        return None
    return unprefixed if unprefixed and not _OPENS_ANSWER.match(prefix) else text
