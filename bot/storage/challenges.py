"""Challenges, daily puzzles among them. Their hands are drawn at random and stored, so nobody can know one ahead."""

import json
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

import aiosqlite

from bot.storage import codec
from bot.storage.aside import set_aside
from bot.storage.database import Database
from bot.storage.place import Place
from bot.storage.servers import Servers
from game.cards import Ranks, ranks
from game.play.dealer import Deck
from game.play.records import Result
from game.play.rules import Mode, Puzzle, Rules, rules_for
from game.play.state import NOBODY, Player

_COLUMNS = "id, day, closed, CAST(terms AS BLOB)"


@dataclass(frozen=True)
class Challenge:
    id: str
    deck: Deck
    series: tuple[Puzzle, ...]
    day: date | None = None  # A daily puzzle has this, and none of the rest.
    place: Place = Place(0, 0, "", "")  # noqa: RUF009 (it is frozen)
    starter: Player = NOBODY
    ends: float = 0
    invited: tuple[int, ...] = ()  # none means everyone
    spoiled: tuple[int, ...] = ()  # who chose the hands, or saw them in a report, and so does not compete
    closed: bool = False

    @property
    def rules(self) -> Rules:
        return rules_for(Mode.DAILY if self.day else Mode.CHALLENGE, self.deck).over(self.series)

    @property
    def hands(self) -> set[Ranks]:
        return {ranks(puzzle.cards) for puzzle in self.series}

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


class Challenges:
    def __init__(self, database: Database, servers: Servers) -> None:
        self._database = database
        self._servers = servers

    async def add(self, board: int, challenge: Challenge) -> None:
        """Store it, unless one with its id got there first."""
        day = str(challenge.day) if challenge.day else None
        sql = "INSERT OR IGNORE INTO challenges (id, board, day, terms) VALUES (?, ?, ?, ?)"
        await self._database.write(sql, challenge.id, board, day, _encode(challenge))

    async def amend(self, challenge: Challenge) -> None:
        await self._database.write("UPDATE challenges SET terms = ? WHERE id = ?", _encode(challenge), challenge.id)

    async def remove(self, key: str) -> None:
        await self._database.write("DELETE FROM challenges WHERE id = ?", key)

    async def get(self, key: str) -> Challenge | None:
        return next(iter(await self._select("id = ?", key)), None)

    async def running(self) -> list[Challenge]:
        """Those whose results are yet to be posted."""
        return await self._select("day IS NULL AND NOT posted")

    async def latest(self, board: int) -> list[Challenge]:
        """A server's last few, the newest first."""
        return await self._select("board = ? AND day IS NULL ORDER BY rowid DESC LIMIT 25", board)

    async def mark_closed(self, key: str) -> None:
        await self._database.write("UPDATE challenges SET closed = 1 WHERE id = ?", key)

    async def mark_posted(self, key: str) -> None:
        await self._database.write("UPDATE challenges SET posted = 1 WHERE id = ?", key)

    async def is_posted(self, key: str) -> bool:
        return bool(await self._database.read("SELECT 1 FROM challenges WHERE id = ? AND posted", key))

    async def finished_by(self, player: int) -> set[str]:
        rows = await self._database.read("SELECT challenge FROM results WHERE player = ? AND challenge NOTNULL", player)
        return {key for (key,) in rows}

    async def played_in(self, match: str, player: int) -> Challenge | None:
        """The one that a finished match was an attempt at."""
        condition = "id = (SELECT challenge FROM results WHERE match = ? AND player = ?)"
        return next(iter(await self._select(condition, match, player)), None)

    async def boards_of_dailies(self, player: int, since: date) -> list[int]:
        sql = "SELECT DISTINCT board FROM results WHERE player = ? AND day >= ?"
        return [board for (board,) in await self._database.read(sql, player, str(since))]

    async def has_finished(self, key: str, player: int) -> bool:
        return bool(await self._database.read("SELECT 1 FROM results WHERE challenge = ? AND player = ?", key, player))

    async def entries(self, key: str) -> list[Entry]:
        """The attempts that are over, the earliest first."""
        sql = "SELECT player, name, score, hints, ifnull(spent, 0) FROM results WHERE challenge = ? ORDER BY id"
        rows = await self._database.read(sql, key)
        return [Entry(Player(player, name), score, hints, spent, False) for player, name, score, hints, spent in rows]

    async def marks(self, key: str, player: int | None = None) -> dict[int, dict[int, Mark]]:
        """By player and then by the hand's number: everyone's, or one player's."""
        sql = "SELECT player, number, result, hints, seconds FROM hands WHERE challenge = ?"
        if player is None:
            rows = await self._database.read(sql, key)
        else:
            rows = await self._database.read(f"{sql} AND player = ?", key, player)
        marks: dict[int, dict[int, Mark]] = {}
        for whose, number, result, hints, seconds in rows:
            marks.setdefault(whose, {})[number] = Mark(Result(result), hints, seconds)
        return marks

    async def forget(self, connection: aiosqlite.Connection, player: int) -> None:
        """Take a player out of the terms of every challenge, within the caller's transaction."""
        sql = f"SELECT {_COLUMNS} FROM challenges WHERE day IS NULL AND instr(terms, ?)"
        for key, day, closed, terms in await connection.execute_fetchall(sql, (str(player),)):
            challenge = _decode(key, day, bool(closed), json.loads(terms))
            starter = NOBODY if challenge.starter.id == player else challenge.starter
            invited = tuple(NOBODY.id if other == player else other for other in challenge.invited)
            spoiled = tuple(other for other in challenge.spoiled if other != player)
            challenge = replace(challenge, starter=starter, invited=invited, spoiled=spoiled)
            await connection.execute("UPDATE challenges SET terms = ? WHERE id = ?", (_encode(challenge), key))

    async def today(self, board: int, now: float) -> date:
        """The server's date. A change of time zone or of the clock never reopens an earlier day."""
        local = self._servers[board].day(now)
        # Zones differ by two dates at most. A day further off came from a clock that was wrong.
        ((latest,),) = await self._database.read(
            "SELECT max(day) FROM challenges WHERE board = ? AND day <= ?", board, str(local + timedelta(2))
        )
        return max(local, date.fromisoformat(latest)) if latest else local

    async def _select(self, condition: str, *values: object) -> list[Challenge]:
        found = []
        for key, day, closed, terms in await self._database.read(
            f"SELECT {_COLUMNS} FROM challenges WHERE {condition}", *values
        ):
            try:
                found.append(_decode(key, day, bool(closed), json.loads(terms)))
            except codec.UNREADABLE as error:
                await set_aside(self._database, "challenges", key, terms, error)
        return found


def _encode(challenge: Challenge) -> str:
    terms = {"series": codec.encode_series(challenge.series), "deck": codec.encode_deck(challenge.deck)}
    if challenge.day:
        return codec.dumps(terms)
    return codec.dumps(
        {
            **terms,
            "place": codec.encode_place(challenge.place),
            "starter": codec.encode_player(challenge.starter),
            "ends": challenge.ends,
            "invited": challenge.invited,
            "spoiled": challenge.spoiled,
        }
    )


def _decode(key: str, day: str | None, closed: bool, terms: codec.Json) -> Challenge:
    deck = codec.decode_deck(terms["deck"]) if "deck" in terms else Deck()
    series = codec.decode_series(terms["series"])
    if day:
        return Challenge(key, deck, series, date.fromisoformat(day))
    return Challenge(
        key,
        deck,
        series,
        place=codec.decode_place(terms["place"]),
        starter=codec.decode_player(terms["starter"]),
        ends=float(terms["ends"]),
        invited=tuple(terms["invited"]),
        spoiled=tuple(terms["spoiled"]),
        closed=closed,
    )
