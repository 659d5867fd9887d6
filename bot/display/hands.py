"""An open hand, in words: what it asks, how its match stands, and what its player must know."""

from collections.abc import Iterable

from bot.display import solutions
from bot.text import LINE, fitting, relative
from bot.words import Translator
from game.cards import FACE_RANKS, label
from game.expression import Number
from game.play.rules import Clock, Mode
from game.play.state import Hand, Match
from game.solving.difficulty import level, rate
from game.working import numbers_left

_MOST_HEARTS = 5
_LEADERS, _LEADERS_NAME = 3, 10  # how many a race shows, and how many characters of each one's name


def cards(hand: Hand) -> str:
    return " ".join(map(str, hand.cards))


def goal(tr: Translator, match: Match, beside: str = "") -> str:
    """The target, and beside it the clock or the like."""
    return dotted(tr("status.goal", target=match.hand.target), beside)


def clock(tr: Translator, match: Match, deadline: float | None, warned: int | None = None) -> str:
    """Write the countdown or, with `warned` seconds left, the warning. Empty for a hand with no deadline."""
    if match.rules.clock is not Clock.DEADLINE or deadline is None:
        return ""
    return tr("status.warning", seconds=warned) if warned else tr("status.deadline", when=relative(deadline))


def standing(tr: Translator, match: Match) -> list[str]:
    """How the match stands: one line, and in a race its leaders too."""
    rules, hand = match.rules, match.hand
    line = tr(
        f"status.{'review' if rules.is_review else rules.mode}",
        lives=_lives(tr, match),
        score=match.score,
        number=hand.number,
        hands=rules.hands,
        found=len(hand.finds),
        total=solution_count(match),
    )
    return [line, _leaders(tr, match)] if rules.mode is Mode.RACE else [line]


def _lives(tr: Translator, match: Match) -> str:
    """Write the lives as hearts and, for screen readers, in words."""
    left, most = match.lives or 0, match.rules.lives or 0
    if left > _MOST_HEARTS:
        return tr("status.lives", hearts="❤️", count=left)
    return tr("status.lives", hearts="❤️" * left + "🖤" * (min(most, _MOST_HEARTS) - left), count=left)


def _leaders(tr: Translator, match: Match) -> str:
    rows = [
        tr("status.leader", name=tr.name(tally.player.name, _LEADERS_NAME), score=tally.score)
        for tally in match.tallies[:_LEADERS]
        if tally.score
    ]
    return tr("status.leaders", leaders=fitting(rows, LINE - 3)) if rows else tr("status.no_leader")


def solution_count(match: Match) -> int:
    """Count the solutions that a hunt is for."""
    return len(match.hand.solutions()) if match.rules.collects else 0


def grade(tr: Translator, match: Match) -> str:
    """The hand's level, or its technique. In a classic game the level would give away a hand with no solution."""
    deck, hand = match.rules.deck, match.hand
    if deck.technique:
        return tr(f"technique.{deck.technique}")
    if len(hand.cards) == 3:
        return tr("level.three")
    return tr(f"level.{'classic' if deck.classic else level(rate(hand.ranks, hand.target))}")


def notes(tr: Translator, match: Match) -> list[str]:
    """What a player needs to be told with a new kind of hand."""
    if match.rules.deck.classic and match.hand.number == 1:
        return [tr("game.classic")]
    return [tr("game.three_cards")] if match.hand.number == match.first_warm_up else []


def lives_note(tr: Translator, match: Match) -> list[str]:
    is_first = match.hand.number == 1 and match.is_beginners and match.lives is not None
    return [tr("game.lives_note")] if is_first else []


def has_faces(match: Match) -> bool:
    return any(rank in FACE_RANKS for rank in match.ranks)


def faces_note(tr: Translator, match: Match) -> list[str]:
    """Give the face cards' values to a beginner. Anyone in a race or a hunt may be one."""
    is_needed = has_faces(match) and (match.is_beginners or match.rules.shared)
    return [tr("game.faces_note", values=face_values(tr, FACE_RANKS))] if is_needed else []


def face_values(tr: Translator, faces: Iterable[int]) -> str:
    return tr.listed(tr("game.face", card=label(rank), value=rank) for rank in faces)


def own_working(tr: Translator, match: Match) -> list[str]:
    """Where a lone player's steps have brought them, for a hand that is shown again."""
    steps = match.hand.steps_of(match.owner.id)
    if match.rules.shared or not steps:
        return []
    return [tr("game.left", numbers=numbers(tr, numbers_left(steps, match.ranks)))]


def numbers(tr: Translator, values: Iterable[Number]) -> str:
    return tr.listed(map(solutions.value, values))


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))
