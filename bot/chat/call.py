"""One thing that a person did, and the way back to them: the same for a message, a slash command or a button."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import discord

from bot.chat.post import NETWORK_ERRORS, Draft, Post, own_permissions, persistently, send, written
from bot.host import UnreachableError
from bot.storage.matches import Place
from bot.storage.servers import Settings
from bot.words import ENGLISH, Voice, language_for
from game.play.events import Player
from game.refusal import RefusalError

if TYPE_CHECKING:
    from bot.chat.client import Client

_DEFER_AFTER = 1.5  # of Discord's three seconds
_ALREADY_ACKNOWLEDGED = 40060
_INTERACTION_PAUSES = (0.3, 0.6)


def server_language(settings: Settings, guild: discord.Guild | None) -> str:
    return settings.language or (guild and language_for(guild.preferred_locale.value)) or ENGLISH


class Call:
    """A typed message. Its replies go to its channel."""

    def __init__(
        self, bot: "Client", source: discord.Message | discord.Interaction, language: str | None = None
    ) -> None:
        self.bot = bot
        self.source = source
        self.user = source.author if isinstance(source, discord.Message) else source.user
        self.player = Player(self.user.id, self.user.display_name)
        self.channel = source.channel.id if source.channel else 0
        self.server = source.guild.id if source.guild else getattr(source, "guild_id", None)
        self.board = self.server or self.user.id
        self._language = language

    @property
    def settings(self) -> Settings:
        return self.bot.store.servers[self.board]

    @property
    def say(self) -> Voice:
        settings = self.settings
        language = settings.language or self._language or server_language(settings, self.source.guild)
        return Voice(language, self.bot.prefix(self.board, self.server), markdown=True)

    @property
    def own_permissions(self) -> discord.Permissions:
        return own_permissions(self.bot, self.board, self.channel)

    @property
    def permissions(self) -> discord.Permissions:
        """The caller's, in this channel."""
        if not isinstance(self.user, discord.Member) or not isinstance(self.source, discord.Message):
            return discord.Permissions.none()
        return self.user.guild_permissions | self.source.channel.permissions_for(self.user)

    def place(self, day: str | None = None) -> Place:
        guild, channel = self.source.guild, getattr(self.source.channel, "name", "")
        label = f"{guild.name} #{channel}" if guild else "DM"
        return Place(self.board, self.channel, label, self.say.language, bool(self.server), day)

    def mentioned(self, user_id: int) -> Player | None:
        """Someone whom this call names."""
        named = self.source.mentions if isinstance(self.source, discord.Message) else ()
        return next((Player(user.id, user.display_name) for user in named if user.id == user_id), None)

    def spend(self, cost: int = 1) -> None:
        """Count this against the caller's allowance of commands. Raises SlowDownError."""
        self.bot.throttle.spend(self.user.id, self.bot.host.clock(), cost)

    def require_manager(self) -> None:
        if not self.server:
            raise RefusalError("server_only")
        if not (self.permissions.manage_guild or self.permissions.administrator):
            raise RefusalError("managers_only")

    def require_game_channel(self, *also: int | None) -> None:
        """A thread goes with its channel."""
        allowed = self.settings.channels
        here = {self.channel, getattr(self.source.channel, "parent_id", self.channel)}
        if allowed and here.isdisjoint((*allowed, *also)):
            raise RefusalError("wrong_channel", channels=" ".join(f"<#{channel}>" for channel in allowed))
        if not self.own_permissions.send_messages:
            raise RefusalError("cannot_speak")

    async def reply(self, draft: Draft, *, private: bool = False) -> int:
        """The id of the reply, or 0. Only an interaction can be answered privately. Raises UnreachableError."""
        if not self.own_permissions.send_messages:
            raise UnreachableError
        return await send(self.bot, self.channel, draft)

    async def react(self, emoji: str) -> bool:
        """False where that is not possible."""
        may = self.own_permissions
        if isinstance(self.source, discord.Message) and may.add_reactions and may.read_message_history:
            with suppress(discord.HTTPException, *NETWORK_ERRORS):
                await self.source.add_reaction(emoji)
                return True
        return False


class InteractionCall(Call):
    """A slash command, a button or a form. It is acknowledged in time however long its reply takes."""

    def __init__(self, bot: "Client", interaction: discord.Interaction) -> None:
        super().__init__(bot, interaction, language_for(interaction.locale.value))
        self.interaction = interaction
        self._turn = asyncio.Lock()
        self._thinking = False  # a private "thinking…" stands in for the reply
        self._timer = asyncio.get_running_loop().call_later(_DEFER_AFTER, lambda: bot.host.spawn(self.acknowledge()))

    @property
    def permissions(self) -> discord.Permissions:
        return self.interaction.permissions

    @property
    def own_permissions(self) -> discord.Permissions:
        if self.server and not self.bot.get_guild(self.server):
            return self.interaction.app_permissions
        return super().own_permissions

    def mentioned(self, user_id: int) -> Player | None:
        data: Any = self.interaction.data
        user, member = (data.get("resolved", {}).get(kind, {}).get(str(user_id), {}) for kind in ("users", "members"))
        return Player(user_id, member.get("nick") or user.get("global_name") or user["username"]) if user else None

    async def acknowledge(self) -> None:
        """Tell Discord that this has been received, unless a reply already has."""
        self._timer.cancel()
        async with self._turn:
            if not self.interaction.response.is_done():
                with suppress(discord.HTTPException, *NETWORK_ERRORS):
                    await self.interaction.response.defer(ephemeral=True)
                    self._thinking = self.interaction.type is discord.InteractionType.application_command

    async def reply(self, draft: Draft, *, private: bool = False) -> int:
        self._timer.cancel()
        async with self._turn:
            with suppress(discord.HTTPException, UnreachableError):  # the interaction may have expired
                if not self.interaction.response.is_done():
                    return await persistently(lambda: self._respond(draft, private), _INTERACTION_PAUSES)
                thinking, self._thinking = self._thinking, False
                if private:
                    followup = self.interaction.followup
                    await persistently(lambda: followup.send(ephemeral=True, **written(draft).arguments()), ())
                    return 0
                if thinking:
                    await persistently(self.interaction.delete_original_response, ())
        if private:
            raise UnreachableError
        return await super().reply(draft)

    async def _respond(self, draft: Draft, private: bool) -> int:
        try:
            response = await self.interaction.response.send_message(ephemeral=private, **written(draft).arguments())
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
            return 0  # an attempt that seemed to fail got through
        return response.message_id or 0

    async def conclude(self, text: str) -> None:
        """Replace the question whose button was pressed with its outcome."""
        async with self._turn:
            if not self.interaction.response.is_done():
                await self.interaction.response.edit_message(content=text, view=None)
                return
        await self.reply(Post(text), private=True)

    async def ask(
        self, title: str, form: str, label: str, example: str, length: int, *, required: bool = False
    ) -> None:
        """Open a form with one field. What is typed comes back to the handler that `form` names."""
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="text", placeholder=example, max_length=length, required=required
        )
        modal = discord.ui.Modal(title=title, custom_id=form)
        modal.add_item(discord.ui.Label(text=label, component=field))
        modal.stop()  # routed by its id, like a button
        async with self._turn:
            await self.interaction.response.send_modal(modal)
