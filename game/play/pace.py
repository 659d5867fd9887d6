"""A player's pace: the seconds that they need for a typical hand, and whether that has really changed.

Each time is scaled by its hand's difficulty, and the pace is the geometric mean of those. Two paces are said to differ
only where chance is an unlikely cause. docs/learning.md has the method, and tests/benchmarks/progress.py checks it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import exp, log, sqrt
from statistics import fmean, median, variance
from typing import NamedTuple

from game.cards import Ranks
from game.solving.difficulty import rate
from game.solving.techniques import Technique, likeliest, technique

LEAST_HANDS = 20  # for a pace
RECENT_HANDS = 200  # that techniques, and a game's ending, go by
_WINDOW = 50  # the most hands in one pace
_POINTS = 30  # the most in a history
_LEAST_COMPARED = 5  # hands, on either side of a comparison
_TYPICAL_SECONDS = 8.2  # the difficulty of the median hand
_USUAL_SLOPE, _SLOPE_SPREAD = 0.7, 0.3  # among people, until a player's own hands tell
_RUN = 10  # hands in a row, over which a player is taken not to change
_MISS = 4  # a miss counts as this many times the player's usual time for a solved hand
_SOLVED_NONE_SECONDS = 60  # which stands in for that usual time, where they solved none
_FAR_LONGER = 3  # times the pace
# How many standard errors make a difference real. A technique needs more, since it is the worst of six.
_SURE, _SURE_OF_TECHNIQUE = 1.8, 2.4
_LEAST_VARIANCE = 0.1  # of the logarithms: a few times may be alike by luck


class Timing(NamedTuple):
    """A solvable hand of three or four cards, with the target 24, that a player met alone and unseen."""

    ranks: Ranks
    seconds: float
    unaided: bool  # solved, with no hint

    @property
    def log_difficulty(self) -> float:
        """Its difficulty against a typical hand's. Three cards are not rated."""
        return log(rate(self.ranks, 24) / _TYPICAL_SECONDS) if len(self.ranks) == 4 else 0

    @property
    def log_seconds(self) -> float:
        return log(max(self.seconds, 1))


class _Slope(NamedTuple):
    """How closely a player's times follow difficulty. It is low for someone who spends most of them on tapping."""

    value: float
    error: float

    def scaled(self, timing: Timing) -> float:
        """Return the logarithm of the seconds that a typical hand would have taken in this one's place."""
        return timing.log_seconds - self.value * timing.log_difficulty

    def logs(self, timings: Sequence[Timing]) -> list[float]:
        """Scale each time. A miss or a hint counts as slow however soon it came, so giving up never pays."""
        solved = [self.scaled(timing) for timing in timings if timing.unaided] or [log(_SOLVED_NONE_SECONDS)]
        slow = median(solved) + log(_MISS)
        return [self.scaled(timing) if timing.unaided else max(self.scaled(timing), slow) for timing in timings]


class Progress(NamedTuple):
    cards: int  # in the hands that it goes by
    history: list[tuple[int, float]]  # hands played, and the pace by then. The last is the pace now.
    change: float | None  # how many times as quick as at first. None where the difference may be chance.


class Strength(NamedTuple):
    """How a player has lately done with one technique."""

    unaided: int
    met: int
    lag: float | None  # how many times as long as their other hands these take. None where that may be chance.


def comparable(timings: Sequence[Timing]) -> list[Timing]:
    """The hands of the size that a player mostly plays now. No data says how three cards compare with four."""
    lately = Counter(len(timing.ranks) for timing in timings[-_WINDOW:])
    cards = 4 if lately[4] >= lately[3] else 3
    return [timing for timing in timings if len(timing.ranks) == cards]


def progress(timings: Sequence[Timing]) -> Progress | None:
    """The pace over a history of `comparable` hands, oldest first. None with fewer than LEAST_HANDS."""
    count = len(timings)
    if count < LEAST_HANDS:
        return None
    window = min(_WINDOW, count // 2)
    ends = sorted({window + (count - window) * point // (_POINTS - 1) for point in range(_POINTS)})
    slope = _fit_slope(timings[:window], timings[-window:])
    history = [(end, exp(fmean(slope.logs(timings[end - window : end])))) for end in ends]
    return Progress(len(timings[0].ranks), history, speed_up(timings[:window], timings[-window:]))


def speed_up(before: Sequence[Timing], after: Sequence[Timing]) -> float | None:
    """How many times as quick the later hands were. None where the difference may be chance."""
    if min(len(before), len(after)) < _LEAST_COMPARED:
        return None
    slope = _fit_slope(before, after)
    harder_by = fmean(each.log_difficulty for each in after) - fmean(each.log_difficulty for each in before)
    return _ratio(slope.logs(before), slope.logs(after), _SURE, slope.error * harder_by)


def strengths(timings: Sequence[Timing]) -> dict[Technique, Strength]:
    """How some `comparable` hands went, by the technique of each one's likeliest solution."""
    kinds = [solution and technique(solution) for solution in (likeliest(each.ranks, 24) for each in timings)]
    logs, found = _fit_slope(timings).logs(timings), {}
    for kind in (kind for kind in Technique if kind in kinds):
        own = [value for value, its in zip(logs, kinds, strict=True) if its is kind]
        others = [value for value, its in zip(logs, kinds, strict=True) if its is not kind]
        lag = _ratio(own, others, _SURE_OF_TECHNIQUE) if min(len(own), len(others)) >= _LEAST_COMPARED else None
        unaided = sum(timing.unaided for timing, its in zip(timings, kinds, strict=True) if its is kind)
        found[kind] = Strength(unaided, len(own), lag if lag and lag > 1 else None)
    return found


def weakest(found: Mapping[Technique, Strength]) -> Technique | None:
    """Return the technique where a player is furthest behind their pace. None if every difference may be chance."""
    lags = {kind: strength.lag for kind, strength in found.items() if strength.lag}
    return max(lags, key=lambda kind: lags[kind], default=None)


def compare_sitting(sitting: Sequence[Timing], earlier: Sequence[Timing]) -> float | None:
    """Return how many times as quick one game was as the hands before it, if that is real and good news."""
    sitting = comparable(sitting)[-_WINDOW:]
    before = [timing for timing in earlier if sitting and len(timing.ranks) == len(sitting[0].ranks)]
    change = speed_up(before[-_WINDOW:], sitting)
    return change if change and change > 1 else None


def took_far_longer(sitting: Sequence[Timing], earlier: Sequence[Timing]) -> list[Timing]:
    """Return the hands of one game that were solved unaided, but far slower than their player's pace."""
    usual = comparable([*earlier, *sitting])
    if len(usual) < LEAST_HANDS:
        return []
    slope, cards = _fit_slope(usual[-_WINDOW:]), len(usual[0].ranks)
    limit = fmean(slope.logs(usual[-_WINDOW:])) + log(_FAR_LONGER)
    return [each for each in sitting if each.unaided and len(each.ranks) == cards and slope.scaled(each) > limit]


def _fit_slope(*periods: Sequence[Timing]) -> _Slope:
    """Fit a slope by least squares, leaning on the usual one where the hands say little.

    Only hands that were played close together are compared. Practice deals harder hands as a player improves, which
    would otherwise hide in the slope.
    """
    points = []
    for period in periods:
        for at in range(0, len(period), _RUN):
            run = [(each.log_difficulty, each.log_seconds) for each in period[at : at + _RUN] if each.unaided]
            points += [(x - fmean(x for x, _ in run), y - fmean(y for _, y in run)) for x, y in run]
    noise = max(fmean([y * y for _, y in points] or [1]), _LEAST_VARIANCE / 10)
    weight = sum(x * x for x, _ in points) / noise + 1 / _SLOPE_SPREAD**2
    slope = (sum(x * y for x, y in points) / noise + _USUAL_SLOPE / _SLOPE_SPREAD**2) / weight
    return _Slope(min(max(slope, 0), 1), 1 / sqrt(weight))


def _ratio(first: list[float], second: list[float], sure: float, other_error: float = 0) -> float | None:
    """The ratio of two geometric means, or None unless they are `sure` standard errors apart."""
    spread = max(variance(first), variance(second), _LEAST_VARIANCE)
    error = sqrt(spread / len(first) + spread / len(second) + other_error**2)
    gap = fmean(first) - fmean(second)
    return exp(gap) if abs(gap) > sure * error else None
