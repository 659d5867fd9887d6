"""Open matches and their results. A match's new state and any result are one transaction."""

import asyncio
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import median

from bot.storage.codec import decode_match, encode
from bot.storage.database import Database
from bot.storage.servers import Servers
from game.play.match import Match

TERMINAL = 0  # its board

RECORD = """INSERT OR IGNORE INTO results (
    match, time, board, place, season, week, month, day, mode, options, ranked,
    player, name, score, misses, typical, fastest, hardest, hardest_seconds
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""

Row = tuple[object, ...]


@dataclass(frozen=True)
class Place:
    """Where a match is played."""

    board: int
    channel: int
    label: str
    language: str
    server: bool = False
    day: str | None = None  # of a daily puzzle


@dataclass
class _Batch:
    open: list[Row] = field(default_factory=list)
    closed: list[Row] = field(default_factory=list)
    results: list[Row] = field(default_factory=list)


class Matches:
    """Saves that arrive during one commit share the next, so many players cost few disk flushes."""

    def __init__(self, database: Database, servers: Servers) -> None:
        self._database = database
        self._servers = servers
        self._next: tuple[_Batch, asyncio.Task[None]] | None = None

    async def load(self, *, terminal: bool) -> list[tuple[str, Place, Match, float]]:
        """The terminal's open matches, or Discord's, and when each last changed."""
        rows = await self._database.read(
            "SELECT id, place, state, touched FROM matches WHERE (board = ?) = ? ORDER BY touched DESC",
            TERMINAL,
            terminal,
        )
        return [(key, Place(**json.loads(place)), decode_match(state), touched) for key, place, state, touched in rows]

    async def save(self, key: str, place: Place, match: Match, now: float) -> None:
        """Returns once the match, or its results if it is over, are on disk. Raises StorageError."""
        if match.over:
            await self._commit(_Batch(closed=[(key,)], results=self.rows(key, place, match, now)))
        else:
            await self._commit(_Batch(open=[(key, place.board, now, encode(place), encode(match))]))

    async def discard(self, key: str) -> None:
        await self._commit(_Batch(closed=[(key,)]))

    def rows(self, key: str, place: Place, match: Match, now: float) -> list[Row]:
        """The values for RECORD."""
        settings, rules = self._servers[place.board], match.rules
        time = datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        when = settings.season, settings.period("week", now), settings.period("month", now), place.day
        game = key, time, place.board, place.label, *when, rules.mode, " ".join(rules.options), rules.ranked
        return [
            (
                *game,
                *(tally.player.id, tally.player.name, tally.score, tally.misses),
                *(median(tally.times) if tally.times else None, tally.fastest),
                *(" ".join(map(str, tally.hardest)), tally.hardest_seconds),
            )
            for tally in match.results
        ]

    async def _commit(self, change: _Batch) -> None:
        if self._next is None:
            self._next = change, asyncio.create_task(self._write(change))
        else:
            batch = self._next[0]
            batch.open += change.open
            batch.closed += change.closed
            batch.results += change.results
        await asyncio.shield(self._next[1])

    async def _write(self, batch: _Batch) -> None:
        async with self._database.transaction() as connection:
            self._next = None
            for sql, rows in (
                ("REPLACE INTO matches VALUES (?, ?, ?, ?, ?)", batch.open),
                ("DELETE FROM matches WHERE id = ?", batch.closed),
                (RECORD, batch.results),
            ):
                if rows:
                    await connection.executemany(sql, rows)
