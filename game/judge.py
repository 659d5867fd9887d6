"""A message and a hand give a verdict. When in doubt a message is talk, which costs nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from game.cleaning import clean
from game.reading import Chain, TypoError, chains
from game.tokens import BANG, NUMBER, SIGNS, WORD, Token, tokenise
from game.tracing import trace
from game.verdict import CHATTER, Cause, Kind, Verdict, fault

MAX_LENGTH = 500
_FEW_WORDS = 12
_NONE = re.compile(r"\W*(none|no solutions?|no answer|impossible|unsolvable|无解|無解|没有解|没解)\W*")


def judge(text: str, cards: Sequence[int], target: int = 24) -> Verdict:
    """Whether the text makes the target from each card exactly once. Never raises on any text."""
    if len(text) > MAX_LENGTH:
        arithmetic = len(re.findall(r"[-+*/×÷()\d]", text[:MAX_LENGTH]))
        return fault(Cause.TOO_LONG) if arithmetic > MAX_LENGTH // 3 else CHATTER
    tokens = tokenise(clean(text))
    working = chains(tokens)
    if not working:
        return CHATTER
    verdict = _verdict(working, cards, target)
    if verdict.kind is Kind.CORRECT:
        return verdict
    if right := _answer_among(working, cards, target):
        return right
    if not _is_attempt(tokens, working, cards):
        return CHATTER
    return fault(Cause.FORBIDDEN) if verdict.wrong and _may_be_factorial(tokens) else verdict


def says_none(text: str) -> bool:
    """Whether the text claims that a hand has no solution."""
    return len(text) <= MAX_LENGTH and _NONE.fullmatch(clean(text)) is not None


def _verdict(working: Sequence[Chain], cards: Sequence[int], target: int) -> Verdict:
    try:
        return trace(working, cards, target)
    except TypoError as typo:
        return fault(typo.cause)


def _answer_among(working: list[Chain], cards: Sequence[int], target: int) -> Verdict | None:
    """A right answer that stands beside talk (`2-3 mins`), or beside true working that explains it."""
    if len(working) == 1:
        return None
    claims = [chain for chain in working if len(chain) > 1 or _carries_on(chain)]
    for answer in [claims, *([chain] for chain in working)]:
        verdict = _verdict(answer, cards, target)
        if verdict.kind is Kind.CORRECT:
            rest = [chain for chain in claims if chain not in answer]
            if not any(map(_carries_on, rest[:1])) and _verdict(rest, cards, target).cause in (None, Cause.UNUSED):
                return verdict
    return None


def _carries_on(chain: Chain) -> bool:
    return chain[0][0].kind in SIGNS


def _is_attempt(tokens: list[Token], working: list[Chain], cards: Sequence[int]) -> bool:
    """Whether a message that is not right was meant as an answer at all."""
    written = [token for chain in working for side in chain for token in side]
    numbers = [token.value for token in written if token.kind == NUMBER]
    marks = {token.text for token in written if token.kind != NUMBER}
    words = sum(token.kind == WORD for token in tokens)
    if len(numbers) < 2:  # "+1" is talk, and "(3+" an answer that was sent too soon
        return not words and written[0].kind == "("
    if marks <= {"-", "/", ":", "x"} and all(len(chain) == 1 for chain in working):
        # Shaped like a time, a date, a range or a size.
        if not words and marks == {"x"}:
            return set(numbers) <= set(cards)
        return len(working) == 1 and words <= _FEW_WORDS and sorted(numbers) == sorted(cards)
    if not words:
        return True
    operations = sum(sum(token.kind == NUMBER for token in side) - 1 for chain in working for side in chain)
    used = (Counter(numbers) & Counter(cards)).total()
    return words <= _FEW_WORDS and min(operations, used) >= len(cards) - 1


def _may_be_factorial(tokens: list[Token]) -> bool:
    """A closing `!` is excitement after a stated result, and may be a factorial after a sum."""
    stated = any(token.kind == "=" for token in tokens)
    return not stated and any(a.kind in (NUMBER, ")") and b.kind == BANG for a, b in pairwise(tokens))
