"""The three kinds of challenge that somebody can set."""

from typing import NamedTuple


class ChallengeKind(NamedTuple):
    name: str  # as it is stored, and the section of the catalogues that has its own sentences
    icon: str
    most_in_a_server: int  # open at once. Each kind is counted apart, so that none can crowd out another.
    most_from_a_starter: int = 5


OPEN = ChallengeKind("challenge", "🎯", 20)  # its players see one another's marks
HOMEWORK = ChallengeKind("homework", "🎯", 20)  # its marks are private, and it can be set again
DUEL = ChallengeKind("duel", "⚔️", 50)  # its starter is only a player, and marks show once both have finished


def kind_for(title: str, *, people: int, roles: int, is_dealt: bool) -> ChallengeKind:
    """Choose the kind for `!challenge`: a title or a role means homework, and dealt hands for one person a duel."""
    if title or roles:
        return HOMEWORK
    return DUEL if people == 1 and is_dealt else OPEN
