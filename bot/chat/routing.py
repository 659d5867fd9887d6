"""Sends each message and interaction to its handler, and each failure to one place."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import discord

from bot.chat.app import App
from bot.chat.call import Call, InteractionCall, MessageCall
from bot.chat.clicks import Press
from bot.chat.commands import Command, OptionType
from bot.chat.parsing import TypedCommand, opens_with_a_name, own_mention, possible_move, prefix_of, typed_command
from bot.chat.throttle import SlowDownError
from bot.chat.topics import COMMANDS, HANDLERS
from bot.chat.topics.help import point_the_way
from bot.chat.topics.keypad import KeypadCall
from bot.chat.topics.typed_moves import is_right, overhear
from bot.chat.wire.clock import time_of
from bot.hosting.table import UnreachableError
from bot.storage.database import StorageError
from bot.words import as_typed, normal
from game.reading.judge import says_none
from game.refusal import MistypedError, RefusalError

log = logging.getLogger(__name__)

LONGEST_TEXT = 2000  # of a command, an option or a modal: as much as an ordinary message holds
_NOT_GAMES = ("help", "top", "stats", "settings", "export", "season", "unrank", "forgetme")  # these reply anywhere
_MENDED_SECONDS = 300  # how long after a message an edit can still make it a command


def concerns(app: App, message: discord.Message) -> bool:
    """Whether a message may be a command or an answer. Most are neither, and this is all that they cost."""
    if message.author.bot or not message.content or message.is_system():
        return False
    if message.guild is None:
        return True
    seats, author = app.host.seats, message.author.id
    playing = seats.find(message.channel.id, author) or seats.attempts(message.guild.id, author)
    if playing or seats.may_have_just_played(message.channel.id, author):
        return True
    return bool(prefix_of(app, message, message.content) or own_mention(app, message))


async def on_message(app: App, message: discord.Message) -> None:
    """Handle a message that `concerns` the bot. An edit is handled like a new message, sent when it was edited."""
    if not app.host.tasks.closed:
        await app.handled.once(message.id, message.content, partial(_handle_message, MessageCall(app, message)))


async def _handle_message(call: MessageCall) -> bool:
    """Whether the message took effect. If not, an edit may still mend it."""
    app, message, text = call.app, call.message, call.message.content
    if mention := own_mention(app, message):
        text = text.replace(mention, " ").strip() or "help"
    prefix = prefix_of(app, message, text)
    typed, unprefixed = typed_command(call, text, prefix, mention), text[len(prefix) :].strip()
    # An answer may have the prefix before it, or may itself begin with the prefix or with the command `24`.
    right = None
    if prefix and (says_none(unprefixed) or not (opens_with_a_name(unprefixed) or (typed and typed.language))):
        right = next((reading for reading in (unprefixed, text) if is_right(call, reading)), None)
    if typed and not right:
        return call.at - time_of(message.id) < _MENDED_SECONDS and await _run_typed(call, typed, named=bool(mention))
    async with _explaining(call, paid=False):
        move = right or possible_move(text, prefix)
        if move and (took_effect := await overhear(call, move, asks_bot=bool(mention))) is not None:
            return took_effect
        if mention or message.guild is None:
            await point_the_way(call, text)
    return False


async def _run_typed(call: MessageCall, typed: TypedCommand, *, named: bool) -> bool:
    """`named` says that the message mentions the bot."""
    call.speak(typed.language)
    async with _explaining(call, typed.command, paid=typed.command.cost > 0):
        try:
            return await _run(call, typed.command, typed.text)
        except RefusalError as error:
            if typed.command.name not in _NOT_GAMES and not (named or call.table or call.is_in_game_channel()):
                return False  # it was most likely a music bot's `!play` or `!skip`
            if typed.prefixed or error.cause != "bad_word" or typed.command.name != "play":
                raise
            await point_the_way(call, call.message.content)  # as for "start a game"
    return False


async def on_interaction(app: App, interaction: discord.Interaction, press: Press | None) -> None:
    """`press` is None for a slash command, and for a button that the bot does not know."""
    if app.host.tasks.closed or app.handled.is_repeat(interaction.id):
        return
    call = KeypadCall(app, interaction, press) if press and press.is_on_keypad else InteractionCall(app, interaction)
    data: Any = interaction.data
    command = COMMANDS.get(data.get("name"))
    if command is None:
        async with _explaining(call):
            await _click(call, press, data)
    else:
        values = {option["name"]: _value_of(option) for option in data.get("options", ())}
        if interaction.type is discord.InteractionType.autocomplete:
            focused = next(option["name"] for option in data["options"] if option.get("focused"))
            await call.responder.suggest(command.suggestions(focused, values))
            return
        async with _explaining(call, command):
            _admit(call, command.cost, *values.values())
            await command.run(call, **values)
    if not call.responder.has_replied:  # the hand changed as it came, so there was nothing to tell
        with suppress(UnreachableError):
            await call.explain(call.say("refusal.stale"))


def _value_of(option: Mapping[str, Any]) -> Any:
    """A user is given as the mention that a typed command would hold."""
    return f"<@{option['value']}>" if option["type"] == OptionType.user.value else option.get("value")


async def _click(call: InteractionCall, press: Press | None, data: Any) -> None:
    if press is None:
        raise RefusalError("used_button")
    is_button = call.interaction.type is discord.InteractionType.component
    if is_button and call.app.double_taps.is_second_half(call.player.id, press, call.at):
        await call.responder.ignore()
        return
    # A modal's field comes wrapped in a label or, from an older client, in a row.
    fields = [(row.get("components") or [row["component"]])[0] for row in data.get("components", ())]
    values = [field.get("value") or " ".join(field.get("values", ())) for field in fields]
    _admit(call, press.click.cost, *values)
    await HANDLERS[press.click](call, *press.arguments.values(), *values)


def _admit(call: Call, cost: int, *given: object) -> None:
    """Charge the caller's allowance, and refuse too long a text before anything reads it. Raises RefusalError."""
    call.spend(cost)
    # It is measured as it will be read: normalising turns one ﷺ into 18 characters.
    if any(len(normal(str(text))) > LONGEST_TEXT for text in given):
        raise RefusalError("long_text", most=LONGEST_TEXT)


async def _run(call: Call, command: Command, text: str) -> bool:
    _admit(call, command.cost, text)
    try:
        return await command.run(call, **command.typed_options(text)) is not False
    except MistypedError as error:
        if error.cause == "bad_word":
            error.details["text"] = as_typed(str(error.details["text"]), text)
        raise


@asynccontextmanager
async def _explaining(call: Call, command: Command | None = None, *, paid: bool = True) -> AsyncIterator[None]:
    """Tell the caller, and only them where that is possible, why something failed.

    A move is free, but being told that it failed is not: unless it is `paid` for, that counts as a command.
    """
    if task := asyncio.current_task():
        call.app.host.tasks.adopt(task)
    try:
        try:
            yield
            return
        except RefusalError as error:
            if not (paid or isinstance(error, SlowDownError | StorageError)):
                call.spend()
            raise
    except UnreachableError:
        return
    except StorageError as error:
        call.app.host.log.cannot_save(error)
        text = call.say("refusal.unsaved")
    except RefusalError as error:
        if isinstance(error, SlowDownError) and error.repeated and call.is_typed:
            return
        text = call.say.refusal(error)
        if command and isinstance(error, MistypedError):
            name = call.say.command(command.name)
            text += "\n" + call.say(f"usage.{command.name if command.options else 'plain'}", command=name)
    except Exception:
        log.exception("Could not handle something in channel %s.", call.channel)
        text = call.say("refusal.unexpected")
    with suppress(UnreachableError):
        await call.explain(text)
