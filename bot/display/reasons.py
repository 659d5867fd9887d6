"""Why an answer is not right, in words."""

from bot.display.solutions import value
from bot.text import shortened
from bot.words import Translator
from game.cards import label
from game.play.state import Hand
from game.reading.grammar import MAX_NESTING
from game.reading.judge import MAX_LENGTH, MAX_NUMBERS
from game.reading.verdict import Cause, Verdict

_LONGEST_NUMBER = 30


def reason(tr: Translator, verdict: Verdict, hand: Hand) -> str:
    if verdict.cause in (Cause.UNUSED, Cause.OVERUSED):
        numbers = [label(int(number)) if number in hand.ranks else value(number) for number in verdict.numbers]
    else:
        numbers = [shortened(value(number), _LONGEST_NUMBER) for number in verdict.numbers] or [""]
    return tr(
        f"reason.{verdict.cause}",
        value=numbers[0],
        claim=numbers[-1],
        cards=tr.listed(numbers),
        count=len(numbers),
        step=tr.sum(verdict.expression or ""),
        target=hand.target,
        length=MAX_LENGTH,
        numbers=MAX_NUMBERS,
        depth=MAX_NESTING,
    )
