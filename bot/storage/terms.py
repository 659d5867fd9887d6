"""The terms of a daily puzzle and of a challenge that somebody has set, and their stored JSON."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from bot.storage import codec
from bot.storage.kinds import DUEL, HOMEWORK, OPEN, Kind
from bot.storage.place import Place
from game.cards import Ranks, ranks
from game.play.dealer import Deck
from game.play.rules import Mode, Puzzle, Rules, rules_for
from game.play.state import NOBODY, Player

_FORMAT_2_SECONDS = 24 * 3600  # it did not store when a challenge began, so it is taken to have lasted the usual day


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
    kind: Kind = OPEN
    closed: bool = False
    closing: Closing = Closing.BY_ITSELF
    post: int = 0  # the id of the message that offers it, if that is known

    @property
    def rules(self) -> Rules:
        return replace(rules_for(Mode.CHALLENGE, self.deck), is_duel=self.kind is DUEL).over(self.series)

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
        if not self.invited and not self.roles:
            return channel == self.place.channel
        return self.admits(player, roles)

    def may_take_over(self, copy: "Challenge") -> bool:
        """Whether an attempt that was begun at that copy may go on here, which must make no private mark public."""
        return self.kind in (copy.kind, HOMEWORK)

    def admits(self, player: int, roles: Iterable[int]) -> bool:
        if not self.invited and not self.roles:
            return True
        return self.names(player) or any(role in self.roles for role in roles)

    def names(self, player: int) -> bool:
        return any(each.id == player for each in (self.starter, *self.invited))

    def without(self, player: int) -> "Challenge":
        """The same challenge, with no trace of one player."""
        return replace(
            self,
            starter=NOBODY if self.starter.id == player else self.starter,
            invited=tuple(NOBODY if each.id == player else each for each in self.invited),
            spoiled=tuple(each for each in self.spoiled if each != player),
        )

    def competes(self, player: int) -> bool:
        return player not in (NOBODY.id, *self.spoiled)


def encode_daily(daily: Daily) -> str:
    return codec.dumps(_encode_hands(daily))


def decode_daily(key: str, stored: bytes, day: str) -> Daily:
    return Daily(key, *_decode_hands(json.loads(stored)), date.fromisoformat(day))


def encode_challenge(challenge: Challenge) -> str:
    return codec.dumps(
        {
            **_encode_hands(challenge),
            "place": codec.encode_place(challenge.place),
            "starter": codec.encode_player(challenge.starter),
            "began": challenge.began,
            "ends": challenge.ends,
            "title": challenge.title,
            "invited": [player.id for player in challenge.invited],
            "names": [player.name for player in challenge.invited],
            "roles": challenge.roles,
            "spoiled": challenge.spoiled,
            "duel": challenge.kind is DUEL,
            "homework": challenge.kind is HOMEWORK,
            "closing": challenge.closing,
            "post": challenge.post,
        }
    )


def decode_challenge(key: str, stored: bytes, closed: int) -> Challenge:
    """Each key that is read with a default is missing from some release's terms. Raises one of codec.UNREADABLE."""
    terms = json.loads(stored)
    starter, ends, invited = codec.decode_player(terms["starter"]), float(terms["ends"]), terms["invited"]
    names = terms.get("names", [""] * len(invited))
    closing = Closing.EARLY if terms.get("closed_early") else Closing(terms.get("closing", Closing.BY_ITSELF))
    return Challenge(
        key,
        *_decode_hands(terms),
        place=codec.decode_place(terms["place"]),
        starter=starter,
        began=float(terms.get("began", ends - _FORMAT_2_SECONDS)),
        ends=ends,
        title=str(terms.get("title", "")),
        invited=tuple(Player(int(player), str(name)) for player, name in zip(invited, names, strict=True)),
        roles=tuple(terms.get("roles", ())),
        spoiled=tuple(terms["spoiled"]),
        kind=_decode_kind(terms, starter),
        closed=bool(closed),
        closing=closing,
        post=int(terms.get("post", 0)),
    )


def _decode_kind(terms: codec.Json, starter: Player) -> Kind:
    starter_competes = starter.id not in (NOBODY.id, *terms["spoiled"])
    if terms.get("duel", len(terms["invited"]) == 1 and starter_competes):
        return DUEL
    return HOMEWORK if terms.get("homework", terms.get("title") or terms.get("roles")) else OPEN


def _encode_hands(shared: SharedHands) -> codec.Json:
    return {"series": codec.encode_series(shared.series), "deck": codec.encode_deck(shared.deck)}


def _decode_hands(terms: codec.Json) -> tuple[Deck, tuple[Puzzle, ...]]:
    """A daily puzzle from format 1 has no deck."""
    return codec.decode_deck(terms["deck"]) if "deck" in terms else Deck(), codec.decode_series(terms["series"])
