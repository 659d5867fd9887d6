"""A message and a hand give a verdict. When in doubt a message is talk, which costs nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import factorial

from game.cards import Cards, read_cards
from game.expression import Expression, Number, calculate
from game.reading.cleaning import clean
from game.reading.grammar import Chain, TypoError, chains
from game.reading.tokens import BANG, NUMBER, SIGNS, WORD, Token, loosened, tokenise
from game.reading.tracing import trace
from game.reading.verdict import CHATTER, Cause, Kind, Verdict, fault

MAX_LENGTH = 500
MAX_NUMBERS = 50  # five cards worked in steps need 12
MAX_KEPT = 12
_FEW_WORDS = 12
_IN_DATES = {"-", "/", ":", "~", "x"}  # and in times, ranges and sizes
_NONE = (
    r"\W*(i think |maybe )?(there is |there's |it is |it's |这题|这手牌|我觉得|应该)?"
    r"(none|no solutions?|no answer|impossible|not possible|unsolvable|无解|無解|没有?解|没有答案)[吧了啊]?\W*"
)


def judge(text: str, cards: Cards, target: int = 24, *, earlier: tuple[Expression, ...] = ()) -> Verdict:
    """Whether the text makes the target from each card exactly once. Never raises on any text."""
    verdict = _judge(text, read_cards(cards, target), target)
    return replace(verdict, costs_life=True) if verdict.wrong else verdict


def numbers_in(text: str) -> list[int]:
    """The whole numbers and faces that a message holds, in order."""
    tokens = tokenise(clean(text[:MAX_LENGTH]))
    return [int(token.value) for token in tokens if token.kind == NUMBER and token.value.denominator == 1]


def _judge(text: str, cards: Sequence[int], target: int) -> Verdict:
    if len(text) > MAX_LENGTH:
        arithmetic = len(re.findall(r"[-+*/×÷()\d]", text[:MAX_LENGTH]))
        return fault(Cause.TOO_LONG) if arithmetic > MAX_LENGTH // 3 else CHATTER
    tokens = tokenise(clean(text))
    working = chains(tokens)
    if not working:
        return CHATTER
    if sum(token.kind == NUMBER for token in tokens) > MAX_NUMBERS:
        return fault(Cause.TOO_LONG)
    verdict = _verdict(working, cards, target)
    if verdict.kind is Kind.CORRECT:
        return verdict
    if len(working) > 1 and (right := _answer_among(working, verdict, cards, target)):
        return right
    loose = chains(loosened(tokens))
    if loose != working and (right := _answer_among(loose, _verdict(loose, cards, target), cards, target)):
        return right
    if not _is_attempt(tokens, working, cards, target):
        return CHATTER
    excited = any(token.kind == BANG for token in tokens)
    if excited and verdict.expression and target in _with_factorial(verdict.expression):
        return fault(Cause.FORBIDDEN)
    return verdict


def says_none(text: str) -> bool:
    """Whether the text claims that a hand has no solution."""
    return len(text) <= MAX_LENGTH and re.fullmatch(_NONE, clean(text)) is not None


def _verdict(working: Sequence[Chain], cards: Sequence[int], target: int) -> Verdict:
    try:
        return trace(working, cards, target)
    except TypoError as typo:
        return fault(typo.cause)


def _answer_among(working: list[Chain], whole: Verdict, cards: Sequence[int], target: int) -> Verdict | None:
    """A right answer that stands beside talk (`2-3 mins`) or true working, but not among other guesses.

    `whole` is the verdict on all of the working together.
    """
    alone = [_verdict([chain], cards, target) for chain in working]
    if any(verdict.cause is Cause.MISSES for verdict in alone):
        return None
    claims = [chain for chain in working if len(chain) > 1 or _carries_on(chain)]
    together = [(working, whole), (claims, _verdict(claims, cards, target))]
    for answer, verdict in (*together, *zip(([chain] for chain in working), alone, strict=True)):
        if verdict.kind is Kind.CORRECT:
            rest = [chain for chain in claims if chain not in answer]
            unfinished = (None, Cause.UNUSED, Cause.NOT_JOINED)
            if not any(map(_carries_on, rest[:1])) and _verdict(rest, cards, target).cause in unfinished:
                return verdict
    return None


def _carries_on(chain: Chain) -> bool:
    return chain[0][0].kind in SIGNS


def _is_attempt(tokens: list[Token], working: list[Chain], cards: Sequence[int], target: int) -> bool:
    """Whether a message that is not right was meant as an answer at all."""
    sides = [side for chain in working for side in chain]
    numbers = [token.value for side in sides for token in side if token.kind == NUMBER]
    marks = {token.text for side in sides for token in side if token.kind != NUMBER}
    words = sum(token.kind == WORD for token in tokens)
    operations = len(numbers) - len(sides) + sum(map(_carries_on, working))
    if len(numbers) < 2:  # "+1" is talk, and "(3+" an answer that was sent too soon
        return not words and marks >= {"("} and not marks >= {")"}
    if len(sides) == len(working) and marks <= _IN_DATES | ({"(", ")"} if len(numbers) == 2 else set()):
        if not words and marks == {"x"}:
            return set(numbers) <= set(cards)
        return len(working) == 1 and words <= _FEW_WORDS and sorted(numbers) == sorted(cards)
    if operations == 1 and len(sides) > 1 and target not in numbers and len(cards) > 2:
        return False  # thinking aloud: "9-5=4"
    used = (Counter(numbers) & Counter(cards)).total()
    return not words or (words <= _FEW_WORDS and min(operations, used) >= len(cards) - 1)


def _with_factorial(expression: Expression) -> Iterator[Number]:
    """What it would make if a closing `!` were a factorial, and not excitement."""
    if expression.value in range(1, 7):
        yield factorial(int(expression.value))
    if expression.sign:
        left, right = expression.operands
        yield from (calculate(left.value, expression.sign, value) for value in _with_factorial(right) if value)
