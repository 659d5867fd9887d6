"""The Discord client. It loads the cogs, sends each event to its handler, and has the one error handler."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot import routing
from bot.cogs import COGS
from bot.cogs.moves.keypad import KeypadContext
from bot.core.bot import GameBot
from bot.core.cog import CatalogueTranslator
from bot.core.context import Context, custom_id_of
from bot.core.cooldown import SlowDownError
from bot.engine.active_game import ActiveGame, UnreachableError
from bot.storage import Store
from bot.storage.database import StorageError
from bot.transport.clock import time_of
from bot.transport.errors import NETWORK_ERRORS, is_transient
from bot.transport.responder import response_failed
from bot.views.buttons import MINE, OPEN_KEYPAD, PLAY_CHALLENGE, PLAY_DAILY, SHOW_DAILY, Press, read_press
from game.refusal import MistypedError, RefusalError

log = logging.getLogger(__name__)

_SYNC_AGAIN_SECONDS = 60


def _is_a_bug(record: logging.LogRecord) -> bool:
    """Keep an autocomplete that Discord did not take out of the log. The next keystroke brings another."""
    return not (record.exc_info and isinstance(record.exc_info[1], (discord.HTTPException, *NETWORK_ERRORS)))


class _Tree(app_commands.CommandTree["Client"]):
    async def interaction_check(self, interaction: discord.Interaction["Client"]) -> bool:
        """Drop a repeated slash command. Give any other to `handle_interaction`, as the task that is running it."""
        running = asyncio.current_task()
        if running is None or not self.client.is_new(interaction):
            return False
        self.client.engine.tasks.spawn(self.client.handle_interaction(interaction, None, running))
        return True

    async def on_error(self, interaction: discord.Interaction["Client"], error: Exception) -> None:
        """Answer a slash command that Discord still offers from another release."""
        await self.client.on_command_error(Context.from_component(interaction), RefusalError("used_button"))


class Client(GameBot):
    def __init__(self, store: Store, *, reads_text: bool = True, rng: Random | None = None, **options: Any) -> None:
        super().__init__(
            store,
            rng,
            command_prefix=commands.when_mentioned,  # `routing` finds a guild's prefix, in either width or case
            help_command=None,
            tree_cls=_Tree,
            # Installed in guilds, and used there and in the bot's own DMs: the places where it can also post.
            allowed_installs=app_commands.AppInstallationType(guild=True),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            intents=discord.Intents(guilds=True, messages=True, message_content=reads_text),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=1,
            **options,
        )

    async def setup_hook(self) -> None:
        await super().setup_hook()
        for cog in COGS:
            await self.add_cog(cog(self))
        logging.getLogger("discord.app_commands.tree").addFilter(_is_a_bug)
        await self.tree.set_translator(CatalogueTranslator())
        self.engine.tasks.spawn(self._sync_commands())

    async def _sync_commands(self) -> None:
        """Upload the slash commands once connected. Each start does, as another release may have replaced them."""
        await self.wait_until_ready()
        while True:
            try:
                await self.tree.sync()
                return
            except (discord.HTTPException, *NETWORK_ERRORS) as error:
                self.errors.commands_not_updated(error)
                if not is_transient(error):
                    return
            await asyncio.sleep(_SYNC_AGAIN_SECONDS)

    async def get_context(self, origin: discord.Message | discord.Interaction, *, cls: Any = Context) -> Any:
        return await super().get_context(origin, cls=cls)

    def wants(self, message: discord.Message) -> bool:
        self.gateway.note_event(message.guild.id if message.guild else None, message.channel.id, message.id)
        self.outbox.check_for_duplicate_bot(message)
        return routing.is_for_bot(self, message)

    def wants_update(self, message: discord.Message) -> bool:
        """Take only a real edit. Discord also sends an update for a pin, a link's preview, or no reason."""
        return self.gateway.was_just_edited(message) and routing.is_for_bot(self, message)

    async def on_message(self, message: discord.Message) -> None:
        if not self.engine.tasks.closed:
            await self.handled.once(message.id, message.content, partial(self._handle_message, message))

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        await self.on_message(edit.message)

    async def on_missed_message(self, message: discord.Message) -> None:
        """Handle a player's message from a channel's history, which the gateway may be holding back."""
        if self.registry.find(message.channel.id, message.author.id) and routing.is_for_bot(self, message):
            await self.on_message(message)

    async def _handle_message(self, message: discord.Message) -> bool:
        self.engine.tasks.adopt(asyncio.current_task())
        ctx = await self.get_context(message)
        ctx.command = None  # `routing` decides that
        try:
            return await routing.handle_message(ctx)
        except Exception as error:
            await self.on_command_error(ctx, error)
            return False

    async def on_interaction(self, interaction: discord.Interaction["Client"]) -> None:
        """Handle a button or a modal. Its id holds all that it needs, so it works after a restart."""
        if (custom_id := custom_id_of(interaction)) and self.is_new(interaction):
            self.engine.tasks.adopt(asyncio.current_task())
            press = read_press(custom_id, self.buttons)
            await self.handle_interaction(interaction, press, self._handle_press(interaction, press))

    def is_new(self, interaction: discord.Interaction) -> bool:
        """Note an interaction, and say whether to handle it."""
        self.gateway.note_event(interaction.guild_id, interaction.channel_id or 0, interaction.id)
        return not (self.engine.tasks.closed or self.handled.is_repeat(interaction.id))

    async def _handle_press(self, interaction: discord.Interaction["Client"], press: Press | None) -> None:
        ctx = (KeypadContext if press and press.is_on_keypad else Context).from_component(interaction)
        ctx.is_key = ctx.is_on_keypad and not (press and press.spec is OPEN_KEYPAD)
        try:
            await routing.handle_press(ctx, press)
        except Exception as error:
            await self.on_command_error(ctx, error)
        else:
            await self.on_command_completion(ctx)

    async def handle_interaction(
        self, interaction: discord.Interaction, press: Press | None, handler: Awaitable[object]
    ) -> None:
        """Await an interaction's handler, and let none of the games that it is about time out meanwhile."""

        async def responded() -> bool:
            await handler
            return not response_failed(interaction)

        played = partial(self.registry.played_by, interaction.channel_id or 0, interaction.user.id)
        games = [game for game in played() if self._is_about(interaction, press, game)]
        await self.engine.timekeeper.hold_timeouts(games, time_of(interaction.id), responded())
        games = played()  # again, since the interaction may have started a game
        self.gateway.note_interaction(games)
        self.uptime.note_often(games)

    def _is_about(self, interaction: discord.Interaction, press: Press | None, game: ActiveGame) -> bool:
        """Whether an interaction is a move in a game, or asks to see its hand."""
        if press is None:
            command = interaction.command and self.get_command(interaction.command.name)
            return bool(command and command.extras.get("is_move"))
        if press.spec in (PLAY_DAILY, SHOW_DAILY, PLAY_CHALLENGE):
            return game.match.rules.private
        return press.arguments.get("game_id") in (game.id, MINE)

    async def on_command_completion(self, ctx: Context) -> None:
        """Answer an interaction that its handler did not: the hand changed as it came, so there was nothing to say."""
        if not ctx.responder.has_replied:
            with suppress(UnreachableError):
                await ctx.explain(ctx.tr("refusal.stale"))

    async def on_command_error(self, ctx: Context, error: Exception) -> None:  # type: ignore[override]
        """Tell the author, and only them where that is possible, why a command, a move or a button failed."""
        error = getattr(error, "original", error)
        if isinstance(error, app_commands.AppCommandError):  # a slash command's error is wrapped twice
            error = getattr(error, "original", error)
        if text := self._explanation(ctx, error):
            with suppress(UnreachableError):
                await ctx.explain(text)

    def _explanation(self, ctx: Context, error: Exception) -> str:
        """What to say about an error. Empty if nothing can or should be said."""
        if isinstance(error, UnreachableError):
            return ""
        if isinstance(error, StorageError):
            self.engine.log.cannot_save(error)
            return ctx.tr("refusal.unsaved")
        if isinstance(error, SlowDownError):
            return "" if error.repeated and ctx.is_typed else ctx.tr.refusal(error)
        if not isinstance(error, RefusalError):
            log.error("Could not handle something in channel %s.", ctx.channel.id, exc_info=error)
            return ctx.tr("refusal.unexpected")
        if ctx.is_typed and (ctx.command is None or ctx.command.extras.get("is_move")):
            try:
                ctx.charge_cooldown()  # a move is free, but a post that refuses one is not
            except SlowDownError as slow_down:
                return self._explanation(ctx, slow_down)
        text = ctx.tr.refusal(error)
        if ctx.command and isinstance(error, MistypedError):
            usage = ctx.command.name if ctx.command.clean_params else "plain"
            text += "\n" + ctx.tr(f"usage.{usage}", command=ctx.tr.command(ctx.command.name))
        return text
