"""How good a player is, learnt from the hands that they play.

The logarithm of the time that a player needs is logistic, centred on the hand's hardness less
their ability. Each hand moves the ability by how surprising its time was, in steps that shrink
as the estimate firms up. tests/benchmarks/fit_skill.py fits the weights.
"""

from dataclasses import dataclass
from math import exp, inf, log, pi, sqrt, tanh

from game.cards import Cards, Ranks, read_cards
from game.solving.difficulty import rate

WEIGHTS = {
    "base": 4.44,
    "difficulty": 0.62,
    "adds_up": -1.00,
    "has_ace": -0.65,
    "uncertainty": 0.58,
    "spread": 0.53,
}

# The rest is chosen, since ten hands a person, all of four cards, cannot tell.
_SHARED_SECONDS = 4.0  # of a practised player's time, what any hand takes
_PER_CARD = 2.2  # the hardness that one card more or less makes
_DRIFT = 0.1  # how far ability may move in a hand, which keeps the estimate following it
_MOMENTUM = 0.5  # after a long move there may be further to go
_MOST_UNCERTAINTY = 1.0
_SPREAD_STEP = 0.08
_MOST_WIDENING = 2  # one interruption is not a habit
_LEAST_SPREAD, _MOST_SPREAD = 0.25, 1.2
_LEAST_SECONDS, _MOST_SECONDS = 1, 3600  # beyond these, a time says nothing more


@dataclass(frozen=True)
class Skill:
    """One player's estimated speed, in three natural logarithms of seconds. `Skill()` is someone new."""

    ability: float = 0.0  # one more is e times as quick
    uncertainty: float = WEIGHTS["uncertainty"]  # the standard deviation of `ability`
    spread: float = WEIGHTS["spread"]  # how much the player's times vary on hands of one hardness
    hands: int = 0  # that it has learnt from

    def chance(self, cards: Cards, seconds: float, target: int = 24) -> float:
        """The chance of solving a hand unaided within so many seconds; 0 if it has no solution."""
        hand = hardness(read_cards(cards, target), target)
        if hand == inf or seconds <= 0:
            return 0.0
        return _logistic(self._log_odds(hand, seconds))

    def after(self, cards: Cards, solved: bool, seconds: float, target: int = 24) -> "Skill":
        """The skill once a hand was solved, or lost, after so many seconds.

        Only solvable hands of three or four cards with the target 24 are evidence.
        """
        ranks = read_cards(cards, target)
        if target != 24 or len(ranks) not in (3, 4) or rate(ranks, target) == inf:
            return self
        log_odds = self._log_odds(hardness(ranks, target), min(max(seconds, _LEAST_SECONDS), _MOST_SECONDS))
        sooner = _logistic(log_odds)  # the chance of having solved it by then
        # The slopes and curvature of the log-likelihood: of that very time, or of any longer one.
        if solved:
            surprise = 1 - 2 * sooner
            information = 2 * sooner * (1 - sooner)
            widening = -surprise * log_odds - 1
        else:
            surprise = -sooner
            information = sooner * (1 - sooner)
            widening = -surprise * log_odds
        variance = 1 / (1 / self.uncertainty**2 + information / self._scale**2)
        move = variance * surprise / self._scale
        uncertainty = sqrt(variance + _DRIFT**2 + _MOMENTUM * move**2)
        blame = (self.spread / self._scale) ** 2  # the spread's share of the surprise
        spread = self.spread * exp(_SPREAD_STEP * blame * min(widening, _MOST_WIDENING))
        return Skill(
            ability=self.ability + move,
            uncertainty=min(uncertainty, _MOST_UNCERTAINTY),
            spread=min(max(spread, _LEAST_SPREAD), _MOST_SPREAD),
            hands=self.hands + 1,
        )

    def reach(self, chance: float, seconds: float) -> float:
        """The hardness of a hand that is solved within so many seconds with this chance."""
        return self.ability + log(seconds) - self._scale * log(chance / (1 - chance))

    @property
    def _scale(self) -> float:
        """The spread, widened by what is not yet known of the player."""
        return sqrt(self.spread**2 + self.uncertainty**2 * pi / 8)

    def _log_odds(self, hand: float, seconds: float) -> float:
        return (log(seconds) + self.ability - hand) / self._scale


def hardness(ranks: Ranks, target: int) -> float:
    """The logarithm of the seconds that someone new typically needs; infinite if there is no solution."""
    return (
        WEIGHTS["base"]
        + WEIGHTS["difficulty"] * log(rate(ranks, target) - _SHARED_SECONDS)
        + WEIGHTS["adds_up"] * _adds_up(ranks, target)
        + WEIGHTS["has_ace"] * (1 in ranks)
        + _PER_CARD * (len(ranks) - 4)
    )


def _adds_up(ranks: Ranks, target: int) -> bool:
    """Whether adding and taking away are enough, which is what beginners try first."""
    totals = {0}
    for rank in ranks:
        totals = {total + rank for total in totals} | {total - rank for total in totals}
    return target in totals


def _logistic(log_odds: float) -> float:
    return (1 + tanh(log_odds / 2)) / 2  # unlike exp, tanh cannot overflow
