"""The last layer of reading: follow a player's working from the cards to its result.

Each number in a step is a card not yet used or an earlier result not yet used, and each step must
be true. `a = b` may restate a value (`(9-5)*6 = 4*6`) or carry a total on (`9-5 = 4*6 = 24`), so
every reading is followed at once, and the working is right if any reading of it is.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from game.expression import Expression, Number, join, negate, number
from game.reading.grammar import Chain, Operation, Side, Written, parse
from game.reading.tokens import NUMBER, SIGNS, Token
from game.reading.verdict import Cause, Kind, Verdict, fault

_PLACES = 6


class _Reading(NamedTuple):
    unused: tuple[Expression, ...]  # cards and results, the newest first
    stated: Expression | None = None  # what the next side of the chain must equal
    worked: bool = False  # whether some side with that value has been made from the cards
    flaw: Verdict | None = None  # why none has


class _FaultError(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def trace(working: Sequence[Chain], cards: Sequence[int], target: int) -> Verdict:
    """The verdict on some working. A fault is the first that no reading escapes. Raises TypoError."""
    readings = [_Reading(tuple(number(card) for card in cards))]
    for chain in working:
        for side in chain:
            outcomes = [
                outcome
                for reading in readings
                for written in _meanings(side, reading)
                for outcome in _follow(reading, written, cards)
            ]
            # Readings that leave the same values go on alike, which keeps their number small.
            alive = {_essence(outcome): outcome for outcome in outcomes if isinstance(outcome, _Reading)}
            if not alive:
                return next(outcome for outcome in outcomes if isinstance(outcome, Verdict))
            readings = list(alive.values())
        done = [reading for reading in readings if reading.worked]
        if not done and (flaw := readings[0].flaw):
            return flaw
        readings = [_Reading(reading.unused) for reading in done or readings]
    verdicts = [_conclude(reading.unused, target) for reading in readings]
    return min(verdicts, key=lambda verdict: (verdict.kind is not Kind.CORRECT, len(verdict.numbers)))


def _essence(reading: _Reading) -> object:
    values = tuple(sorted(part.value for part in reading.unused))
    return values, reading.stated and reading.stated.value, reading.worked


def _meanings(side: Side, reading: _Reading) -> list[Written]:
    """The sums that a side may stand for, the likeliest first."""
    results = [part.value for part in reading.unused if part.sign]
    if not results:
        return [parse(side)]
    sides = [side]
    if side[0].kind in SIGNS and reading.stated is None:
        carried = (Token(NUMBER, "", value=results[0]), *side)
        sides = [carried, side] if side[0].kind == "-" else [carried]
    return list(dict.fromkeys(parse(side, known) for side in sides for known in (results, ())))


def _follow(reading: _Reading, written: Written, cards: Sequence[int]) -> Iterator[_Reading | Verdict]:
    """What one more side can make of a reading: each way on, or the fault that bars it."""
    stated, worked = reading.stated, _work(reading.unused, written, cards)
    try:
        shown = _build(written, number)
    except ZeroDivisionError:
        yield worked if isinstance(worked, Verdict) else fault(Cause.ZERO_DIVISION)
        return
    equal = stated is None or shown.value == stated.value
    carries_on = stated is not None and reading.worked and _first_number(written) == stated.value
    flaw = worked if isinstance(worked, Verdict) else None
    if isinstance(worked, tuple) and (carries_on or (equal and not reading.worked)):
        yield _Reading(worked, shown, worked=True)
    if equal and reading.worked:
        yield reading._replace(stated=shown) if shown.sign else reading
    elif equal:  # a later side may be the one that uses the cards: 24 = 4*6 = (9-5)*6
        yield _Reading(reading.unused, shown, flaw=reading.flaw or flaw)
    elif stated is not None:
        step, claim = (stated, shown) if stated.sign else (shown, stated)
        yield (flaw if carries_on else reading.flaw) or _false_step(step, claim)


def _false_step(step: Expression, claim: Expression) -> Verdict:
    """`8/3 = 2.67` is not true, but it is a slip of notation and not of thought."""
    decimal = not claim.sign and claim.value.denominator > 1
    endless = 10**_PLACES % step.value.denominator
    if decimal and endless and -1 < 10 * (step.value - claim.value) < 1:
        return fault(Cause.ROUNDED, step.value)
    return fault(Cause.FALSE_STEP, step.value, claim.value, expression=step)


def _work(
    unused: tuple[Expression, ...], written: Written, cards: Sequence[int]
) -> tuple[Expression, ...] | Verdict | None:
    """What is left after doing this step, or why it cannot be done. None if it is only a number."""
    if not isinstance(written, Operation):
        return None
    left = list(unused)

    def take(value: Number) -> Expression:
        for at, part in enumerate(left):
            if part.value == value:
                return left.pop(at)
        raise _FaultError(fault(Cause.OVERUSED if value in cards else Cause.NOT_A_CARD, value))

    try:
        return _build(written, take), *left
    except _FaultError as error:
        return error.verdict
    except ZeroDivisionError:
        return fault(Cause.ZERO_DIVISION)


def _build(written: Written, leaf: Callable[[Number], Expression]) -> Expression:
    if not isinstance(written, Operation):
        return leaf(written)
    if written.left is None:
        return negate(_build(written.right, leaf))
    return join(_build(written.left, leaf), written.sign, _build(written.right, leaf))


def _first_number(written: Written | None) -> Number | None:
    return _first_number(written.left) if isinstance(written, Operation) else written


def _conclude(unused: tuple[Expression, ...], target: int) -> Verdict:
    answer, *spare = unused
    if cards := sorted(part.value for part in unused if not part.sign):
        return fault(Cause.UNUSED, *cards)
    if spare:
        return fault(Cause.NOT_JOINED, *(part.value for part in reversed(unused)))
    if answer.value != target:
        return fault(Cause.MISSES, answer.value, expression=answer)
    return Verdict(Kind.CORRECT, expression=answer)
