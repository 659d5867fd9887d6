"""Saving and loading matches. A match's new state, its finished hands and any results are one transaction."""

import asyncio
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from statistics import median
from typing import NamedTuple

import aiosqlite

from bot.place import TERMINAL, Place, day_of
from bot.storage.boards import RENAME, period_key
from bot.storage.codec import UNREADABLE, decode, encode
from bot.storage.database import Database
from bot.storage.servers import Servers
from bot.storage.set_aside import set_aside
from game.play.records import Played, why_unranked
from game.play.rules import Mode
from game.play.state import Match, Tally

log = logging.getLogger(__name__)

Row = dict[str, object]
Values = Row | tuple[object, ...]  # for one run of a statement

# Each answer runs _SAVE and _RECORD_HAND. sqlite3 gives up Python's lock for each statement that it runs and for each
# named parameter, and then waits for the event loop to give it back. So these two have no names, and run in bulk.
_ROWS_A_STATEMENT = 50  # older SQLite takes 999 parameters at most
_SAVE = "REPLACE INTO matches (id, board, touched, place, state) VALUES (?, ?, ?, ?, ?)"
_CLOSE = "DELETE FROM matches WHERE id = :id"
# This runs before RECORD_RESULT, so one stored result means that the match had been saved with a lone player.
_RANK_LONE_RESULT = """UPDATE results SET ranked = 1
WHERE :ranked AND match = :match AND player = :player AND (SELECT count(*) FROM results WHERE match = :match) = 1"""
RECORD_RESULT = """INSERT OR IGNORE INTO results (
    match, time, board, place, season, week, month, challenge, day,
    mode, options, ranked, lives, seconds, highest, fractions, private_review,
    player, name, score, misses, hints, spent, typical, fastest, hardest, hardest_seconds
) VALUES (
    :match, :time, :board, :place, :season, :week, :month, :challenge,
    (SELECT day FROM challenges WHERE id = :challenge),
    :mode, :options, :ranked, :lives, :seconds, :highest, :fractions, :private_review,
    :player, :name, :score, :misses, :hints, :spent, :typical, :fastest, :hardest, :hardest_seconds
)"""
_RECORD_HAND = """INSERT INTO hands (
    match, time, board, mode, challenge, alone,
    player, name, number, cards, target, solvable, result, seconds, timed, known, hints, answer
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
_IN_ORDER = (_SAVE, _CLOSE, _RECORD_HAND, _RANK_LONE_RESULT, RECORD_RESULT, RENAME)


class Saved(NamedTuple):
    id: str
    place: Place
    match: Match
    touched: float

    def goes_on_without(self, player: int) -> bool:
        """Return whether this game outlasts a player who is forgotten: a shared one does, unless it is in their DMs."""
        return self.match.rules.shared and self.place.scope_id != player


@dataclass
class _Batch:
    """The rows for one commit, by their SQL statement, and the task that writes them."""

    rows: dict[str, list[Values]] = field(default_factory=lambda: {sql: [] for sql in _IN_ORDER})
    written: asyncio.Task[None] | None = None


class Matches:
    """Saves and loads matches. Saves that arrive during one commit share the next, to spare disk flushes."""

    def __init__(self, database: Database, servers: Servers) -> None:
        self._database = database
        self._servers = servers
        self._next = _Batch()

    async def load(self, *, terminal: bool) -> list[Saved]:
        """The terminal's open matches, or Discord's. Any that cannot be read is set aside."""
        rows = await self._database.read(
            "SELECT id, CAST(place AS BLOB), CAST(state AS BLOB), touched FROM matches "
            "WHERE (board = ?) = ? ORDER BY touched DESC",
            TERMINAL,
            terminal,
        )
        saved = []
        for key, place, state, touched in rows:
            try:
                saved.append(Saved(key, decode(Place, place), decode(Match, state), float(touched)))
            except UNREADABLE as error:
                await set_aside(self._database, "matches", key, place + b"\n" + state, error)
        return saved

    async def has_discord_results(self) -> bool:
        return bool(await self._database.read("SELECT 1 FROM results WHERE board > ? LIMIT 1", TERMINAL))

    async def save(self, key: str, place: Place, match: Match, played: tuple[Played, ...], now: float) -> None:
        """Commit a match, or its results if it is over, with these finished hands. Raises StorageError.

        A finished match may be saved again with more players, who answered its last hand late. No result is doubled.
        """
        hands = [_hand_row(key, place, match, record, now) for record in played]
        if match.over:
            results = self.result_rows(key, place, match, now)
            change: dict[str, Sequence[Values]] = {
                _CLOSE: [{"id": key}],
                _RECORD_HAND: hands,
                RECORD_RESULT: results,
                RENAME: results,
            }
            await self._commit(change | {_RANK_LONE_RESULT: results if len(results) > 1 else []})
            where = f"channel {place.channel} of server {place.scope_id}" if place.in_guild else "a DM"
            scores = [tally.score for tally in match.results]  # with no names, since `!forgetme` cannot reach a log
            log.info("A %s game has finished in %s. Scores: %s", match.rules.mode, where, scores)
            return
        await self._commit({_SAVE: [_match_row(Saved(key, place, match, now))], _RECORD_HAND: hands})

    async def forget(self, connection: aiosqlite.Connection, player: int, games: Iterable[Saved]) -> None:
        """Take a player out of their open games, or delete those that cannot go on, in the caller's transaction."""
        for game in games:
            if game.goes_on_without(player):
                await connection.execute(_SAVE, _match_row(game._replace(match=game.match.without(player))))
            else:
                await connection.execute(_CLOSE, {"id": game.id})

    async def discard(self, key: str) -> None:
        await self._commit({_CLOSE: [{"id": key}]})

    def result_rows(self, key: str, place: Place, match: Match, now: float) -> list[Row]:
        """Make a row for each player, with the values for RECORD_RESULT and RENAME."""
        settings, rules = self._servers[place.scope_id], match.rules
        ranked = why_unranked(match, settings.rules(rules.mode)) is None
        day = day_of(place.challenge) if place.challenge and rules.mode is Mode.DAILY else settings.today(now)
        game = {
            "match": key,
            "time": datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "named_at": match.asked_at or now,  # a match keeps the names that its players joined it with
            "board": place.scope_id,
            "place": place.label,
            "season": settings.season,
            "week": period_key("week", day),
            "month": period_key("month", day),
            "challenge": place.challenge,
            "mode": rules.mode,
            "options": " ".join(rules.options),
            "lives": rules.lives,
            "seconds": rules.seconds,
            "highest": rules.deck.highest,
            "fractions": rules.deck.fractions,
            "private_review": rules.is_private_review,
        }
        return [game | _tally_row(tally) | {"ranked": ranked and tally.score > 0} for tally in match.results]

    async def _commit(self, change: Mapping[str, Sequence[Values]]) -> None:
        batch = self._next
        for sql, rows in change.items():
            batch.rows[sql] += rows
        if batch.written is None:
            batch.written = asyncio.create_task(self._write(batch))
        await asyncio.shield(batch.written)

    async def _write(self, batch: _Batch) -> None:
        async with self._database.transaction() as connection:
            self._next = _Batch()  # until this moment, later saves could still join this batch
            for sql, rows in batch.rows.items():
                if sql in (_SAVE, _RECORD_HAND):
                    await _insert_together(connection, sql, rows)
                elif rows:
                    await connection.executemany(sql, rows)


async def _insert_together(connection: aiosqlite.Connection, sql: str, rows: Sequence[Values]) -> None:
    """Insert rows as `executemany` would, but many to a statement."""
    statement, _, places = sql.partition("VALUES")
    for at in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[at : at + _ROWS_A_STATEMENT]
        await connection.execute_fetchall(f"{statement}VALUES{','.join([places] * len(some))}", [*chain(*some)])


def _match_row(saved: Saved) -> Values:
    return saved.id, saved.place.scope_id, saved.touched, encode(saved.place), encode(saved.match)


def _tally_row(tally: Tally) -> Row:
    return {
        "player": tally.player.id,
        "name": tally.player.name,
        "score": tally.score,
        "misses": tally.misses,
        "hints": tally.hints,
        "spent": tally.spent,
        "typical": median(tally.times) if tally.times else None,
        "fastest": tally.fastest,
        "hardest": " ".join(map(str, tally.hardest)),
        "hardest_seconds": tally.hardest_seconds,
    }


def _hand_row(key: str, place: Place, match: Match, record: Played, now: float) -> Values:
    cards, answer = " ".join(map(str, record.ranks)), record.answer.text if record.answer else None
    game = key, now, place.scope_id, match.rules.mode.value, place.challenge, not match.rules.shared
    hand = record.player.id, record.player.name, record.number, cards, record.target, record.solvable
    return *game, *hand, record.result.value, record.seconds, record.timed, record.known, record.hints, answer
