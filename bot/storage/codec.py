"""Matches, places and challenges as JSON.

Each field of their classes is a stored key, so adding or removing one needs a migration. To rename one, keep its key
in `_KEYS`.
"""

import json
from datetime import date
from typing import Any, TypeVar

from cattrs import Converter, override
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from bot.challenges.kinds import DUEL, HOMEWORK, OPEN, ChallengeKind
from bot.challenges.terms import Challenge, Daily
from bot.place import Place
from game.cards import SUITS, Card, check_puzzle, ranks
from game.expression import Expression, join, negate, number
from game.play.rules import Puzzle, Rules
from game.play.state import NOBODY, Find, Hand, Match, Player

T = TypeVar("T")

# What damaged JSON raises.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)

# The keys that are not their fields' names. None is for a field that is not stored. A class comes after those in it.
_KEYS: dict[type, dict[str, str | None]] = {
    Place: {"scope_id": "board", "in_guild": "server"},
    Rules: {"is_private_review": "discreet", "is_duel": "duel"},
    Find: {"expression": "tree"},
    Hand: {"taps": None},
    Match: {"previous": "previous_hand", "is_beginners": "beginner", "is_waiting": "waiting"},
}
_KINDS = {kind.name: kind for kind in (OPEN, HOMEWORK, DUEL)}

_converter = Converter(detailed_validation=False)
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def encode(value: Match | Place | Challenge | Daily) -> str:
    stored = _converter.unstructure(value)
    return _dumps({key: each for key, each in stored.items() if key not in ("id", "day")})  # those have columns


def decode(kind: type[T], stored: str | bytes, **columns: str) -> T:
    """Read what `encode` wrote, given the columns that it left out. Raises one of UNREADABLE."""
    value = _converter.structure(json.loads(stored) | columns, kind)
    if isinstance(value, Match):
        check_puzzle(value.ranks, value.hand.target)
    return value


def _decode_puzzle(stored: Any, _: type) -> Puzzle:
    cards = _converter.structure(stored["cards"], tuple[Card, ...])
    check_puzzle(ranks(cards), stored["target"])
    return Puzzle(cards, stored["target"])


def _decode_player(stored: Any, _: type) -> Player:
    return NOBODY if stored["id"] == NOBODY.id else Player(int(stored["id"]), str(stored["name"]))


def _encode_tree(expression: Expression) -> object:
    """Write a sum as a card's rank, `[left, sign, right]`, or `[negated]`."""
    if not expression.sign:
        return int(expression.value)
    left, right = expression.operands
    if not left.text:
        return [_encode_tree(right)]
    return [_encode_tree(left), expression.sign, _encode_tree(right)]


def _decode_tree(stored: Any, _: type = Expression) -> Expression:
    if isinstance(stored, int):
        return number(stored)
    if len(stored) == 1:
        return negate(_decode_tree(stored[0]))
    left, sign, right = stored
    return join(_decode_tree(left), sign, _decode_tree(right))


_converter.register_structure_hook(Card, lambda stored, _: Card(int(stored[0]), SUITS[SUITS.index(stored[1])]))
_converter.register_structure_hook(Player, _decode_player)
_converter.register_structure_hook(date, lambda stored, _: date.fromisoformat(stored))
_converter.register_structure_hook(Puzzle, _decode_puzzle)
_converter.register_unstructure_hook(Puzzle, Puzzle._asdict)
_converter.register_structure_hook(Expression, _decode_tree)
_converter.register_unstructure_hook(Expression, _encode_tree)
_converter.register_structure_hook(ChallengeKind, lambda stored, _: _KINDS[stored])
_converter.register_unstructure_hook(ChallengeKind, lambda kind: kind.name)
for _class, _keys in _KEYS.items():
    _overrides: dict[str, Any] = {name: override(rename=key, omit=key is None) for name, key in _keys.items()}
    _converter.register_structure_hook(_class, make_dict_structure_fn(_class, _converter, **_overrides))
    _converter.register_unstructure_hook(_class, make_dict_unstructure_fn(_class, _converter, **_overrides))
