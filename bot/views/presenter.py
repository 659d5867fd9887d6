"""Where a game's news goes.

News goes where the move was made, and news that nobody asked for goes to the channel. The other view follows, or is
retired. A private game stays on its keypad, and a race or a hunt is played in the channel, with keypads following.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

import discord

from bot.challenges.open_challenges import OpenChallenges
from bot.display import daily, narration
from bot.engine.active_game import ActiveGame, GameUpdate, UnreachableError
from bot.engine.registry import GameRegistry
from bot.place import Place
from bot.storage.servers import Servers
from bot.transport.base_client import BaseClient
from bot.transport.gateway import GatewayTracker
from bot.transport.outbox import Priority
from bot.transport.permissions import own_permissions
from bot.transport.post import Draft, OutgoingMessage, Receipt
from bot.transport.responder import Responder
from bot.views.buttons import OPEN_KEYPAD, PLAY_DAILY
from bot.views.channel_state import ChannelStates
from bot.views.keypad import Keypads, OpenKeypad
from bot.views.post_layout import Layout
from bot.views.remarks import is_remark, remark_on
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
    is_typed: bool
    player: Player
    responder: Responder  # only an interaction has one. Its reply can be ephemeral, and costs the channel nothing.

    async def send(
        self, content: Draft, *, ephemeral: bool = False, priority: Priority = Priority.REPLY
    ) -> Receipt: ...

    def react(self, emoji: str) -> bool: ...

    def charge_cooldown(self, cost: int = 1) -> None: ...


class DiscordPresenter:
    def __init__(
        self,
        client: BaseClient,
        servers: Servers,
        registry: GameRegistry,
        challenges: OpenChallenges,
        channel_states: ChannelStates,
        gateway: GatewayTracker,
    ) -> None:
        self._client = client
        self._outbox = client.outbox
        self._servers = servers
        self._registry = registry
        self._channel_states = channel_states
        self._gateway = gateway
        self.keypads = Keypads(client.outbox.requests.spawn, self.translator_at, challenges)

    def lacks_message_content(self, *, in_guild: bool) -> bool:
        """Whether ordinary messages are hidden from the bot, which they never are in a DM."""
        return in_guild and not self._client.intents.message_content

    def translator(self, scope_id: int, language: str, *, in_guild: bool) -> Translator:
        """The translator for a guild or a DM. The server's own choice of language beats the one given."""
        settings = self._servers[scope_id]
        prefix = settings.prefix
        if self.lacks_message_content(in_guild=in_guild) and self._client.user:
            prefix = f"@{self._client.user.name} "
        return Translator(settings.language or language, prefix, markdown=True)

    def translator_at(self, place: Place) -> Translator:
        return self.translator(place.scope_id, place.language, in_guild=place.in_guild)

    def permissions(self, place: Place) -> discord.Permissions:
        return own_permissions(self._client, place.scope_id, place.channel)

    async def announce(self, update: GameUpdate, asker: Asker | None = None, preface: str = "") -> float | None:
        """Tell the news, and give the moment at which it appeared. Raises UnreachableError."""
        rules = update.match.rules
        if rules.private or rules.discreet:
            return await self._tell_privately(update, asker, preface)
        if asker and not asker.is_typed and asker.is_on_keypad:
            keypad = self.keypads.use(update.game, asker.player.id, asker.responder, in_place=True)
            return await (self._tell_everyone if rules.shared else self._tell_keypad)(keypad, update, preface)
        shown_at = await self._tell_channel(update, asker, preface)
        self._let_keypads_follow(update)
        return shown_at

    def warn(self, game: ActiveGame, seconds: int) -> None:
        """Edit the hand's post and its keypads, since Discord's countdown may stand still on a phone."""
        for keypad in self.keypads.at(game):
            self._in_background(keypad.refresh)
        latest, deadline = self._channel_states[game].hand_post, game.clock.deadline
        if latest and deadline and self._is_quiet(game):
            warning = latest.layout.warning(deadline, seconds)
            self._outbox.edit(game.place.channel, latest.message_id, warning, within=_WARNING_SECONDS, text_only=True)

    async def catch_up(self, game: ActiveGame) -> bool:
        if game.match.rules.private:  # its moves are interactions, which no channel shows
            return await self._gateway.catch_up(game, can_read=False)
        may = self.permissions(game.place)
        if not may.send_messages:
            raise UnreachableError("the bot may no longer post there")
        return await self._gateway.catch_up(game, can_read=may.read_message_history)

    async def _tell_privately(self, update: GameUpdate, asker: Asker | None, preface: str) -> float | None:
        """If no interaction asked for it and the keypad is out of reach, nobody can be told."""
        game = update.game
        try:
            if asker and not asker.is_typed:
                keypad = self.keypads.use(game, asker.player.id, asker.responder, in_place=asker.is_on_keypad)
                return await keypad.tell(update, preface)
            if asker and (not is_remark(update) or remark_on(update, quiet=False).or_words):
                await _if_reachable(asker.send(self._pointer_to_keypad(game, "keypad.discreet")))
            keypads = self.keypads.at(game)
            return await _if_reachable(keypads[0].tell(update)) if keypads else None
        finally:
            if update.outcome.phase is Phase.OVER and update.match.rules.mode is Mode.DAILY:
                await self._tell_channel_of_daily(update)

    async def _tell_keypad(self, keypad: OpenKeypad, update: GameUpdate, preface: str) -> float | None:
        """The channel hears only the score of a player's own game, unless the keypad is out of reach."""
        shown_at = await _if_reachable(keypad.tell(update, preface))
        if shown_at is None:
            return await self._tell_channel(update, None, "")
        if update.outcome.phase in (Phase.NEW_HAND, Phase.OVER):
            self._retire_hand_post(update.game)
        if update.outcome.phase is Phase.OVER:
            await self._post_score(update)
        return shown_at

    async def _tell_everyone(self, own: OpenKeypad, update: GameUpdate, preface: str) -> float | None:
        """No keypad shows a race's next hand sooner than the channel does, not even the winner's own."""
        shows_a_hand = update.outcome.phase is Phase.NEW_HAND
        if not shows_a_hand:
            await _if_reachable(own.tell(update, preface))
        shown_at = await self._tell_channel(update, None, "")
        self._let_keypads_follow(update, besides=own)
        if shows_a_hand:
            await _if_reachable(own.tell(update, preface))
        return shown_at

    def _let_keypads_follow(self, update: GameUpdate, besides: OpenKeypad | None = None) -> None:
        """A remark redraws only the keypads that it changes: with a hunt's find, or their player's steps or hint."""
        event = update.outcome.event
        for keypad in self.keypads.at(update.game):
            if keypad is besides:
                continue
            if update.outcome.phase is Phase.OVER and not update.match.rules.shared:
                self._in_background(partial(keypad.end, update, keypad.tr("keypad.ended")))
            elif not is_remark(update):
                self._in_background(partial(keypad.tell, update))
            elif scores(event) or (keypad.is_behind and not update.match.over):
                self._in_background(keypad.refresh)

    async def _tell_channel(self, update: GameUpdate, asker: Asker | None, preface: str) -> float | None:
        """One message at most. A remark is for its asker alone where that is possible, unless it changes a result."""
        event = update.outcome.event
        if not is_remark(update) or scores(event) or (isinstance(event, Late) and event.ranks_it):
            return await self._post(update, asker, preface, Priority.GAME)
        if asker is None:
            return None
        if not asker.is_typed:
            return await self._reply_privately(update, asker, preface)
        quiet = self._is_quiet(update.game)
        remark = remark_on(update, quiet=quiet)
        if (remark.reaction and asker.react(remark.reaction)) or not remark.or_words:
            return None
        # Answers are never slowed down, but remarks on them must not crowd out others' games.
        if event and not isinstance(event, Hinted) and (isinstance(event, Repeated | Several) or not quiet):
            asker.charge_cooldown()
        return await self._post(update, asker, preface, Priority.REPLY if update.match.rules.shared else Priority.GAME)

    async def _reply_privately(self, update: GameUpdate, asker: Asker, preface: str) -> float:
        layout = self._layout(update, preface)
        is_asked_for = update.outcome.phase is Phase.SHOWN_AGAIN
        draft = partial(layout.hand, update) if is_asked_for else partial(layout.remark, update, ephemeral=True)
        return (await asker.send(draft, ephemeral=True)).shown_at

    async def _post(self, update: GameUpdate, asker: Asker | None, preface: str, priority: Priority) -> float:
        """A remark on a hand that has been only on a keypad brings that hand with it."""
        game, state, layout = update.game, self._channel_states[update.game], self._layout(update, preface)
        phase = update.outcome.phase
        if phase is Phase.SAME_HAND and (update.match.over or state.shows(update.match.hand)):
            return (await self._send(game, asker, partial(layout.remark, update), priority)).shown_at
        if state.hand_post and not is_remark(update):  # its warning, if that is still waiting, is no longer true
            self._outbox.cancel_edit(game.place.channel, state.hand_post.message_id)
        if phase is Phase.OVER:
            return (await self._send(game, asker, layout.ending(update), priority)).shown_at
        receipt = await self._send(game, asker, partial(layout.hand, update), priority)
        state.note_posted(layout, receipt)
        return receipt.shown_at

    async def _send(self, game: ActiveGame, asker: Asker | None, draft: Draft, priority: Priority) -> Receipt:
        if asker:
            return await asker.send(draft, priority=priority)
        return await self._outbox.post(game.place.channel, draft, priority)

    def _retire_hand_post(self, game: ActiveGame) -> None:
        """Take a finished hand out of the post above a keypad."""
        state = self._channel_states[game]
        if state.hand_post:
            retired = self._pointer_to_keypad(game, "keypad.retired")
            self._outbox.edit(game.place.channel, state.hand_post.message_id, retired)
            state.hand_post = None

    def _pointer_to_keypad(self, game: ActiveGame, key: str) -> OutgoingMessage:
        tr, match = self.translator_at(game.place), game.match
        buttons = [] if match.over else [OPEN_KEYPAD.button(tr, game.id)]
        return OutgoingMessage(tr(key, name=tr.name(match.owner.name)), buttons)

    async def _post_score(self, update: GameUpdate) -> None:
        tr, match = self.translator_at(update.game.place), update.match
        key = "keypad.practised" if match.lives is None else "keypad.scored"
        text = tr(key, name=tr.name(match.owner.name), count=match.score)
        await _if_reachable(self._outbox.post(update.game.place.channel, OutgoingMessage(text), Priority.BACKGROUND))

    async def _tell_channel_of_daily(self, update: GameUpdate) -> None:
        place = update.game.place
        tr = self.translator_at(place)
        if text := daily.announcement(tr, update):
            post = OutgoingMessage(text, [PLAY_DAILY.button(tr)])
            await _if_reachable(
                self._outbox.post(place.channel, replace(post, brief=lambda: post), Priority.BACKGROUND)
            )

    def _is_quiet(self, game: ActiveGame) -> bool:
        channel = game.place.channel
        return self._outbox.is_quiet(channel) and len(self._registry.in_channel(channel)) <= _QUIET_GAMES

    def _layout(self, update: GameUpdate, preface: str) -> Layout:
        place, tr = update.game.place, self.translator_at(update.game.place)
        return Layout(
            tr,
            update.game.id,
            update.match,
            narration.tell(tr, update),
            preface,
            crowded=any(game is not update.game for game in self._registry.in_channel(place.channel)),
            pictures=self._servers[place.scope_id].pictures and self.permissions(place).attach_files,
            lacks_message_content=self.lacks_message_content(in_guild=place.in_guild),
        )

    def _in_background(self, rewrite: Callable[[], Awaitable[object]]) -> None:
        async def follow() -> None:
            await _if_reachable(rewrite())

        self._outbox.requests.spawn(follow())


async def _if_reachable(request: Awaitable[T]) -> T | None:
    with suppress(UnreachableError):
        return await request
    return None
