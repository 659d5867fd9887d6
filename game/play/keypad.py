"""Building an answer by tapping: a number, a sign and another number become their result.

A key is one character: a number's place in its row, a sign, or UNDO. `Keypad.taps` is a short run of keys that
leads to the same state. Button ids hold it, so what each key means is a stored format.
"""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from game.expression import Expression, join, negate, number
from game.play.state import Hand, Match, Player
from game.refusal import RefusalError
from game.working import Steps, is_step

PLACES = ("0", "1", "2", "3", "4")
SIGNS = ("+", "-", "*", "/")
UNDO = "u"
_NEGATE = "n"  # no button has it, but a typed step such as `-3+8` needs it


class Keypad(NamedTuple):
    numbers: tuple[Expression, ...]  # those that are left
    origins: tuple[str, ...] = ()  # how each was made from the cards' places, which tells equal numbers apart
    selected: int | None = None
    sign: str = ""
    steps: Steps = ()
    step_taps: str = ""
    before: "Keypad | None" = None  # as it was before the last step
    unnegated: "Keypad | None" = None  # as it was before a card was negated for the next step

    @property
    def taps(self) -> str:
        return self.step_taps + ("" if self.selected is None else f"{self.selected}{self.sign}")

    @property
    def card_places(self) -> list[int]:
        """For each number, the place of the card that stood where it does: the last card in its origin."""
        return [int(origin.rstrip(")")[-1]) for origin in self.origins]

    @property
    def result(self) -> Expression | None:
        """The whole sum, once every card is in it."""
        return self.numbers[0] if len(self.numbers) == 1 else None

    @property
    def unfinished(self) -> "Keypad":
        """This keypad or, once every card is in the sum, the one before its last step."""
        return self.before if self.result and self.before else self

    def tap(self, key: str) -> "Keypad":
        """Return the keypad after a key. One that means nothing just now changes nothing. Raises ZeroDivisionError."""
        if key == UNDO:
            return self._undo()
        if key in SIGNS:
            return self if self.selected is None or self.result else self._replace(sign=key)
        if key == _NEGATE:
            return self if self.selected is None else self._negate(self.selected)
        if key not in map(str, range(len(self.numbers))) or int(key) == self.selected:
            return self
        if self.selected is None or not self.sign:
            return self._replace(selected=int(key))
        return self._step(self.selected, int(key))

    def tap_as_drawn(self, drawn: "Keypad", key: str) -> "Keypad":
        """Tap a key of an older drawing, as a quick player does. Raises ZeroDivisionError.

        A number's key means the very number that it showed, wherever that is now, and nothing once that is used.
        Undo takes back nothing twice.
        """
        if key == UNDO and len(self.taps) < len(drawn.taps):
            return self
        if drawn.numbers == self.numbers or key not in map(str, range(len(drawn.numbers))):
            return self.tap(key)
        origin = drawn.origins[int(key)]
        return self.tap(str(self.origins.index(origin))) if origin in self.origins else self

    def showing(self, steps: Steps) -> "Keypad":
        """The keypad after just these steps. What they leave as it was, such as a selection, stays in its place."""
        keypad = self
        while keypad.before and keypad.steps != steps[: len(keypad.steps)]:
            keypad = keypad.before
        for step in steps[len(keypad.steps) :]:
            left, right = step.operands
            for negated in (operand for operand in step.operands if operand.sign and not is_step(operand)):
                keypad = keypad._replace(selected=keypad._place_of(negated.operands[1])).tap(_NEGATE)
            if left.text:
                first = keypad._place_of(left)
                keypad = keypad._replace(selected=first, sign=step.sign).tap(str(keypad._place_of(right, first)))
            else:
                keypad = keypad._replace(selected=keypad._place_of(right)).tap(_NEGATE)
        return keypad

    def _place_of(self, part: Expression, besides: int | None = None) -> int | None:
        return next((place for place, each in enumerate(self.numbers) if each == part and place != besides), None)

    def _negate(self, place: int) -> "Keypad":
        step = negate(self.numbers[place])
        negated = self._replace(
            numbers=(*self.numbers[:place], step, *self.numbers[place + 1 :]),
            sign="",
            step_taps=f"{self.step_taps}{place}{_NEGATE}",
        )
        if is_step(step):
            return negated._replace(steps=(*self.steps, step), before=self._to_go_back_to, unnegated=None)
        return negated._replace(unnegated=self._to_go_back_to)

    @property
    def _to_go_back_to(self) -> "Keypad":
        """What undoing the next step will bring back."""
        return self.unnegated or self._replace(sign="")

    def _step(self, first: int, second: int) -> "Keypad":
        """Join two numbers. The result takes the place of the second, which is under the player's finger."""
        step = join(self.numbers[first], self.sign, self.numbers[second])
        numbers, origins = list(self.numbers), list(self.origins)
        numbers[second], origins[second] = step, f"({origins[first]}{self.sign}{origins[second]})"
        del numbers[first], origins[first]
        return Keypad(
            numbers=tuple(numbers),
            origins=tuple(origins),
            selected=second - 1 if first < second else second,
            steps=(*self.steps, step),
            step_taps=f"{self.step_taps}{first}{self.sign}{second}",
            before=self._to_go_back_to,
        )

    def _undo(self) -> "Keypad":
        """Take back the sign, or else the last step, or else the selection."""
        if self.sign:
            return self._replace(sign="")
        return self.unnegated or self.before or self._replace(selected=None)


@lru_cache(maxsize=4096)  # each tap repeats the taps before it
def keypad_after(ranks: tuple[int, ...], taps: str = "") -> Keypad:
    """The keypad of cards in this order, after these taps. Any text that fits in a button id is safe to give it."""
    if not taps:
        return Keypad(tuple(map(number, ranks)), origins=tuple(map(str, range(len(ranks)))))
    keypad = keypad_after(ranks, taps[:-1])
    with suppress(ZeroDivisionError):
        return keypad.tap(taps[-1])
    return keypad


def keypad_of(hand: Hand, player: int) -> Keypad:
    """A player's keypad: their working, however it was entered, and whatever they have selected."""
    keypad = keypad_after(hand.order, hand.taps.get(player, ""))
    # A very large crowd makes a hand forget a player's steps, but not their taps.
    return keypad.showing(hand.standing_steps(player)) if hand.has_working(player) else keypad


def after_tap(hand: Hand, player: int, drawn_taps: str, key: str) -> Keypad:
    """A player's keypad after a key of the drawing that `drawn_taps` lead to. Raises RefusalError."""
    drawn, keypad = keypad_after(hand.order, drawn_taps), keypad_of(hand, player)
    if player not in hand.taps:  # as after a restart, when only the drawing knows what was selected
        keypad = drawn.showing(keypad.steps) if hand.has_working(player) else drawn
    try:
        keypad = keypad.tap_as_drawn(drawn, key)
    except ZeroDivisionError:
        raise RefusalError("zero") from None
    if key in SIGNS and keypad.selected is None:
        raise RefusalError("number_first")
    return keypad


def with_keypad(match: Match, player: Player, keypad: Keypad) -> Match:
    """The match in which a player's working is what their keypad shows, less a step that used the last card."""
    steps, stood = keypad.unfinished.steps, match.hand.standing_steps(player.id)
    match = match.with_taps(player.id, keypad.unfinished.taps)
    if steps and steps[:-1] == stood:  # a new step, beside which those that were abandoned stay known
        match = match.with_steps(player.id, (*match.hand.steps_of(player.id), steps[-1]))
    elif steps != stood:
        match = match.with_steps(player.id, steps)
    # As when typing: any step joins a race, and a finished wrong sum makes a hand one to review.
    return match.tried_by(player) if keypad.result or (steps and match.rules.shared) else match
