"""Where a table's news goes on Discord: a post, a private reply, a reaction, or nowhere."""

from contextlib import suppress
from typing import Protocol

import discord

from bot.chat.hearing import Hearing
from bot.chat.layout import Layout, daily_button
from bot.chat.wire.gateway import Gateway
from bot.chat.wire.outbox import Priority
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Draft, Post, Receipt
from bot.display import endings
from bot.hosting.seats import Seats
from bot.hosting.table import News, Table, UnreachableError
from bot.storage.place import Place
from bot.storage.servers import Servers
from bot.words import Voice
from game.play.events import Hinted, Late, Phase, Rejected, Repeated, Solved, Stepped
from game.play.rules import Clock, Mode
from game.play.state import Match
from game.reading.verdict import Cause, Kind

_QUIET_GAMES = 3  # with more than this in a channel, even a spare post is in someone's way


class Asker(Protocol):
    """Whoever caused the news, and the way back to them."""

    is_typed: bool  # else it is an interaction, whose reply can be private and costs the channel nothing
    typed_language: str | None

    async def reply(self, draft: Draft, *, private: bool = False, priority: Priority = Priority.REPLY) -> Receipt: ...

    def react(self, emoji: str) -> bool: ...

    def spend(self, cost: int = 1) -> None: ...


class Stage:
    def __init__(self, gateway: Gateway, servers: Servers, seats: Seats, hearing: Hearing) -> None:
        self._gateway = gateway
        self._outbox = gateway.outbox
        self._servers = servers
        self._seats = seats
        self._hearing = hearing

    def is_deaf(self, *, in_server: bool) -> bool:
        """Whether ordinary messages are hidden from the bot, which they never are in a DM."""
        return in_server and not self._gateway.intents.message_content

    def voice(self, board: int, language: str, *, in_server: bool) -> Voice:
        """How to speak on a board. The server's own choice of language beats the one given."""
        settings, prefix = self._servers[board], self._servers[board].prefix
        if self.is_deaf(in_server=in_server) and self._gateway.user:
            prefix = f"@{self._gateway.user.name} "
        return Voice(settings.language or language, prefix, markdown=True)

    def voice_at(self, place: Place) -> Voice:
        return self.voice(place.board, place.language, in_server=place.server)

    def permissions(self, place: Place) -> discord.Permissions:
        return own_permissions(self._gateway, place.board, place.channel)

    async def announce(self, news: News, asker: Asker | None = None) -> float | None:
        """Tell the news in one message at most, and give the moment at which it appeared. Raises UnreachableError."""
        if news.match.rules.private:
            return await self._privately(news, asker)
        phase = news.outcome.phase
        if phase is Phase.SAME_HAND or (phase is Phase.SHOWN_AGAIN and news.due):
            return await self._remark(news, asker) if asker else None
        if asker:
            receipt = await asker.reply(self._draft(news, asker), priority=Priority.GAME)
        else:
            receipt = await self._outbox.post(news.table.place.channel, self._draft(news), Priority.GAME)
        self._hearing.note_hand(news.table, receipt.message_id)
        return receipt.shown_at

    async def catch_up(self, table: Table) -> bool:
        if table.match.rules.private:  # its moves are interactions, which no channel shows
            return await self._hearing.catch_up(table, can_read=False)
        may = self.permissions(table.place)
        if not may.send_messages:
            raise UnreachableError("the bot may no longer post there")
        return await self._hearing.catch_up(table, can_read=may.read_message_history)

    async def _privately(self, news: News, asker: Asker | None) -> float | None:
        try:
            return (await asker.reply(self._draft(news, asker), private=True)).shown_at if asker else None
        finally:
            if news.outcome.phase is Phase.OVER and news.match.rules.mode is Mode.DAILY:
                await self._tell_channel_of_daily(news)

    async def _tell_channel_of_daily(self, news: News) -> None:
        place = news.table.place
        say = self.voice_at(place)
        if text := endings.daily_news(say, news):
            post = Post(text, [daily_button(say)])
            with suppress(UnreachableError):
                await self._outbox.post(place.channel, Post(text, post.buttons, brief=post), Priority.BACKGROUND)

    async def _remark(self, news: News, asker: Asker) -> float | None:
        """Say something that leaves the hand as it is."""
        event = news.outcome.event
        if asker.is_typed and not self._needs_words(news, asker):
            return None
        private = not isinstance(event, Solved)
        urgent = isinstance(event, Solved) or not news.match.rules.shared
        priority = Priority.GAME if urgent else Priority.REPLY
        return (await asker.reply(self._draft(news, asker), private=private, priority=priority)).shown_at

    def _needs_words(self, news: News, asker: Asker) -> bool:
        """Whether a typed message gets a post. If a reaction says enough, it gets that here instead."""
        event, match, channel = news.outcome.event, news.match, news.table.place.channel
        quiet = self._outbox.is_quiet(channel) and len(self._seats.in_channel(channel)) <= _QUIET_GAMES
        match event:
            case None | Solved() | Hinted():
                return True
            case Late():
                needed = not asker.react("⌛") and not event.quiet
            case Stepped():
                needed = _step_needs_words(event, match, asker, quiet=quiet)
            case Rejected():
                needed = _rejection_needs_words(event, asker, shared=match.rules.shared, quiet=quiet)
            case _:
                needed = True
        if needed and (isinstance(event, Repeated) or not quiet):
            asker.spend()  # answers are never slowed down, but remarks on them must not crowd out others' games
        return needed

    def _draft(self, news: News, asker: Asker | None = None) -> Draft:
        place = news.table.place
        language = (asker and asker.typed_language) or place.language
        return Layout(
            self.voice(place.board, language, in_server=place.server),
            news,
            crowded=any(table is not news.table for table in self._seats.in_channel(place.channel)),
            pictures=self._servers[place.board].pictures and self.permissions(place).attach_files,
            deaf=self.is_deaf(in_server=place.server),
        ).post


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
