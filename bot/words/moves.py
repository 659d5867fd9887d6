"""What a player can say in their game with one word."""

from bot.words import keyword, normal
from game.play.events import Verb

MOVES = (Verb.HINT, Verb.UNDO, Verb.SKIP, Verb.STOP)


def bare_move(text: str) -> Verb | None:
    """The move that a whole message names, as `hint?` and `跳过` do."""
    word = _bare(text)
    return Verb(word) if word in MOVES else None


def bare_plea(text: str) -> str | None:
    """What a whole message asks for: "help" as `?` does, or "stuck" as `i give up` and `不会` do."""
    word = _bare(text)
    if not word and "?" in normal(text):
        return "help"
    return word if word in ("help", "stuck") else None


def _bare(text: str) -> str:
    return keyword(text.strip().strip("!.?！。？ ").replace("’", "'"))
