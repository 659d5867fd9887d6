"""The base of every cog, and what its commands and buttons are declared with.

A command's `extras` may hold:
- `read`: a function from the words typed after its name to its keyword arguments. They come in any order and either
  language, so discord.py cannot parse them. Without it, all the words are the first argument.
- `is_move`: it is a move in a game, so it has no cooldown, and the hand cannot time out while it is being answered.
- `anywhere`: it answers outside the game channels too.
- `cost`: how many commands it counts as in its author's cooldown, if not one.
"""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.bot import GameBot
from bot.core.context import Context
from bot.views.buttons import ButtonSpec
from bot.words import ENGLISH, catalogue, language_for, normal, sentence
from game.refusal import RefusalError

T = TypeVar("T")

LONGEST_TEXT = 2000  # of a command, an option or a modal: as much as an ordinary message holds

# discord.py's decorator, with a type that mypy can apply to a cog's method.
hybrid_command: Callable[..., Callable[[Any], commands.HybridCommand[Any, ..., Any]]] = commands.hybrid_command


class Cog(commands.Cog):
    def __init__(self, bot: GameBot) -> None:
        self.bot = bot
        for _, method in inspect.getmembers(self, inspect.ismethod):
            for spec in getattr(method, "button_specs", ()):
                bot.buttons[spec.name] = spec, method
        for command in self.get_commands():
            assert isinstance(command, commands.HybridCommand) and command.app_command
            _describe(command.app_command)

    async def cog_before_invoke(self, ctx: Context) -> None:  # type: ignore[override]
        try:
            check_command(ctx, *ctx.kwargs.values())
        except RefusalError as error:  # discord.py gives the error handler only its own kind of error
            raise commands.CommandInvokeError(error) from error


def on_press(*specs: ButtonSpec) -> Callable[[T], T]:
    """Make a cog's method handle a button or a modal. It takes the id's arguments, and then a modal's fields."""

    def mark(method: T) -> T:
        vars(method)["button_specs"] = specs
        return method

    return mark


def managers_only(method: T) -> T:
    """Offer a command only to those with Manage Server, and refuse it to anyone else."""
    method = app_commands.default_permissions(manage_guild=True)(method)
    return app_commands.allowed_contexts(guilds=True, dms=False)(method)


def check_command(ctx: Context, *given: object) -> None:
    """Check a command before it runs, typed or slash. Raises RefusalError."""
    assert isinstance(ctx.command, commands.HybridCommand) and ctx.command.app_command
    if not ctx.command.extras.get("is_move"):
        ctx.charge_cooldown(ctx.command.extras.get("cost", 1))
    check_length(*given)
    if ctx.command.app_command.default_permissions:
        ctx.require_manager()


def check_length(*given: object) -> None:
    """Refuse too long a text before anything reads it. Normalising counts, since it turns one ﷺ into 18 characters."""
    if any(len(normal(str(text))) > LONGEST_TEXT for text in given):
        raise RefusalError("long_text", most=LONGEST_TEXT)


class _MentionTransformer(app_commands.Transformer):
    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.user

    async def transform(self, interaction: discord.Interaction, user: discord.abc.Snowflake) -> str:
        return f"<@{user.id}>"


Mention = Annotated[str, _MentionTransformer]  # a user option, given as the mention that a typed command would hold


class CatalogueTranslator(app_commands.Translator):
    """Translates the slash commands' descriptions and choices, into every locale that a catalogue serves."""

    async def translate(self, string: app_commands.locale_str, locale: discord.Locale, context: Any) -> str | None:
        language = language_for(locale.value)
        if language in (None, ENGLISH):
            return None
        if context.location is app_commands.TranslationContextLocation.command_description:
            return str(sentence(language, f"command.{context.data.name}"))
        return str(sentence(language, string.extras["key"])) if "key" in string.extras else None


def _describe(command: app_commands.Command[Any, ..., Any]) -> None:
    """Give a slash command, its options and their choices their text from the English catalogue."""
    command.description = sentence(ENGLISH, f"command.{command.name}")
    app_commands.describe(**{option.name: _text(f"option.{option.name}") for option in command.parameters})(command)
    for option in command.parameters:
        if values := [choice.value for choice in option.choices]:
            section = option.name if f"{option.name}.{values[0]}" in catalogue(ENGLISH) else "choice"
            choices = [app_commands.Choice(name=_text(f"{section}.{value}"), value=value) for value in values]
            app_commands.choices(**{option.name: choices})(command)


def _text(key: str) -> app_commands.locale_str:
    return app_commands.locale_str(sentence(ENGLISH, key), key=key)
