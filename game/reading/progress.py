"""Follow working as people really do it: with dead ends and repeats, and over several messages.

Every true step leaves a *part*: a value, and the cards that went into it. No part is ever used up.
A later step may join any parts that do not share a card, and a part with every card that makes the
target is an answer.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from game.cards import Ranks
from game.expression import Expression, Number, join, negate, number
from game.reading.grammar import (
    Chain,
    Operation,
    Side,
    TypoError,
    Written,
    build,
    carried_on,
    first_number,
    meanings,
    numbers_of,
    value_of,
)
from game.reading.tracing import Pool
from game.working import MAX_KEPT, cards_in, numbers_left, pool_after, standing

_Ways = dict[Ranks, Expression]  # parts of one value, by their cards


class Progress(NamedTuple):
    answer: Expression | None
    pool: Pool  # what the working leaves; empty unless it is all true, and all made from the cards
    kept: tuple[Expression, ...]  # the newest unfinished parts, the oldest first


class _Total(NamedTuple):
    """The running total of a true chain."""

    value: Number
    ways: _Ways  # empty if it is not made from the cards
    passed: tuple[_Ways, ...] = ()  # the totals on the way to it


def follow(working: Sequence[Chain], cards: Ranks, target: int, earlier: Sequence[Expression]) -> Progress:
    """What some working achieves, after the results of earlier messages."""
    parts = _Parts(cards, earlier)
    totals = parts.totals()  # those from which a leading sign may carry on, the likeliest first
    answer = None
    spoiled = False  # by a false step or a guess, beside which no answer counts
    strayed = False  # into a sum that is not made from the cards
    for chain in working:
        total = parts.work(chain, totals)
        if total is None or not total.ways:
            strayed = True
        if total is not None and total.value == target and cards in total.ways:
            answer = total.ways[cards]
            parts.add(answer.steps())  # the player may repeat these steps to explain the answer
        elif _is_wrong(chain, total, cards, target):
            spoiled = True
        elif _goes_on_from(target, chain):
            answer = None
        if total is not None:
            totals = [total, *totals[:1]] if chain.rejected else [total]
        if chain.rejected and answer is None and chain is not working[-1]:
            spoiled = strayed = False

    if spoiled:
        return Progress(None, (), parts.kept())
    if strayed or not working:
        return Progress(answer, (), parts.kept())
    if totals[0].ways.keys() == {cards}:
        return Progress(answer, (totals[0].ways[cards],), parts.kept())
    return Progress(answer, parts.pool(), parts.kept())


def answers(working: Sequence[Chain], cards: Ranks, target: int, earlier: Sequence[Expression]) -> list[Expression]:
    """Every answer that some working reaches, in order and each once. Guesses and false steps are passed over."""
    parts = _Parts(cards, earlier)
    totals = parts.totals()
    found = []
    just_answered = False
    for chain in working:
        total = parts.work(chain, totals)
        if total is not None:
            totals = [total]
        if total is not None and total.value == target and cards in total.ways:
            found.append(total.ways[cards])
            just_answered = True
            continue
        if just_answered and chain.carries_on:  # as in `3*8*1, +2`, where the sum had not ended
            found.pop()
        just_answered = False
    return list({answer.text: answer for answer in found}.values())


def _is_wrong(chain: Chain, total: _Total | None, cards: Ranks, target: int) -> bool:
    """Whether a chain that is no answer is a false step or a guess, and not just a dead end."""
    if total is None:
        return len(chain.sides) > 1
    if total.ways.keys() == {cards}:
        return len(chain.sides) == 1 and not chain.remarks_on(total.value)
    is_long = any(len(numbers_of(side)) >= len(cards) for side in chain.sides)
    return is_long and chain.is_claim and total.value == target and not total.ways


def _goes_on_from(value: Number, chain: Chain) -> bool:
    return chain.carries_on or (chain.is_claim and len(chain.sides[0]) > 1 and value in numbers_of(chain.sides[0]))


def _negated(part: Expression) -> Expression:
    """Negate a part. Two minus signs cancel, so that a result cannot grow for ever."""
    is_negation = part.sign and not part.operands[0].text
    return part.operands[1] if is_negation else negate(part)


class _Parts:
    """The cards of a hand, and all that has been made from them."""

    def __init__(self, cards: Ranks, earlier: Sequence[Expression]) -> None:
        self._cards = cards
        self._selections = {some for size in range(len(cards)) for some in combinations(cards, size + 1)}
        # Each part with its cards, the oldest first.
        self._made = [(used, part) for part in earlier[-MAX_KEPT:] if (used := cards_in(part)) in self._selections]

    def add(self, results: Iterable[Expression]) -> None:
        """Remember each result as the newest part. One that is not made from these cards is ignored.

        A repeat takes the place of the older part, unless the hand has spare cards for both, as 6 6 6 6 has for `6+6`.
        """
        for result in results:
            used = cards_in(result)
            if used not in self._selections:
                continue
            others = [(cards, part) for cards, part in self._made if (cards, part.value) != (used, result.value)]
            if len(others) < len(self._made) and not self._are_spare(used):
                self._made = others
            self._made.append((used, result))

    def kept(self) -> tuple[Expression, ...]:
        return tuple(part for used, part in self._made if used != self._cards)[-MAX_KEPT:]

    def pool(self) -> Pool:
        return pool_after(self.kept(), self._cards)

    def _are_spare(self, cards: Ranks) -> bool:
        return Counter(cards) <= Counter(part.value for part in self.pool() if not part.sign)

    def totals(self) -> list[_Total]:
        """Each value that has been made, the newest first."""
        values = dict.fromkeys(part.value for _, part in reversed(self._made))
        return [_Total(value, self._results(value)) for value in values]

    def work(self, chain: Chain, totals: list[_Total]) -> _Total | None:
        """Add the parts that a chain makes, and give its total. None if it is false or cannot be read."""
        first, *others = chain.sides
        ends = []
        if chain.carries_on:
            # A leading sign carries on from the newest total, unless a stated result shows an older one.
            for total in totals if others else totals[:1]:
                for written, value in self._sums(carried_on(total.value, first), chain, total):
                    ends.append(_Total(value, self._ways(written, total.ways)))
        if not ends or first[0].kind == "-":
            ends += [_Total(value, self._step(written)) for written, value in self._sums(first, chain)]
        for side in others:
            ends = self._after_side(ends, side, chain)
        if not ends:
            return None
        end = max(ends, key=lambda total: bool(total.ways))
        # A side that restates a total makes no new part.
        totals_made = {(part.value, *ways): ways for ways in (*end.passed, end.ways) for part in ways.values()}
        for ways in totals_made.values():
            self.add(reversed(self._likeliest_first(ways)))
        return end

    def _likeliest_first(self, ways: _Ways) -> list[Expression]:
        """Sort ways to make a value: those from the numbers that are left first, and results before cards."""
        if len(ways) < 2:
            return list(ways.values())
        made = self.kept()

        def likelihood(used: Ranks) -> tuple[int, int]:
            return len(standing((*made, ways[used]), self._cards)), len(used)

        likeliest, *others = (ways[used] for used in sorted(ways, key=likelihood, reverse=True))
        # Where there are cards enough for two ways to stand at once, one step would count twice.
        left = numbers_left((*made, likeliest), self._cards)
        return [likeliest, *(way for way in others if numbers_left((*made, way, likeliest), self._cards) == left)]

    def _after_side(self, totals: list[_Total], side: Side, chain: Chain) -> list[_Total]:
        """Return the totals after one more side of a chain, which restates the total or carries it on."""
        ends = []
        for total in totals:
            for written, value in self._sums(side, chain, total):
                restates = value == total.value
                carries_on = isinstance(written, Operation) and first_number(written) == total.value
                ways: _Ways = {}
                if restates:
                    ways |= self._step(written) | total.ways
                if carries_on:
                    ways |= self._ways(written, total.ways)
                if restates or carries_on:
                    ends.append(_Total(value, ways, (*total.passed, total.ways)))
        # Keep one of each total made from the same cards, or their number could double at every `=`.
        return list({(end.value, *end.ways): end for end in ends}.values())

    def _sums(self, side: Side, chain: Chain, total: _Total | None = None) -> list[tuple[Written, Number]]:
        """Each sum that a side may spell, with its value."""
        results = {part.value for _, part in self._made}
        if total:
            results.add(total.value)
        sums = []
        with suppress(TypoError):
            for written in meanings(side, results, left_to_right=chain.left_to_right):
                with suppress(ZeroDivisionError):
                    sums.append((written, value_of(written)))
        return sums

    def _step(self, written: Written) -> _Ways:
        """The parts that a sum makes. A number makes none, and neither does a negated card."""
        if not isinstance(written, Operation):
            return {}
        return {used: part for used, part in self._ways(written).items() if len(used) > 1}

    def _ways(self, written: Written, total: _Ways | None = None) -> _Ways:
        """Each choice of cards from which a sum can be made. Its first number is the running total, if one is given."""
        if not isinstance(written, Operation):
            if total is not None:
                return {used: part for used, part in total.items() if part.value == written}
            ways = self._results(written)
            if written in self._cards:
                ways[(int(written),)] = number(int(written))
            return ways
        if written.left is None:
            return {used: _negated(part) for used, part in self._ways(written.right).items()}
        ways = {}
        lefts, rights = self._ways(written.left, total), self._ways(written.right)
        for left_cards, left in lefts.items():
            for right_cards, right in rights.items():
                used = tuple(sorted(left_cards + right_cards))
                if used in self._selections and used not in ways:
                    ways[used] = join(left, written.sign, right)
        return self._counting_once(ways, written) if len(ways) > 1 else ways

    def _counting_once(self, ways: _Ways, written: Written) -> _Ways:
        """The ways that use no step more often than it was made, if there are any.

        After `1*12=12` on A A Q Q, `12+12` takes a queen. After `13-1=12` on A A K K, it can only mean that step twice.
        """
        made = Counter(part for _, part in self._made)
        written_out = Counter(build(written, number).steps())

        def counts_once(way: Expression) -> bool:
            return all(
                times <= made[step] for step, times in (Counter(way.steps()) - written_out).items() if step in made
            )

        return {used: way for used, way in ways.items() if counts_once(way)} or ways

    def _results(self, value: Number) -> _Ways:
        ways: _Ways = {}
        for used, part in reversed(self._made):
            if part.value == value:
                ways.setdefault(used, part)
        return ways
