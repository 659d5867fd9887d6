"""Format 5: all stored JSON gets every key that is written now, so that what reads it knows one shape.

A missing key gets the value that keeps the old release's rules. Damaged JSON is left, to be set aside when it is read.
"""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from game.cards import SUITS
from game.expression import Expression
from game.reading.judge import judge

Json = dict[str, Any]

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)

_DECK: Json = {"size": 4, "target": 24, "level": None, "classic": False, "highest": 13, "fractions": True}
_DECK |= {"solutions": 1, "technique": None}
_RULES: Json = {"discreet": False, "series": [], "openers": False, "duel": False, "shortening": 0}
_MATCH = {"timed_out": False, "skill": None, "asked_at": 0, "first_warm_up": 0, "beginner": False}
_MATCH |= {"on_keypad": False, "waiting": False, "forgotten": 0}
_HAND: Json = {"shown_at": None, "timed": True, "unheard": 0, "hints": 0, "hinted_from": [], "working": []}
_FIXED_ZONES = {"EST": "Etc/GMT+5", "MST": "Etc/GMT+7"}  # typing these now names a city, which has summer time
_DAY = 24 * 3600


def upgrade(connection: sqlite3.Connection) -> None:
    _rewrite(connection, "matches", "place", _place)
    _rewrite(connection, "matches", "state", _match)
    _rewrite(connection, "challenges", "terms", _terms)
    _rewrite(connection, "servers", "settings", _settings)


def dumps(stored: Json) -> str:
    return json.dumps(stored, separators=(",", ":"))


def _rewrite(connection: sqlite3.Connection, table: str, column: str, reshape: Callable[[Json], Json]) -> None:
    for row, stored in connection.execute(f"SELECT rowid, CAST({column} AS BLOB) FROM {table}").fetchall():
        with suppress(*UNREADABLE):
            reshaped = dumps(reshape(json.loads(stored)))
            connection.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (reshaped, row))


def _settings(old: Json) -> Json:
    return old | {"timezone": _FIXED_ZONES[old["timezone"]]} if old.get("timezone") in _FIXED_ZONES else old


def _place(old: Json) -> Json:
    day = old.pop("day", None)
    return old | {"challenge": f"{old['board']}/{day}" if day else old.get("challenge")}


def _terms(old: Json) -> Json:
    terms = old | {"deck": _DECK | old.get("deck", {})}
    if "starter" not in old:  # a daily puzzle
        return terms
    starter_competes = old["starter"]["id"] not in (0, *old["spoiled"])
    defaults = {
        "began": old["ends"] - _DAY,
        "title": "",
        "names": [""] * len(old["invited"]),
        "roles": [],
        "duel": len(old["invited"]) == 1 and starter_competes,
        "homework": bool(old.get("title") or old.get("roles")),
        "closing": "early" if old.get("closed_early") else "by_itself",
        "post": 0,
    }
    return defaults | terms | {"place": _place(old["place"])}


def _match(old: Json) -> Json:
    rules = _RULES | old["rules"] | {"deck": _DECK | old["rules"]["deck"]}
    rules["clock"] = {True: "deadline", False: "silence", "cap": "cap"}[rules["clock"]]
    if rules["mode"] == "daily":  # format 1 gave its deck a level, which would now read as an option
        rules["deck"]["level"] = None
    hand, previous = _hand(old["hand"], rules["deck"]["target"]), old.get("previous_hand")
    if ranks := old.pop("previous", None):  # format 1 kept no more of the hand before
        cards = [[rank, SUITS[place % len(SUITS)]] for place, rank in enumerate(ranks)]
        previous = {"number": hand["number"] - 1, "cards": cards, "dealt_at": hand["dealt_at"], "timed": False}
        previous |= {"players": [], "told": [], "finds": []}
    tallies = []
    for tally in old["tallies"]:
        only_started = rules["shared"] and tally["player"] == old["owner"] and not tally["score"] + tally["misses"]
        tallies.append({"hints": 0, "spent": 0, "tried": not only_started} | tally)
    changed = {"rules": rules, "hand": hand, "previous_hand": previous and _hand(previous, hand["target"])}
    return _MATCH | old | changed | {"tallies": tallies}


def _hand(old: Json, target: int) -> Json:
    hand: Json = {**_HAND, "target": target, **old}
    if "players" in hand:
        return hand
    # Format 1 kept each find's message. If that no longer reads, its point stays and it can be found again.
    ranks, hand["finds"] = sorted(rank for rank, _ in hand["cards"]), []
    for find in old["finds"]:
        answer = judge(find["answer"], ranks, hand["target"]).expression
        if answer and answer.value == hand["target"]:
            hand["finds"].append({"player": find["player"], "tree": _tree(answer), "seconds": 0})
    players = [*(hand["told"] if hand.pop("tried") else ()), *(find["player"]["id"] for find in hand["finds"])]
    return hand | {"players": list(dict.fromkeys(players))}


def _tree(expression: Expression) -> object:
    if not expression.sign:
        return int(expression.value)
    left, right = expression.operands
    return [_tree(left), expression.sign, _tree(right)] if left.text else [_tree(right)]
