"""Where a table's news goes in its channel: a post, an ephemeral reply, a reaction, or nowhere.

Keypads are added by a subclass, in `keypad/presenter.py`.
"""

from contextlib import suppress
from typing import Protocol

import discord

from bot.chat.buttons import PLAY_DAILY
from bot.chat.inbox import Inbox
from bot.chat.layout import Layout
from bot.chat.screen import Screens
from bot.chat.wire.base_client import BaseClient
from bot.chat.wire.outbox import Priority
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Draft, Post, Receipt
from bot.display import daily
from bot.hosting.seats import Seats
from bot.hosting.table import News, Table, UnreachableError
from bot.place import Place
from bot.storage.servers import Servers
from bot.words import Translator
from game.play.events import Hinted, Late, Phase, Rejected, Repeated, Several, Stepped, Undone, scores
from game.play.rules import Clock, Mode
from game.play.state import Match, Player
from game.reading.verdict import Cause, Kind

_QUIET_GAMES = 3  # with more than this in a channel, even a spare post is in someone's way


class Asker(Protocol):
    """Whoever caused the news, and the way back to them."""

    is_typed: bool  # else it is an interaction, whose reply can be private and costs the channel nothing
    player: Player

    async def reply(self, draft: Draft, *, ephemeral: bool = False, priority: Priority = Priority.REPLY) -> Receipt: ...

    def react(self, emoji: str) -> bool: ...

    def spend(self, cost: int = 1) -> None: ...


class DiscordPresenter:
    def __init__(self, client: BaseClient, servers: Servers, seats: Seats, screens: Screens, inbox: Inbox) -> None:
        self._client = client
        self._outbox = client.outbox
        self._servers = servers
        self._seats = seats
        self._screens = screens
        self._inbox = inbox

    def is_deaf(self, *, in_guild: bool) -> bool:
        """Whether ordinary messages are hidden from the bot, which they never are in a DM."""
        return in_guild and not self._client.intents.message_content

    def translator(self, scope_id: int, language: str, *, in_guild: bool) -> Translator:
        """The translator for a guild or a DM. The server's own choice of language beats the one given."""
        settings, prefix = self._servers[scope_id], self._servers[scope_id].prefix
        if self.is_deaf(in_guild=in_guild) and self._client.user:
            prefix = f"@{self._client.user.name} "
        return Translator(settings.language or language, prefix, markdown=True)

    def translator_at(self, place: Place) -> Translator:
        return self.translator(place.scope_id, place.language, in_guild=place.in_guild)

    def permissions(self, place: Place) -> discord.Permissions:
        return own_permissions(self._client, place.scope_id, place.channel)

    async def announce(self, news: News, asker: Asker | None = None, preface: str = "") -> float | None:
        """Tell the news, and give the moment at which it appeared. Raises UnreachableError."""
        rules = news.match.rules
        if not rules.private:
            return await self._tell_channel(news, asker, preface)
        if news.outcome.phase is Phase.OVER and rules.mode is Mode.DAILY:
            await self._tell_channel_of_daily(news)
        return None

    def warn(self, table: Table, seconds: int) -> None:
        """The deadline is in the hand's post."""

    async def catch_up(self, table: Table) -> bool:
        if table.match.rules.private:  # its moves are interactions, which no channel shows
            return await self._inbox.catch_up(table, can_read=False)
        may = self.permissions(table.place)
        if not may.send_messages:
            raise UnreachableError("the bot may no longer post there")
        return await self._inbox.catch_up(table, can_read=may.read_message_history)

    async def _tell_channel(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """One message at most. A remark is for its asker alone where that is possible, unless it changes a result."""
        event = news.outcome.event
        if not is_remark(news) or scores(event) or (isinstance(event, Late) and event.ranks_it):
            return await self._post(news, asker, preface)
        if asker is None or (asker.is_typed and not self._needs_words(news, asker)):
            return None
        priority = Priority.REPLY if news.match.rules.shared else Priority.GAME
        draft = self._draft(news, asker, preface, ephemeral=not asker.is_typed)
        return (await asker.reply(draft, ephemeral=True, priority=priority)).shown_at

    async def _post(self, news: News, asker: Asker | None, preface: str) -> float:
        draft = self._draft(news, asker, preface, ephemeral=False)
        if asker:
            receipt = await asker.reply(draft, priority=Priority.GAME)
        else:
            receipt = await self._outbox.post(news.table.place.channel, draft, Priority.GAME)
        if news.outcome.phase is not Phase.SAME_HAND:
            self._screens[news.table].note_posted(news.match.hand, receipt)
        return receipt.shown_at

    async def _tell_channel_of_daily(self, news: News) -> None:
        place = news.table.place
        say = self.translator_at(place)
        if text := daily.news(say, news):
            post = Post(text, [PLAY_DAILY.button(say)])
            with suppress(UnreachableError):
                await self._outbox.post(place.channel, Post(text, post.buttons, brief=post), Priority.BACKGROUND)

    def _needs_words(self, news: News, asker: Asker) -> bool:
        """Whether a typed message gets a post. If a reaction says enough, it gets that here instead."""
        event, match, channel = news.outcome.event, news.match, news.table.place.channel
        quiet = self._outbox.is_quiet(channel) and len(self._seats.in_channel(channel)) <= _QUIET_GAMES
        match event:
            case None | Hinted():
                return True
            case Late():
                needed = not asker.react("⌛") and not event.quiet
            case Stepped():
                needed = _step_needs_words(event, match, asker, quiet=quiet)
            case Undone():
                needed = not (match.rules.shared and asker.react("↩️"))
            case Rejected():
                needed = _rejection_needs_words(event, asker, shared=match.rules.shared, quiet=quiet)
            case _:
                needed = True
        if needed and (isinstance(event, Repeated | Several) or not quiet):
            asker.spend()  # answers are never slowed down, but remarks on them must not crowd out others' games
        return needed

    def _draft(self, news: News, asker: Asker | None, preface: str, *, ephemeral: bool) -> Draft:
        place = news.table.place
        return Layout(
            self.translator_at(place),
            news,
            crowded=any(table is not news.table for table in self._seats.in_channel(place.channel)),
            pictures=self._servers[place.scope_id].pictures and self.permissions(place).attach_files,
            deaf=self.is_deaf(in_guild=place.in_guild),
            preface=preface,
            ephemeral=ephemeral,
        ).post


def is_remark(news: News) -> bool:
    """Whether the news leaves the hand, and its running clock, as they are."""
    phase = news.outcome.phase
    return phase is Phase.SAME_HAND or (phase is Phase.SHOWN_AGAIN and news.due is not None)


def _step_needs_words(event: Stepped, match: Match, asker: Asker, *, quiet: bool) -> bool:
    may_speak = quiet and not match.rules.shared
    # Working that has already reached the target was most likely meant as an answer.
    if may_speak and (match.rules.clock is Clock.SILENCE or match.hand.target in event.left):
        return True
    return not asker.react("👍") and may_speak


def _rejection_needs_words(event: Rejected, asker: Asker, *, shared: bool, quiet: bool) -> bool:
    verdict = event.verdict
    if verdict.costs_life:
        return not (shared and asker.react("❌")) and not event.quiet
    if verdict.kind is Kind.UNREADABLE or verdict.cause is Cause.NEEDS_BRACKETS:
        return not event.quiet
    if quiet and not event.quiet:
        return True
    if verdict.cause and not shared:
        asker.react("🤔")
    return False
