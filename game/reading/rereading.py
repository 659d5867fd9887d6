"""Judge a message that strict tracing did not accept: try its other readings, or else name its fault and cost."""

from collections.abc import Iterator
from dataclasses import replace
from math import factorial
from typing import NamedTuple

from game.cards import Ranks
from game.expression import Expression, Number, calculate
from game.reading.cleaning import clean, with_fractions_bracketed
from game.reading.cost import offers_an_answer
from game.reading.grammar import Chain, chains, numbers_of, standing
from game.reading.progress import Progress, follow
from game.reading.talk import is_range, is_talk
from game.reading.tokens import (
    BANG,
    HIGHEST_CARD,
    SIGNS,
    Token,
    count_words,
    loosened,
    tokenise,
    with_mixed_numbers,
    with_whole_divisors,
)
from game.reading.tracing import conclude, trace
from game.reading.verdict import CHATTER, Cause, Kind, Verdict, fault
from game.working import pool_after


class Rereading(NamedTuple):
    """A message, and the hand and earlier results that it is judged against."""

    text: str
    tokens: list[Token]
    working: list[Chain]
    cards: Ranks
    target: int
    earlier: tuple[Expression, ...]

    def verdict(self, other_texts: list[str]) -> Verdict:
        """Choose among the readings: a right answer in any, then true working in any, and only then a fault."""
        readings = [self.working]
        mixed_tokens = with_mixed_numbers(self.tokens)
        mixed = chains(mixed_tokens)
        for reading in (chains(loosened(self.tokens)), *(chains(tokenise(text)) for text in other_texts), mixed):
            if reading not in readings:
                readings.append(reading)
        followed = [self._follow(reading) for reading in readings]
        for progress in followed:
            if progress.answer is not None:
                return Verdict(Kind.CORRECT, expression=progress.answer)
        for rearranged in (*_last_step_first(self.working), *_result_on_the_side(self.working)):
            if (verdict := trace(rearranged, self.cards, self.target)).kind is Kind.CORRECT:
                return verdict
        for progress in followed:
            if progress.pool:
                return self._keeping(progress, self._of_true_working(progress))
        # A dropped sign looks like a mixed number, so a fault is read with one only if the working has made its value.
        with_mixed = followed[readings.index(mixed)]
        mixed_numbers = {token.value for token in mixed_tokens if token not in self.tokens}
        if mixed and any(part.value in mixed_numbers for part in with_mixed.kept):
            return self._keeping(with_mixed, self._replace(working=mixed)._of_fault())
        return self._keeping(followed[0], self._of_fault())

    def _keeping(self, progress: Progress, verdict: Verdict) -> Verdict:
        if progress.kept == self.earlier:
            return verdict
        return replace(verdict, kept=progress.kept)

    def _follow(self, working: list[Chain]) -> Progress:
        if count_words(self.tokens) > 0:
            working = [chain for chain in working if not is_range(chain)]
        return follow(working, self.cards, self.target, self.earlier)

    def _of_true_working(self, progress: Progress) -> Verdict:
        verdict = conclude(progress.pool, self.target)
        if self._is_talk(verdict):
            verdict = CHATTER
        if len(progress.pool) == 1:
            return verdict
        return replace(verdict, left=tuple(sorted(part.value for part in progress.pool)))

    def _of_fault(self) -> Verdict:
        verdict = trace(standing(self.working) or self.working, self.cards, self.target)
        if verdict.kind is Kind.CORRECT:
            return verdict
        if (worked_out := self._of_sum_worked_out()) is not None:
            verdict = worked_out
        is_wrong = verdict.wrong and not self._is_talk(verdict)
        costs_life = is_wrong and offers_an_answer(self.working, self.cards, self.target)
        if self.earlier and not costs_life:
            verdict = self._after_earlier_steps(verdict)
        if self._is_talk(verdict):
            return replace(verdict, kind=Kind.CHATTER) if self._is_bare_step() else CHATTER
        if self._means_a_factorial(verdict):
            return fault(Cause.FORBIDDEN)
        if verdict.cause in (Cause.MISSES, Cause.FALSE_STEP):
            for reading in self._regroupings():
                if (bracketed := self._follow(reading).answer) is not None:
                    return fault(Cause.NEEDS_BRACKETS, verdict.numbers[0], expression=bracketed)
        return replace(verdict, costs_life=costs_life)

    def _regroupings(self) -> Iterator[list[Chain]]:
        """The other ways in which people group a sum: as a pocket calculator does, or with a longer divisor."""
        yield [chain._replace(left_to_right=True) for chain in self.working]
        if any(token.kind == "/" for token in self.tokens):
            yield chains(with_whole_divisors(tokenise(clean(with_fractions_bracketed(self.text)))))

    def _of_sum_worked_out(self) -> Verdict | None:
        """The miss of a whole sum that the rest of the message only works out: `(9+4+3)*2, 16*2=32`."""
        first, *rest = self.working
        verdict = trace([first], self.cards, self.target)
        if not rest or verdict.cause is not Cause.MISSES or verdict.expression is None:
            return None
        left = follow(rest, self.cards, self.target, tuple(verdict.expression.steps())).pool
        return verdict if [part.value for part in left] == [verdict.expression.value] else None

    def _after_earlier_steps(self, alone: Verdict) -> Verdict:
        """The fault, given the earlier results. Working that reuses their cards has begun again, and keeps `alone`."""
        pool = pool_after(self.earlier, self.cards)
        verdict = trace(self.working, self.cards, self.target, pool)
        if verdict.cause in (None, Cause.OVERUSED):
            return alone
        if verdict.cause is Cause.NOT_A_CARD and any(part.value in verdict.numbers for part in pool):
            return fault(Cause.OVERUSED, *verdict.numbers)
        return verdict

    def _is_talk(self, verdict: Verdict) -> bool:
        words = count_words(self.tokens)
        if words == 0 and (verdict.kind is Kind.WRONG_VALUE or verdict.cause is Cause.ROUNDED):
            return False  # a bare sum of the cards that goes wrong deserves a reply
        return is_talk(self.working, words, self.cards, self.target)

    def _is_bare_step(self) -> bool:
        """Whether a lone step such as `9-5=4`, `24/3` or `6x4` is surely about the hand, so that its fault is told."""
        if count_words(self.tokens) > 0 or len(self.working) > 1:
            return False
        (chain,) = self.working
        numbers = numbers_of(chain.sides[0])
        if chain.is_claim or len(numbers) != 2:
            return chain.is_claim
        if chain.sides[0][1].kind == "*":
            return max(numbers) <= HIGHEST_CARD
        return numbers[0] == self.target and numbers[1] in self.cards

    def _means_a_factorial(self, verdict: Verdict) -> bool:
        if verdict.expression is None or all(token.kind != BANG for token in self.tokens):
            return False
        return self.target in _with_factorial(verdict.expression)


def _last_step_first(working: list[Chain]) -> Iterator[list[Chain]]:
    """The likely orders of working that starts from the target: `24=4*6, 4=9-5, 6=2*3`."""
    if len(working) > 1 and not any(chain.carries_on for chain in working):
        yield working[::-1]
        yield working[1:] + working[:1]


def _result_on_the_side(working: list[Chain]) -> Iterator[list[Chain]]:
    """Rewrite `2*3=6 x 9-5=4 = 24` and `2*3=6, x 9-5=4, = 24` as `2*3=6, 9-5=4, 6x4=24`."""
    *before, last = working
    if not last.states_two_results:
        return
    *lead, step, side_result, result = last.sides
    if lead:
        before.append(Chain((*lead, step[:1])))
    elif before and last.carries_on:
        step = before[-1].sides[-1] + step
    if len(step) > 4 and step[1].kind in SIGNS:
        yield [*before, Chain((step[2:], side_result)), Chain((step[:2] + side_result, result))]


def _with_factorial(expression: Expression) -> Iterator[Number]:
    """The values that the expression would make if a closing `!` were a factorial, and not excitement."""
    if expression.value in range(1, 7):
        yield factorial(int(expression.value))
    if expression.sign:
        left, right = expression.operands
        yield from (calculate(left.value, expression.sign, value) for value in _with_factorial(right) if value)
