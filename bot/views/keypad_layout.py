"""How a keypad is laid out as a message.

A key never moves under a finger: the text always has the same lines, and a number that is spent leaves a blank key.
The last argument of a key's id is one of the keypad's own keys, or the name of a move.
"""

from dataclasses import dataclass

import discord

from bot.display import hands, narration, solutions
from bot.engine.active_game import ActiveGame
from bot.transport.post import Button, OutgoingMessage
from bot.views import keypad_text
from bot.views.buttons import DANGER, KEY, MOVES, PRIMARY, SECONDARY, offered_moves
from bot.views.keypad_text import Note
from bot.words import Translator
from game.play.coaching import advice_in_force
from game.play.events import Verb
from game.play.keypad import SIGNS, UNDO, keypad_of
from game.play.state import Match

TYPE, NO_SOLUTION, NEXT_HAND = "type", "none", "next"
SURE = "!"  # after a move's name, in the key that confirms it
_KEEP_PLAYING, _BLANK = "keep", "blank"  # like any key that means nothing, they only redraw
_NUMBERS_ROW, _MORE_NUMBERS_ROW, _SIGNS_ROW, _WORKING_ROW, _MOVES_ROW = range(5)
_KEYS_ACROSS = 4  # a fifth does not fit a phone


@dataclass
class Drawing:
    """A keypad at one moment."""

    tr: Translator
    game: ActiveGame
    match: Match
    player: int
    title: str  # of a challenge or a duel, which has no clock to show beside its target
    note: Note  # the latest event, or a notice
    question: Verb | None  # the move that its player is asked to confirm

    def __post_init__(self) -> None:
        self.keypad = keypad_of(self.match.hand, self.player)
        self._id_of = KEY.ids(self.game.id, self.match.hand.number, self.keypad.taps)
        self._advice = advice_in_force(self.match.hand, self.keypad.steps)

    def message(self, deadline: float | None) -> OutgoingMessage:
        tr, match = self.tr, self.match
        clock = tr("game.timeout") if match.is_waiting else hands.clock(tr, match, deadline, self.game.clock.warned)
        heading = [
            tr("keypad.cards", cards=hands.cards(match.hand)),
            hands.goal(tr, match, self.title or clock),
            *hands.standing(tr, match),
            keypad_text.finds(tr, match),
            tr("keypad.private") if match.rules.private and self.game.place.in_guild else "",
        ]
        line, small_print, large_print = keypad_text.solution(tr, match) if match.is_waiting else self._working()
        if self.question:
            line = keypad_text.question(tr, match, self.player, self.question)
        lines = [*filter(None, heading), "", line, small_print, large_print]
        buttons = [*self._number_keys(), *self._sign_keys(), *self._working_keys(), *self._move_keys()]
        return OutgoingMessage("\n".join(lines), buttons)

    def _working(self) -> tuple[str, str, str]:
        tr, match, note, hints_left = self.tr, self.match, self.note, ""
        if not note.line and (advice := self._advice) is not None:
            note, hints_left = keypad_text.of_advice(tr, match, advice), narration.hints_left(tr, match)
        before_any_step, *_ = *hands.notes(tr, match), tr("keypad.no_steps")
        steps = keypad_text.steps_so_far(tr, self.keypad.steps) or note.small_print or before_any_step
        line = note.line or keypad_text.prompt(tr, match, self.keypad)
        return line, keypad_text.small_print(steps, hints_left), keypad_text.step_begun(tr, self.keypad)

    def _number_keys(self) -> list[Button]:
        keypad, count, keys = self.keypad, len(self.match.hand.cards), []
        places = keypad.card_places
        for place in range(count):
            row = _MORE_NUMBERS_ROW if count > _KEYS_ACROSS and place > count // 2 else _NUMBERS_ROW
            if place in places:
                at = places.index(place)
                label = solutions.value(keypad.numbers[at].value)
                keys.append(self._key(row, label, str(at), _lit(at == keypad.selected)))
            else:
                keys.append(Button("·", self._id_of(f"{place}{_BLANK}"), row=row, disabled=True))
        return keys

    def _sign_keys(self) -> list[Button]:
        return [self._key(_SIGNS_ROW, solutions.SIGNS[sign], sign, _lit(sign == self.keypad.sign)) for sign in SIGNS]

    def _working_keys(self) -> list[Button]:
        """Lay out the row that also holds a question's answers and Next hand, where no tap on a move can land."""
        tr, advice = self.tr, self._advice
        if verb := self.question:
            return [
                self._key(_WORKING_ROW, tr("button.keep_playing"), _KEEP_PLAYING, PRIMARY),
                self._key(_WORKING_ROW, tr(f"button.sure_{verb}"), verb + SURE, DANGER),
            ]
        keys = [
            self._key(_WORKING_ROW, tr("button.undo"), UNDO, _lit(bool(advice and advice.take_back))),
            self._key(_WORKING_ROW, tr("button.type"), TYPE),
        ]
        if self.match.is_waiting:  # a second tap on it must not land on No solution, which can cost a life
            at = 0 if self.match.rules.deck.classic else len(keys)
            keys.insert(at, self._key(_WORKING_ROW, tr("button.next"), NEXT_HAND, PRIMARY))
        elif self.match.rules.deck.classic:
            keys.append(self._key(_WORKING_ROW, tr("button.none"), NO_SOLUTION))
        return keys

    def _move_keys(self) -> list[Button]:
        is_owner = self.player == self.match.owner.id
        moves = [verb for verb in offered_moves(self.match.rules) if is_owner or verb is not Verb.STOP]
        return [self._key(_MOVES_ROW, self.tr(MOVES[verb].label), verb) for verb in moves]

    def _key(self, row: int, label: str, key: str, style: discord.ButtonStyle = SECONDARY) -> Button:
        is_idle = self.match.is_waiting and key not in (NEXT_HAND, _KEEP_PLAYING, Verb.STOP, Verb.STOP + SURE)
        return Button(label, self._id_of(key), SECONDARY if is_idle else style, row, disabled=is_idle)


def _lit(is_lit: bool) -> discord.ButtonStyle:
    return PRIMARY if is_lit else SECONDARY
