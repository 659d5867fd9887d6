"""A match as JSON. The field names of its dataclasses are part of the stored format."""

import json
from typing import Any, TypeVar

from game.cards import Card
from game.play.dealer import Deck
from game.play.events import Player
from game.play.match import Find, Hand, Match, Tally
from game.play.rules import Mode, Rules
from game.solving.difficulty import Level

T = TypeVar("T")

encode = json.JSONEncoder(default=vars, separators=(",", ":"), check_circular=False).encode


def decode_cards(stored: list[list[Any]]) -> tuple[Card, ...]:
    return tuple(Card(*card) for card in stored)


def decode_match(text: str) -> Match:
    match = json.loads(text)
    rules, hand = match["rules"], match["hand"]
    deck = _made(Deck, rules["deck"], level=rules["deck"]["level"] and Level(rules["deck"]["level"]))
    finds = tuple(_made(Find, find, player=Player(**find["player"])) for find in hand["finds"])
    return _made(
        Match,
        match,
        rules=_made(Rules, rules, mode=Mode(rules["mode"]), deck=deck),
        owner=Player(**match["owner"]),
        hand=_made(Hand, hand, cards=decode_cards(hand["cards"]), finds=finds),
        tallies=tuple(_made(Tally, tally, player=Player(**tally["player"])) for tally in match["tallies"]),
    )


def _made(kind: type[T], fields: dict[str, Any], **decoded: object) -> T:
    return kind(
        **{name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()} | decoded
    )
