"""The 24 game itself: no input or output, no clock and no global randomness."""

from game.difficulty import difficulty
from game.expression import Expression
from game.judge import judge
from game.solver import solve
from game.verdict import Kind, Verdict

__all__ = ["Expression", "Kind", "Verdict", "difficulty", "judge", "solve"]
