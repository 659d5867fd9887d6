"""Follow a player's working strictly, from the cards to its result, and name its first fault.

Each number in a step is a card not yet used or an earlier result not yet used, and each step must
be true. `a = b` may restate a value (`(9-5)*6 = 4*6`) or carry a total on (`9-5 = 4*6 = 24`), so
every reading is followed at once, and the working is right if any reading of it is.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.expression import Expression, Number, number
from game.reading.grammar import Chain, Operation, Side, TypoError, Written, build, carried_on, first_number, meanings
from game.reading.tokens import SIGNS
from game.reading.verdict import Cause, Kind, Verdict, fault

_PLACES = 6  # a fraction that needs more decimal places than this is one that people round

Pool = tuple[Expression, ...]  # the cards and results that are still to be joined, the newest first


class _Reading(NamedTuple):
    unused: Pool
    stated: Expression | None = None  # what the next side of the chain must equal
    worked: bool = False  # whether some side with that value has been made from the cards
    flaw: Verdict | None = None  # why no side with that value could be made from the cards


class _FaultError(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def trace(working: Sequence[Chain], cards: Sequence[int], target: int, pool: Pool = ()) -> Verdict:
    """The verdict on working that starts from the pool, or else from the bare cards."""
    readings = [_Reading(pool or tuple(map(number, cards)))]
    try:
        for chain in working:
            readings = _after_chain(readings, chain, cards)
    except TypoError as typo:
        return fault(typo.cause)
    except _FaultError as error:
        return error.verdict
    verdicts = [conclude(reading.unused, target) for reading in readings]
    return min(verdicts, key=lambda verdict: (verdict.kind is not Kind.CORRECT, len(verdict.numbers)))


def conclude(pool: Pool, target: int) -> Verdict:
    """The verdict on true working that leaves this pool."""
    answer, *spare = pool
    if cards := sorted(part.value for part in pool if not part.sign):
        return fault(Cause.UNUSED, *cards)
    if spare:
        return fault(Cause.NOT_JOINED, *(part.value for part in reversed(pool)))
    if answer.value != target:
        return fault(Cause.MISSES, answer.value, expression=answer)
    return Verdict(Kind.CORRECT, expression=answer)


def _after_chain(readings: list[_Reading], chain: Chain, cards: Sequence[int]) -> list[_Reading]:
    """The readings that survive a chain. Raises the first fault that none escapes."""
    for side in chain.sides:
        outcomes = [
            outcome
            for reading in readings
            for written in _meanings(side, reading)
            for outcome in _follow(reading, written, cards)
        ]
        # Keep one of the readings that leave the same values, or their number could double at every `=`.
        alive = {_essence(outcome): outcome for outcome in outcomes if isinstance(outcome, _Reading)}
        if not alive:
            raise _FaultError(next(outcome for outcome in outcomes if isinstance(outcome, Verdict)))
        readings = list(alive.values())
    if worked := [reading for reading in readings if reading.worked]:
        readings = worked
    elif (flaw := readings[0].flaw) is not None:
        raise _FaultError(flaw)
    return [_Reading(reading.unused) for reading in readings]


def _essence(reading: _Reading) -> object:
    values = tuple(sorted(part.value for part in reading.unused))
    if reading.stated is None:
        return values
    return values, reading.stated.value, reading.worked


def _meanings(side: Side, reading: _Reading) -> list[Written]:
    """The sums that a side may stand for, the likeliest first."""
    results = [part.value for part in reading.unused if part.sign]
    if not results or reading.stated is not None or side[0].kind not in SIGNS:
        return meanings(side, results)
    carried = meanings(carried_on(results[0], side), results)
    if side[0].kind == "-":  # it may open with a negative number
        return carried + meanings(side, results)
    return carried


def _follow(reading: _Reading, written: Written, cards: Sequence[int]) -> Iterator[_Reading | Verdict]:
    """Each reading that can follow from one more side of a chain, or else the fault that stops this one."""
    pool, flaw = None, None
    try:
        pool = _work(reading.unused, written, cards)
    except _FaultError as error:
        flaw = error.verdict
    try:
        shown = build(written, number)
    except ZeroDivisionError:
        yield fault(Cause.ZERO_DIVISION) if flaw is None else flaw
        return
    stated = reading.stated
    equal = stated is None or shown.value == stated.value
    carries_on = stated is not None and reading.worked and first_number(written) == stated.value
    if pool and (carries_on or (equal and not reading.worked)):
        yield _Reading(pool, shown, worked=True)
    if equal and not reading.worked:  # a later side may be the one that uses the cards: 24 = 4*6 = (9-5)*6
        yield _Reading(reading.unused, shown, flaw=flaw if reading.flaw is None else reading.flaw)
    elif equal and shown.sign:
        yield reading._replace(stated=shown)
    elif equal:
        yield reading
    elif carries_on and flaw is not None:
        yield flaw
    elif reading.flaw is not None:
        yield reading.flaw
    elif stated is not None:
        yield _false_step(stated, shown)


def _false_step(step: Expression, claim: Expression) -> Verdict:
    """The fault of two unequal sides. A rounded decimal, as in `8/3 = 2.67`, has a milder cause of its own."""
    if not step.sign:
        step, claim = claim, step
    if step.text.lstrip("-").isdigit():  # `+3 = 24` or `-3 = 24`, with no total before it
        return fault(Cause.MISSING_NUMBER)
    decimal = not claim.sign and claim.value.denominator > 1
    endless = 10**_PLACES % step.value.denominator != 0
    if decimal and endless and -1 < 10 * (step.value - claim.value) < 1:
        return fault(Cause.ROUNDED, step.value)
    return fault(Cause.FALSE_STEP, step.value, claim.value, expression=step)


def _work(pool: Pool, written: Written, cards: Sequence[int]) -> Pool | None:
    """What is left after doing this step; None if it is only a number. Raises why it cannot be done."""
    if not isinstance(written, Operation):
        return None
    left = list(pool)

    def take(value: Number) -> Expression:
        for at, part in enumerate(left):
            if part.value == value:
                return left.pop(at)
        raise _FaultError(fault(Cause.OVERUSED if value in cards else Cause.NOT_A_CARD, value))

    try:
        return build(written, take), *left
    except ZeroDivisionError:
        raise _FaultError(fault(Cause.ZERO_DIVISION)) from None
