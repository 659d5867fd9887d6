"""The bot's services, and what the connection's events mean for open games."""

import logging
from collections.abc import Callable
from functools import partial
from random import Random, SystemRandom
from typing import Any

import discord
from discord.ext import commands

from bot.challenges.attempts import Attempts
from bot.challenges.dailies import Dailies
from bot.challenges.open_challenges import OpenChallenges
from bot.challenges.secret_hands import SecretHands
from bot.challenges.service import ChallengeService
from bot.core.cooldown import Cooldowns
from bot.core.double_taps import DoubleTaps
from bot.core.languages import Languages
from bot.engine.active_game import ActiveGame
from bot.engine.engine import Engine
from bot.engine.registry import GameRegistry
from bot.engine.uptime import UptimeLog
from bot.place import Place
from bot.storage import Store
from bot.text import one_line
from bot.transport.base_client import BaseClient
from bot.transport.errors import PERMIT
from bot.transport.gateway import GatewayTracker, Handled
from bot.views.buttons import Handlers
from bot.views.channel_state import ChannelStates
from bot.views.presenter import DiscordPresenter

log = logging.getLogger(__name__)

_BLINK_SECONDS = 3  # Discord often asks for a reconnection, and one this short leaves the clocks running


class GameBot(BaseClient, commands.AutoShardedBot):
    """What a cog reaches through `ctx.bot`. `Client` adds the cogs, which import this."""

    def __init__(self, store: Store, rng: Random | None, **options: Any) -> None:
        super().__init__(**options)
        self.store = store
        self.buttons: Handlers = {}
        self.cooldowns = Cooldowns()
        self.double_taps = DoubleTaps()
        self.handled = Handled()  # the events that have been acted on
        self.languages = Languages()
        self.registry = GameRegistry()
        self.channel_states = ChannelStates()  # what each game's channel has been shown
        self.challenges = OpenChallenges(store)
        self.gateway = GatewayTracker(self, self.channel_states.__getitem__, partial(self.dispatch, "missed_message"))
        self.presenter = DiscordPresenter(
            self, store, self.registry, self.challenges, self.channel_states, self.gateway
        )
        rng = rng or SystemRandom()
        self.engine = Engine(store, self.registry, self.presenter, self.clock.now, rng, self.challenges.check_move)
        self.uptime = UptimeLog(store, self.engine, self.gateway.is_connected_everywhere)
        self.attempts = Attempts(store, self.engine, self.challenges)
        self.dailies = Dailies(store, self.engine)
        self.secrets = SecretHands(self.challenges, self.attempts, self.dailies, self.engine.workers)
        self.challenge_service = ChallengeService(store, self.engine, self.challenges, self.attempts)

    async def setup_hook(self) -> None:
        await self.engine.load()
        for game in self.registry:
            self.languages.note_command(game.match.owner.id, game.place.language)
        self.engine.tasks.spawn(self.uptime.keep_noting())

    async def close(self) -> None:
        if not self.engine.tasks.closed:
            await self.engine.close()
            await self.uptime.note()
        await super().close()

    async def on_shard_disconnect(self, shard: int) -> None:
        self.gateway.note_dropped(shard)

    async def on_shard_unreachable(self, shard: int, error: Exception) -> None:
        self.errors.cannot_connect(shard, error)

    async def on_shard_resumed(self, shard: int) -> None:
        away_since = self.gateway.away_since(shard)
        if self.clock.now() - away_since > _BLINK_SECONDS:
            self.engine.timekeeper.pause(self._on_shard(shard), away_since)
        await self.on_shard_ready(shard)

    async def on_shard_connect(self, shard: int) -> None:
        """Stop the shard's clocks, since a new session never brings what was said after the last one ended."""
        self.gateway.note_session(shard)
        self.engine.timekeeper.pause(self._on_shard(shard), self.gateway.away_since(shard))

    async def on_shard_ready(self, shard: int) -> None:
        self.gateway.note_back(shard)
        self.errors.connected(shard)
        self.engine.tasks.spawn(self.engine.timekeeper.resume(self._on_shard(shard)))
        self.engine.tasks.spawn(self.uptime.note())
        self.uptime.note_often(self._on_shard(shard))

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d server(s).", self.user, len(self.guilds))
        if self.application and self.application.interactions_endpoint_url:
            log.warning(
                "No button or slash command will arrive, because the application has an Interactions Endpoint URL. "
                "To clear it: Developer Portal > your application > General Information."
            )
        for guild in self.guilds:
            self._warn_if_cannot_post(guild)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        log.info("Joined server %s (%s).", guild.id, one_line(guild.name))
        self._warn_if_cannot_post(guild)

    def _warn_if_cannot_post(self, guild: discord.Guild) -> None:
        """Warn of a guild with no channel to post in. Without View Channel, no command arrives to show that."""
        channels = guild.text_channels
        if channels and not any(self.own_permissions(guild.id, channel.id).send_messages for channel in channels):
            log.warning("The bot may post in no text channel of server %s. %s", guild.id, PERMIT)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        for game in self._in_guild(guild):
            self.engine.timekeeper.note_unheard(game)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if self.is_ready():  # before then, this only says that the guild has been loaded
            for game in self._in_guild(guild):
                self.engine.timekeeper.note_heard_again(game)

    async def on_guild_channel_update(self, _: discord.abc.GuildChannel, channel: discord.abc.GuildChannel) -> None:
        self._check_view_channel(channel.guild)

    async def on_guild_role_update(self, _: discord.Role, role: discord.Role) -> None:
        self._check_view_channel(role.guild)

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        self._check_view_channel(role.guild)

    async def on_member_update(self, _: discord.Member, member: discord.Member) -> None:
        self._check_view_channel(member.guild)

    def _check_view_channel(self, guild: discord.Guild) -> None:
        """Suspend the games in channels that the bot cannot view, for a hand's time, and resume the others."""
        for game in self._in_guild(guild):
            if game.match.rules.private:
                continue
            if not self.presenter.permissions(game.place).view_channel:
                self.gateway.out_of_view.add(game)
                self.engine.timekeeper.note_unheard(game, look_again_in=game.match.rules.seconds)
            elif game in self.gateway.out_of_view:
                self.gateway.out_of_view.remove(game)
                self.engine.timekeeper.note_heard_again(game)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        line = "Left server %s (%s). Its data is kept. To erase it, stop the bot and run: twentyfour forget --server %s"
        log.info(line, guild.id, one_line(guild.name), guild.id)
        await self._abandon(lambda place: place.scope_id == guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._abandon(lambda place: place.channel == channel.id)

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._abandon(lambda place: place.channel == deleted.thread_id)

    async def _abandon(self, gone: Callable[[Place], bool]) -> None:
        """Close the games in places that are gone. An attempt at a challenge goes on, since it needs no channel."""
        await self.engine.abandon(game for game in self.registry if gone(game.place) and not game.place.challenge)

    def _in_guild(self, guild: discord.Guild) -> list[ActiveGame]:
        return [game for game in self.registry if game.guild_id == guild.id]

    def _on_shard(self, shard: int) -> list[ActiveGame]:
        return [game for game in self.registry if self.gateway.shard_of(game.guild_id) == shard]
