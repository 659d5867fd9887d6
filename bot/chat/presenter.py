"""Where a table's news goes.

News goes where the move was made, and news that nobody asked for goes to the channel. The other view follows, or is
retired. A private game stays on its keypad, and a race or a hunt is played in the channel, with keypads following.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

import discord

from bot.chat.buttons import OPEN_KEYPAD, PLAY_DAILY
from bot.chat.inbox import Inbox
from bot.chat.keypad.message import Keypads, OpenKeypad
from bot.chat.layout import Layout
from bot.chat.remarks import is_remark, remark_on
from bot.chat.screen import Screens
from bot.chat.wire.base_client import BaseClient
from bot.chat.wire.outbox import Priority
from bot.chat.wire.permissions import own_permissions
from bot.chat.wire.post import Draft, Post, Receipt
from bot.chat.wire.responder import Responder
from bot.display import daily, narration
from bot.hosting.open_challenges import OpenChallenges
from bot.hosting.seats import Seats
from bot.hosting.table import News, Table, UnreachableError
from bot.place import Place
from bot.storage.servers import Servers
from bot.words import Translator
from game.play.events import Hinted, Late, Phase, Repeated, Several, scores
from game.play.rules import Mode
from game.play.state import Player

T = TypeVar("T")

_QUIET_GAMES = 3  # with more than this in a channel, even a spare post is in someone's way
_WARNING_SECONDS = 5  # a warning that cannot leave this soon is too late to be of use


class Asker(Protocol):
    """Whoever caused the news, and the way back to them."""

    is_on_keypad: bool
    player: Player

    @property
    def responder(self) -> Responder | None:
        """None for a typed message. An interaction's reply can be ephemeral, and costs the channel nothing."""

    async def reply(self, draft: Draft, *, ephemeral: bool = False, priority: Priority = Priority.REPLY) -> Receipt: ...

    def react(self, emoji: str) -> bool: ...

    def spend(self, cost: int = 1) -> None: ...


class DiscordPresenter:
    def __init__(
        self,
        client: BaseClient,
        servers: Servers,
        seats: Seats,
        challenges: OpenChallenges,
        screens: Screens,
        inbox: Inbox,
    ) -> None:
        self._client = client
        self._outbox = client.outbox
        self._servers = servers
        self._seats = seats
        self._screens = screens
        self._inbox = inbox
        self.keypads = Keypads(client.outbox.requests.spawn, self.translator_at, challenges)

    def is_deaf(self, *, in_guild: bool) -> bool:
        """Whether ordinary messages are hidden from the bot, which they never are in a DM."""
        return in_guild and not self._client.intents.message_content

    def translator(self, scope_id: int, language: str, *, in_guild: bool) -> Translator:
        """The translator for a guild or a DM. The server's own choice of language beats the one given."""
        settings = self._servers[scope_id]
        prefix = settings.prefix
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
        if rules.private or rules.discreet:
            return await self._tell_privately(news, asker, preface)
        if asker and asker.responder and asker.is_on_keypad:
            keypad = self.keypads.use(news.table, asker.player.id, asker.responder, in_place=True)
            return await (self._tell_everyone if rules.shared else self._tell_keypad)(keypad, news, preface)
        shown_at = await self._tell_channel(news, asker, preface)
        self._let_keypads_follow(news)
        return shown_at

    def warn(self, table: Table, seconds: int) -> None:
        """Edit the hand's post and its keypads, since Discord's countdown may stand still on a phone."""
        for keypad in self.keypads.at(table):
            self._in_background(keypad.refresh)
        latest, deadline = self._screens[table].hand_post, table.clock.deadline
        if latest and deadline and self._is_quiet(table):
            warning = latest.layout.warning(deadline, seconds)
            self._outbox.edit(table.place.channel, latest.message_id, warning, within=_WARNING_SECONDS, text_only=True)

    async def catch_up(self, table: Table) -> bool:
        if table.match.rules.private:  # its moves are interactions, which no channel shows
            return await self._inbox.catch_up(table, can_read=False)
        may = self.permissions(table.place)
        if not may.send_messages:
            raise UnreachableError("the bot may no longer post there")
        return await self._inbox.catch_up(table, can_read=may.read_message_history)

    async def _tell_privately(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """If no interaction asked for it and the keypad is out of reach, nobody can be told."""
        table = news.table
        try:
            if asker and asker.responder:
                keypad = self.keypads.use(table, asker.player.id, asker.responder, in_place=asker.is_on_keypad)
                return await keypad.tell(news, preface)
            if asker and (not is_remark(news) or remark_on(news, quiet=False).or_words):
                await _if_reachable(asker.reply(self._pointer_to_keypad(table, "keypad.discreet")))
            keypads = self.keypads.at(table)
            return await _if_reachable(keypads[0].tell(news)) if keypads else None
        finally:
            if news.outcome.phase is Phase.OVER and news.match.rules.mode is Mode.DAILY:
                await self._tell_channel_of_daily(news)

    async def _tell_keypad(self, keypad: OpenKeypad, news: News, preface: str) -> float | None:
        """The channel hears only the score of a player's own game, unless the keypad is out of reach."""
        shown_at = await _if_reachable(keypad.tell(news, preface))
        if shown_at is None:
            return await self._tell_channel(news, None, "")
        if news.outcome.phase in (Phase.NEW_HAND, Phase.OVER):
            self._retire_hand_post(news.table)
        if news.outcome.phase is Phase.OVER:
            await self._post_score(news)
        return shown_at

    async def _tell_everyone(self, own: OpenKeypad, news: News, preface: str) -> float | None:
        """No keypad shows a race's next hand sooner than the channel does, not even the winner's own."""
        shows_a_hand = news.outcome.phase is Phase.NEW_HAND
        if not shows_a_hand:
            await _if_reachable(own.tell(news, preface))
        shown_at = await self._tell_channel(news, None, "")
        self._let_keypads_follow(news, besides=own)
        if shows_a_hand:
            await _if_reachable(own.tell(news, preface))
        return shown_at

    def _let_keypads_follow(self, news: News, besides: OpenKeypad | None = None) -> None:
        """A remark redraws only the keypads that it changes: with a hunt's find, or their player's steps or hint."""
        event = news.outcome.event
        for keypad in self.keypads.at(news.table):
            if keypad is besides:
                continue
            if news.outcome.phase is Phase.OVER and not news.match.rules.shared:
                self._in_background(partial(keypad.end, news, keypad.say("keypad.ended")))
            elif not is_remark(news):
                self._in_background(partial(keypad.tell, news))
            elif scores(event) or (keypad.is_behind and not news.match.over):
                self._in_background(keypad.refresh)

    async def _tell_channel(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """One message at most. A remark is for its asker alone where that is possible, unless it changes a result."""
        event = news.outcome.event
        if not is_remark(news) or scores(event) or (isinstance(event, Late) and event.ranks_it):
            return await self._post(news, asker, preface, Priority.GAME)
        if asker is None:
            return None
        if asker.responder:
            return await self._reply_privately(news, asker, preface)
        quiet = self._is_quiet(news.table)
        remark = remark_on(news, quiet=quiet)
        if (remark.reaction and asker.react(remark.reaction)) or not remark.or_words:
            return None
        # Answers are never slowed down, but remarks on them must not crowd out others' games.
        if event and not isinstance(event, Hinted) and (isinstance(event, Repeated | Several) or not quiet):
            asker.spend()
        return await self._post(news, asker, preface, Priority.REPLY if news.match.rules.shared else Priority.GAME)

    async def _reply_privately(self, news: News, asker: Asker, preface: str) -> float:
        layout = self._layout(news, preface)
        is_asked_for = news.outcome.phase is Phase.SHOWN_AGAIN
        draft = partial(layout.hand, news) if is_asked_for else partial(layout.remark, news, ephemeral=True)
        return (await asker.reply(draft, ephemeral=True)).shown_at

    async def _post(self, news: News, asker: Asker | None, preface: str, priority: Priority) -> float:
        """A remark on a hand that has been only on a keypad brings that hand with it."""
        table, screen, layout = news.table, self._screens[news.table], self._layout(news, preface)
        phase = news.outcome.phase
        if phase is Phase.SAME_HAND and (news.match.over or screen.shows(news.match.hand)):
            return (await self._send(table, asker, partial(layout.remark, news), priority)).shown_at
        if screen.hand_post and not is_remark(news):  # its warning, if that is still waiting, is no longer true
            self._outbox.cancel_edit(table.place.channel, screen.hand_post.message_id)
        if phase is Phase.OVER:
            return (await self._send(table, asker, layout.ending(news), priority)).shown_at
        receipt = await self._send(table, asker, partial(layout.hand, news), priority)
        screen.note_posted(layout, receipt)
        return receipt.shown_at

    async def _send(self, table: Table, asker: Asker | None, draft: Draft, priority: Priority) -> Receipt:
        if asker:
            return await asker.reply(draft, priority=priority)
        return await self._outbox.post(table.place.channel, draft, priority)

    def _retire_hand_post(self, table: Table) -> None:
        """Take a finished hand out of the post above a keypad."""
        screen = self._screens[table]
        if screen.hand_post:
            retired = self._pointer_to_keypad(table, "keypad.retired")
            self._outbox.edit(table.place.channel, screen.hand_post.message_id, retired)
            screen.hand_post = None

    def _pointer_to_keypad(self, table: Table, key: str) -> Post:
        say, match = self.translator_at(table.place), table.match
        buttons = [] if match.over else [OPEN_KEYPAD.button(say, table.id, match.hand.number)]
        return Post(say(key, name=say.name(match.owner.name)), buttons)

    async def _post_score(self, news: News) -> None:
        say, match = self.translator_at(news.table.place), news.match
        key = "keypad.practised" if match.lives is None else "keypad.scored"
        text = say(key, name=say.name(match.owner.name), count=match.score)
        await _if_reachable(self._outbox.post(news.table.place.channel, Post(text), Priority.BACKGROUND))

    async def _tell_channel_of_daily(self, news: News) -> None:
        place = news.table.place
        say = self.translator_at(place)
        if text := daily.news(say, news):
            post = Post(text, [PLAY_DAILY.button(say)])
            await _if_reachable(
                self._outbox.post(place.channel, replace(post, brief=lambda: post), Priority.BACKGROUND)
            )

    def _is_quiet(self, table: Table) -> bool:
        channel = table.place.channel
        return self._outbox.is_quiet(channel) and len(self._seats.in_channel(channel)) <= _QUIET_GAMES

    def _layout(self, news: News, preface: str) -> Layout:
        place, say = news.table.place, self.translator_at(news.table.place)
        return Layout(
            say,
            news.table.id,
            news.match,
            narration.tell(say, news),
            preface,
            crowded=any(table is not news.table for table in self._seats.in_channel(place.channel)),
            pictures=self._servers[place.scope_id].pictures and self.permissions(place).attach_files,
            deaf=self.is_deaf(in_guild=place.in_guild),
        )

    def _in_background(self, rewrite: Callable[[], Awaitable[object]]) -> None:
        async def follow() -> None:
            await _if_reachable(rewrite())

        self._outbox.requests.spawn(follow())


async def _if_reachable(request: Awaitable[T]) -> T | None:
    with suppress(UnreachableError):
        return await request
    return None
