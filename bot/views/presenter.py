"""Decides where each update of a game is shown: in its channel, or on a keypad.

An update goes where its move was made, and one that nobody asked for goes where the last move was. The other view
follows, or is retired. A private game stays on its keypad, and a race or a hunt is played in the channel.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

import discord

from bot.challenges.open_challenges import OpenChallenges
from bot.display import hands, narration
from bot.engine.active_game import ActiveGame, GameUpdate, UnreachableError
from bot.engine.registry import GameRegistry
from bot.place import Place
from bot.storage import Store
from bot.storage.database import StorageError
from bot.text import quotable
from bot.transport.base_client import BaseClient
from bot.transport.gateway import GatewayTracker
from bot.transport.post import Draft, OutgoingMessage, Receipt, written
from bot.transport.requests import Priority
from bot.transport.responder import Responder
from bot.views.buttons import OPEN_KEYPAD
from bot.views.channel_state import ChannelStates
from bot.views.keypad import Keypads, OpenKeypad, Redraw
from bot.views.post_layout import Layout, ending_buttons
from bot.words import Translator
from game.play.events import Event, Hinted, Late, Missed, Phase, Rejected, Stepped, Undone, scores
from game.play.rules import Mode
from game.play.state import Player

_QUIET_GAMES = 3  # with more than this in a channel, even a spare post is in someone's way
_WARNING_SECONDS = 5  # a warning that cannot leave this soon is too late to be of use
_LONGEST_QUOTE = 200


class Asker(Protocol):
    """The `Context` of whoever caused an update."""

    is_on_keypad: bool
    is_key: bool
    is_typed: bool
    player: Player
    responder: Responder  # only an interaction has one
    submitted: str

    @property
    def tr(self) -> Translator: ...

    async def send(self, content: Draft, *, ephemeral: bool = ..., priority: Priority = ...) -> Receipt: ...

    def react(self, emoji: str) -> bool: ...

    def charge_cooldown(self, cost: int = 1) -> None: ...


class DiscordPresenter:
    def __init__(
        self,
        client: BaseClient,
        store: Store,
        registry: GameRegistry,
        challenges: OpenChallenges,
        channel_states: ChannelStates,
        gateway: GatewayTracker,
    ) -> None:
        self._client = client
        self._outbox = client.outbox
        self._servers = store.servers
        self._hands = store.hands
        self._registry = registry
        self._channel_states = channel_states
        self._gateway = gateway
        self._keypads = Keypads(client.outbox.requests, challenges)
        # What writes the result of a daily or a challenge. Their cogs add these.
        self.private_results: dict[Mode, Callable[[Translator, GameUpdate], Awaitable[OutgoingMessage]]] = {}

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
        return self._client.own_permissions(place.scope_id, place.channel)

    def keypad_of(self, game: ActiveGame, asker: Asker) -> OpenKeypad:
        """Return the asker's keypad, reached through their interaction. Unless that is a key, it is a new message."""
        return self._keypads.use(game, asker.player.id, asker.tr, asker.responder, in_place=asker.is_key)

    async def announce(self, update: GameUpdate, asker: Asker | None = None) -> float | None:
        """Show an update, and return the moment at which it appeared. Raises UnreachableError."""
        match, keypads = update.match, self._keypads.at(update.game)
        if match.rules.private or match.rules.is_private_review:
            return await self._tell_privately(update, asker)
        keypad = keypads[0] if asker is None and match.on_keypad and keypads else None
        wants_keypad = match.on_keypad or update.outcome.phase is Phase.SHOWN_AGAIN
        if asker and not asker.is_typed and (asker.is_on_keypad or wants_keypad):
            keypad = self.keypad_of(update.game, asker)
        if keypad and not match.rules.shared:
            return await self._tell_own_keypad(keypad, update, asker)
        # No keypad shows a race's next hand sooner than the channel does, and no redraw holds the race up.
        shown_at = await self._tell_channel(update, None if keypad else asker)
        if keypad:
            self._tell_keypad(keypad, update, await self._preface(keypad.tr, update, asker, can_type=False))
        self._let_keypads_follow(update, besides=keypad)
        return shown_at

    def warn(self, game: ActiveGame, seconds: int) -> None:
        """Put a warning on a game's keypads and its newest message, as Discord's countdown may stand still."""
        for keypad in self._keypads.at(game):
            keypad.redraw()
        state, deadline = self._channel_states[game], game.clock.deadline
        edit = partial(self._outbox.edit, game.place.channel, within=_WARNING_SECONDS, text_only=True)
        if state.remark and not game.match.on_keypad:  # a longer message under a keypad would move its keys
            message, message_id, responder = state.remark
            line = hands.clock(self.translator_at(game.place), game.match, deadline, seconds)
            warning = replace(message, text=f"{message.text}\n{line}")
            if responder:
                self._outbox.requests.spawn(_try_to_rewrite(responder, warning))
            elif self._is_quiet(game):
                edit(message_id, warning)
        elif state.hand_post and deadline and self._is_quiet(game):
            edit(state.hand_post.message_id, state.hand_post.layout.warning(deadline, seconds))

    async def catch_up(self, game: ActiveGame) -> bool:
        if game.match.rules.private:  # its moves are interactions, which no channel shows
            return await self._gateway.catch_up(game, can_read=False)
        may = self.permissions(game.place)
        if not may.send_messages:
            raise UnreachableError("the bot may no longer post there")
        return await self._gateway.catch_up(game, can_read=may.read_message_history)

    async def _tell_privately(self, update: GameUpdate, asker: Asker | None) -> float | None:
        """Show an update on its player's keypad, and nowhere if that is out of reach."""
        game, event = update.game, update.outcome.event
        is_pressed = asker is not None and not asker.is_typed
        keypad = self.keypad_of(game, asker) if asker and is_pressed else next(iter(self._keypads.at(game)), None)
        tr, result = keypad.tr if keypad else self.translator_at(game.place), None
        if update.outcome.phase is Phase.OVER and update.match.rules.private:
            result = OutgoingMessage("")
            with suppress(StorageError):  # the result is safe, and its ending must be shown even so
                result = await self.private_results[update.match.rules.mode](tr, update)
        if asker and asker.is_typed and not (isinstance(event, Rejected) and event.verdict.cause is None):
            with suppress(UnreachableError):
                await asker.send(self._pointer_to_keypad(game, "keypad.private_review"))
        if keypad is None:
            return None
        preface = await self._preface(tr, update, asker, can_type=False)
        shown_at = await self._tell_keypad(keypad, update, preface, result)
        if shown_at is None and is_pressed:
            raise UnreachableError("the keypad could not be drawn")
        return shown_at

    async def _tell_own_keypad(self, keypad: OpenKeypad, update: GameUpdate, asker: Asker | None) -> float | None:
        """Show an update of a lone player's game. The channel gets only its score, unless the keypad is unreachable."""
        game, match, phase = update.game, update.match, update.outcome.phase
        preface = await self._preface(keypad.tr, update, asker, can_type=False)
        shown_at = await self._tell_keypad(keypad, update, preface)
        if shown_at is None:
            return await self._tell_channel(update, None)
        state = self._channel_states[game]
        if state.hand_post and phase in (Phase.NEW_HAND, Phase.WAITING, Phase.OVER):
            retired = self._pointer_to_keypad(game, "keypad.retired")
            self._outbox.edit(game.place.channel, state.hand_post.message_id, retired)
            state.hand_post = None
        if phase is Phase.OVER:
            tr, key = self.translator_at(game.place), "keypad.practised" if match.lives is None else "keypad.scored"
            score = OutgoingMessage(tr(key, name=tr.name(match.owner.name), count=match.score))
            with suppress(UnreachableError):
                await self._outbox.post(game.place.channel, score, Priority.BACKGROUND)
        return shown_at

    def _tell_keypad(
        self, keypad: OpenKeypad, update: GameUpdate, preface: str = "", result: OutgoingMessage | None = None
    ) -> Redraw:
        """Give a keypad an update or, if the game is over, its ending. `result` is that of a private game."""
        if not update.match.over:
            return keypad.tell(update, preface)
        text = "\n".join(filter(None, [preface, narration.tell(keypad.tr, update), result.text if result else ""]))
        if update.outcome.phase is Phase.OVER:
            buttons = result.buttons if result else ending_buttons(keypad.tr, update, on_keypad=True)
            return keypad.end(OutgoingMessage(text, buttons))
        return keypad.add_to_ending(text) if update.outcome.played else keypad.redraw()  # a late answer

    def _let_keypads_follow(self, update: GameUpdate, besides: OpenKeypad | None) -> None:
        """Redraw the keypads that an update changes. A remark changes only its player's, unless it is a hunt's find."""
        for keypad in self._keypads.at(update.game):
            if keypad is besides:
                continue
            if update.outcome.phase is Phase.OVER and not update.match.rules.shared:
                keypad.end(
                    OutgoingMessage(keypad.tr("keypad.ended"), ending_buttons(keypad.tr, update, on_keypad=True))
                )
            elif not update.is_remark:
                self._tell_keypad(keypad, update)
            elif scores(update.outcome.event) or (keypad.is_behind and not update.match.over):
                keypad.redraw()

    async def _tell_channel(self, update: GameUpdate, asker: Asker | None) -> float | None:
        """Send one message at most. A remark gets words for someone who plays alone, and a reaction in company."""
        event, rules = update.outcome.event, update.match.rules
        if update.outcome.phase is Phase.WAITING and event is None:  # it was waiting before an interruption too
            return None
        if not update.is_remark or _changes_a_result(event):
            return await self._post(update, asker, Priority.GAME)
        if asker is None:
            return None
        if not asker.is_typed:
            layout = await self._layout(asker.tr, update, asker)
            return await self._remark(update, asker, partial(layout.remark, update, ephemeral=True), Priority.REPLY)
        has_been_told = isinstance(event, Rejected | Late) and event.quiet
        if rules.shared or has_been_told or not self._is_quiet(update.game):
            reaction = _reaction_to(event)
            if reaction == "" or (reaction and asker.react(reaction)) or has_been_told or isinstance(event, Stepped):
                return None
            if event and not isinstance(event, Hinted):
                asker.charge_cooldown()  # answers are never slowed down, but remarks must not crowd out others' games
        return await self._post(update, asker, Priority.REPLY if rules.shared else Priority.GAME)

    async def _post(self, update: GameUpdate, asker: Asker | None, priority: Priority) -> float:
        """Post an update in the channel. A remark on a hand that has been only on a keypad brings that hand too."""
        game, state, phase = update.game, self._channel_states[update.game], update.outcome.phase
        layout = await self._layout(self.translator_at(game.place), update, asker)
        if phase is Phase.SAME_HAND and (update.match.over or state.shows(update.match.hand)):
            return await self._remark(update, asker, partial(layout.remark, update), priority)
        if not update.is_remark:  # a warning that is still waiting is no longer true
            for earlier in (state.hand_post, state.remark):
                self._outbox.cancel_edit(game.place.channel, earlier.message_id if earlier else 0)
        if phase in (Phase.OVER, Phase.WAITING):
            message = layout.ending(update) if phase is Phase.OVER else layout.waiting()
            return (await self._send(game, asker, message, priority)).shown_at
        receipt = await self._send(game, asker, partial(layout.hand, update), priority)
        state.note_posted(layout, receipt)
        return receipt.shown_at

    async def _remark(self, update: GameUpdate, asker: Asker | None, draft: Draft, priority: Priority) -> float:
        """Send a remark, to its asker alone if it changes no result, and keep it for the time warning."""
        drafts: list[OutgoingMessage] = []

        def write(at: float) -> OutgoingMessage:
            drafts.append(written(draft, at))
            return drafts[-1]

        state, event = self._channel_states[update.game], update.outcome.event
        if asker and not asker.is_typed and not _changes_a_result(event):
            receipt = await asker.send(write, ephemeral=True)
            if not update.match.rules.shared:
                state.note_remark(drafts[-1], receipt, asker.responder)
        else:
            receipt = await self._send(update.game, asker, write, priority)
            state.note_remark(drafts[-1], receipt)
        return receipt.shown_at

    async def _send(self, game: ActiveGame, asker: Asker | None, draft: Draft, priority: Priority) -> Receipt:
        if asker:
            return await asker.send(draft, priority=priority)
        return await self._outbox.post(game.place.channel, draft, priority)

    def _pointer_to_keypad(self, game: ActiveGame, key: str) -> OutgoingMessage:
        tr, match = self.translator_at(game.place), game.match
        buttons = [] if match.over else [OPEN_KEYPAD.button(tr, game.id)]
        return OutgoingMessage(tr(key, name=tr.name(match.owner.name)), buttons)

    def _is_quiet(self, game: ActiveGame) -> bool:
        channel = game.place.channel
        return self._outbox.is_quiet(channel) and len(self._registry.in_channel(channel)) <= _QUIET_GAMES

    async def _layout(self, tr: Translator, update: GameUpdate, asker: Asker | None) -> Layout:
        place = update.game.place
        lacks_message_content = self.lacks_message_content(in_guild=place.in_guild)
        return Layout(
            tr,
            update.game.id,
            update.match,
            narration.tell(tr, update),
            await self._preface(tr, update, asker, can_type=not lacks_message_content),
            crowded=any(game is not update.game for game in self._registry.in_channel(place.channel)),
            pictures=self._servers[place.scope_id].pictures and self.permissions(place).attach_files,
            lacks_message_content=lacks_message_content,
        )

    async def _preface(self, tr: Translator, update: GameUpdate, asker: Asker | None, *, can_type: bool) -> str:
        """Write the line before an update: a newcomer's rules, or a modal's wrong answer, which nobody else shows."""
        outcome = update.outcome
        if asker and asker.submitted and isinstance(outcome.event, Rejected | Missed):
            return tr("game.quoted", text=quotable(asker.submitted, _LONGEST_QUOTE))
        if asker and outcome.phase is Phase.NEW_HAND and outcome.event is None:
            with suppress(StorageError):  # the game is open, and must be shown even so
                if await self._hands.is_newcomer(asker.player.id):
                    return tr("game.rules" if can_type else "game.rules_only")
        return ""


def _changes_a_result(event: Event | None) -> bool:
    return scores(event) or (isinstance(event, Late) and event.ranks_it)


def _reaction_to(event: Event | None) -> str | None:
    """Return the reaction that can stand for a remark. It is empty for talk, and None if only words will do."""
    match event:
        case Rejected(verdict=verdict):
            return "❌" if verdict.costs_life else "🤔" if verdict.cause else ""
        case Stepped():
            return "👍"
        case Undone():
            return "↩️"
        case Late():
            return "⌛"
    return None


async def _try_to_rewrite(responder: Responder, message: OutgoingMessage) -> None:
    with suppress(UnreachableError):
        await responder.show_privately(message, in_place=False)
