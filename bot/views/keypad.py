"""The keypads that players are looking at, each with the interaction through which it can be rewritten.

A keypad is a drawing of its player's state. One redraw is in flight at a time, and the next is drawn as it leaves, so
a keypad never goes back and always comes to rest. Nothing here is stored: after a restart, the next tap brings it back.
"""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field, replace

from bot.challenges.open_challenges import OpenChallenges
from bot.engine.active_game import ActiveGame, GameUpdate, UnreachableError
from bot.transport.clock import loop_time
from bot.transport.post import Draft, OutgoingMessage
from bot.transport.requests import Requests
from bot.transport.responder import TOKEN_SECONDS, Responder
from bot.views import keypad_text
from bot.views.keypad_layout import Drawing
from bot.views.keypad_text import Note
from bot.words import Translator
from game.expression import Expression
from game.play.events import Hinted, Late, Stepped, Undone, Verb

Redraw = asyncio.Future[float | None]  # gives the moment at which it appeared, or None. It need not be awaited.


@dataclass(slots=True)
class OpenKeypad:
    """One player's keypad message."""

    game: ActiveGame
    player: int
    requests: Requests
    challenges: OpenChallenges
    tr: Translator
    responder: Responder
    in_place: bool = True  # the responder's button is on the keypad; else its reply is the keypad
    used_at: float = 0  # by the loop's clock
    # Both last until the player's next press.
    notice: str = ""
    question: Verb | None = None  # the move that they are asked to confirm
    _ending: OutgoingMessage | None = None
    _note: Note = Note()  # noqa: RUF009 (it is immutable)
    _noted_at: object = None  # the `_progress` that the note belongs to
    _update: GameUpdate | None = None  # the latest that it was told of
    _in_flight: asyncio.Lock = field(default_factory=asyncio.Lock)
    _queued: asyncio.Task[float | None] | None = None

    def take_over(self, tr: Translator, responder: Responder, *, in_place: bool) -> None:
        """Reach the keypad through a new interaction from now on."""
        if responder is not self.responder:
            if not in_place:
                self.requests.spawn(self.responder.dismiss())
            elif self._queued:  # the new one will carry its redraw
                self.requests.spawn(self.responder.ignore())
            self.notice, self.question = "", None
        self.tr, self.responder, self.in_place, self.used_at = tr, responder, in_place, loop_time()

    def redraw(self) -> Redraw:
        self.responder.has_replied = True
        if self._queued is None:
            self._queued = self.requests.spawn(self._draw_in_turn())
        return asyncio.shield(self._queued)

    def tell(self, update: GameUpdate, preface: str = "") -> Redraw:
        """Redraw, with a line on what has happened."""
        event = update.outcome.event
        if isinstance(event, Hinted | Stepped | Undone):  # these are drawn from the hand
            self._set_note(Note())
        elif not (isinstance(event, Late) and self._note.line):  # a late tap must not push out the verdict
            self._set_note(keypad_text.of_update(self.tr, update, preface))
        self._update, self.notice = update, ""
        return self.redraw()

    def end(self, ending: OutgoingMessage) -> Redraw:
        """Put a message in the place of the keys, for good."""
        self._ending = ending
        return self.redraw()

    def add_to_ending(self, text: str) -> Redraw:
        ending = self._ending
        return self.end(replace(ending, text=f"{ending.text}\n{text}") if ending else OutgoingMessage(text))

    def note_miss(self, whole_sum: Expression) -> None:
        self._set_note(keypad_text.of_miss(self.tr, self.game.match, whole_sum))

    @property
    def is_behind(self) -> bool:
        """Whether its player has made or undone a step, or had a hint, since it was last drawn."""
        return self._noted_at != self._progress

    @property
    def _progress(self) -> object:
        """The player's hand, steps and hints. A note stays on the keypad for as long as these are unchanged."""
        hand = self.game.match.hand
        return hand.number, hand.standing_steps(self.player), hand.hints, hand.hinted_from

    def _set_note(self, note: Note) -> None:
        self._note, self._noted_at = note, self._progress

    async def _draw_in_turn(self) -> float | None:
        async with self._in_flight:
            self._queued = None
            try:
                if draft := self._draft():
                    return await self.responder.show_privately(draft, in_place=self.in_place)
                await self.responder.ignore()
            except UnreachableError:
                pass
            return None

    def _draft(self) -> Draft | None:
        """Draw the present state. None while a new hand waits for its post, since nobody may see it sooner."""
        tr, game, match = self.tr, self.game, self.game.match
        if match.over:
            return self._ending or OutgoingMessage(tr("refusal.game_over"))
        update = self._update if self._update and self._update.match.hand.number == match.hand.number else None
        if match.hand.shown_at is None and update is None:
            return None
        if self.is_behind:
            self._set_note(Note())
        challenge = self.challenges.get(game.place.challenge)
        title = keypad_text.title(tr, challenge, self.player) if challenge else ""
        note = Note(self.notice) if self.notice else self._note
        drawing = Drawing(tr, game, match, self.player, title, note, self.question)
        if update and update.written_deadline is None:  # this is the first message to show it
            return lambda at: drawing.message(update.write_deadline(at))
        return drawing.message(game.clock.deadline or (update.written_deadline if update else None))


class Keypads:
    def __init__(self, requests: Requests, challenges: OpenChallenges) -> None:
        self._requests = requests
        self._challenges = challenges
        self._games: OrderedDict[str, dict[int, OpenKeypad]] = OrderedDict()  # the least recently used first

    def at(self, game: ActiveGame) -> list[OpenKeypad]:
        return list(self._games.get(game.id, {}).values())

    def use(self, game: ActiveGame, player: int, tr: Translator, responder: Responder, *, in_place: bool) -> OpenKeypad:
        """Return a player's keypad, from now on reached through this responder. A new message replaces the old one."""
        keypads = self._games.setdefault(game.id, {})
        if player not in keypads:
            keypads[player] = OpenKeypad(game, player, self._requests, self._challenges, tr, responder)
        keypads[player].take_over(tr, responder, in_place=in_place)
        self._games.move_to_end(game.id)
        expired = loop_time() - TOKEN_SECONDS
        while all(keypad.used_at < expired for keypad in next(iter(self._games.values())).values()):
            self._games.popitem(last=False)
        return keypads[player]
