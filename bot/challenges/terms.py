"""The terms of a daily puzzle and of a challenge that somebody has set."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN, ChallengeKind
from bot.place import Place
from game.cards import Ranks, ranks
from game.play.dealer import Deck
from game.play.rules import Mode, Puzzle, Rules, rules_for
from game.play.state import NOBODY, Player


@dataclass(frozen=True)
class SharedHands:
    """Hands that everyone plays once, in private. They are drawn at random and stored, so nobody knows one ahead."""

    id: str
    deck: Deck
    series: tuple[Puzzle, ...]

    @property
    def hands(self) -> set[Ranks]:
        return {ranks(puzzle.cards) for puzzle in self.series}


@dataclass(frozen=True)
class Daily(SharedHands):
    day: date

    @property
    def rules(self) -> Rules:
        return rules_for(Mode.DAILY, self.deck).over(self.series)


class Closing(StrEnum):
    """How a challenge came to close. The values are stored."""

    BY_ITSELF = "by_itself"  # at its time, or when all had finished
    EARLY = "early"  # by a person, with no winner
    DECLINED = "declined"
    STARTER_RESIGNED = "starter_resigned"
    INVITED_RESIGNED = "invited_resigned"


@dataclass(frozen=True)
class Deadline:
    """An end of a challenge, whom it is for, and where they were told."""

    channel: int
    ends: float
    invited: tuple[Player, ...] = ()  # with no people and no roles, it is for everyone in its channel
    roles: tuple[int, ...] = ()
    number: int = 0  # its position among its challenge's deadlines
    joined: tuple[int, ...] = ()  # who has pressed Play under it, since only a press shows a member's roles
    posts: tuple[int, ...] = ()  # the ids of the messages that offer it
    closed: bool = False
    announced: bool = False  # its closing post has been made

    @property
    def is_for_everyone(self) -> bool:
        return not self.invited and not self.roles

    def lists(self, player: int) -> bool:
        """Return whether it is known to be for a player, whatever their roles and channel."""
        return player in self.joined or any(each.id == player for each in self.invited)

    def is_for(self, player: int, channel: int, roles: Collection[int]) -> bool:
        if self.is_for_everyone and channel == self.channel:
            return True
        return self.lists(player) or any(role in roles for role in self.roles)

    def less(self, others: Collection["Deadline"]) -> "Deadline | None":
        """Return it for only those whom none of the others is for, or None if that is nobody."""
        if any(each.is_for_everyone and each.channel == self.channel for each in others):
            return None
        invited = tuple(player for player in self.invited if not any(each.lists(player.id) for each in others))
        roles = tuple(role for role in self.roles if not any(role in each.roles for each in others))
        return replace(self, invited=invited, roles=roles) if invited or roles or self.is_for_everyone else None

    def without(self, player: int) -> "Deadline":
        joined = tuple(each for each in self.joined if each != player)
        return replace(self, invited=_people_without(self.invited, player), joined=joined)


@dataclass(frozen=True)
class Challenge(SharedHands):
    """Hands that somebody has set. Setting them again adds a deadline, so each player has one attempt and result."""

    place: Place
    starter: Player
    began: float
    deadlines: tuple[Deadline, ...]  # none ends before the first
    title: str = ""
    excluded: tuple[int, ...] = ()  # from its marks: who chose the hands, asked to see them, or set them again
    kind: ChallengeKind = OPEN
    closing: Closing = Closing.BY_ITSELF

    @property
    def rules(self) -> Rules:
        return replace(rules_for(Mode.CHALLENGE, self.deck), is_duel=self.is_duel).over(self.series)

    @property
    def is_duel(self) -> bool:
        return self.kind is DUEL

    @property
    def is_homework(self) -> bool:
        return self.kind is HOMEWORK

    @property
    def open_deadlines(self) -> list[Deadline]:
        return [each for each in self.deadlines if not each.closed]

    @property
    def closed(self) -> bool:
        return not self.open_deadlines

    @property
    def ends(self) -> float:
        """The end of the last deadline that is still open, or else of the last of all."""
        return max(each.ends for each in self.open_deadlines or self.deadlines)

    @property
    def invited(self) -> list[Player]:
        return [player for deadline in self.deadlines for player in deadline.invited]

    @property
    def duellists(self) -> list[Player]:
        """The two players of a duel, without any who has been forgotten."""
        return [each for each in (self.starter, *self.invited) if each != NOBODY] if self.is_duel else []

    @property
    def resigner(self) -> Player | None:
        if self.closing is Closing.STARTER_RESIGNED:
            return self.starter
        return self.invited[0] if self.closing is Closing.INVITED_RESIGNED else None

    def is_duellist(self, player: int) -> bool:
        return self.is_duel and self.names(player)

    def belongs_to(self, player: int) -> bool:
        """Return whether a player set it, or is one of its two duellists."""
        return self.starter.id == player or self.is_duellist(player)

    def opponent_of(self, duellist: int) -> Player:
        return self.invited[0] if duellist == self.starter.id else self.starter

    def names(self, player: int) -> bool:
        return any(each.id == player for each in (self.starter, *self.invited))

    def competes(self, player: int) -> bool:
        """Return whether a player's attempt belongs in its marks."""
        if self.is_homework and player == self.starter.id:
            return False
        return player not in (NOBODY.id, *self.excluded)

    def competitors(self, deadlines: Iterable[Deadline]) -> set[int]:
        """Return those who compete, of the starter and the people whom some deadlines name."""
        named = (player for deadline in deadlines for player in deadline.invited)
        return {player.id for player in (self.starter, *named) if self.competes(player.id)}

    def deadline_for(self, player: int, channel: int, roles: Collection[int], *, has_begun: bool) -> Deadline | None:
        """Return the latest deadline that applies to a player, preferring an open one. None if it is not for them.

        The first applies to all who have begun, since no other ends before it.
        """
        applying = [
            each
            for each in self.deadlines
            if player == self.starter.id or (has_begun and each.number == 0) or each.is_for(player, channel, roles)
        ]
        return max(applying, key=lambda each: (not each.closed, each.ends), default=None)

    def with_deadlines(self, *changed: Deadline) -> "Challenge":
        """Return it with these deadlines added, each in the place of any that has its number."""
        by_number = {each.number: each for each in (*self.deadlines, *changed)}
        return replace(self, deadlines=tuple(by_number.values()))

    def without(self, player: int) -> "Challenge":
        """Return it with no trace of one player."""
        return replace(
            self,
            starter=NOBODY if self.starter.id == player else self.starter,
            title=_title_without(self.title, player),
            deadlines=tuple(each.without(player) for each in self.deadlines),
            excluded=tuple(each for each in self.excluded if each != player),
        )


@dataclass(frozen=True)
class Plan:
    """A challenge that has been asked for, and has no hands yet."""

    kind: ChallengeKind
    starter: Player
    place: Place
    rules: Rules
    seconds: float
    title: str = ""
    invited: tuple[Player, ...] = ()
    roles: tuple[int, ...] = ()
    typed_hands: str = ""  # what was last sent in the modal for chosen hands

    def without(self, player: int) -> "Plan":
        return replace(self, title=_title_without(self.title, player), invited=_people_without(self.invited, player))


def _people_without(people: tuple[Player, ...], player: int) -> tuple[Player, ...]:
    """Put NOBODY in a player's place, so that what was only for them does not come to be for everyone."""
    return tuple(NOBODY if each.id == player else each for each in people)


def _title_without(title: str, player: int) -> str:
    """Take any mention of a player out of a title, since it holds their id."""
    return re.sub(rf"<@!?{player}>", "…", title)
