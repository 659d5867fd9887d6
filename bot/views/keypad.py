"""The keypads that players are looking at, each with the interaction token through which it can be rewritten.

The steps and the selection that a keypad shows are in the match. Nothing here is stored: after a restart a keypad's
next tap brings it back, from its button's id.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.challenges.open_challenges import OpenChallenges
from bot.display import narration
from bot.engine.active_game import ActiveGame, GameUpdate, UnreachableError
from bot.place import Place
from bot.transport.clock import loop_time
from bot.transport.post import Draft, OutgoingMessage
from bot.transport.responder import TOKEN_SECONDS, Responder
from bot.views import keypad_text as keypads
from bot.views.keypad_layout import Drawing
from bot.views.keypad_text import Note
from bot.views.post_layout import ending_buttons
from bot.words import Translator
from game.expression import Expression
from game.play.events import Hinted, Late, Phase, Stepped, Undone, Verb
from game.play.keypad import keypad_of

_LONGEST_WAIT = 1  # seconds for which a rewrite waits for the one before it


@dataclass(slots=True)
class OpenKeypad:
    """One player's keypad message."""

    game: ActiveGame
    player: int
    tr: Translator
    responder: Responder
    spawn: Callable[..., object]
    challenges: OpenChallenges
    in_place: bool = True  # the responder's button is on the keypad; else its reply is the keypad
    used_at: float = 0  # by the loop's clock
    ending: OutgoingMessage | None = None  # kept, so that a double tap cannot wipe it out
    _note: Note = Note()  # noqa: RUF009 (it is immutable)
    _noted_at: object = None  # the `_progress` that the note belongs to
    _last_rewrite: asyncio.Event | None = None  # set when it has been answered
    _rewrites_sent: int = 0

    def note_miss(self, whole_sum: Expression) -> None:
        self._set_note(keypads.of_miss(self.tr, self.game.match, whole_sum))

    async def redraw(self, notice: str = "", confirming: Verb | None = None) -> None:
        """Show the open hand, or how the game ended. A notice lasts until the next tap. Raises UnreachableError."""
        if self.game.match.over:
            await self._show(self.ending or OutgoingMessage(self.tr("refusal.game_over")))
        else:
            await self._show(self._drawing(notice, confirming).post(self.game.clock.deadline))

    async def refresh(self) -> None:
        """Redraw unasked, if it can still be reached."""
        await until_shown(self.game)
        with suppress(UnreachableError):
            await self.redraw()

    async def tell(self, update: GameUpdate, preface: str = "") -> float:
        """Show what has happened, and give the moment at which it appeared. Raises UnreachableError."""
        event = update.outcome.event
        if update.match.over:
            return await self._tell_of_the_end(update, preface)
        if isinstance(event, Hinted | Stepped | Undone):  # these are drawn from the hand
            self._set_note(Note())
        elif not (isinstance(event, Late) and self._note.line):  # a late tap must not push out the verdict
            self._set_note(keypads.of_update(self.tr, update, preface))
        drawing = self._drawing()
        if update.written_deadline:  # the channel has been shown this hand, and its clock runs from then
            return await self._show(drawing.post(update.written_deadline))
        return await self._show(lambda at: drawing.post(update.write_deadline(at)))

    async def _tell_of_the_end(self, update: GameUpdate, preface: str) -> float:
        text = "\n".join(filter(None, [preface, narration.tell(self.tr, update)]))
        if update.outcome.phase is Phase.OVER:
            return await self.end(update, text)
        if self.ending and update.outcome.played:  # a latecomer to the last hand
            self.ending = replace(self.ending, text=f"{self.ending.text}\n{text}")
        return await self._show(self.ending or OutgoingMessage(text))

    async def end(self, update: GameUpdate, text: str) -> float:
        """Put this text in the place of the keys, for good. Raises UnreachableError."""
        self.ending = OutgoingMessage(text, ending_buttons(self.tr, update, on_keypad=True))
        return await self._show(self.ending)

    @property
    def is_behind(self) -> bool:
        """Whether its player has made or undone a step, or had a hint, since it was last drawn."""
        return self._noted_at != self._progress

    @property
    def _progress(self) -> object:
        """A note stays for as long as this is unchanged."""
        hand = self.game.match.hand
        return hand.number, hand.standing_steps(self.player), hand.hints, hand.hinted_from

    def _set_note(self, note: Note) -> None:
        self._note, self._noted_at = note, self._progress

    def _drawing(self, notice: str = "", confirming: Verb | None = None) -> Drawing:
        if self.is_behind:
            self._set_note(Note())
        tr, match, note = self.tr, self.game.match, Note(notice) if notice else self._note
        challenge = self.challenges.get(self.game.place.challenge)
        title = keypads.title(tr, challenge, self.player) if challenge else ""
        return Drawing(tr, self.game, match, self.player, keypad_of(match.hand, self.player), title, note, confirming)

    async def _show(self, draft: Draft) -> float:
        """Rewrites leave in order. One that is stuck does not hold up a tap, so it is drawn over when it lands."""
        responder, in_place = self.responder, self.in_place
        earlier, answered = self._last_rewrite, asyncio.Event()
        self._last_rewrite = answered
        if earlier and not earlier.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT):
                    await earlier.wait()
        self._rewrites_sent += 1
        number = self._rewrites_sent
        try:
            return await responder.show_privately(draft, in_place=in_place)
        finally:
            answered.set()
            if self._rewrites_sent > number:
                self.spawn(self.refresh())


class Keypads:
    def __init__(
        self, spawn: Callable[..., object], translator_at: Callable[[Place], Translator], challenges: OpenChallenges
    ) -> None:
        """`spawn` runs a coroutine in the background."""
        self._spawn = spawn
        self._translator_at = translator_at
        self._challenges = challenges
        self._games: OrderedDict[str, dict[int, OpenKeypad]] = OrderedDict()  # the least recently used first

    def at(self, game: ActiveGame) -> list[OpenKeypad]:
        return list(self._games.get(game.id, {}).values())

    def use(self, game: ActiveGame, player: int, responder: Responder, *, in_place: bool) -> OpenKeypad:
        """A player's keypad, from now on reached through this responder. A new message replaces the old one."""
        keypads, tr = self._games.setdefault(game.id, {}), self._translator_at(game.place)
        if player not in keypads:
            keypads[player] = OpenKeypad(game, player, tr, responder, self._spawn, self._challenges)
        keypad = keypads[player]
        if not in_place and keypad.responder is not responder:
            self._spawn(keypad.responder.dismiss())
        keypad.tr, keypad.responder, keypad.in_place, keypad.used_at = tr, responder, in_place, loop_time()
        self._games.move_to_end(game.id)
        self._drop_expired()
        return keypad

    def _drop_expired(self) -> None:
        expired = loop_time() - TOKEN_SECONDS
        while all(keypad.used_at < expired for keypad in next(iter(self._games.values())).values()):
            self._games.popitem(last=False)


async def until_shown(game: ActiveGame) -> None:
    """A new hand may still be waiting for its post, and nobody is to see it sooner than the channel does."""
    if game.match.hand.shown_at is None:
        async with game.turn:
            pass
