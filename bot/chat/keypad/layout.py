"""How a keypad is laid out as a message.

The last argument of a key's id is one of the keypad's own keys, or the name of a move.
While a step is being chosen the text keeps its number of lines, so that the keys stay where they are.
"""

from dataclasses import dataclass

import discord

from bot.chat.buttons import KEY, MOVES, offered_moves
from bot.chat.clicks import DANGER, PRIMARY, SECONDARY
from bot.chat.layout import deadline_note
from bot.chat.wire.post import Button, Post
from bot.display import narration, solutions
from bot.hosting.table import Table
from bot.words import Translator
from game.expression import Expression
from game.play.coaching import advice_in_force
from game.play.events import Verb
from game.play.keypad import SIGNS, UNDO, Keypad
from game.play.state import Match

TYPE, NO_SOLUTION = "type", "none"
SURE = "!"  # after a move's name, in the key that confirms it
_KEEP_PLAYING = "keep"  # like any key that means nothing, it only redraws
_NUMBERS_ROW, _SIGNS_ROW, _WORKING_ROW, _MOVES_ROW = range(4)


@dataclass(frozen=True, slots=True)
class Drawing:
    """A keypad at one moment."""

    say: Translator
    table: Table
    match: Match
    player: int
    keypad: Keypad
    told: str  # the latest news, above the hand
    miss: Expression | None  # a sum of every card that is not the target
    notice: str = ""  # takes the place of the line above the keys
    confirming: Verb | None = None  # the move that the notice asks about

    def post(self, deadline: float | None) -> Post:
        say, match = self.say, self.match
        lines = [
            self.told,
            say("game.hand", cards=narration.cards(match.hand)),
            narration.status(say, match) + deadline_note(say, match.rules, deadline),
        ]
        if not self.keypad.steps:
            lines += [*narration.basics(say, match), *narration.notes(say, match)]
        lines += [*narration.finds(say, match), *narration.hints(say, match, self.player)]
        if match.rules.private and self.table.place.in_guild:
            lines.append(say("keypad.private"))
        lines += [say.code(solutions.equation(step)) for step in self.keypad.steps]
        if self.miss:
            lines.append(say("keypad.misses", step=solutions.equation(self.miss), target=match.hand.target))
        lines.append(self.notice or self._prompt())
        buttons = [*self._sum_keys(), *self._working_keys(), *self._move_keys()]
        return Post("\n".join(filter(None, lines)), buttons)

    def _prompt(self) -> str:
        say, keypad = self.say, self.keypad
        if keypad.selected is None:
            return say("keypad.begin")
        value = keypad.numbers[keypad.selected].value
        if keypad.sign:
            return say("keypad.next_number", begun=f"{solutions.operand(value)} {solutions.SIGNS[keypad.sign]}")
        if keypad.steps and value == self.match.hand.target:
            return say("keypad.cards_left", begun=value)
        return say("keypad.next_sign", begun=value)

    def _sum_keys(self) -> list[Button]:
        keypad = self.keypad
        numbers = [
            self._key(_NUMBERS_ROW, str(part.value), str(place), _lit(place == keypad.selected))
            for place, part in enumerate(keypad.numbers)
        ]
        signs = [self._key(_SIGNS_ROW, solutions.SIGNS[sign], sign, _lit(sign == keypad.sign)) for sign in SIGNS]
        return numbers + signs

    def _working_keys(self) -> list[Button]:
        """A question is answered in this row, where the second half of a double tap on its move cannot land."""
        say = self.say
        if verb := self.confirming:
            return [
                self._key(_WORKING_ROW, say("button.keep_playing"), _KEEP_PLAYING, PRIMARY),
                self._key(_WORKING_ROW, say(f"button.sure_{verb}"), verb + SURE, DANGER),
            ]
        advice = advice_in_force(self.match.hand, self.keypad.steps)
        keys = [
            self._key(_WORKING_ROW, say("button.undo"), UNDO, _lit(bool(advice and advice.take_back))),
            self._key(_WORKING_ROW, say("button.type"), TYPE),
        ]
        if self.match.rules.deck.classic:
            keys.append(self._key(_WORKING_ROW, say("button.none"), NO_SOLUTION))
        return keys

    def _move_keys(self) -> list[Button]:
        is_owner = self.player == self.match.owner.id
        moves = [verb for verb in offered_moves(self.match.rules) if is_owner or verb is not Verb.STOP]
        return [self._key(_MOVES_ROW, self.say(MOVES[verb].label), verb) for verb in moves]

    def _key(self, row: int, label: str, key: str, style: discord.ButtonStyle = SECONDARY) -> Button:
        return Button(label, KEY.id(self.table.id, self.match.hand.number, self.keypad.taps, key), style, row)


def _lit(is_lit: bool) -> discord.ButtonStyle:
    return PRIMARY if is_lit else SECONDARY
