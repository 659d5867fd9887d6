"""Format 5: the copies of a challenge become its deadlines.

Up to format 4, setting a challenge again stored a copy, whose id was the original's, "+" and a suffix. A copy with
another starter or kind stays a challenge of its own under that id, since other people may read its marks.
"""

import json
import sqlite3
from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from bot.storage.migrations.one_shape import UNREADABLE, Json, dumps

_HAND_COLUMNS = """time, board, mode, alone, player, name, number, cards, target, solvable, result, seconds, timed,
    known, hints, answer"""


class _Attempt(NamedTuple):
    """An open or a finished match at a challenge."""

    challenge: str
    player: int
    match: str
    is_open: bool = False


def upgrade(connection: sqlite3.Connection) -> None:
    """Rewrite every set challenge from format 4's shape. One that is damaged is left, to be set aside when read."""
    families: dict[str, dict[str, Json]] = defaultdict(dict)  # by the original's id, and then by their own
    sql = "SELECT id, CAST(terms AS BLOB), closed, posted FROM challenges WHERE day IS NULL ORDER BY rowid"
    for key, terms, closed, posted in connection.execute(sql).fetchall():
        with suppress(*UNREADABLE):
            reshaped = _reshaped(json.loads(terms), bool(closed), bool(posted))
            families[key.partition("+")[0]][key] = reshaped
    open_attempts = _open_attempts(connection)
    for original, family in families.items():
        if len(family) > 1:
            unfinished = [attempt for key in family for attempt in open_attempts[key]]
            _merge(connection, original, family, unfinished)
        for key, terms in family.items():
            closed, posted = (all(each[flag] for each in terms["deadlines"]) for flag in ("closed", "announced"))
            sql = "UPDATE challenges SET terms = ?, closed = ?, posted = ? WHERE id = ?"
            connection.execute(sql, (dumps(terms), closed, posted, key))


def _reshaped(old: Json, closed: bool, posted: bool) -> Json:
    """Return a challenge's terms with their end and audience as its one deadline."""
    deadline = {
        "channel": old["place"]["channel"],
        "ends": old["ends"],
        "invited": [{"id": each, "name": name} for each, name in zip(old["invited"], old["names"], strict=True)],
        "roles": old["roles"],
        "number": 0,
        "joined": [],
        "posts": [old["post"]] if old["post"] else [],
        "closed": closed,
        "announced": posted,
    }
    return {
        **{key: old[key] for key in ("series", "deck", "place", "began", "title", "closing")},
        "starter": {"id": old["starter"]["id"], "name": old["starter"]["name"]},
        "deadlines": [deadline],
        "excluded": list(old["spoiled"]),
        "kind": "duel" if old["duel"] else "homework" if old["homework"] else "challenge",
    }


def _open_attempts(connection: sqlite3.Connection) -> dict[str, list[_Attempt]]:
    """Read the open matches, by the id of their challenge."""
    attempts = defaultdict(list)
    sql = "SELECT id, CAST(place AS BLOB), CAST(state AS BLOB) FROM matches"
    for match, place, state in connection.execute(sql):
        with suppress(*UNREADABLE):
            key, owner = json.loads(place)["challenge"], json.loads(state)["owner"]
            attempts[key].append(_Attempt(key, int(owner["id"]), match, is_open=True))
    return attempts


def _merge(connection: sqlite3.Connection, original: str, family: dict[str, Json], unfinished: list[_Attempt]) -> None:
    """Make deadlines of the copies that have the original's starter and kind, and take those out of `family`."""
    sql = "SELECT challenge, player, match FROM results WHERE challenge BETWEEN ?1 AND ?1 || '~' ORDER BY id"
    attempts = [*(_Attempt(*row) for row in connection.execute(sql, (original,))), *unfinished]
    first = family.get(original)
    for key, copy in list(family.items()):
        if first and key != original and _readers(copy) == _readers(first):
            (deadline,) = family.pop(key)["deadlines"]
            deadline["joined"] = [each.player for each in unfinished if each.challenge == key]
            first["deadlines"].append(deadline | {"number": len(first["deadlines"])})
            # A copy excluded the original's starter, whose own earlier mark must stay.
            with_marks = {each.player for each in attempts if each.challenge == original}
            first["excluded"] = sorted({*first["excluded"], *(set(copy["excluded"]) - with_marks)})
            connection.execute("DELETE FROM challenges WHERE id = ?", (key,))
            attempts = [each._replace(challenge=original) if each.challenge == key else each for each in attempts]
    by_player = defaultdict(list)
    for attempt in attempts:
        by_player[attempt.player].append(attempt)
    for own in by_player.values():
        _move_attempts(connection, own)
        _keep_out_of_other_copies(connection, own, family)


def _readers(terms: Json) -> tuple[int, str]:
    """Return what decides who may read a challenge's marks."""
    return terms["starter"]["id"], terms["kind"]


def _move_attempts(connection: sqlite3.Connection, own: list[_Attempt]) -> None:
    """Give each of one player's attempts, listed earliest first, its challenge's id and all of its marks."""
    for position, attempt in enumerate(own):
        # An open attempt could move between copies, and left its earlier hands behind.
        sql = "UPDATE hands SET challenge = ? WHERE player = ? AND match = ?"
        connection.execute(sql, (attempt.challenge, attempt.player, attempt.match))
        for earlier in own[:position]:
            if earlier.challenge != attempt.challenge:
                _copy_hands(connection, earlier, attempt)
    last_finished = {each.challenge: each for each in own if not each.is_open}
    for attempt in own:
        key, player, match, is_open = attempt
        if is_open:
            ((place,),) = connection.execute("SELECT place FROM matches WHERE id = ?", (match,))
            place = dumps(json.loads(place) | {"challenge": key})
            connection.execute("UPDATE matches SET place = ? WHERE id = ?", (place, match))
        elif attempt != last_finished[key]:
            _replace_result(connection, attempt, last_finished[key])
    for key, player, match, _ in last_finished.values():
        connection.execute("UPDATE results SET challenge = ? WHERE match = ? AND player = ?", (key, match, player))


def _replace_result(connection: sqlite3.Connection, earlier: _Attempt, later: _Attempt) -> None:
    """Remove the result of a match that was cut off and went on, as the trigger `replace_cut_off_result` does."""
    of_earlier = "player = :player AND match = :earlier"
    cut_short = f"SELECT id FROM hands WHERE {of_earlier} AND result = 'stopped'"
    for sql in (
        f"INSERT INTO forgotten (id, time, replaced) SELECT id, time, 1 FROM results WHERE {of_earlier}",
        f"DELETE FROM results WHERE {of_earlier}",
        f"""UPDATE reviews SET since = (SELECT min(id) FROM hands WHERE player = :player AND match = :later)
            WHERE player = :player AND since IN ({cut_short})""",
        f"DELETE FROM hands WHERE id IN ({cut_short})",
        f"UPDATE hands SET match = :later WHERE {of_earlier}",
    ):
        connection.execute(sql, {"player": later.player, "earlier": earlier.match, "later": later.match})


def _copy_hands(connection: sqlite3.Connection, earlier: _Attempt, later: _Attempt) -> None:
    """Copy the hands that a player finished before going on in what is now another challenge. Both show them."""
    player = later.player
    reviews = connection.execute(
        "SELECT player, cards, target, since, due FROM reviews WHERE player = ?", (player,)
    ).fetchall()
    connection.execute(
        f"""INSERT INTO hands (match, challenge, {_HAND_COLUMNS}) SELECT ?1, ?2, {_HAND_COLUMNS} FROM hands
            WHERE player = ?3 AND match = ?4 AND result != 'stopped'
            AND number NOT IN (
                SELECT number FROM hands WHERE challenge = ?2 AND player = ?3 AND result != 'stopped'
            )""",
        (later.match, later.challenge, player, earlier.match),
    )
    # The triggers on `hands` have taken those for new ones.
    connection.execute("DELETE FROM reviews WHERE player = ?", (player,))
    connection.executemany("INSERT INTO reviews (player, cards, target, since, due) VALUES (?, ?, ?, ?, ?)", reviews)


def _keep_out_of_other_copies(connection: sqlite3.Connection, own: list[_Attempt], family: dict[str, Json]) -> None:
    """Note a player's attempt as used in each open copy that stays apart, unless they were cut off and need it."""
    _, player, match, _ = own[-1]
    sql = "SELECT 1 FROM hands WHERE player = ? AND match = ? AND result = 'stopped'"
    if connection.execute(sql, (player, match)).fetchone():
        return
    for key in family.keys() - {each.challenge for each in own}:
        if not all(each["closed"] for each in family[key]["deadlines"]):
            digest = sha256(f"{key}:{player}".encode()).hexdigest()[:8]
            connection.execute("INSERT OR IGNORE INTO used_attempts (challenge, digest) VALUES (?, ?)", (key, digest))
