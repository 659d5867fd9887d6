"""The connection to Discord, and what its comings and goings mean for open games."""

from collections.abc import Callable
from random import Random, SystemRandom
from typing import Any

import discord

from bot.chat import routing
from bot.chat.app import App
from bot.chat.buttons import MINE, PLAY_CHALLENGE, PLAY_DAILY
from bot.chat.call import custom_id_of
from bot.chat.clicks import Press, read_press
from bot.chat.inbox import Inbox
from bot.chat.presenter import DiscordPresenter
from bot.chat.screen import Screens
from bot.chat.topics import CLICKS, COMMANDS
from bot.chat.topics.daily import keep_posting
from bot.chat.topics.help import welcome
from bot.chat.topics.results import post_results
from bot.chat.wire.base_client import BaseClient
from bot.chat.wire.clock import time_of
from bot.chat.wire.errors import log_joined, log_left, log_ready
from bot.chat.wire.responder import response_failed
from bot.hosting.attempts import Attempts
from bot.hosting.dailies import Dailies
from bot.hosting.host import Host
from bot.hosting.open_challenges import OpenChallenges
from bot.hosting.organiser import Organiser
from bot.hosting.seats import Seats
from bot.hosting.secret_hands import SecretHands
from bot.hosting.table import Table, UnreachableError
from bot.hosting.uptime import UptimeLog
from bot.place import Place
from bot.storage import Store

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
        seats, screens, challenges = Seats(), Screens(), OpenChallenges(store)
        self.inbox = Inbox(self, screens, self._found)
        presenter = DiscordPresenter(self, store.servers, seats, challenges, screens, self.inbox)
        self.host = Host(store, seats, presenter, self.clock.now, rng or SystemRandom(), challenges.check_move)
        attempts, dailies = Attempts(store, self.host, challenges), Dailies(store, self.host)
        secrets = SecretHands(challenges, attempts, dailies, self.host.workers)
        organiser = Organiser(store, self.host, challenges, attempts, lambda *closed: post_results(self.app, *closed))
        self.app = App(self, store, self.host, challenges, attempts, dailies, secrets, organiser, presenter, screens)
        self._uptime = UptimeLog(store, self.host, self.inbox.is_connected_everywhere)

    async def setup_hook(self) -> None:
        await self.host.load()
        await self.app.organiser.load()
        try:
            # At every start, since another program or another release may have replaced them.
            await self.outbox.sync_commands([command.payload() for command in COMMANDS.values()])
        except UnreachableError as error:
            self.errors.commands_not_updated(error)
        self.host.tasks.spawn(keep_posting(self.app))
        self.host.tasks.spawn(self._uptime.keep_noting())

    async def close(self) -> None:
        if not self.host.tasks.closed:
            await self.host.close()
            await self._uptime.note()
        await super().close()

    def wants(self, message: discord.Message) -> bool:
        self.inbox.note_event(message.guild.id if message.guild else None, message.channel.id, message.id)
        self.outbox.check_for_duplicate_bot(message)
        return routing.concerns(self.app, message)

    def wants_update(self, message: discord.Message) -> bool:
        """Discord also sends an update for a pin or a link's preview, and sometimes for no reason."""
        return self.inbox.was_just_edited(message) and routing.concerns(self.app, message)

    def _found(self, message: discord.Message) -> None:
        """Handle a message from a channel's history, which the gateway may be holding back."""
        if self.host.seats.find(message.channel.id, message.author.id) and routing.concerns(self.app, message):
            self.host.tasks.spawn(routing.on_message(self.app, message))

    async def on_message(self, message: discord.Message) -> None:
        await routing.on_message(self.app, message)

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        await routing.on_message(self.app, edit.message)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        channel_id = interaction.channel_id or 0
        played = self.host.seats.played_by(channel_id, interaction.user.id)
        press = read_press(custom_id_of(interaction), CLICKS)
        tables = [table for table in played if _is_about(interaction, press, table)]
        self.inbox.note_event(interaction.guild_id, channel_id, interaction.id)
        await self.host.timekeeper.hold_timeouts(tables, time_of(interaction.id), self._respond(interaction, press))
        # Look again, since the interaction may have opened a table.
        tables = self.host.seats.played_by(channel_id, interaction.user.id)
        self.inbox.note_interaction(tables)
        self._uptime.note_often(tables)

    async def _respond(self, interaction: discord.Interaction, press: Press | None) -> bool:
        await routing.on_interaction(self.app, interaction, press)
        return not response_failed(interaction)

    async def on_shard_disconnect(self, shard: int) -> None:
        self.inbox.note_dropped(shard)

    async def on_shard_unreachable(self, shard: int, error: Exception) -> None:
        self.errors.cannot_connect(shard, error)

    async def on_shard_resumed(self, shard: int) -> None:
        away_since = self.inbox.away_since(shard)
        if self.clock.now() - away_since > _BLINK_SECONDS:
            self.host.timekeeper.pause(self._on_shard(shard), away_since)
        await self.on_shard_ready(shard)

    async def on_shard_connect(self, shard: int) -> None:
        """Stop the shard's clocks, since a new session never brings what was said after the last one ended."""
        self.inbox.note_session(shard)
        self.host.timekeeper.pause(self._on_shard(shard), self.inbox.away_since(shard))

    async def on_shard_ready(self, shard: int) -> None:
        self.inbox.note_back(shard)
        self.errors.connected(shard)
        self.host.tasks.spawn(self.host.timekeeper.resume(self._on_shard(shard)))
        self.host.tasks.spawn(self._uptime.note())
        self._uptime.note_often(self._on_shard(shard))

    async def on_ready(self) -> None:
        log_ready(self)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        log_joined(self, guild)
        await welcome(self.app, guild)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        for table in self._in_guild(guild):
            self.host.timekeeper.note_unheard(table)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if self.is_ready():  # before then, this only says that the guild has been loaded
            for table in self._in_guild(guild):
                self.host.timekeeper.note_heard_again(table)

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
        for table in self._in_guild(guild):
            if table.match.rules.private:
                continue
            if not self.app.presenter.permissions(table.place).view_channel:
                self.inbox.out_of_view.add(table)
                self.host.timekeeper.note_unheard(table, look_again_in=table.match.rules.seconds)
            elif table in self.inbox.out_of_view:
                self.inbox.out_of_view.remove(table)
                self.host.timekeeper.note_heard_again(table)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log_left(guild)
        await self._abandon(lambda place: place.scope_id == guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._abandon(lambda place: place.channel == channel.id)

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._abandon(lambda place: place.channel == deleted.thread_id)

    async def _abandon(self, gone: Callable[[Place], bool]) -> None:
        """Close the games in places that are gone. An attempt at a challenge goes on, since it needs no channel."""
        await self.host.abandon(table for table in self.host.seats if gone(table.place) and not table.place.challenge)

    def _in_guild(self, guild: discord.Guild) -> list[Table]:
        return [table for table in self.host.seats if table.guild_id == guild.id]

    def _on_shard(self, shard: int) -> list[Table]:
        return [table for table in self.host.seats if self.inbox.shard_of(table.guild_id) == shard]


def _is_about(interaction: discord.Interaction, press: Press | None, table: Table) -> bool:
    """Whether an interaction is a move in a game, or asks to see its hand."""
    if press:
        if press.click in (PLAY_DAILY, PLAY_CHALLENGE):
            return table.match.rules.private
        return press.arguments.get("table_id") in (table.id, MINE)
    data: Any = interaction.data
    command = COMMANDS.get(data.get("name"))
    return command is not None and command.cost == 0  # only a move is free
