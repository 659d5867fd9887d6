"""Which of a table's news goes to a keypad, and how keypads follow what the channel is told."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

from bot.chat.buttons import OPEN_KEYPAD
from bot.chat.call import InteractionCall
from bot.chat.keypad.call import KeypadCall
from bot.chat.keypad.message import Keypads, OpenKeypad
from bot.chat.presenter import Asker, DiscordPresenter, is_remark
from bot.chat.wire.outbox import Priority
from bot.chat.wire.post import Post
from bot.hosting.table import News, Table, UnreachableError
from game.play.events import Hinted, Phase, Rejected, Stepped, Undone, scores
from game.reading.verdict import Kind

T = TypeVar("T")


class KeypadPresenter(DiscordPresenter):
    @cached_property
    def keypads(self) -> Keypads:
        return Keypads(self._outbox.requests.spawn)

    async def announce(self, news: News, asker: Asker | None = None, preface: str = "") -> float | None:
        rules = news.match.rules
        if rules.private:
            return await self._tell_privately(news, asker, preface)
        if rules.shared:
            return await self._tell_everyone(news, asker, preface)
        return await self._tell_owner(news, asker, preface)

    async def _tell_privately(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """A private hand is always a keypad. If nobody asked and that is out of reach, nobody can be told."""
        try:
            if isinstance(asker, InteractionCall):
                return await self.keypads.use(news.table, asker, in_place=asker.is_on_keypad).tell(news, preface)
            keypad = self.keypads.at(news.table).get(news.match.owner.id)
            return await _if_reachable(keypad.tell(news)) if keypad and not asker else None
        finally:
            await super().announce(news)

    async def _tell_owner(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """A player's own game goes on where they last made a move.

        Discord does not say when an ephemeral message is dismissed, so a hand that had no tap ends in the channel.
        """
        if isinstance(asker, KeypadCall):
            return await self._tell_on_keypad(self.keypads.use(news.table, asker, in_place=True), news, preface)
        keypad, event = self.keypads.at(news.table).get(news.match.owner.id), news.outcome.event
        if keypad is None or (isinstance(event, Rejected) and event.verdict.kind is Kind.CHATTER):
            return await super().announce(news, asker, preface)
        if keypad.is_in_use and not asker:
            return await self._tell_on_keypad(keypad, news, preface)
        keypad.is_in_use = False
        if is_remark(news):
            self._refresh_if_changed(keypad, news)
            if asker and asker.is_typed and not isinstance(event, Stepped | Undone) and not self._is_posted(news.table):
                # The open hand has been only on the keypad, which may have scrolled away.
                news.outcome = replace(news.outcome, phase=Phase.SHOWN_AGAIN)
                return await self._post(news, asker, preface)
            return await super().announce(news, asker, preface)
        posted_at = await super().announce(news, asker, preface)
        if news.outcome.phase is Phase.OVER:
            self._in_background(partial(keypad.end, news, keypad.say("keypad.ended")))
        else:
            self._in_background(partial(keypad.tell, news))
        return posted_at

    async def _tell_on_keypad(self, keypad: OpenKeypad, news: News, preface: str) -> float | None:
        """The channel hears only the score, unless the keypad is out of reach."""
        shown_at = await _if_reachable(keypad.tell(news, preface))
        if shown_at is None:
            keypad.is_in_use = False
            return await super().announce(news)
        if news.outcome.phase is Phase.NEW_HAND:
            self._retire_hand_post(news.table)
        elif news.outcome.phase is Phase.OVER:
            await self._post_score(news)
        return shown_at

    async def _tell_everyone(self, news: News, asker: Asker | None, preface: str) -> float | None:
        """A race or a hunt is played in the channel. Keypads follow it, so that none shows a hand sooner."""
        own = self.keypads.use(news.table, asker, in_place=True) if isinstance(asker, KeypadCall) else None
        shows_a_hand = news.outcome.phase is Phase.NEW_HAND
        if own and not shows_a_hand:
            await _if_reachable(own.tell(news, preface))
        if is_remark(news):
            self._refresh_after_remark(news, asker, own)
        posted_at = await (super().announce(news) if own else super().announce(news, asker, preface))
        if not is_remark(news):
            for keypad in self.keypads.at(news.table).values():
                if keypad is not own:
                    self._in_background(partial(keypad.tell, news))
        if own and shows_a_hand:
            await _if_reachable(own.tell(news, preface))
        return posted_at

    def _refresh_after_remark(self, news: News, asker: Asker | None, own: OpenKeypad | None) -> None:
        """Everyone's keypad lists a hunt's finds. Any other remark concerns only its asker's."""
        keypads = self.keypads.at(news.table)
        if scores(news.outcome.event):
            for keypad in keypads.values():
                if keypad is not own:
                    self._in_background(keypad.refresh)
        elif asker and asker.player.id in keypads and not own:
            self._refresh_if_changed(keypads[asker.player.id], news)

    def _refresh_if_changed(self, keypad: OpenKeypad, news: News) -> None:
        if isinstance(news.outcome.event, Hinted) or (keypad.is_behind and not news.match.over):
            self._in_background(keypad.refresh)

    def _is_posted(self, table: Table) -> bool:
        return table.match.over or self._screens[table].shows(table.match.hand)

    def _retire_hand_post(self, table: Table) -> None:
        """Take an old hand out of the post above a keypad. An edit counts against the channel, so do it once a game."""
        screen, say = self._screens[table], self.translator_at(table.place)
        if screen.has_retired_a_post or not (screen.post and screen.post.message_id) or screen.post.is_merged:
            return
        screen.has_retired_a_post = True
        text = say("keypad.retired", name=say.name(table.match.owner.name))
        button = OPEN_KEYPAD.button(say, table.id, table.match.hand.number)
        self._outbox.edit(table.place.channel, screen.post.message_id, Post(text, [button]))

    async def _post_score(self, news: News) -> None:
        say, match = self.translator_at(news.table.place), news.match
        key = "keypad.practised" if match.lives is None else "keypad.scored"
        text = say(key, name=say.name(match.owner.name), count=match.score)
        await _if_reachable(self._outbox.post(news.table.place.channel, Post(text), Priority.BACKGROUND))

    def _in_background(self, rewrite: Callable[[], Awaitable[object]]) -> None:
        async def follow() -> None:
            await _if_reachable(rewrite())

        self._outbox.requests.spawn(follow())


async def _if_reachable(request: Awaitable[T]) -> T | None:
    with suppress(UnreachableError):
        return await request
    return None
