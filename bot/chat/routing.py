"""Sends each message and interaction to its handler, and each failure to one place."""

import asyncio
import logging
import re
import unicodedata
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

import discord

from bot.chat.call import Call, InteractionCall
from bot.chat.commands import Command
from bot.chat.post import Post
from bot.chat.throttle import SlowDownError
from bot.chat.topics import CLICKS, COMMANDS
from bot.chat.topics.play import answer
from bot.host import UnreachableError
from bot.storage.database import StorageError
from bot.words import Voice, keyword
from game.refusal import RefusalError

if TYPE_CHECKING:
    from bot.chat.client import Client

log = logging.getLogger(__name__)

_MENTION = re.compile(r"<@([!&]?)(\d+)>\s*")
# A command's name ends at a space or, in Chinese, where its argument begins.
_WORD = re.compile(r"(\d*[\u4e00-\u9fff]+|\S*)\s*(.*)", re.DOTALL)
_MOST_SUGGESTIONS = 25
_OPENS_ANSWER = re.compile(r"[-=\w]")  # as a prefix, these may also be the start of an answer
_MOVE_BUTTONS = {"answer", "answered", "skip", "stop"}  # never slowed down
# Refusals of what was typed, which the command's usage helps to mend.
_MISTYPED = {"bad_word", "no_answer", "no_player", "race_length", "option_clash"}
_MISTYPED |= {"hand_size", "number_range", "target_range", "not_a_card", "ambiguous"}


def concerns(bot: "Client", message: discord.Message) -> bool:
    """Whether a message may be a command or an answer. Most are neither, and this is all that they cost."""
    if message.author.bot or not message.content or message.is_system():
        return False
    playing = bot.host.find(message.channel.id, message.author.id)
    return bool(playing or _prefix(bot, message, message.content) or _mentions_bot(bot, message))


async def on_message(bot: "Client", message: discord.Message) -> None:
    """Handle a message that `concerns` the bot."""
    text = message.content
    if mentioned := _mentions_bot(bot, message):
        text = text[mentioned.end() :] or "help"
    prefix = _prefix(bot, message, text)
    if prefix or mentioned:
        word, rest = next(_WORD.finditer(text[len(prefix) :].lstrip())).groups()
        name, language = keyword(word)
        if name in COMMANDS:
            if bot.is_new(message.id):
                # Discord gives a DM no locale, so there the language of the command stands in for it.
                await _run(Call(bot, message, None if message.guild else language), COMMANDS[name], rest.strip())
            return
        if prefix and (not _OPENS_ANSWER.match(prefix) or word[:2].isalpha()):
            return  # another bot's command
    table = bot.host.find(message.channel.id, message.author.id)
    if table and bot.is_new(message.id):
        table.cursor = max(table.cursor, message.id)
        call = Call(bot, message)
        async with _explaining(call):
            await answer(call, text)


def _prefix(bot: "Client", message: discord.Message, text: str) -> str:
    """The server's prefix if the text opens with it, in either width or case; else nothing."""
    prefix = bot.store.servers[message.guild.id if message.guild else message.author.id].prefix
    return prefix if unicodedata.normalize("NFKC", text[: len(prefix)]).lower() == prefix.lower() else ""


def _mentions_bot(bot: "Client", message: discord.Message) -> re.Match[str] | None:
    """The mention that a message opens with, if it is of the bot or of the role that bears its name."""
    found = _MENTION.match(message.content)
    if not found:
        return None
    own = (message.guild and message.guild.self_role) if found[1] == "&" else bot.user
    return found if own and str(own.id) == found[2] else None


async def on_interaction(bot: "Client", interaction: discord.Interaction) -> None:
    if not bot.is_new(interaction.id):
        return
    data: Any = interaction.data
    values = {option["name"]: option.get("value") for option in data.get("options", ())}
    if interaction.type is discord.InteractionType.autocomplete:
        await interaction.response.autocomplete(list(_suggestions(data, values))[:_MOST_SUGGESTIONS])
        return
    call = InteractionCall(bot, interaction)
    if command := COMMANDS.get(data.get("name")):
        await _run(call, command, command.typed(values))
    else:
        name, *arguments = data.get("custom_id", "").split(":")
        # A form's field comes wrapped in a label or, from an older client, in a row.
        fields = [
            (row.get("components") or [row["component"]])[0].get("value") or "" for row in data.get("components", ())
        ]
        async with _explaining(call):
            if name not in CLICKS:
                raise RefusalError("used_button")
            if name not in _MOVE_BUTTONS:
                call.spend()
            await CLICKS[name](call, *arguments, *fields)
    await call.acknowledge()


def _suggestions(data: Any, values: dict[str, Any]) -> Iterator[discord.app_commands.Choice[str]]:
    focused = next(option["name"] for option in data["options"] if option.get("focused"))
    for option in COMMANDS[data["name"]].options:
        if option.name == focused and option.suggest:
            for value in option.suggest(values):
                if values[focused].lower().replace(" ", "_") in value.lower():
                    yield discord.app_commands.Choice(name=value, value=value)


async def _run(call: Call, command: Command, text: str) -> None:
    async with _explaining(call, command):
        if not _is_move(call, command.name, text):
            call.spend()
        if text and not command.options and command.name not in ("help", "stop"):
            raise RefusalError("bad_word", text=text)
        await command.run(call, text)


def _is_move(call: Call, command: str, text: str) -> bool:
    """Whether a command plays a hand, and so is never slowed down."""
    table = call.bot.host.find(call.channel, call.user.id)
    if table is None:
        return False
    if command == "answer":
        return bool(text)
    return table.match.owner.id == call.user.id and (
        command == "stop" or (command == "skip" and bool(table.match.lives))
    )


@asynccontextmanager
async def _explaining(call: Call, command: Command | None = None) -> AsyncIterator[None]:
    """Tell the caller, and only them where that is possible, why something failed."""
    if task := asyncio.current_task():
        call.bot.host.adopt(task)
    try:
        yield
        return
    except UnreachableError:
        return
    except StorageError as error:
        log.error(Voice().refusal(error))
        text = call.say("refusal.unsaved")
    except RefusalError as error:
        if isinstance(error, SlowDownError) and error.repeated and not isinstance(call, InteractionCall):
            return
        text = call.say.refusal(error)
        if command and error.cause in _MISTYPED:
            text += "\n" + call.say(f"usage.{command.name if command.options else 'plain'}", command=command.name)
    except Exception:
        log.exception("Could not handle something in channel %s.", call.channel)
        text = call.say("refusal.unexpected")
    with suppress(UnreachableError):
        await call.reply(Post(text), private=True)
