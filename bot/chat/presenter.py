"""Where a table's news goes on Discord: a post, a keypad, an ephemeral reply, a reaction, or nowhere."""

from contextlib import suppress
from dataclasses import replace
from typing import Protocol

import discord

from bot.chat.inbox import Inbox
from bot.chat.keypads import Keypads, OpenKeypad
from bot.chat.layout import Layout, daily_button
from bot.chat.wire.base_client import BaseClient
from bot.chat.wire.outbox import Priority
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Draft, Post, Receipt
from bot.display import daily
from bot.hosting.seats import Seats
from bot.hosting.table import News, Table, UnreachableError
from bot.storage.place import Place
from bot.storage.servers import Servers
from bot.words import Translator
from game.play.events import Hinted, Late, Phase, Rejected, Repeated, Several, Stepped, scores
from game.play.rules import Clock, Mode
from game.play.state import Match, Player
from game.reading.verdict import Cause, Kind

_QUIET_GAMES = 3  # with more than this in a channel, even a spare post is in someone's way


class Asker(Protocol):
    """Whoever caused the news, and the way back to them."""

    is_typed: bool  # else it is an interaction, whose reply can be private and costs the channel nothing
    typed_language: str | None
    on_keypad: bool
    player: Player

    def keypad_at(self, table: Table) -> OpenKeypad | None: ...

    async def reply(self, draft: Draft, *, ephemeral: bool = False, priority: Priority = Priority.REPLY) -> Receipt: ...

    def react(self, emoji: str) -> bool: ...

    def spend(self, cost: int = 1) -> None: ...


class DiscordPresenter:
    def __init__(self, client: BaseClient, servers: Servers, seats: Seats, inbox: Inbox) -> None:
        self.keypads = Keypads()
        self._client = client
        self._outbox = client.outbox
        self._servers = servers
        self._seats = seats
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
        if rules.private:
            return await self._tell_privately(news, asker, preface)
        if rules.shared:
            return await self._tell_everyone(news, asker, preface)
        return await self._tell_owner(news, asker, preface)

    async def catch_up(self, table: Table) -> bool:
        if table.match.rules.private:  # its moves are interactions, which no channel shows
            return await self._inbox.catch_up(table, can_read=False)
        may = self.permissions(table.place)
        if not may.send_messages:
            raise UnreachableError("the bot may no longer post there")
        return await self._inbox.catch_up(table, can_read=may.read_message_history)

    async def _tell_privately(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """A private hand is always a keypad. If nobody asked and that is out of reach, nobody can be told."""
        try:
            if asker:
                keypad = asker.keypad_at(news.table)
                return await keypad.tell(news, preface) if keypad else None
            return await _try_telling(self.keypads.at(news.table.id).get(news.match.owner.id), news)
        finally:
            if news.outcome.phase is Phase.OVER and news.match.rules.mode is Mode.DAILY:
                await self._tell_channel_of_daily(news)

    async def _tell_owner(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """A player's own game goes on where they last made a move. Of one on a keypad, the channel hears the end."""
        table, event = news.table, news.outcome.event
        tapper = asker if asker and asker.on_keypad else None
        keypad = tapper.keypad_at(table) if tapper else self.keypads.at(table.id).get(news.match.owner.id)
        is_talk = isinstance(event, Rejected) and event.verdict.kind is Kind.CHATTER
        if keypad and asker and not tapper and not is_talk:
            keypad.is_in_use = False
        if keypad and keypad.is_in_use and (tapper or not asker):
            shown_at = await _try_telling(keypad, news, preface)
            keypad.is_in_use = shown_at is not None
            if keypad.is_in_use and news.outcome.phase is not Phase.OVER:
                return shown_at
            return await self._tell_channel(news, None, "")
        if asker and asker.is_typed and keypad and not is_talk and _is_remark(news) and not self._is_posted(table):
            # The open hand has been only on the keypad, which may have scrolled away.
            with_hand = replace(news, outcome=replace(news.outcome, phase=Phase.SHOWN_AGAIN))
            receipt = await asker.reply(self._draft(with_hand, asker, preface, ephemeral=False), priority=Priority.GAME)
            self._inbox.note_hand(table, receipt.message_id)
            return receipt.shown_at
        posted_at = await self._tell_channel(news, asker, preface)
        if keypad and not _is_remark(news):
            self._outbox.requests.spawn(_follow(keypad, news, posted_at))
        return posted_at

    def _is_posted(self, table: Table) -> bool:
        posted = self._inbox.posted_hand(table)
        return table.match.over or (posted is not None and posted.number == table.match.hand.number)

    async def _tell_everyone(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """A race or a hunt is played in the channel. Keypads follow it, so that none shows a hand sooner."""
        tapper = asker if asker and asker.on_keypad else None
        shows_a_hand = news.outcome.phase is Phase.NEW_HAND
        if tapper and not shows_a_hand:
            await _try_telling(tapper.keypad_at(news.table), news, preface)
        posted_at = await (self._tell_channel(news, None, "") if tapper else self._tell_channel(news, asker, preface))
        if not _is_remark(news):
            for player, keypad in self.keypads.at(news.table.id).items():
                if not (tapper and player == tapper.player.id):
                    self._outbox.requests.spawn(_follow(keypad, news, posted_at))
        if tapper and shows_a_hand:
            await _try_telling(tapper.keypad_at(news.table), news, preface, posted_at)
        return posted_at

    async def _tell_channel(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """One message at most. A remark is for its asker alone where that is possible, unless it changes a result."""
        event, is_remark = news.outcome.event, _is_remark(news)
        ephemeral = is_remark and not (scores(event) or (isinstance(event, Late) and event.ranks_it))
        if ephemeral and (asker is None or (asker.is_typed and not self._needs_words(news, asker))):
            return None
        priority = Priority.REPLY if ephemeral and news.match.rules.shared else Priority.GAME
        draft = self._draft(news, asker, preface, ephemeral=ephemeral)
        if asker:
            receipt = await asker.reply(draft, ephemeral=ephemeral, priority=priority)
        else:
            receipt = await self._outbox.post(news.table.place.channel, draft, priority)
        if not is_remark:
            self._inbox.note_hand(news.table, receipt.message_id)
        return receipt.shown_at

    async def _tell_channel_of_daily(self, news: News) -> None:
        place = news.table.place
        say = self.translator_at(place)
        if text := daily.news(say, news):
            post = Post(text, [daily_button(say)])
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
            case Rejected():
                needed = _rejection_needs_words(event, asker, shared=match.rules.shared, quiet=quiet)
            case _:
                needed = True
        if needed and (isinstance(event, Repeated | Several) or not quiet):
            asker.spend()  # answers are never slowed down, but remarks on them must not crowd out others' games
        return needed

    def _draft(self, news: News, asker: Asker | None, preface: str, *, ephemeral: bool) -> Draft:
        place = news.table.place
        language = (asker and asker.typed_language) or place.language
        return Layout(
            self.translator(place.scope_id, language, in_guild=place.in_guild),
            news,
            crowded=any(table is not news.table for table in self._seats.in_channel(place.channel)),
            pictures=self._servers[place.scope_id].pictures and self.permissions(place).attach_files,
            deaf=self.is_deaf(in_guild=place.in_guild),
            preface=preface,
            ephemeral=ephemeral and asker is not None and not asker.is_typed,
        ).post


def _is_remark(news: News) -> bool:
    """Whether the news leaves the hand, and its running clock, as they are."""
    phase = news.outcome.phase
    return phase is Phase.SAME_HAND or (phase is Phase.SHOWN_AGAIN and news.due is not None)


async def _try_telling(
    keypad: OpenKeypad | None, news: News, preface: str = "", posted_at: float | None = None
) -> float | None:
    """None if there is no keypad, or it is out of reach."""
    with suppress(UnreachableError):
        return await keypad.tell(news, preface, posted_at) if keypad else None
    return None


async def _follow(keypad: OpenKeypad, news: News, posted_at: float | None) -> None:
    await _try_telling(keypad, news, "", posted_at)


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
