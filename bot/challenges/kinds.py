"""The three kinds of challenge that somebody can set. They share one mechanism, and this is how they differ."""

from dataclasses import dataclass
from enum import Enum, auto


class Sharing(Enum):
    """When players see one another's marks, under their own result and in the closing post."""

    ALWAYS = auto()
    ONCE_BOTH_HAVE_FINISHED = auto()
    NEVER = auto()


@dataclass(frozen=True)
class ChallengeKind:
    name: str  # also the section of the catalogues that has its own sentences
    icon: str
    sharing: Sharing
    # Between equals, the starter runs nothing: neither reads a report, one may decline, and to close is to resign.
    is_between_equals: bool
    is_coursework: bool  # it has a column in marks.csv, and can be set again
    most_in_a_server: int  # open at once. Each kind is counted apart, so that none can crowd out another.
    most_from_a_starter: int = 5


OPEN = ChallengeKind(
    "challenge", "🎯", Sharing.ALWAYS, is_between_equals=False, is_coursework=True, most_in_a_server=20
)
HOMEWORK = ChallengeKind(
    "homework", "🎯", Sharing.NEVER, is_between_equals=False, is_coursework=True, most_in_a_server=20
)
DUEL = ChallengeKind(
    "duel", "⚔️", Sharing.ONCE_BOTH_HAVE_FINISHED, is_between_equals=True, is_coursework=False, most_in_a_server=50
)


def kind_for(title: str, *, people: int, roles: int, is_dealt: bool) -> ChallengeKind:
    """Dealt hands for one named person are a duel. Any other challenge with a title or a role is homework."""
    if people == 1 and not roles and is_dealt:
        return DUEL
    return HOMEWORK if title or roles else OPEN
