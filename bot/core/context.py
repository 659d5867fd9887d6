"""The `Context` of a command, a typed message, a button or a modal."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self, TypeVar

import discord
from discord.ext import commands
from discord.ext.commands.view import StringView

from bot.core.bot import GameBot
from bot.engine.active_game import ActiveGame, GameUpdate, UnreachableError
from bot.place import Place, place_label
from bot.settings import Settings
from bot.transport.clock import time_of
from bot.transport.post import Attachment, Button, Draft, OutgoingMessage, Receipt, without_nonce
from bot.transport.requests import Priority
from bot.transport.responder import Responder
from bot.words import ENGLISH, Translator, language_for
from game.play.state import Player
from game.refusal import RefusalError

T = TypeVar("T")

_NOTICEABLE_SECONDS = 0.5


def guild_language(guild: discord.Guild | None) -> str:
    return (guild and language_for(guild.preferred_locale.value)) or ENGLISH


def custom_id_of(interaction: discord.Interaction) -> str:
    """The `custom_id` of a button or a modal. Empty for a slash command."""
    data: Any = interaction.data
    return without_nonce(data.get("custom_id", ""))


class Context(commands.Context[GameBot]):
    """discord.py's `Context`, with the author's games and language, and a `send` that keeps to the rate limits."""

    responder: Responder  # only an interaction has one
    is_on_keypad = False  # its button is on a keypad, or opens one, so it is answered there
    is_key = False  # its button is on the very keypad that is to be rewritten
    submitted = ""  # the answer that was typed in a modal, which the channel does not show

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        source = self.interaction or self.message
        self.id = source.id
        self.at = time_of(source.id)
        self.is_typed = self.interaction is None
        if self.interaction:
            self.author, self.guild = self.interaction.user, self.interaction.guild
            self.guild_id = self.interaction.guild_id
            self.responder = Responder(self.bot.outbox, self.interaction)
            self.bot.languages.note_locale(self.author.id, language_for(self.interaction.locale.value))
        else:
            self.guild_id = self.guild.id if self.guild else None
            if self.message.edited_at:  # an edit is read as a new message
                self.at = self.message.edited_at.timestamp()
        self.player = Player(self.author.id, self.author.display_name)
        self.scope_id = self.guild_id or self.author.id

    @classmethod
    def from_component(cls, interaction: discord.Interaction[GameBot]) -> Self:
        """Make the Context of a button or a modal. discord.py makes one only for a command."""
        channel: Any = interaction.channel
        message = interaction.message or channel.get_partial_message(interaction.id)
        return cls(bot=interaction.client, interaction=interaction, message=message, view=StringView(""))

    @property
    def settings(self) -> Settings:
        return self.bot.store.servers[self.scope_id]

    @property
    def tr(self) -> Translator:
        """The translator for the author's own language, unless the guild has set one."""
        language = self.bot.languages.of(self.author.id) or guild_language(self.guild)
        return self.bot.presenter.translator(self.scope_id, language, in_guild=bool(self.guild_id))

    @property
    def place(self) -> Place:
        label = "DM"
        if self.guild:
            label = place_label(self.guild.name, getattr(self.channel, "name", ""), self.channel.id)
        return Place(self.scope_id, self.channel.id, label, self.tr.language, bool(self.guild_id))

    @property
    def game(self) -> ActiveGame | None:
        """The author's own game in this channel, or else the channel's."""
        return self.bot.registry.find(self.channel.id, self.player.id)

    @property
    def ended(self) -> list[ActiveGame]:
        """The author's own game in this channel, and the channel's, if they have only just ended."""
        return self.bot.registry.just_ended(self.channel.id, self.player.id, self.at)

    @property
    def attempts(self) -> list[ActiveGame]:
        """The author's private games in this guild, the one that they last played first."""
        return self.bot.registry.attempts(self.scope_id, self.player.id)

    @property
    def finished_attempts(self) -> list[ActiveGame]:
        """The author's latest private game, if it was in this guild and has only just ended."""
        games = self.bot.registry.just_finished(self.player.id, self.at)
        return [game for game in games if game.place.scope_id == self.scope_id]

    @property
    def own_permissions(self) -> discord.Permissions:
        """What the bot may do here. Unlike `bot_permissions`, its Send Messages is true of a thread too."""
        if self.interaction and self.guild_id and not self.bot.get_guild(self.guild_id):
            return self.interaction.app_permissions
        return self.bot.own_permissions(self.scope_id, self.channel.id)

    @property
    def lacks_message_content(self) -> bool:
        """Whether what the author types here is hidden from the bot."""
        return self.bot.presenter.lacks_message_content(in_guild=bool(self.guild_id))

    @property
    def role_ids(self) -> list[int]:
        return [role.id for role in self.author.roles] if isinstance(self.author, discord.Member) else []

    @property
    def is_manager(self) -> bool:
        is_member = isinstance(self.author, discord.Member)
        return is_member and (self.permissions.manage_guild or self.permissions.administrator)

    @property
    def is_moderator(self) -> bool:
        return self.is_manager or (isinstance(self.author, discord.Member) and self.permissions.manage_messages)

    def mentioned(self, user_id: int) -> Player | None:
        """The person with this id, if the message or the interaction names them. A name comes only from there."""
        user, member = self._resolved("users", user_id), self._resolved("members", user_id)
        if user:
            return Player(user_id, member.get("nick") or user.get("global_name") or user["username"])
        typed = discord.utils.get(self.message.mentions, id=user_id) if self.is_typed else None
        return Player(user_id, typed.display_name) if typed else None

    def is_bot(self, user_id: int) -> bool:
        """Whether someone whom the message or the interaction names is a bot."""
        if self.is_typed:
            return discord.utils.get(self.message.mentions, id=user_id, bot=True) is not None
        return bool(self._resolved("users", user_id).get("bot"))

    def _resolved(self, kind: str, user_id: int) -> Any:
        data: Any = self.interaction.data if self.interaction else {}
        return data.get("resolved", {}).get(kind, {}).get(str(user_id), {})

    def charge_cooldown(self, cost: int = 1) -> None:
        """Count this against the author's allowance of commands. Raises SlowDownError."""
        self.bot.cooldowns.charge(self.player.id, self.bot.engine.now(), cost)

    def require_asker(self, asker: int) -> None:
        """Refuse anyone but the command's author, since the question may be public."""
        if asker != self.player.id:
            raise RefusalError("not_your_button")

    def require_manager(self) -> None:
        if not self.guild_id:
            raise RefusalError("server_only")
        if not self.is_manager:
            raise RefusalError("managers_only")

    def is_in_game_channel(self, *also: int | None) -> bool:
        return self.allows_games_in(self.channel.id, getattr(self.channel, "parent_id", self.channel.id), *also)

    def allows_games_in(self, channel: int, parent: int | None, *also: int | None) -> bool:
        """Whether the guild allows games in a channel. A thread is allowed if its parent channel is."""
        allowed = self.settings.channels
        return not allowed or not {channel, parent}.isdisjoint((*allowed, *also))

    def require_game_channel(self, *also: int | None) -> None:
        if not self.is_in_game_channel(*also):
            raise RefusalError("wrong_channel", channels=" ".join(f"<#{each}>" for each in self.settings.channels))
        if not self.own_permissions.send_messages:
            raise RefusalError("cannot_speak")

    def require_presence(self) -> None:
        """Refuse a place where the bot can neither read nor post. Slash commands arrive from those too."""
        if self.is_typed or not self.guild_id:
            return
        guild = self.bot.get_guild(self.guild_id)
        if guild is None:
            raise RefusalError("not_a_member")
        if isinstance(self.channel, discord.Thread) and self.channel.is_private():
            known = guild.get_thread(self.channel.id)
            if known is None or not (known.me or self.own_permissions.manage_threads):
                raise RefusalError("not_in_thread")

    async def send(  # type: ignore[override]
        self,
        content: str | Draft,
        buttons: Sequence[Button] = (),
        files: Sequence[Attachment] = (),
        *,
        ephemeral: bool = False,
        priority: Priority = Priority.REPLY,
    ) -> Receipt:
        """Reply to the author. Only an interaction's reply can be ephemeral. Raises UnreachableError."""
        draft = OutgoingMessage(content, buttons, files) if isinstance(content, str) else content
        if self.interaction:
            return await self.responder.reply(draft, ephemeral=ephemeral, priority=priority)
        if not self.own_permissions.send_messages:
            self.bot.errors.may_not_post(self.scope_id, self.channel.id)
            raise UnreachableError("the bot may not post there")
        return await self.bot.outbox.post(self.channel.id, draft, priority)

    async def explain(self, text: str) -> None:
        """Tell the author, and only them where that is possible, why nothing came of this. Raises UnreachableError."""
        await self.send(text, ephemeral=True)

    def react(self, emoji: str) -> bool:
        """Add a reaction to the author's message. False if that is not possible, as for an interaction."""
        may = self.own_permissions
        if self.is_typed and may.add_reactions and may.read_message_history:
            self.bot.outbox.react(self.channel.id, self.id, emoji)
            return True
        return False

    async def work(self, job: Callable[[], T]) -> T:
        """Run a heavy job in a worker thread. If it takes long, tell the author that it is coming."""
        done = asyncio.ensure_future(self.bot.engine.workers.run(self.player.id, job))
        self.bot.engine.tasks.adopt(done)
        await asyncio.wait([done], timeout=_NOTICEABLE_SECONDS)
        if not done.done():
            with suppress(UnreachableError):
                if self.interaction and self.command:
                    await self.responder.acknowledge()  # which Discord shows as "thinking…"
                else:
                    await self.send(self.tr("game.working"), ephemeral=True)
        return await done

    async def announce(self, update: GameUpdate) -> float | None:
        """Show an update that the author has caused, and give the moment at which it appeared."""
        return await self.bot.presenter.announce(update, self)
