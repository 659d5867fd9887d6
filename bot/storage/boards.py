"""Leaderboards and a player's statistics."""

from collections.abc import Iterable
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.servers import Servers
from game.play.rules import Mode
from game.refusal import RefusalError

BOARD_MODES = (Mode.SOLO, Mode.RACE, Mode.HUNT, Mode.DAILY)
PERIODS = ("all", "week", "month")
_TOP = 10
_TYPICAL_GAMES = 100

_ON_BOARD = "board = ?1 AND season = ?2 AND mode = ?3 AND period = ?4"
_OWN = "player = ? AND board = ?"


def read_board(words: Iterable[str]) -> tuple[Mode, str]:
    """The mode and the period that some words name, in either order."""
    mode, period = Mode.SOLO, "all"
    for word in words:
        if word in BOARD_MODES:
            mode = Mode(word)
        elif word in PERIODS:
            period = word
        else:
            raise RefusalError("bad_word", text=word)
    return mode, period


class Standing(NamedTuple):
    """More points rank higher; then less time, in the daily; then whoever got there first."""

    rank: int
    player: int
    name: str
    points: int
    match: str = ""  # the one that brought the points


class Stats(NamedTuple):
    games: int
    best: int  # in a ranked solo game
    right: int
    misses: int
    fastest: float | None
    typical: float | None
    hardest: tuple[int, ...]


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
            f"ORDER BY points DESC, seconds, reached LIMIT {_TOP}",
            *self._key(board, mode, period, now),
        )
        best = [Standing(rank, *row) for rank, row in enumerate(rows, 1)]
        own = await self.standing(board, mode, period, now, asker)
        return [*best, own] if own and own.rank > _TOP else best

    async def standing(self, board: int, mode: Mode, period: str, now: float, player: int) -> Standing | None:
        rows = await self._database.read(
            f"""SELECT 1 + (SELECT count(*) FROM standings WHERE {_ON_BOARD} AND points > own.points)
                         + (SELECT count(*) FROM standings WHERE {_ON_BOARD} AND points = own.points
                                                             AND (seconds, reached) < (own.seconds, own.reached)),
                       player, name, points, (SELECT match FROM results WHERE id = own.reached)
                FROM standings AS own WHERE {_ON_BOARD} AND player = ?5""",
            *self._key(board, mode, period, now),
            player,
        )
        return Standing(*rows[0]) if rows else None

    async def stats(self, board: int, player: int) -> Stats | None:
        """Over every season, and every game but practice."""
        read = self._database.read
        totals = await read(
            f"SELECT games, best, score, misses, fastest, hardest FROM careers WHERE {_OWN}", player, board
        )
        if not totals:
            return None
        games, best, right, misses, fastest, hardest = totals[0]
        times = await read(
            f"SELECT typical FROM results INDEXED BY results_by_player WHERE {_OWN} AND score AND mode != 'practice' "
            f"ORDER BY id DESC LIMIT {_TYPICAL_GAMES}",
            player,
            board,
        )
        typical = median(time for (time,) in times) if times else None
        return Stats(games, best, right, misses, fastest, typical, tuple(map(int, hardest.split())))

    async def streak(self, board: int, player: int, today: date) -> int:
        """Daily puzzles solved on days in a row. Today's breaks it only once it has been failed."""
        rows = await self._database.read(
            f"SELECT day, score FROM results WHERE {_OWN} AND day IS NOT NULL", player, board
        )
        scores = {date.fromisoformat(day): score for day, score in rows}
        last = today if today in scores else today - timedelta(1)
        return next(days for days in range(len(scores) + 1) if not scores.get(last - timedelta(days)))
