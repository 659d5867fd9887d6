"""The two kinds of challenge, a daily puzzle and one that somebody has set, and their terms as stored JSON."""

import json
from dataclasses import dataclass
from datetime import date

from bot.storage import codec
from bot.storage.place import Place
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


@dataclass(frozen=True)
class Challenge(SharedHands):
    place: Place
    starter: Player
    ends: float
    invited: tuple[int, ...] = ()  # none means everyone
    spoiled: tuple[int, ...] = ()  # who chose the hands, or saw them in a report, and so does not compete
    closed: bool = False

    @property
    def rules(self) -> Rules:
        return rules_for(Mode.CHALLENGE, self.deck).over(self.series)

    @property
    def duellists(self) -> set[int]:
        """Those whose finishing ends it. Nobody, if it is open to all."""
        if not self.invited:
            return set()
        return {player for player in (*self.invited, self.starter.id) if self.competes(player)}

    def admits(self, player: int) -> bool:
        return not self.invited or player in (*self.invited, self.starter.id)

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
            "ends": challenge.ends,
            "invited": challenge.invited,
            "spoiled": challenge.spoiled,
        }
    )


def decode_challenge(key: str, stored: bytes, closed: int) -> Challenge:
    terms = json.loads(stored)
    return Challenge(
        key,
        *_decode_hands(terms),
        place=codec.decode_place(terms["place"]),
        starter=codec.decode_player(terms["starter"]),
        ends=float(terms["ends"]),
        invited=tuple(terms["invited"]),
        spoiled=tuple(terms["spoiled"]),
        closed=bool(closed),
    )


def _encode_hands(shared: SharedHands) -> codec.Json:
    return {"series": codec.encode_series(shared.series), "deck": codec.encode_deck(shared.deck)}


def _decode_hands(terms: codec.Json) -> tuple[Deck, tuple[Puzzle, ...]]:
    """A daily puzzle from format 1 has no deck."""
    return codec.decode_deck(terms["deck"]) if "deck" in terms else Deck(), codec.decode_series(terms["series"])
