"""The stored challenges and daily puzzles, and how each player's attempt at them went."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from hashlib import sha256
from typing import NamedTuple, TypeVar

import aiosqlite

from bot.challenges.kinds import DUEL, ChallengeKind
from bot.challenges.terms import Challenge, Daily
from bot.place import Place, daily_id
from bot.storage import codec
from bot.storage.database import Database
from bot.storage.servers import Servers
from bot.storage.set_aside import set_aside
from game.play.records import Result
from game.play.state import Player

T = TypeVar("T")

SELECT_CHALLENGES = "SELECT id, CAST(terms AS BLOB) FROM challenges WHERE day IS NULL"
# A daily can be played until the next is drawn.
_DROP_NEEDLESS_DIGESTS = """
    DELETE FROM used_attempts WHERE NOT EXISTS (
        SELECT 1 FROM challenges AS live WHERE id = challenge AND NOT closed
        AND (day IS NULL OR day = (SELECT max(day) FROM challenges WHERE board = live.board))
    )
"""


class Mark(NamedTuple):
    """How one hand went."""

    result: Result
    hints: int
    seconds: float


class Entry(NamedTuple):
    """One player's attempt."""

    player: Player
    score: int
    hints: int
    seconds: float
    playing: bool


class Attempted(NamedTuple):
    """What a finished match was an attempt at: the daily puzzle of this day, or else a set challenge."""

    day: str | None
    closed: bool


class Challenges:
    def __init__(self, database: Database, servers: Servers) -> None:
        self._database = database
        self._servers = servers

    async def add(self, challenge: Challenge) -> None:
        sql = "INSERT INTO challenges (id, board, terms) VALUES (?, ?, ?)"
        await self._database.write(sql, challenge.id, challenge.place.scope_id, codec.encode(challenge))

    async def add_daily(self, scope_id: int, daily: Daily) -> None:
        """Store a day's puzzle, unless another draw for that day got there first."""
        sql = "INSERT OR IGNORE INTO challenges (id, board, day, terms) VALUES (?, ?, ?, ?)"
        async with self._database.transaction() as connection:
            await connection.execute(sql, (daily.id, scope_id, str(daily.day), codec.encode(daily)))
            await connection.execute(_DROP_NEEDLESS_DIGESTS)

    async def daily(self, scope_id: int, day: date) -> Daily | None:
        return next(iter(await self._select(Daily, "id = ?", daily_id(scope_id, day))), None)

    async def latest_dailies(self, scope_id: int, count: int) -> list[Daily]:
        return await self._select(Daily, "board = ? ORDER BY day DESC LIMIT ?", scope_id, count)

    async def amend(self, challenge: Challenge) -> None:
        """Store a challenge's new terms, with the columns that say whether it is closed and all announced."""
        sql = "UPDATE challenges SET terms = ?, closed = ?, posted = ? WHERE id = ?"
        is_posted = all(deadline.announced for deadline in challenge.deadlines)
        async with self._database.transaction() as connection:
            await connection.execute(sql, (codec.encode(challenge), challenge.closed, is_posted, challenge.id))
            await connection.execute(_DROP_NEEDLESS_DIGESTS)

    async def remove(self, key: str) -> None:
        await self._database.write("DELETE FROM challenges WHERE id = ?", key)

    async def get(self, key: str) -> Challenge | None:
        return next(iter(await self._select(Challenge, "id = ?", key)), None)

    async def running(self) -> list[Challenge]:
        """Return the set challenges that are open, or have a closing post yet to be made."""
        return await self._select(Challenge, "NOT posted")

    async def latest(self, scope_id: int, player: int, kind: ChallengeKind) -> list[Challenge]:
        """Return 25 of a guild's challenges of one kind: a player's own first, and otherwise the newest first."""
        own = ("" if kind is DUEL else '"starter":') + f'{{"id":{player},'
        condition = "board = ? AND instr(terms, ?) ORDER BY instr(terms, ?) > 0 DESC, rowid DESC LIMIT 25"
        return await self._select(Challenge, condition, scope_id, f'"kind":"{kind.name}"', own)

    async def duels_of(self, duel: Challenge) -> list[Challenge]:
        """Return the closed duels between the same two people, in the same guild."""
        condition = "board = ? AND closed AND instr(terms, ?) AND instr(terms, ?)"
        found = await self._select(
            Challenge, condition, duel.place.scope_id, str(duel.starter.id), str(duel.invited[0].id)
        )
        pair = {player.id for player in duel.duellists}
        return [each for each in found if each.is_duel and {player.id for player in each.duellists} == pair]

    async def mark_posted(self, key: str) -> None:
        await self._database.write("UPDATE challenges SET posted = 1 WHERE id = ?", key)

    async def is_posted(self, key: str) -> bool:
        return bool(await self._database.read("SELECT 1 FROM challenges WHERE id = ? AND posted", key))

    async def finished_by(self, player: int) -> set[str]:
        """Return the ids of all at which a player has a result."""
        rows = await self._database.read("SELECT challenge FROM results WHERE player = ? AND challenge NOTNULL", player)
        return {key for (key,) in rows}

    async def played_in(self, match: str, player: int) -> Attempted | None:
        rows = await self._database.read(
            "SELECT day, closed FROM challenges "
            "WHERE id = (SELECT challenge FROM results WHERE match = ? AND player = ?)",
            match,
            player,
        )
        return Attempted(*rows[0]) if rows else None

    async def scopes_of_dailies(self, player: int, since: date) -> list[int]:
        sql = "SELECT DISTINCT board FROM results WHERE player = ? AND day >= ?"
        return [scope_id for (scope_id,) in await self._database.read(sql, player, str(since))]

    async def has_played(self, key: str, player: int) -> bool:
        """Return whether a player has a result, or was forgotten after seeing hands that can still be played."""
        rows = await self._database.read(
            """SELECT 1 FROM results WHERE challenge = ?1 AND player = ?2
               UNION ALL SELECT 1 FROM used_attempts WHERE challenge = ?1 AND digest = ?3""",
            *(key, player, _digest(key, player)),
        )
        return bool(rows)

    async def entries(self, key: str) -> list[Entry]:
        """Return the attempts at a challenge that are over, the earliest first."""
        sql = "SELECT player, name, score, hints, spent FROM results WHERE challenge = ? ORDER BY id"
        rows = await self._database.read(sql, key)
        return [Entry(Player(player, name), score, hints, spent, False) for player, name, score, hints, spent in rows]

    async def marks(self, key: str, players: Sequence[int]) -> dict[int, dict[int, Mark]]:
        """Return some players' marks: by player, and then by the hand's number.

        A hand that a deadline cut short, and that was then taken up again, has its later mark.
        """
        rows = await self._database.read(
            f"""SELECT player, number, result, hints, seconds FROM hands INDEXED BY hands_by_challenge
                WHERE challenge = ? AND player IN ({", ".join("?" * len(players))}) ORDER BY id""",
            key,
            *players,
        )
        marks: dict[int, dict[int, Mark]] = {}
        for whose, number, result, hints, seconds in rows:
            marks.setdefault(whose, {})[number] = Mark(Result(result), hints, seconds)
        return marks

    async def forget(self, connection: aiosqlite.Connection, player: int) -> None:
        """Take a player out of every challenge, in the caller's transaction and before their matches are deleted.

        Where they know hands that can still be played, a one-way digest stays, so that they cannot start afresh.
        """
        known = await _attempted(connection, player)
        for key, terms in await connection.execute_fetchall(f"{SELECT_CHALLENGES} AND instr(terms, ?)", (str(player),)):
            try:
                challenge = codec.decode(Challenge, terms, id=key)
            except codec.UNREADABLE:  # it cannot be played, and they cannot be picked out of it
                await connection.execute("DELETE FROM challenges WHERE id = ?", (key,))
                continue
            if not challenge.competes(player):
                known.add(key)
            rest = codec.encode(challenge.without(player))
            await connection.execute("UPDATE challenges SET terms = ? WHERE id = ?", (rest, key))
        await connection.execute("DELETE FROM set_aside WHERE kind = 'challenges' AND instr(content, ?)", (player,))
        await connection.executemany(
            "INSERT OR IGNORE INTO used_attempts (challenge, digest) VALUES (?, ?)",
            [(key, _digest(key, player)) for key in known],
        )
        await connection.execute(_DROP_NEEDLESS_DIGESTS)

    async def today(self, scope_id: int, now: float) -> date:
        """Return the server's date. A change of time zone or of the clock never reopens an earlier day."""
        local = self._servers[scope_id].day(now)
        # Zones differ by two dates at most. A day further off came from a clock that was wrong.
        ((latest,),) = await self._database.read(
            "SELECT max(day) FROM challenges WHERE board = ? AND day <= ?", scope_id, str(local + timedelta(2))
        )
        return max(local, date.fromisoformat(latest)) if latest else local

    async def _select(self, kind: type[T], condition: str, *values: object) -> list[T]:
        """Read challenges, or daily puzzles. A row that cannot be read moves to the table set_aside."""
        sql = (
            f"SELECT id, CAST(terms AS BLOB), day FROM challenges WHERE day {'NOTNULL' if kind is Daily else 'ISNULL'}"
        )
        found = []
        for key, terms, day in await self._database.read(f"{sql} AND {condition}", *values):
            try:
                found.append(codec.decode(kind, terms, id=key, day=day))
            except codec.UNREADABLE as error:
                await set_aside(self._database, "challenges", key, terms, error)
        return found


async def _attempted(connection: aiosqlite.Connection, player: int) -> set[str]:
    """Return the ids of all that a player has begun, except their DMs' dailies, whose ids hold the player's."""
    sql = "SELECT challenge FROM results WHERE player = ?1 AND board != ?1"
    keys = [key for (key,) in await connection.execute_fetchall(sql, (player,))]
    sql = "SELECT CAST(place AS BLOB) FROM matches WHERE board != ?1 AND instr(state, '\"id\":' || ?1 || ',')"
    for (place,) in await connection.execute_fetchall(sql, (player,)):
        with suppress(*codec.UNREADABLE):
            keys.append(codec.decode(Place, place).challenge)
    return {key for key in keys if key}


def _digest(key: str, player: int) -> str:
    """Make a short hash that recognises a forgotten player who comes back, without storing their id."""
    return sha256(f"{key}:{player}".encode()).hexdigest()[:8]
