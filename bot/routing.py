"""Sends each message and interaction to its handler, and each failure to one place."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import discord

from bot.cogs import COMMANDS, HANDLERS
from bot.cogs.help import explain_how_to_start
from bot.cogs.moves.keypad import KeypadContext
from bot.cogs.moves.typed import handle_plain_message, is_right
from bot.core.cog import Command, OptionType
from bot.core.context import Context, InteractionContext, MessageContext
from bot.core.cooldown import SlowDownError
from bot.core.services import App
from bot.engine.active_game import UnreachableError
from bot.parsing import TypedCommand, opens_with_a_name, own_mention, possible_move, prefix_of, typed_command
from bot.storage.database import StorageError
from bot.transport.clock import time_of
from bot.views.button_spec import Press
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
    registry, author = app.engine.registry, message.author.id
    playing = registry.find(message.channel.id, author) or registry.attempts(message.guild.id, author)
    if playing or registry.may_have_just_played(message.channel.id, author):
        return True
    return bool(prefix_of(app, message, message.content) or own_mention(app, message))


async def on_message(app: App, message: discord.Message) -> None:
    """Handle a message that `concerns` the bot. An edit is handled like a new message, sent when it was edited."""
    if not app.engine.tasks.closed:
        await app.handled.once(message.id, message.content, partial(_handle_message, MessageContext(app, message)))


async def _handle_message(ctx: MessageContext) -> bool:
    """Whether the message took effect. If not, an edit may still mend it."""
    app, message, text = ctx.app, ctx.message, ctx.message.content
    if mention := own_mention(app, message):
        text = text.replace(mention, " ").strip() or "help"
    prefix = prefix_of(app, message, text)
    typed, unprefixed = typed_command(ctx, text, prefix, mention), text[len(prefix) :].strip()
    # An answer may have the prefix before it, or may itself begin with the prefix or with the command `24`.
    right = None
    if prefix and (says_none(unprefixed) or not (opens_with_a_name(unprefixed) or (typed and typed.language))):
        right = next((reading for reading in (unprefixed, text) if is_right(ctx, reading)), None)
    if typed and not right:
        return ctx.at - time_of(message.id) < _MENDED_SECONDS and await _run_typed(ctx, typed, named=bool(mention))
    async with _explaining(ctx, paid=False):
        move = right or possible_move(text, prefix)
        if move and (took_effect := await handle_plain_message(ctx, move, asks_bot=bool(mention))) is not None:
            return took_effect
        if mention or message.guild is None:
            await explain_how_to_start(ctx, text)
    return False


async def _run_typed(ctx: MessageContext, typed: TypedCommand, *, named: bool) -> bool:
    """`named` says that the message mentions the bot."""
    ctx.set_language(typed.language)
    async with _explaining(ctx, typed.command, paid=typed.command.cost > 0):
        try:
            return await _run(ctx, typed.command, typed.text)
        except RefusalError as error:
            if typed.command.name not in _NOT_GAMES and not (named or ctx.game or ctx.is_in_game_channel()):
                return False  # it was most likely a music bot's `!play` or `!skip`
            if typed.prefixed or error.cause != "bad_word" or typed.command.name != "play":
                raise
            await explain_how_to_start(ctx, ctx.message.content)  # as for "start a game"
    return False


async def on_interaction(app: App, interaction: discord.Interaction, press: Press | None) -> None:
    """`press` is None for a slash command, and for a button that the bot does not know."""
    if app.engine.tasks.closed or app.handled.is_repeat(interaction.id):
        return
    ctx = (
        KeypadContext(app, interaction, press) if press and press.is_on_keypad else InteractionContext(app, interaction)
    )
    data: Any = interaction.data
    command = COMMANDS.get(data.get("name"))
    if command is None:
        async with _explaining(ctx):
            await _spec(ctx, press, data)
    else:
        values = {option["name"]: _value_of(option) for option in data.get("options", ())}
        if interaction.type is discord.InteractionType.autocomplete:
            focused = next(option["name"] for option in data["options"] if option.get("focused"))
            await ctx.responder.suggest(command.suggestions(focused, values))
            return
        async with _explaining(ctx, command):
            _admit(ctx, command.cost, *values.values())
            await command.run(ctx, **values)
    if not ctx.responder.has_replied:  # the hand changed as it came, so there was nothing to tell
        with suppress(UnreachableError):
            await ctx.explain(ctx.tr("refusal.stale"))


def _value_of(option: Mapping[str, Any]) -> Any:
    """A user is given as the mention that a typed command would hold."""
    return f"<@{option['value']}>" if option["type"] == OptionType.user.value else option.get("value")


async def _spec(ctx: InteractionContext, press: Press | None, data: Any) -> None:
    if press is None:
        raise RefusalError("used_button")
    is_button = ctx.interaction.type is discord.InteractionType.component
    if is_button and ctx.app.double_taps.is_second_half(ctx.player.id, press, ctx.at):
        await ctx.responder.ignore()
        return
    # A modal's field comes wrapped in a label or, from an older client, in a row.
    fields = [(row.get("components") or [row["component"]])[0] for row in data.get("components", ())]
    values = [field.get("value") or " ".join(field.get("values", ())) for field in fields]
    _admit(ctx, press.spec.cost, *values)
    await HANDLERS[press.spec](ctx, *press.arguments.values(), *values)


def _admit(ctx: Context, cost: int, *given: object) -> None:
    """Charge the caller's allowance, and refuse too long a text before anything reads it. Raises RefusalError."""
    ctx.charge_cooldown(cost)
    # It is measured as it will be read: normalising turns one ﷺ into 18 characters.
    if any(len(normal(str(text))) > LONGEST_TEXT for text in given):
        raise RefusalError("long_text", most=LONGEST_TEXT)


async def _run(ctx: Context, command: Command, text: str) -> bool:
    _admit(ctx, command.cost, text)
    try:
        return await command.run(ctx, **command.typed_options(text)) is not False
    except MistypedError as error:
        if error.cause == "bad_word":
            error.details["text"] = as_typed(str(error.details["text"]), text)
        raise


@asynccontextmanager
async def _explaining(ctx: Context, command: Command | None = None, *, paid: bool = True) -> AsyncIterator[None]:
    """Tell the caller, and only them where that is possible, why something failed.

    A move is free, but being told that it failed is not: unless it is `paid` for, that counts as a command.
    """
    if task := asyncio.current_task():
        ctx.app.engine.tasks.adopt(task)
    try:
        try:
            yield
            return
        except RefusalError as error:
            if not (paid or isinstance(error, SlowDownError | StorageError)):
                ctx.charge_cooldown()
            raise
    except UnreachableError:
        return
    except StorageError as error:
        ctx.app.engine.log.cannot_save(error)
        text = ctx.tr("refusal.unsaved")
    except RefusalError as error:
        if isinstance(error, SlowDownError) and error.repeated and ctx.is_typed:
            return
        text = ctx.tr.refusal(error)
        if command and isinstance(error, MistypedError):
            name = ctx.tr.command(command.name)
            text += "\n" + ctx.tr(f"usage.{command.name if command.options else 'plain'}", command=name)
    except Exception:
        log.exception("Could not handle something in channel %s.", ctx.channel)
        text = ctx.tr("refusal.unexpected")
    with suppress(UnreachableError):
        await ctx.explain(text)
