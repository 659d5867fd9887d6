"""How long people need for a hand.

Each route to the target takes some effort, the weighted sum of its features. A person finds any
one of them, so the hand's effort is a soft minimum over its routes, and the time grows
exponentially from a floor. tests/benchmarks/fit_difficulty.py fits the weights.
"""

from enum import StrEnum
from functools import lru_cache
from itertools import accumulate
from math import exp, inf, log

from game.cards import Cards, Ranks, read_cards
from game.expression import Expression, Number
from game.solving.search import routes, routes_soonest_first

FLOOR_SECONDS = 4.98
STEEPNESS = 0.672
WEIGHTS = {
    "base": -0.748,
    "different_cards": 0.599,
    "card_size": -0.449,
    "tempting_factors": 0.164,
    "has_ace": 0.732,
    "aces": -0.904,
    "result_size": 0.281,
    "by_one": -0.533,
    "fraction": 2.017,
    "beyond_king": 0.590,
    "division": 0.555,
    "last_division": -0.353,
    "subtraction": 0.360,
    "addition": 0.178,
    "opening_addition": 0.537,
    "opening_double": -0.735,
    "middle_carry": 1.049,
    "sum_of_halves": -0.930,
    "last_4x6": 0.236,
    "idle": -0.079,
}


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


# The seconds that each level spans.
SPANS = {Level.EASY: (0.0, 7.0), Level.MEDIUM: (7.0, 12.0), Level.HARD: (12.0, inf)}


def difficulty(cards: Cards, target: int = 24) -> float:
    """The seconds that a practised player needs; infinite for a hand with no solution.

    Fitted on four cards and the target 24. For other puzzles it is only a guide.
    """
    return rate(read_cards(cards, target), target)


def level(seconds: float) -> Level:
    return next(name for name, (_, most) in SPANS.items() if seconds <= most)


@lru_cache(maxsize=8192)
def rate(ranks: Ranks, target: int) -> float:
    """Compute `difficulty` for ranks that are known to be sorted and within the limits."""
    ease = sum(exp(-effort(route)) for route in routes(ranks, target))
    return _seconds(_weigh(hand_features(ranks)), ease) if ease else inf


@lru_cache(maxsize=8192)
def is_easier_than(wanted: Level, ranks: Ranks, target: int) -> bool:
    """Whether a hand's level is below this one. Each route only makes it easier, so a few usually tell."""
    least, _ = SPANS[wanted]
    hand_effort = _weigh(hand_features(ranks))
    eases = accumulate(exp(-effort(route)) for route in routes_soonest_first(ranks, target))
    return any(_seconds(hand_effort, ease) <= least for ease in eases)


def _seconds(hand_effort: float, ease: float) -> float:
    return FLOOR_SECONDS + exp(STEEPNESS * (hand_effort - log(ease)))


def effort(route: Expression, *, last: bool = True) -> float:
    """How hard a route is to find: one more makes it e times less likely."""
    if not route.sign:
        return 0.0
    left, right = route.operands
    own = _step_effort(left.value, route.sign, right.value, route.value, bool(left.sign) + bool(right.sign), last)
    return own + effort(left, last=False) + effort(right, last=False)


@lru_cache(maxsize=8192)
def _step_effort(a: Number, sign: str, b: Number, result: Number, joined: int, last: bool) -> float:
    return _weigh(step_features(a, sign, b, result, joined, last))


def _weigh(features: dict[str, float]) -> float:
    return sum(WEIGHTS[name] * amount for name, amount in features.items())


def hand_features(ranks: Ranks) -> dict[str, float]:
    """What makes a hand slow whichever solution is found."""
    return {
        "base": 1,
        "different_cards": len(set(ranks)),
        "card_size": sum(min(rank, 13) for rank in ranks) / 13,
        "tempting_factors": len(set(ranks) & {2, 3, 4, 6, 8, 12}),
        "has_ace": 1 in ranks,
        "aces": ranks.count(1),
    }


def step_features(a: Number, sign: str, b: Number, result: Number, joined: int, last: bool) -> dict[str, float]:
    """What makes the step `a sign b = result` slow. `joined` counts the earlier results among a and b."""
    adding = sign in "+-"
    smallest, largest = min(a, b, result), max(a, b, result)
    features = {"result_size": 0 if last else log(1 + result), "by_one": adding and b == 1}
    if b == (0 if adding else 1) or a == 0 or (a == b and sign in "-/"):
        return features | {"idle": 1}
    carries = a % 10 + b % 10 > 10 if sign == "+" else sign == "-" and a % 10 < b % 10
    return features | {
        "fraction": result.denominator > 1,
        "beyond_king": largest > 13,
        "division": log(1 + largest) * (sign == "/"),
        "last_division": log(1 + largest) * (sign == "/" and last),
        "subtraction": log(1 + smallest) * (sign == "-"),
        "addition": log(1 + smallest) * (sign == "+"),
        "opening_addition": log(1 + smallest) * (sign == "+" and not joined),
        "opening_double": sign == "+" and a == b and not joined,
        "middle_carry": carries and joined > 0 and not last,
        "sum_of_halves": adding and joined == 2,
        "last_4x6": last and (a, sign, b) == (6, "*", 4),
    }
