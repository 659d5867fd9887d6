"""What is kept of a finished hand and a finished match."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import inf

from game.cards import Ranks
from game.expression import Expression
from game.play.rules import Clock, Rules
from game.play.skill import Skill
from game.play.state import Hand, Match, Player, Tally
from game.solving.difficulty import rate

_TIMES_KEPT = 50
_GIVEN_UP_SECONDS = 60


class Result(StrEnum):
    """How a hand ended for a player."""

    SOLVED = "solved"
    WRONG = "wrong"
    TIMEOUT = "timeout"
    SKIPPED = "skipped"
    BEATEN = "beaten"  # someone else got there first
    STOPPED = "stopped"  # the match ended with it open


@dataclass(frozen=True, slots=True)
class Played:
    player: Player
    number: int
    ranks: Ranks
    target: int
    result: Result
    seconds: float
    hints: int = 0
    timed: bool = True
    answer: Expression | None = None
    known: bool = False  # the player chose the hand or is reviewing it, and so may have seen a solution

    @property
    def solvable(self) -> bool:
        return self.answer is not None or rate(self.ranks, self.target) < inf


def played(
    rules: Rules, hand: Hand, player: Player, result: Result, moment: float, answer: Expression | None = None
) -> Played:
    """The record of a hand that ended for a player at this moment."""
    # A post that seemed to fail may have got through, and then the hand was seen before it was "shown".
    early = hand.is_early(moment)
    seconds = max(moment - (hand.dealt_at if early else hand.began) - hand.unheard, 0)
    timed = hand.timed and not early
    if rules.private and seconds > rules.seconds:
        seconds, timed = rules.seconds, False
    seconds, known = round(seconds, 2), hand.number <= len(rules.series) and not rules.private
    return Played(player, hand.number, hand.ranks, hand.target, result, seconds, hand.hints, timed, answer, known)


def scored(rules: Rules, tally: Tally, record: Played) -> Tally:
    """The tally with a right answer added."""
    score, times, fastest = tally.score + 1, tally.times, tally.fastest
    if record.timed and len(record.ranks) >= 4:
        times = (*times, record.seconds)[-_TIMES_KEPT:]
        fastest = record.seconds if fastest is None else min(record.seconds, fastest)
    tally = replace(tally, score=score, times=times, fastest=fastest)
    # Statistics are public, so they never name a hand that others have yet to play.
    is_unaided = record.answer and not (record.hints or record.known)
    if is_unaided and (len(record.ranks), record.target) == (4, 24) and not rules.private:
        seconds = rate(record.ranks, 24)
        if seconds > tally.hardest_seconds:
            return replace(tally, hardest=record.ranks, hardest_seconds=seconds)
    return tally


def learn(skill: Skill, record: Played) -> Skill:
    """The skill after a hand that was played alone. A hinted or untimed hand is no evidence of speed."""
    if record.hints or record.result is Result.SKIPPED:
        return skill.after(record.ranks, solved=False, seconds=_GIVEN_UP_SECONDS, target=record.target)
    if not record.timed or record.result is Result.STOPPED:
        return skill
    solved = record.result is Result.SOLVED
    return skill.after(record.ranks, solved=solved, seconds=record.seconds, target=record.target)


class Unranked(StrEnum):
    """Why a finished match is on no leaderboard."""

    UNTIMED = "untimed"
    OPTIONS = "options"
    SETTINGS = "settings"
    NO_SCORE = "no_score"
    ALONE = "alone"


def why_unranked(match: Match, usual: Rules) -> Unranked | None:
    """Why a match is off the board, or None. `usual` are the rules that its mode would get if it began now."""
    rules = match.rules
    if rules.clock is not Clock.DEADLINE:
        return Unranked.UNTIMED
    if rules.options:
        return Unranked.OPTIONS
    if not rules.series and (rules.deck, rules.lives, rules.seconds) != (usual.deck, usual.lives, usual.seconds):
        return Unranked.SETTINGS
    if not match.score:
        return Unranked.NO_SCORE
    if rules.shared and not rules.collects and match.rivals < 2:
        return Unranked.ALONE
    return None
