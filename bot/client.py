"""The connection to Discord, and what its comings and goings mean for open games."""

from collections.abc import Callable
from random import Random, SystemRandom
from typing import Any

import discord

from bot import routing
from bot.challenges.attempts import Attempts
from bot.challenges.dailies import Dailies
from bot.challenges.open_challenges import OpenChallenges
from bot.challenges.secret_hands import SecretHands
from bot.challenges.service import ChallengeService
from bot.cogs import CLICKS, COMMANDS
from bot.cogs.challenges.results import post_results
from bot.cogs.daily import keep_posting
from bot.cogs.help import welcome
from bot.core.context import custom_id_of
from bot.core.services import App
from bot.engine.active_game import ActiveGame, UnreachableError
from bot.engine.engine import Engine
from bot.engine.registry import GameRegistry
from bot.engine.uptime import UptimeLog
from bot.place import Place
from bot.storage import Store
from bot.transport.base_client import BaseClient
from bot.transport.clock import time_of
from bot.transport.errors import log_joined, log_left, log_ready
from bot.transport.gateway import GatewayTracker
from bot.transport.responder import response_failed
from bot.views.button_spec import Press, read_press
from bot.views.buttons import MINE, PLAY_CHALLENGE, PLAY_DAILY
from bot.views.channel_state import ChannelStates
from bot.views.presenter import DiscordPresenter

_BLINK_SECONDS = 3  # Discord often asks for a reconnection, and one this short leaves the clocks running


class Client(BaseClient):
    def __init__(self, store: Store, *, reads_text: bool = True, rng: Random | None = None, **options: Any) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=reads_text),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=1,
            **options,
        )
        registry, channel_states, challenges = GameRegistry(), ChannelStates(), OpenChallenges(store)
        self.gateway = GatewayTracker(self, channel_states, self._found)
        presenter = DiscordPresenter(self, store.servers, registry, challenges, channel_states, self.gateway)
        self.engine = Engine(store, registry, presenter, self.clock.now, rng or SystemRandom(), challenges.check_move)
        attempts, dailies = Attempts(store, self.engine, challenges), Dailies(store, self.engine)
        secrets = SecretHands(challenges, attempts, dailies, self.engine.workers)
        challenge_service = ChallengeService(
            store, self.engine, challenges, attempts, lambda *closed: post_results(self.app, *closed)
        )
        self.app = App(
            self,
            store,
            self.engine,
            challenges,
            attempts,
            dailies,
            secrets,
            challenge_service,
            presenter,
            channel_states,
        )
        self._uptime = UptimeLog(store, self.engine, self.gateway.is_connected_everywhere)

    async def setup_hook(self) -> None:
        await self.engine.load()
        await self.app.challenge_service.load()
        try:
            # At every start, since another program or another release may have replaced them.
            await self.outbox.sync_commands([command.payload() for command in COMMANDS.values()])
        except UnreachableError as error:
            self.errors.commands_not_updated(error)
        self.engine.tasks.spawn(keep_posting(self.app))
        self.engine.tasks.spawn(self._uptime.keep_noting())

    async def close(self) -> None:
        if not self.engine.tasks.closed:
            await self.engine.close()
            await self._uptime.note()
        await super().close()

    def wants(self, message: discord.Message) -> bool:
        self.gateway.note_event(message.guild.id if message.guild else None, message.channel.id, message.id)
        self.outbox.check_for_duplicate_bot(message)
        return routing.concerns(self.app, message)

    def wants_update(self, message: discord.Message) -> bool:
        """Discord also sends an update for a pin or a link's preview, and sometimes for no reason."""
        return self.gateway.was_just_edited(message) and routing.concerns(self.app, message)

    def _found(self, message: discord.Message) -> None:
        """Handle a message from a channel's history, which the gateway may be holding back."""
        if self.engine.registry.find(message.channel.id, message.author.id) and routing.concerns(self.app, message):
            self.engine.tasks.spawn(routing.on_message(self.app, message))

    async def on_message(self, message: discord.Message) -> None:
        await routing.on_message(self.app, message)

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        await routing.on_message(self.app, edit.message)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        channel_id = interaction.channel_id or 0
        played = self.engine.registry.played_by(channel_id, interaction.user.id)
        press = read_press(custom_id_of(interaction), CLICKS)
        games = [game for game in played if _is_about(interaction, press, game)]
        self.gateway.note_event(interaction.guild_id, channel_id, interaction.id)
        await self.engine.timekeeper.hold_timeouts(games, time_of(interaction.id), self._respond(interaction, press))
        # Look again, since the interaction may have opened a table.
        games = self.engine.registry.played_by(channel_id, interaction.user.id)
        self.gateway.note_interaction(games)
        self._uptime.note_often(games)

    async def _respond(self, interaction: discord.Interaction, press: Press | None) -> bool:
        await routing.on_interaction(self.app, interaction, press)
        return not response_failed(interaction)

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
        self.engine.tasks.spawn(self._uptime.note())
        self._uptime.note_often(self._on_shard(shard))

    async def on_ready(self) -> None:
        log_ready(self)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        log_joined(self, guild)
        await welcome(self.app, guild)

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
        """Without View Channel nothing typed is heard. A game waits for it as long as a hand lasts, and then closes."""
        for game in self._in_guild(guild):
            if game.match.rules.private:
                continue
            if not self.app.presenter.permissions(game.place).view_channel:
                self.gateway.out_of_view.add(game)
                self.engine.timekeeper.note_unheard(game, look_again_in=game.match.rules.seconds)
            elif game in self.gateway.out_of_view:
                self.gateway.out_of_view.remove(game)
                self.engine.timekeeper.note_heard_again(game)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log_left(guild)
        await self._abandon(lambda place: place.scope_id == guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._abandon(lambda place: place.channel == channel.id)

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._abandon(lambda place: place.channel == deleted.thread_id)

    async def _abandon(self, gone: Callable[[Place], bool]) -> None:
        """Close the games in places that are gone. An attempt at a challenge goes on, since it needs no channel."""
        await self.engine.abandon(
            game for game in self.engine.registry if gone(game.place) and not game.place.challenge
        )

    def _in_guild(self, guild: discord.Guild) -> list[ActiveGame]:
        return [game for game in self.engine.registry if game.guild_id == guild.id]

    def _on_shard(self, shard: int) -> list[ActiveGame]:
        return [game for game in self.engine.registry if self.gateway.shard_of(game.guild_id) == shard]


def _is_about(interaction: discord.Interaction, press: Press | None, game: ActiveGame) -> bool:
    """Whether an interaction is a move in a game, or asks to see its hand."""
    if press:
        if press.spec in (PLAY_DAILY, PLAY_CHALLENGE):
            return game.match.rules.private
        return press.arguments.get("game_id") in (game.id, MINE)
    data: Any = interaction.data
    command = COMMANDS.get(data.get("name"))
    return command is not None and command.cost == 0  # only a move is free
