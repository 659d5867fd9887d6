"""The 24 game itself: no input or output, no clock and no global randomness."""

from game.expression import Expression
from game.play.skill import Skill
from game.reading.judge import judge
from game.reading.verdict import Cause, Kind, Verdict
from game.refusal import PuzzleError
from game.solving.difficulty import difficulty
from game.solving.solver import solve

__all__ = ["Cause", "Expression", "Kind", "PuzzleError", "Skill", "Verdict", "difficulty", "judge", "solve"]
