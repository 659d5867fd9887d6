"""The terms of a daily puzzle and of a challenge that somebody has set."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN, ChallengeKind
from bot.place import Place
from game.cards import Ranks, ranks
from game.play.dealer import Deck
from game.play.rules import Mode, Puzzle, Rules, rules_for
from game.play.state import NOBODY, Player


def original_of(key: str) -> str:
    """The id under which some hands were first set. Setting them again adds "+" and a suffix to that id."""
    return key.partition("+")[0]


@dataclass(frozen=True)
class SharedHands:
    """Hands that everyone plays once, in private. They are drawn at random and stored, so nobody knows one ahead."""

    id: str
    deck: Deck
    series: tuple[Puzzle, ...]

    @property
    def hands(self) -> set[Ranks]:
        return {ranks(puzzle.cards) for puzzle in self.series}

    @property
    def original(self) -> str:
        return original_of(self.id)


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
class Challenge(SharedHands):
    place: Place
    starter: Player
    began: float
    ends: float
    title: str = ""
    invited: tuple[Player, ...] = ()  # with no people and no roles, it is for everyone
    roles: tuple[int, ...] = ()
    spoiled: tuple[int, ...] = ()  # who chose the hands, or asked to see them, and so does not compete
    kind: ChallengeKind = OPEN
    closed: bool = False
    closing: Closing = Closing.BY_ITSELF
    post: int = 0  # the id of the message that offers it, if that is known
    by_manager: bool = False  # it is a copy whose starter could read the marks of every other copy

    @property
    def rules(self) -> Rules:
        return replace(rules_for(Mode.CHALLENGE, self.deck), is_duel=self.kind is DUEL).over(self.series)

    @property
    def is_for_everyone(self) -> bool:
        return not self.invited and not self.roles

    @property
    def awaited(self) -> set[int]:
        """The players whose finishing closes it. There are none unless it is only for named people."""
        if self.roles or not self.invited:
            return set()
        return {player.id for player in (self.starter, *self.invited) if self.competes(player.id)}

    @property
    def set_for(self) -> tuple[Player, ...]:
        """The people who are expected to play, by name."""
        return (self.starter, *self.invited) if self.kind.is_between_equals else self.invited

    @property
    def resigner(self) -> Player | None:
        if self.closing is Closing.STARTER_RESIGNED:
            return self.starter
        return self.invited[0] if self.closing is Closing.INVITED_RESIGNED else None

    def is_duellist(self, player: int) -> bool:
        return self.kind.is_between_equals and self.names(player)

    def opponent_of(self, duellist: int) -> Player:
        return self.invited[0] if duellist == self.starter.id else self.starter

    def is_meant_for(self, player: int, roles: Iterable[int], channel: int) -> bool:
        """Whether it names them or their role or, if it is for everyone, was posted in the channel where they play."""
        if self.is_for_everyone:
            return channel == self.place.channel
        return self.admits(player, roles)

    def may_take_over(self, copy: "Challenge") -> bool:
        """Whether an attempt that was begun at that copy may go on here, which must show its marks to nobody new."""
        if copy.kind is not HOMEWORK:
            return True
        return self.kind is HOMEWORK and (self.by_manager or self.starter.id == copy.starter.id)

    def admits(self, player: int, roles: Iterable[int]) -> bool:
        return self.is_for_everyone or self.names(player) or any(role in self.roles for role in roles)

    def names(self, player: int) -> bool:
        return any(each.id == player for each in (self.starter, *self.invited))

    def without(self, player: int) -> "Challenge":
        """The same challenge, with no trace of one player."""
        return replace(
            self,
            starter=NOBODY if self.starter.id == player else self.starter,
            title=_title_without(self.title, player),
            invited=_people_without(self.invited, player),
            spoiled=tuple(each for each in self.spoiled if each != player),
        )

    def competes(self, player: int) -> bool:
        return player not in (NOBODY.id, *self.spoiled)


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
    """NOBODY keeps their place, so that what was only for them does not come to be for everyone."""
    return tuple(NOBODY if each.id == player else each for each in people)


def _title_without(title: str, player: int) -> str:
    """A mention in a title holds its player's id."""
    return re.sub(rf"<@!?{player}>", "…", title)
