"""The one rule for losing a life: a finished answer that is wrong. When in doubt, a message is free.

This finds what the player offers, and so it takes their word for the result of each step.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from game.cards import Ranks
from game.expression import Number, calculate
from game.reading.grammar import (
    Chain,
    Operation,
    Side,
    TypoError,
    Written,
    carried_on,
    first_number,
    numbers_of,
    parse,
    value_of,
)
from game.reading.tokens import HIGHEST_CARD, SIGNS, count_words


class _Calculation(NamedTuple):
    """A sum, together with the steps whose results it uses."""

    side: Side  # the sum itself
    value: Number
    numbers: list[Number]  # all that it and those steps join, but for the results
    in_steps: bool
    claim: Number | None = None  # what the player says that it makes

    @property
    def result(self) -> Number:
        """The number by which a later step would name it."""
        return self.value if self.claim is None else self.claim


def offers_an_answer(working: Sequence[Chain], cards: Ranks, target: int) -> bool:
    """Whether working that is not right holds a finished calculation, put forward as the answer."""
    loose: list[_Calculation] = []  # those that no later step has used, the oldest first
    for chain in working:
        with suppress(TypoError, ZeroDivisionError):
            calculation = _calculation(chain, loose, len(cards))
            if calculation is None or _works_backwards(calculation, cards, target):
                continue
            if _is_finished(calculation, cards) and _is_offered(calculation, chain, cards, target):
                return True
            loose.append(calculation)
    return False


def _works_backwards(calculation: _Calculation, cards: Ranks, target: int) -> bool:
    """As `24/8=3` does after `12+12=24`: it takes the target apart, and does not go on with the hand's cards."""
    leaves_the_target = numbers_of(calculation.side)[0] == target and calculation.result != target
    return calculation.in_steps and leaves_the_target and not Counter(calculation.numbers) <= Counter(cards)


def _is_finished(calculation: _Calculation, cards: Ranks) -> bool:
    """Whether it joins as many numbers as the hand has cards, each of them a possible card."""
    possible = {*range(1, HIGHEST_CARD + 1), *cards}
    return len(calculation.numbers) >= len(cards) and possible.issuperset(calculation.numbers)


def _is_offered(calculation: _Calculation, chain: Chain, cards: Ranks, target: int) -> bool:
    """Whether a finished calculation is meant as the answer, and not as a try that makes something else."""
    side, value, in_steps, claim = calculation.side, calculation.value, calculation.in_steps, calculation.claim
    uses_the_cards = sorted(calculation.numbers) == list(cards)
    spoken = any(token.kind in SIGNS and token.text not in "+-*/x:" for token in side)
    if chain.states_two_results or (value != target and chain.remarks_on(value)):
        return False
    if value == target and uses_the_cards and not in_steps:
        return False  # it is right, whatever slipped after it
    if (spoken or in_steps) and value != target and target in _with_any_brackets(side, len(cards)):
        return False  # nobody says brackets aloud, and a running total has no place for them
    if spoken:  # as people are when they think aloud
        stops_there = claim is None and not in_steps and count_words(chain.remark) == 0
        return uses_the_cards and (claim == target or stops_there)
    if claim == target:
        return True
    if in_steps:
        return claim is None and uses_the_cards
    return claim not in (value, _value(parse(side, left_to_right=True)))


def _calculation(chain: Chain, loose: list[_Calculation], hand_size: int) -> _Calculation | None:
    """What a chain works out, if anything. The calculations that it uses are taken out of `loose`."""
    sides = list(chain.sides)
    if chain.carries_on and loose and not _opens_with_a_result(sides[0], loose):
        sides[0] = carried_on(loose[-1].result, sides[0])
    calculation, claim = None, None
    for at, side in enumerate(sides, 1):
        written = parse(side, [earlier.result for earlier in loose])
        is_whole = len(list(_numbers_in(written))) >= hand_size
        if not isinstance(written, Operation):
            claim = written
        elif is_whole and (calculation is None or len(calculation.numbers) < hand_size):
            calculation = _joined(side, written, [])  # a whole answer needs no earlier step
        elif calculation is None:
            calculation = _joined(side, written, loose)
        elif _carries_on(calculation, written, hand_size, is_last=at == len(sides)):
            loose.append(calculation._replace(claim=first_number(written)))
            calculation, claim = _joined(side, written, loose), None
        else:
            claim = value_of(written)
    if calculation is None:
        return None
    return calculation._replace(claim=claim)


def _opens_with_a_result(side: Side, loose: list[_Calculation]) -> bool:
    """As `-4*3` does, after `5-9=-4`."""
    return side[0].kind == "-" and any(-earlier.result in numbers_of(side)[:1] for earlier in loose)


def _carries_on(calculation: _Calculation, written: Written, hand_size: int, *, is_last: bool) -> bool:
    """Whether a sum after `=` opens with the result so far, true or false, and does not restate it."""
    if first_number(written) == calculation.value:
        return True
    return not is_last and len(calculation.numbers) < hand_size and value_of(written) != calculation.value


def _joined(side: Side, written: Written, loose: list[_Calculation]) -> _Calculation:
    numbers: list[Number] = []
    in_steps = False
    for number in _numbers_in(written):
        sources = [at for at, earlier in enumerate(loose) if earlier.result == number]
        if sources:
            numbers += loose.pop(sources[-1]).numbers
            in_steps = True
        else:
            numbers.append(number)
    return _Calculation(side, _value(written), numbers, in_steps)


def _numbers_in(written: Written | None) -> Iterator[Number]:
    if isinstance(written, Operation):
        yield from _numbers_in(written.left)
        yield from _numbers_in(written.right)
    elif written is not None:
        yield written


def _value(written: Written) -> Number:
    """A sum that divides by zero is an answer too, and makes no target."""
    try:
        return value_of(written)
    except ZeroDivisionError:
        return 0


def _with_any_brackets(side: Side, hand_size: int) -> set[Number]:
    """What a row of numbers and signs could make. Nothing if it has brackets, or is longer than the hand."""
    signs = [token.kind for token in side[1::2]]
    numbers = numbers_of(side[::2])
    if len(numbers) != len(signs) + 1 or len(numbers) > hand_size or not set(signs) <= set(SIGNS):
        return set()

    def values(first: int, last: int) -> set[Number]:
        if first == last:
            return {numbers[first]}
        return {
            calculate(left, signs[at], right)
            for at in range(first, last)
            for left in values(first, at)
            for right in values(at + 1, last)
            if right != 0 or signs[at] != "/"
        }

    return values(0, len(signs))
