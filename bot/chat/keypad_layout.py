"""How a keypad is laid out as a message.

A key's id is `key:TABLE:HAND:TAPS:KEY`, where KEY is one of the keypad's own or the name of a move. Ids live on in
old messages, so this form never changes. While a step is being chosen the text keeps its number of lines, so that
the keys stay where they are.
"""

from bot.chat.layout import PRIMARY, SECONDARY, deadline_note
from bot.chat.wire.post import Button, Post
from bot.display import narration, solutions
from bot.hosting.table import Table
from bot.words import Translator
from game.play.keypad import SIGNS, UNDO, Keypad

TYPE, NO_SOLUTION = "type", "none"


def keypad_post(
    say: Translator, table: Table, player: int, keypad: Keypad, deadline: float | None, told: str, notice: str
) -> Post:
    """`told` is the latest news, above the hand. A `notice` takes the place of the line above the keys."""
    match = table.match
    lines = [
        told,
        say("game.hand", cards=narration.cards(match.hand)),
        narration.status(say, match) + deadline_note(say, match.rules, deadline),
        *narration.hints(say, match, player),
    ]
    if match.rules.private and table.place.in_guild:
        lines.append(say("keypad.private"))
    lines += [say.code(solutions.equation(step)) for step in keypad.steps]
    lines.append(notice or _prompt(say, keypad, match.hand.target))
    return Post("\n".join(filter(None, lines)), _keys(say, table, player, keypad))


def _prompt(say: Translator, keypad: Keypad, target: int) -> str:
    if keypad.result:
        return say("keypad.misses", value=keypad.result.value, target=target)
    if keypad.selected is None:
        return say("keypad.begin")
    value = keypad.numbers[keypad.selected].value
    if keypad.sign:
        return say("keypad.next_number", begun=f"{solutions.operand(value)} {solutions.SIGNS[keypad.sign]}")
    if keypad.steps and value == target:
        return say("keypad.cards_left", begun=value)
    return say("keypad.next_sign", begun=value)


def _keys(say: Translator, table: Table, player: int, keypad: Keypad) -> list[Button]:
    match, rules = table.match, table.match.rules
    stem = f"key:{table.id}:{match.hand.number}:{keypad.taps}"

    def key(row: int, label: str, name: object, *, lit: bool = False) -> Button:
        return Button(label, f"{stem}:{name}", PRIMARY if lit else SECONDARY, row)

    offered = {
        "hint": rules.hints != 0,
        "skip": rules.skips,
        NO_SOLUTION: rules.deck.classic,
        TYPE: True,
        "stop": not rules.private and player == match.owner.id,
    }
    is_open = keypad.result is None
    return [
        *(key(0, str(part.value), at, lit=is_open and at == keypad.selected) for at, part in enumerate(keypad.numbers)),
        *(key(1, solutions.SIGNS[sign], sign, lit=sign == keypad.sign) for sign in SIGNS),
        key(1, say("button.undo"), UNDO, lit=not is_open),
        *(key(2, say(f"button.{move}"), move) for move in offered if offered[move]),
    ]
