"""One thing that a person did, and the way back to them: the same for a message, a slash command or a button."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import discord

from bot.core.services import App
from bot.engine.active_game import ActiveGame, GameUpdate, UnreachableError
from bot.place import Place, place_label
from bot.settings import Settings
from bot.storage.database import StorageError
from bot.text import quotable
from bot.transport.clock import time_of
from bot.transport.outbox import Priority
from bot.transport.permissions import own_permissions
from bot.transport.post import Draft, OutgoingMessage, Receipt, without_nonce
from bot.transport.responder import Responder
from bot.words import ENGLISH, Translator, language_for, written_in
from game.play.events import Missed, Phase, Rejected
from game.play.state import Player
from game.refusal import RefusalError

T = TypeVar("T")

_NOTICEABLE_SECONDS = 0.5
_LONGEST_QUOTE = 200


def guild_language(guild: discord.Guild | None) -> str:
    return (guild and language_for(guild.preferred_locale.value)) or ENGLISH


def custom_id_of(interaction: discord.Interaction) -> str:
    """Of a button or a modal. Empty for a slash command."""
    data: Any = interaction.data
    return without_nonce(data.get("custom_id", ""))


def _pressed_label(interaction: discord.Interaction) -> str:
    """Empty for a slash command or a modal."""
    rows = interaction.message.components if interaction.message else []
    items = (item for row in rows if isinstance(row, discord.ActionRow) for item in row.children)
    buttons = (item for item in items if isinstance(item, discord.Button))
    pressed = custom_id_of(interaction)
    return next((button.label or "" for button in buttons if button.custom_id == pressed), "")


class Context(ABC):
    is_typed: bool
    responder: Responder | None = None  # of an interaction
    _language: str | None = None  # as `set_language` set it
    is_on_keypad = False  # what it brings about is shown to the caller alone, at no cost to the channel
    submitted = ""  # the answer that was typed in a modal, which the channel does not show

    def __init__(self, app: App, source: discord.Message | discord.Interaction, user: discord.abc.User) -> None:
        self.app = app
        self.id = source.id
        self.at = time_of(source.id)
        self.player = Player(user.id, user.display_name)
        self.guild = source.guild
        self.channel = source.channel.id if source.channel else 0
        self.guild_id: int | None = source.guild.id if source.guild else getattr(source, "guild_id", None)
        self.scope_id = self.guild_id or user.id
        self._channel = source.channel

    @property
    def settings(self) -> Settings:
        return self.app.store.servers[self.scope_id]

    @property
    def language(self) -> str:
        return self._language or guild_language(self.guild)

    def set_language(self, language: str | None) -> None:
        """Reply in this language from now on, refusals included, unless the guild has set one. None changes nothing.

        It is that of the caller's own words or button, until the game that they mean is known, and then the game's.
        """
        self._language = language or self._language

    @property
    def tr(self) -> Translator:
        return self.app.presenter.translator(self.scope_id, self.language, in_guild=bool(self.guild_id))

    def translator_for(self, game: ActiveGame) -> Translator:
        """A translator for the language that a game was started in."""
        return self.app.presenter.translator_at(game.place)

    @property
    def place(self) -> Place:
        label = place_label(self.guild.name, getattr(self._channel, "name", ""), self.channel) if self.guild else "DM"
        return Place(self.scope_id, self.channel, label, self.tr.language, bool(self.guild_id))

    @property
    def game(self) -> ActiveGame | None:
        """The caller's own game in this channel, or else the channel's."""
        return self.app.engine.registry.find(self.channel, self.player.id)

    @property
    def ended(self) -> list[ActiveGame]:
        """The caller's own game in this channel, and the channel's, if they have only just ended."""
        return self.app.engine.registry.just_ended(self.channel, self.player.id, self.at)

    @property
    def attempts(self) -> list[ActiveGame]:
        """The caller's private hands in this guild, the one that they last played first."""
        return self.app.engine.registry.attempts(self.scope_id, self.player.id)

    @property
    def finished_attempts(self) -> list[ActiveGame]:
        """The caller's latest attempt, if it was in this guild and has only just ended."""
        games = self.app.engine.registry.just_finished(self.player.id, self.at)
        return [game for game in games if game.place.scope_id == self.scope_id]

    @property
    def own_permissions(self) -> discord.Permissions:
        return own_permissions(self.app.client, self.scope_id, self.channel)

    @property
    def is_manager(self) -> bool:
        return self.permissions.manage_guild or self.permissions.administrator

    @property
    def is_moderator(self) -> bool:
        return self.permissions.manage_messages or self.is_manager

    def charge_cooldown(self, cost: int = 1) -> None:
        """Count this against the caller's allowance of commands. Raises SlowDownError."""
        self.app.cooldowns.charge_cooldown(self.player.id, self.app.engine.now(), cost)

    def require_asker(self, asker: int) -> None:
        """A question that answered a typed command is public, but its buttons are only for whoever asked."""
        if asker != self.player.id:
            raise RefusalError("not_your_button")

    def require_manager(self) -> None:
        if not self.guild_id:
            raise RefusalError("server_only")
        if not self.is_manager:
            raise RefusalError("managers_only")

    def is_in_game_channel(self, *also: int | None) -> bool:
        return self.allows_games_in(self.channel, getattr(self._channel, "parent_id", self.channel), *also)

    def allows_games_in(self, channel: int, parent: int | None, *also: int | None) -> bool:
        """Whether the guild allows games in a channel. A thread is allowed if its parent channel is."""
        allowed = self.settings.channels
        return not allowed or not {channel, parent}.isdisjoint((*allowed, *also))

    def require_game_channel(self, *also: int | None) -> None:
        if not self.is_in_game_channel(*also):
            raise RefusalError("wrong_channel", channels=" ".join(f"<#{each}>" for each in self.settings.channels))
        if not self.own_permissions.send_messages:
            raise RefusalError("cannot_speak")

    async def work(self, job: Callable[[], T]) -> T:
        """Run a heavy job in the workers' queue. If it takes long, tell the caller that it is coming."""
        done = asyncio.ensure_future(self.app.engine.workers.run(self.player.id, job))
        self.app.engine.tasks.adopt(done)
        await asyncio.wait([done], timeout=_NOTICEABLE_SECONDS)
        if not done.done():
            with suppress(UnreachableError):
                await self._say_working()
        return await done

    async def _say_working(self) -> None:
        await self.reply(OutgoingMessage(self.tr("game.working")))

    async def announce(self, update: GameUpdate) -> float | None:
        """Tell what this call has brought about."""
        return await self.app.presenter.announce(update, self, await self._preface(update))

    async def _preface(self, update: GameUpdate) -> str:
        """The line before the news: a newcomer's rules, or a wrong answer that nobody could otherwise see again."""
        outcome, tr = update.outcome, self.translator_for(update.game)
        if self.submitted and isinstance(outcome.event, Rejected | Missed):
            return tr("game.quoted", text=quotable(self.submitted, _LONGEST_QUOTE))
        if outcome.phase is Phase.NEW_HAND and outcome.event is None:
            with suppress(StorageError):  # the game is open, and must be shown even so
                if await self.app.store.hands.is_newcomer(self.player.id):
                    can_type = not (self.is_on_keypad or update.match.rules.private or self.lacks_message_content)
                    return tr("game.rules" if can_type else "game.rules_only", target=update.match.hand.target)
        return ""

    @property
    def lacks_message_content(self) -> bool:
        """Whether what the caller types here is hidden from the bot."""
        return self.app.presenter.lacks_message_content(in_guild=bool(self.guild_id))

    async def explain(self, text: str) -> None:
        """Tell the caller, and only them where that is possible, why nothing came of this. Raises UnreachableError."""
        await self.reply(OutgoingMessage(text), ephemeral=True)

    @property
    @abstractmethod
    def permissions(self) -> discord.Permissions:
        """The caller's permissions in this channel."""

    @abstractmethod
    def require_presence(self) -> None:
        """The bot must be able to hear and to post here without being asked."""

    @abstractmethod
    def mentioned(self, user_id: int) -> Player | None:
        """Someone whom this call names."""

    @abstractmethod
    def is_bot(self, user_id: int) -> bool:
        """Whether someone whom this call names is a bot."""

    @abstractmethod
    async def reply(self, draft: Draft, *, ephemeral: bool = False, priority: Priority = Priority.REPLY) -> Receipt:
        """Only an interaction can be answered privately. Raises UnreachableError."""

    def react(self, emoji: str) -> bool:
        """Add a reaction to the caller's message. False if that is not possible, as for an interaction."""
        return False


class MessageContext(Context):
    """A typed message, or an edit of one. Its replies go to its channel."""

    is_typed = True

    def __init__(self, app: App, message: discord.Message) -> None:
        super().__init__(app, message, message.author)
        self.message = message
        if message.edited_at:
            self.at = message.edited_at.timestamp()

    @property
    def permissions(self) -> discord.Permissions:
        author = self.message.author
        if not isinstance(author, discord.Member):
            return discord.Permissions.none()
        return author.guild_permissions | self.message.channel.permissions_for(author)

    def require_presence(self) -> None:
        """Nothing to check: the bot has just read a message in this channel."""

    def mentioned(self, user_id: int) -> Player | None:
        return next((Player(user.id, user.display_name) for user in self.message.mentions if user.id == user_id), None)

    def is_bot(self, user_id: int) -> bool:
        return any(user.id == user_id and user.bot for user in self.message.mentions)

    async def reply(self, draft: Draft, *, ephemeral: bool = False, priority: Priority = Priority.REPLY) -> Receipt:
        if not self.own_permissions.send_messages:
            self.app.client.errors.may_not_post(self.scope_id, self.channel)
            raise UnreachableError("the bot may not post there")
        return await self.app.client.outbox.post(self.channel, draft, priority)

    def react(self, emoji: str) -> bool:
        may = self.own_permissions
        if may.add_reactions and may.read_message_history:
            self.app.client.outbox.react(self.channel, self.id, emoji)
            return True
        return False


class InteractionContext(Context):
    """A slash command, a button press or a modal submit."""

    is_typed = False
    responder: Responder

    def __init__(self, app: App, interaction: discord.Interaction) -> None:
        super().__init__(app, interaction, interaction.user)
        self.interaction = interaction
        self.responder = Responder(app.client.outbox, interaction)

    @property
    def language(self) -> str:
        return (
            self._language
            or written_in(_pressed_label(self.interaction))
            or language_for(self.interaction.locale.value)
            or super().language
        )

    @property
    def permissions(self) -> discord.Permissions:
        return self.interaction.permissions

    @property
    def own_permissions(self) -> discord.Permissions:
        if self.guild_id and not self.app.client.get_guild(self.guild_id):
            return self.interaction.app_permissions
        return super().own_permissions

    def require_presence(self) -> None:
        """Slash commands also arrive from places where the bot is not."""
        if not self.guild_id:
            return
        guild = self.app.client.get_guild(self.guild_id)
        if guild is None:
            raise RefusalError("not_a_member")
        if isinstance(self._channel, discord.Thread) and self._channel.is_private():
            known = guild.get_thread(self.channel)
            if known is None or not (known.me or self.own_permissions.manage_threads):
                raise RefusalError("not_in_thread")

    def mentioned(self, user_id: int) -> Player | None:
        user, member = self._resolved("users", user_id), self._resolved("members", user_id)
        return Player(user_id, member.get("nick") or user.get("global_name") or user["username"]) if user else None

    def is_bot(self, user_id: int) -> bool:
        return bool(self._resolved("users", user_id).get("bot"))

    def _resolved(self, kind: str, user_id: int) -> Any:
        data: Any = self.interaction.data
        return data.get("resolved", {}).get(kind, {}).get(str(user_id), {})

    async def reply(self, draft: Draft, *, ephemeral: bool = False, priority: Priority = Priority.REPLY) -> Receipt:
        return await self.responder.reply(draft, ephemeral=ephemeral, priority=priority)

    async def _say_working(self) -> None:
        if self.interaction.type is discord.InteractionType.application_command:
            await self.responder.acknowledge()  # which Discord shows as "thinking…"
        else:
            await self.reply(OutgoingMessage(self.tr("game.working")), ephemeral=True)
