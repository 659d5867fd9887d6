"""Sends a typed message to its command or its game, and a button or a modal to its handler.

discord.py's command tree does that for slash commands.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import discord
from discord.ext import commands

from bot.cogs.help import explain_how_to_start
from bot.cogs.moves.typed import handle_plain_message, is_right, make_typed_move
from bot.core.bot import GameBot
from bot.core.cog import check_command, check_length
from bot.core.context import Context
from bot.transport.clock import time_of
from bot.views.buttons import Press
from bot.words import alias_language, as_typed, first_word, keyword, normal, written_in
from bot.words.moves import bare_move, move_in_game
from game.reading.judge import numbers_in, says_none
from game.refusal import MistypedError, RefusalError

_EDITABLE_SECONDS = 300  # how long after a message an edit can still make it a command
_MENTION = re.compile(r"<@([!&]?)(\d+)>")
_OPENS_ANSWER = re.compile(r"[-=\w]")  # as a prefix, these may also be the start of an answer
_WORD = re.compile(r"(?i)^[^\W\dajqk]|[^\W\d]{2}")  # letters that are no face card


class _TypedCommand(NamedTuple):
    command: commands.Command[Any, ..., Any]
    text: str  # what follows its name
    language: str | None


def is_for_bot(bot: GameBot, message: discord.Message) -> bool:
    """Whether a message may be a command or an answer. Most are neither, and this is all that they cost."""
    if message.author.bot or not message.content or message.is_system():
        return False
    if message.guild is None:
        return True
    registry, author = bot.registry, message.author.id
    playing = registry.find(message.channel.id, author) or registry.attempts(message.guild.id, author)
    if playing or registry.may_have_just_played(message.channel.id, author):
        return True
    return bool(_prefix_of(bot, message, message.content) or _own_mention(bot, message))


async def handle_message(ctx: Context) -> bool:
    """Run a message as a command or a move, and say whether it took effect. If not, an edit may still correct it."""
    text = ctx.message.content
    if mention := _own_mention(ctx.bot, ctx.message):
        text = text.replace(mention, " ").strip() or "help"
    prefix = _prefix_of(ctx.bot, ctx.message, text)
    typed, unprefixed = _typed_command(ctx, text, prefix, mention), text[len(prefix) :].strip()

    # An answer may have the prefix before it, or may itself begin with the prefix or with the command `24`.
    right = None
    if prefix and (says_none(unprefixed) or not (_opens_with_a_name(unprefixed) or (typed and typed.language))):
        right = next((reading for reading in (unprefixed, text) if is_right(ctx, reading)), None)
    if typed and not right:
        is_fresh = ctx.at - time_of(ctx.id) < _EDITABLE_SECONDS
        return is_fresh and await _invoke(ctx, typed, has_prefix=bool(prefix), mentions_bot=bool(mention))

    if prefix and not right and ctx.game and (verb := move_in_game(unprefixed)):
        return await make_typed_move(ctx, ctx.game, verb)

    move = right or _possible_move(text, prefix)
    if move and (took_effect := await handle_plain_message(ctx, move, asks_bot=bool(mention))) is not None:
        return took_effect
    if mention or ctx.guild is None:
        await explain_how_to_start(ctx, text)
    return False


async def _invoke(ctx: Context, typed: _TypedCommand, *, has_prefix: bool, mentions_bot: bool) -> bool:
    """Run a typed command, and say whether it took effect. A command returns False if it did not."""
    ctx.command = command = typed.command
    ctx.bot.languages.note_command(ctx.player.id, typed.language)
    try:
        check_command(ctx, typed.text)
        return await ctx.invoke(command, **typed_arguments(command, typed.text)) is not False
    except RefusalError as error:
        if not (command.extras.get("anywhere") or mentions_bot or ctx.game or ctx.is_in_game_channel()):
            return False  # it was most likely a music bot's `!play` or `!skip`
        if error.cause != "bad_word":
            raise
        if not has_prefix and command.name == "play":  # as in "start a game"
            await explain_how_to_start(ctx, ctx.message.content)
            return False
        error.details["text"] = as_typed(str(error.details["text"]), typed.text)
        raise


def typed_arguments(command: commands.Command[Any, ..., Any], text: str) -> Mapping[str, Any]:
    """The keyword arguments in the words after a command's name. Raises MistypedError."""
    if not text:
        return {name: "" for name, parameter in command.clean_params.items() if parameter.required}
    if read := command.extras.get("read"):
        return dict(read(text))
    if not command.clean_params:
        raise MistypedError("bad_word", text=text)
    return {next(iter(command.clean_params)): text}


async def handle_press(ctx: Context, press: Press | None) -> None:
    """Run the handler of a button or a modal. `press` is None for an id that the bot does not know."""
    assert ctx.interaction
    if press is None:
        raise RefusalError("used_button")
    is_button = ctx.interaction.type is discord.InteractionType.component
    if is_button and ctx.bot.double_taps.is_second_half(ctx.player.id, press, ctx.at):
        await ctx.responder.ignore()
        return
    # A modal's field comes wrapped in a label or, from an older client, in a row.
    data: Any = ctx.interaction.data
    fields = [(row.get("components") or [row["component"]])[0] for row in data.get("components", ())]
    values = [field.get("value") or " ".join(field.get("values", ())) for field in fields]
    if not press.spec.is_move:
        ctx.charge_cooldown(press.spec.cost)
    check_length(*values)
    await press.handler(ctx, *press.arguments.values(), *values)


def _prefix_of(bot: GameBot, message: discord.Message, text: str) -> str:
    """The guild's prefix if the text opens with it, in either width or case; else nothing."""
    prefix = bot.store.servers[message.guild.id if message.guild else message.author.id].prefix
    return prefix if normal(text[: len(prefix)]).lower() == prefix.lower() else ""


def _own_mention(bot: GameBot, message: discord.Message) -> str | None:
    """The mention in a message of the bot, or of the role that bears its name."""
    for found in _MENTION.finditer(message.content):
        own = (message.guild and message.guild.self_role) if found[1] == "&" else bot.user
        if own and str(own.id) == found[2]:
            return found[0]
    return None


def _typed_command(ctx: Context, text: str, prefix: str, mention: str | None) -> _TypedCommand | None:
    """The command in a message. With no prefix it must be plainly meant, since `stop` and `24` also begin sentences."""
    in_dm = ctx.guild_id is None
    if not (prefix or mention or in_dm):
        return None
    text = text[len(prefix) :].lstrip()
    word, rest = first_word(text)
    command = ctx.bot.get_command(keyword(word))
    if command is None or _is_part_of_a_word(word, text):
        return None
    if bare_move(text):  # all that follows the command is politeness
        rest = ""
    if rest and not prefix:
        opens_with_mention = mention and ctx.message.content.startswith(mention)
        if word.isdecimal() or not (opens_with_mention or (in_dm and ctx.game is None)):
            return None
    return _TypedCommand(command, rest, written_in(rest) if word.isdecimal() else alias_language(word))


def _is_part_of_a_word(word: str, text: str) -> bool:
    """Whether a one-character command only begins a longer word, as 玩 does in 玩家. Chinese has no spaces."""
    rest = normal(text[len(word) :])
    runs_on = rest[:1].isalpha() and not rest[0].isascii()
    return len(word) == 1 and runs_on and alias_language(first_word(rest)[0]) is None


def _opens_with_a_name(text: str) -> bool:
    """Whether its first word could be a command, ours or another bot's: `roll` could, but `eight` could not."""
    name = re.match(r"[a-zA-Z]{2,}", text)
    return name is not None and not numbers_in(name[0])


def _possible_move(text: str, prefix: str) -> str | None:
    """The text to read as a move. None where a word follows the prefix: that is a command, mistyped or not ours."""
    unprefixed = text[len(prefix) :].strip()
    if prefix and _WORD.search(unprefixed) and not bare_move(unprefixed):
        return None
    return unprefixed if unprefixed and not _OPENS_ANSWER.match(prefix) else text
