"""The moves that a player can make with one word."""

from bot.words import keyword
from game.play.events import Verb

MOVES = (Verb.HINT, Verb.SKIP, Verb.STOP)


def bare_move(text: str) -> Verb | None:
    """The move that a whole message names, as `hint?` and `跳过` do."""
    word = keyword(text.strip().strip("!.?！。？"))
    return Verb(word) if word in MOVES else None
