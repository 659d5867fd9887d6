"""The stored JSON of a daily puzzle and of a challenge. Its keys are a format."""

import json
from datetime import date

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN, ChallengeKind
from bot.challenges.terms import Challenge, Closing, Daily, SharedHands
from bot.storage import codec
from game.play.dealer import Deck
from game.play.rules import Puzzle
from game.play.state import NOBODY, Player

_FORMAT_2_SECONDS = 24 * 3600  # it did not store when a challenge began, so it is taken to have lasted the usual day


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
            "by_manager": challenge.by_manager,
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
        invited=tuple(
            codec.decode_player({"id": each, "name": name}) for each, name in zip(invited, names, strict=True)
        ),
        roles=tuple(terms.get("roles", ())),
        spoiled=tuple(terms["spoiled"]),
        kind=_decode_kind(terms, starter),
        closed=bool(closed),
        closing=closing,
        post=int(terms.get("post", 0)),
        by_manager=bool(terms.get("by_manager", True)),  # up to format 3, homework went on in any copy of it
    )


def _decode_kind(terms: codec.Json, starter: Player) -> ChallengeKind:
    starter_competes = starter.id not in (NOBODY.id, *terms["spoiled"])
    if terms.get("duel", len(terms["invited"]) == 1 and starter_competes):
        return DUEL
    return HOMEWORK if terms.get("homework", terms.get("title") or terms.get("roles")) else OPEN


def _encode_hands(shared: SharedHands) -> codec.Json:
    return {"series": codec.encode_series(shared.series), "deck": codec.encode_deck(shared.deck)}


def _decode_hands(terms: codec.Json) -> tuple[Deck, tuple[Puzzle, ...]]:
    """A daily puzzle from format 1 has no deck."""
    return codec.decode_deck(terms["deck"]) if "deck" in terms else Deck(), codec.decode_series(terms["series"])
