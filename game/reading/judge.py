"""Judging a message against a hand, within limits on its size."""

import re
from dataclasses import replace

from game.cards import Cards, read_cards
from game.expression import Expression
from game.reading.cleaning import clean, interpretations, mentions_someone
from game.reading.grammar import Chain, chains
from game.reading.lists import parted, without_item_numbers
from game.reading.progress import answers
from game.reading.rereading import Rereading
from game.reading.tokens import NUMBER, WORD, loosened, tokenise, with_mixed_numbers
from game.reading.tracing import trace
from game.reading.verdict import CHATTER, Cause, Kind, Verdict, fault
from game.reading.vocabulary import any_of, words

MAX_LENGTH = 500
MAX_NUMBERS = 50  # five cards worked in steps need 12
_MAX_NUMBERS_IN_A_LIST = 120  # twenty numbered answers of four cards, each with its `= 24`

_BEFORE_NONE = any_of(words(lambda language: language.before_none))
_AFTER_NONE = any_of(words(lambda language: language.after_none))
_NONE = rf"\W*({_BEFORE_NONE} ?){{0,2}}{any_of(words(lambda language: language.none))}( ?{_AFTER_NONE})?\W*"


def judge(text: str, cards: Cards, target: int = 24, *, earlier: tuple[Expression, ...] = ()) -> Verdict:
    """Whether the text makes the target from each card exactly once.

    `earlier` holds the results of this player's earlier steps on this hand: pass the latest `Verdict.kept`
    that was not empty. Raises PuzzleError for bad cards, but never for any text.
    """
    hand = read_cards(cards, target)
    if len(text) > MAX_LENGTH:
        arithmetic = len(re.findall(r"[-+*/×÷()\d]", text[:MAX_LENGTH]))
        return fault(Cause.TOO_LONG) if arithmetic > MAX_LENGTH // 3 else CHATTER
    likeliest, *others = interpretations(clean(text))
    tokens = tokenise(likeliest)
    working = chains(tokens)
    if not working:
        return CHATTER
    if sum(token.kind == NUMBER for token in tokens) > MAX_NUMBERS:
        return fault(Cause.TOO_LONG)
    strict = trace(working, hand, target)
    if strict.kind is Kind.CORRECT:
        return strict
    verdict = Rereading(text, tokens, working, hand, target, earlier).verdict(others)
    if verdict.costs_life and mentions_someone(text):
        return replace(verdict, costs_life=False)
    if verdict.costs_life and earlier:  # earlier steps may free a message, but must never make it cost
        return replace(verdict, costs_life=judge(text, hand, target).costs_life)
    return verdict


def answers_in(text: str, cards: Cards, target: int, *, earlier: tuple[Expression, ...] = ()) -> list[Expression]:
    """Every right answer in a message, in order. Unlike `judge`, it passes over the wrong ones beside them.

    No spelling comes twice, but two may be the same solution. An answer that `judge` accepts is always among them.
    """
    hand = read_cards(cards, target)
    if len(text) > MAX_LENGTH:
        return []
    cleaned = clean(text)
    readings: list[list[Chain]] = []
    for meant in dict.fromkeys([*interpretations(cleaned), without_item_numbers(cleaned)]):
        tokens = tokenise(meant)
        if sum(token.kind == NUMBER for token in tokens) > _MAX_NUMBERS_IN_A_LIST:
            return []
        for variant in (tokens, loosened(tokens), with_mixed_numbers(tokens)):
            if (reading := list(parted(chains(variant), len(hand)))) not in readings:
                readings.append(reading)
    found = max((answers(reading, hand, target, earlier) for reading in readings), key=len)
    verdict = judge(text, hand, target, earlier=earlier)
    if verdict.kind is not Kind.CORRECT or verdict.expression is None:
        return found
    if len(found) < 2:  # one piece of working is one answer, even if it can be read in two ways
        return [verdict.expression]
    return list({answer.text: answer for answer in (*found, verdict.expression)}.values())


def says_none(text: str) -> bool:
    """Whether the text claims that a hand has no solution."""
    return len(text) <= MAX_LENGTH and re.fullmatch(_NONE, clean(text)) is not None


def numbers_in(text: str) -> list[int]:
    """The whole numbers and faces that a message holds, in order. In a sentence, `a` and `one` count only in a sum."""
    tokens = tokenise(interpretations(clean(text[:MAX_LENGTH]))[0])
    is_sentence = any(token.kind == WORD and not token.value for token in tokens)
    numbers = [token.value for token in tokens if token.kind == NUMBER or (token.value and not is_sentence)]
    return [int(number) for number in numbers if number.denominator == 1]
