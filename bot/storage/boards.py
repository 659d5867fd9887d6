"""Leaderboards and a player's statistics."""

from collections.abc import Iterable
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.hands import read_ranks
from bot.storage.place import daily_id
from bot.storage.servers import Servers
from game.cards import Ranks
from game.play.rules import Mode
from game.play.state import Player
from game.refusal import MistypedError

BOARD_MODES = (Mode.SOLO, Mode.RACE, Mode.HUNT, Mode.DAILY)
PERIODS = ("all", "week", "month", "today")
TOP = 10  # how many a board, or the end of a game, names
_TYPICAL_GAMES = 100

_ON_BOARD = "board = ?1 AND season = ?2 AND mode = ?3 AND period = ?4"
_OWN = "player = ? AND board = ?"


def read_board(words: Iterable[str]) -> tuple[Mode, str]:
    """The mode and the period that some words name, in either order. Only the daily has a board for today."""
    mode, period = None, "all"
    for word in words:
        if word in BOARD_MODES:
            mode = Mode(word)
        elif word in PERIODS:
            period = word
        else:
            raise MistypedError("bad_word", text=word)
    if period != "today":
        return mode or Mode.SOLO, period
    if mode not in (None, Mode.DAILY):
        raise MistypedError("daily_only")
    return Mode.DAILY, period


class Standing(NamedTuple):
    """More points rank higher; then fewer hints and less time, in the daily; then whoever got there first."""

    rank: int
    player: int
    name: str
    points: int
    match: str = ""  # the one that brought the points


class DailyTime(NamedTuple):
    rank: int
    player: int
    name: str
    seconds: float
    hints: int


class Stats(NamedTuple):
    games: int
    best: int  # in a ranked solo game
    right: int
    misses: int
    fastest: float | None
    typical: float | None
    hardest: Ranks


class Boards:
    def __init__(self, database: Database, servers: Servers) -> None:
        self._database = database
        self._servers = servers

    def _key(self, board: int, mode: Mode, period: str, now: float) -> tuple[object, ...]:
        settings = self._servers[board]
        return board, settings.season, mode, settings.period(period, now)

    async def top(self, board: int, mode: Mode, period: str, now: float, asker: int) -> list[Standing]:
        """The ten best, and then the asker if they are further down."""
        rows = await self._database.read(
            f"SELECT player, name, points FROM standings WHERE {_ON_BOARD} "
            f"ORDER BY points DESC, hints, seconds, reached LIMIT {TOP}",
            *self._key(board, mode, period, now),
        )
        best = [Standing(rank, *row) for rank, row in enumerate(rows, 1)]
        own = await self.standing(board, mode, period, now, asker)
        return [*best, own] if own and own.rank > TOP else best

    async def standing(self, board: int, mode: Mode, period: str, now: float, player: int) -> Standing | None:
        rows = await self._database.read(
            f"""SELECT 1 + (SELECT count(*) FROM standings WHERE {_ON_BOARD} AND points > own.points)
                         + (SELECT count(*) FROM standings WHERE {_ON_BOARD} AND points = own.points
                            AND (hints, seconds, reached) < (own.hints, own.seconds, own.reached)),
                       player, name, points, (SELECT match FROM results WHERE id = own.reached)
                FROM standings AS own WHERE {_ON_BOARD} AND player = ?5""",
            *self._key(board, mode, period, now),
            player,
        )
        return Standing(*rows[0]) if rows else None

    async def stats(self, board: int, player: int) -> Stats | None:
        """Over every season and every mode."""
        read = self._database.read
        totals = await read(
            f"SELECT games, best, score, misses, fastest, hardest FROM careers WHERE {_OWN}", player, board
        )
        if not totals:
            return None
        games, best, right, misses, fastest, hardest = totals[0]
        times = await read(
            f"SELECT typical FROM results INDEXED BY results_by_player WHERE {_OWN} AND typical NOTNULL "
            f"ORDER BY id DESC LIMIT {_TYPICAL_GAMES}",
            player,
            board,
        )
        typical = median(time for (time,) in times) if times else None
        return Stats(games, best, right, misses, fastest, typical, read_ranks(hardest))

    async def daily_times(self, board: int, day: date) -> list[DailyTime]:
        """Everyone who solved a day's puzzle: the unaided first, and then by time."""
        rows = await self._database.read(
            "SELECT player, name, spent, hints FROM results WHERE challenge = ? AND ranked AND score "
            "ORDER BY hints, spent, id",
            daily_id(board, day),
        )
        return [DailyTime(rank, *row) for rank, row in enumerate(rows, 1)]

    async def streak(self, board: int, player: int, today: date) -> int:
        """Daily puzzles solved on days in a row. Today's breaks it only once it has been failed."""
        read = self._database.read
        scores = dict(await read(f"SELECT day, score FROM results WHERE {_OWN} AND day IS NOT NULL", player, board))
        excused = {str(today), *(day for (day,) in await read("SELECT day FROM excused WHERE board = ?", board))}
        streak, day = 0, today
        while scores.get(str(day)) or (str(day) in excused and str(day) not in scores):
            streak += scores.get(str(day), 0)
            day -= timedelta(1)
        return streak

    async def excuse(self, board: int, first: date, last: date) -> None:
        """Let these days, which a change of time zone may have skipped or cut short, break no streak."""
        day = first
        while day <= last:
            await self._database.write("INSERT OR IGNORE INTO excused VALUES (?, ?)", board, str(day))
            day += timedelta(1)

    async def find(self, board: int, who: str) -> list[Player]:
        """Those on a server's boards who have this id or this name."""
        rows = await self._database.read(
            "SELECT player, max(name) FROM standings WHERE board = ?1 "
            "AND (CAST(player AS TEXT) = ?2 OR name = ?2 COLLATE NOCASE) GROUP BY player",
            board,
            who,
        )
        return [Player(*row) for row in rows]

    async def unrank(self, board: int, player: int) -> None:
        """Take a player off a server's boards. Their results stay, as unranked."""
        async with self._database.transaction() as connection:
            for sql in ("DELETE FROM standings", "UPDATE results SET ranked = 0", "UPDATE careers SET best = 0"):
                await connection.execute(f"{sql} WHERE {_OWN}", (player, board))
