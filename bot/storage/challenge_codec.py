"""The stored JSON of a daily puzzle and of a challenge. Its keys are a format."""

import json
from datetime import date

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN
from bot.challenges.terms import Challenge, Closing, Daily, Deadline, SharedHands
from bot.storage import codec
from game.play.dealer import Deck
from game.play.rules import Puzzle

_KINDS = {kind.name: kind for kind in (OPEN, HOMEWORK, DUEL)}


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
            "deadlines": [_encode_deadline(deadline) for deadline in challenge.deadlines],
            "title": challenge.title,
            "excluded": challenge.excluded,
            "kind": challenge.kind.name,
            "closing": challenge.closing,
        }
    )


def decode_challenge(key: str, stored: bytes) -> Challenge:
    """Read a challenge's terms. Raises one of codec.UNREADABLE."""
    terms = json.loads(stored)
    return Challenge(
        key,
        *_decode_hands(terms),
        place=codec.decode_place(terms["place"]),
        starter=codec.decode_player(terms["starter"]),
        began=float(terms["began"]),
        deadlines=tuple(_decode_deadline(number, each) for number, each in enumerate(terms["deadlines"])),
        title=str(terms["title"]),
        excluded=tuple(terms["excluded"]),
        kind=_KINDS[terms["kind"]],
        closing=Closing(terms["closing"]),
    )


def _encode_deadline(deadline: Deadline) -> codec.Json:
    return {
        "channel": deadline.channel,
        "ends": deadline.ends,
        "invited": [codec.encode_player(player) for player in deadline.invited],
        "roles": deadline.roles,
        "joined": deadline.joined,
        "posts": deadline.posts,
        "closed": deadline.closed,
        "announced": deadline.announced,
    }


def _decode_deadline(number: int, stored: codec.Json) -> Deadline:
    return Deadline(
        channel=int(stored["channel"]),
        ends=float(stored["ends"]),
        invited=tuple(map(codec.decode_player, stored["invited"])),
        roles=tuple(stored["roles"]),
        number=number,
        joined=tuple(stored["joined"]),
        posts=tuple(stored["posts"]),
        closed=stored["closed"],
        announced=stored["announced"],
    )


def _encode_hands(shared: SharedHands) -> codec.Json:
    return {"series": codec.encode_series(shared.series), "deck": codec.encode_deck(shared.deck)}


def _decode_hands(terms: codec.Json) -> tuple[Deck, tuple[Puzzle, ...]]:
    return codec.decode_deck(terms["deck"]), codec.decode_series(terms["series"])
