"""Leaderboards, a player's statistics, and streaks of daily puzzles."""

from collections.abc import Iterable
from datetime import date, timedelta
from itertools import pairwise
from statistics import median
from typing import Any, Literal, NamedTuple, get_args

from bot.place import daily_id
from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.hands import read_ranks
from bot.storage.servers import Servers
from bot.storage.uptime import Uptime, days_from
from bot.text import name_key
from bot.words import keyword
from game.cards import Ranks
from game.play.options import is_whole
from game.play.records import why_unranked
from game.play.rules import Mode
from game.play.state import Match, Player
from game.refusal import MistypedError

BOARD_MODES = (Mode.SOLO, Mode.RACE, Mode.HUNT, Mode.DAILY)
Period = Literal["all", "week", "month", "today", "last_week", "last_month", "last_season"]  # "all" is this season
PERIODS = get_args(Period)
SPANS = ("week", "month", "last_week", "last_month")  # the periods that no season cuts
TOP = 10  # how many players a leaderboard, or the end of a game, names
PODIUM = 3
SEASONS = range(1, 10_000)
_TYPICAL_GAMES = 100  # the typical time is the median over this many of the latest games
_NO_CAREER: tuple[Any, ...] = (0, 0, 0, 0, None, "", 0)

_ON_BOARD = "board = ?1 AND season = ?2 AND mode = ?3 AND period = ?4"
_IN_ORDER = "ORDER BY points DESC, hints, seconds, reached"
_OWN = "player = ? AND board = ?"
_NAME = "(SELECT name FROM careers WHERE player = own.player AND board = own.board)"  # of the row aliased `own`
_FILLED = """
    WITH RECURSIVE seasons (number) AS (SELECT ?2 UNION ALL SELECT number - 1 FROM seasons WHERE number > 1),
    periods (name, season, period) AS (
        SELECT 'season_' || number, number, 'all' FROM seasons
        UNION ALL VALUES ('week', 0, ?3), ('month', 0, ?4), ('last_week', 0, ?5), ('last_month', 0, ?6)
    ),
    modes (mode) AS (VALUES ('solo'), ('race'), ('hunt'), ('daily'))
    SELECT mode, name FROM periods CROSS JOIN modes WHERE EXISTS (
        SELECT 1 FROM standings
        WHERE board = ?1 AND season = periods.season AND mode = modes.mode AND period = periods.period
    )
"""
# A name replaces the stored one only if the player was seen with it more recently.
RENAME = """UPDATE careers SET name = :name, named_at = :named_at
WHERE player = :player AND board = :board AND named_at <= :named_at"""


def read_board(words: Iterable[str]) -> tuple[Mode | None, str]:
    """Read any mode and any period that some words name, in either order. A season's is as in "season_2"."""
    mode, period, queue = None, "", list(words)
    names_season = "season" in queue
    while queue:
        word = queue.pop(0)
        if queue and (phrase := keyword(f"{word} {queue[0]}")) in PERIODS:  # such as "last week"
            word = phrase
            del queue[0]
        if word in BOARD_MODES:
            mode = Mode(word)
        elif word in PERIODS:
            period = word
        elif names_season and is_whole(word, SEASONS):
            period = f"season_{int(word)}"
        elif word == "season":
            period = period or "all"
        elif word != "number":
            raise MistypedError("bad_word", text=word)
    if period == "today" and mode not in (None, Mode.DAILY):
        raise MistypedError("daily_only")
    return Mode.DAILY if period == "today" else mode, period


def season_of(period: str, current: int) -> int | None:
    """Return the number of the season that a period is, or None if it is no season."""
    if period.startswith("season_"):
        return int(period.removeprefix("season_"))
    return {"all": current, "last_season": current - 1}.get(period)


def period_key(span: str, today: date) -> str:
    """Return the key under which one of SPANS is stored, such as 2026-W01 or 2026-01."""
    days_ago = {"last_week": 7, "last_month": today.day}.get(span, 0)
    return (today - timedelta(days_ago)).strftime("%G-W%V" if span.endswith("week") else "%Y-%m")


class Standing(NamedTuple):
    """A row of a board. Ranked by points, then in the daily by hints and time, then by who got there first."""

    rank: int
    player: int
    name: str
    points: int


class WeeklyPlace(NamedTuple):
    own: Standing
    rival: Standing | None  # the next player up or, for the leader, the next down


class DailyTime(NamedTuple):
    rank: int
    player: int
    name: str
    seconds: float
    hints: int


class Stats(NamedTuple):
    games: int
    best: int  # the best score in a ranked solo game
    right: int
    misses: int
    fastest: float | None
    typical: float | None
    hardest: Ranks


class Boards:
    def __init__(self, database: Database, servers: Servers, uptime: Uptime) -> None:
        self._database = database
        self._servers = servers
        self._uptime = uptime

    async def top(self, scope_id: int, mode: Mode, period: str, now: float, asker: int = 0) -> list[Standing]:
        """The ten best standings, and then the asker's own if it is further down."""
        key = self._key(scope_id, mode, period, now)
        best = await self._standings(key, 1, TOP)
        own = await self._standing(key, asker)
        return [*best, own] if own and own.rank > TOP else best

    async def podiums(self, scope_id: int, period: str, now: float) -> dict[Mode, list[Standing]]:
        """The first three in each mode that has anyone on its board."""
        found = {mode: await self._standings(self._key(scope_id, mode, period, now), 1, PODIUM) for mode in BOARD_MODES}
        return {mode: podium for mode, podium in found.items() if podium}

    async def weekly_place(self, scope_id: int, mode: Mode, now: float, player: int) -> WeeklyPlace | None:
        key = self._key(scope_id, mode, "week", now)
        own = await self._standing(key, player)
        if own is None:
            return None
        rivals = await self._standings(key, 2 if own.rank == 1 else own.rank - 1, 1)
        return WeeklyPlace(own, rivals[0] if rivals else None)

    async def best_game(self, scope_id: int, player: int) -> str | None:
        """The id of the match in which a player first reached their best ranked solo score, over every season."""
        best = f"SELECT reached FROM standings WHERE {_OWN} AND mode = 'solo' AND period = 'all' {_IN_ORDER} LIMIT 1"
        rows = await self._database.read(f"SELECT match FROM results WHERE id = ({best})", player, scope_id)
        return rows[0][0] if rows else None

    async def filled(self, scope_id: int, now: float) -> list[tuple[Mode, str]]:
        """List the boards that have anyone on them: the seasons, newest first, and then SPANS."""
        settings = self._servers[scope_id]
        keys = [period_key(span, settings.today(now)) for span in SPANS]
        rows = await self._database.read(_FILLED, scope_id, settings.season, *keys)
        return [(Mode(mode), period) for mode, period in rows]

    def _key(self, scope_id: int, mode: Mode, period: str, now: float) -> tuple[object, ...]:
        """Return the values for `_ON_BOARD`."""
        settings = self._servers[scope_id]
        if period in SPANS:
            return scope_id, 0, mode, period_key(period, settings.today(now))
        return scope_id, season_of(period, settings.season), mode, "all"

    async def _standings(self, key: tuple[object, ...], first_rank: int, count: int) -> list[Standing]:
        sql = f"SELECT player, {_NAME}, points FROM standings AS own WHERE {_ON_BOARD} {_IN_ORDER} LIMIT ?5 OFFSET ?6"
        rows = await self._database.read(sql, *key, count, first_rank - 1)
        return [Standing(rank, *row) for rank, row in enumerate(rows, first_rank)]

    async def _standing(self, key: tuple[object, ...], player: int) -> Standing | None:
        rows = await self._database.read(
            f"""SELECT 1 + (SELECT count(*) FROM standings WHERE {_ON_BOARD} AND points > own.points)
                         + (SELECT count(*) FROM standings WHERE {_ON_BOARD} AND points = own.points
                            AND (hints, seconds, reached) < (own.hints, own.seconds, own.reached)),
                       player, {_NAME}, points
                FROM standings AS own WHERE {_ON_BOARD} AND player = ?5""",
            *key,
            player,
        )
        return Standing(*rows[0]) if rows else None

    async def stats(self, scope_id: int, player: int, playing: Iterable[Match] = ()) -> Stats | None:
        """A player's public figures over every season, with their games in progress. None if they have no games.

        Challenges are left out, and the daily puzzle counts only when solved, so that no private failure shows.
        """
        read = self._database.read
        columns = "games, best, score, misses, fastest, hardest, hardest_seconds"
        career = await read(f"SELECT {columns} FROM careers WHERE {_OWN}", player, scope_id)
        games, best, right, misses, fastest, hardest, hardest_seconds = career[0] if career else _NO_CAREER
        hardest = read_ranks(hardest)
        sql = f"SELECT typical FROM public_results WHERE {_OWN} AND typical NOTNULL ORDER BY id DESC LIMIT ?"
        times = [time for (time,) in await read(sql, player, scope_id, _TYPICAL_GAMES)]
        for match in playing:
            tally = next((tally for tally in match.results if tally.player.id == player), None)
            if tally is None or match.rules.private or match.rules.is_private_review:
                continue
            games, right, misses = games + 1, right + tally.score, misses + tally.misses
            if match.rules.mode is Mode.SOLO and not why_unranked(match, self._servers[scope_id].rules(Mode.SOLO)):
                best = max(best, tally.score)
            if tally.fastest is not None:
                fastest = tally.fastest if fastest is None else min(fastest, tally.fastest)
                times.append(median(tally.times))
            if tally.hardest_seconds > hardest_seconds:
                hardest, hardest_seconds = tally.hardest, tally.hardest_seconds
        return Stats(games, best, right, misses, fastest, median(times) if times else None, hardest) if games else None

    async def daily_times(self, scope_id: int, day: date) -> list[DailyTime]:
        """Everyone who solved a day's puzzle: the unaided first, and then by time."""
        rows = await self._database.read(
            f"SELECT player, {_NAME}, spent, hints FROM results AS own WHERE challenge = ? AND ranked AND score "
            "ORDER BY hints, spent, id",
            daily_id(scope_id, day),
        )
        return [DailyTime(rank, *row) for rank, row in enumerate(rows, 1)]

    async def streak(self, scope_id: int, player: int, today: date, *, public: bool = False) -> int:
        """Daily puzzles solved on days in a row. Failing today's ends it, but the public sees that only tomorrow."""
        scores = await self._daily_scores(scope_id, player)
        if scores.get(today) == 0 and not public:
            return 0
        solved = [day for day, score in scores.items() if score and day < today]
        if_solved_today = (await self._streaks(scope_id, [*solved, today]))[-1]
        return if_solved_today if scores.get(today) else if_solved_today - 1

    async def best_streak(self, scope_id: int, player: int) -> int:
        solved = [day for day, score in (await self._daily_scores(scope_id, player)).items() if score]
        return max(await self._streaks(scope_id, solved)) if solved else 0

    async def _daily_scores(self, scope_id: int, player: int) -> dict[date, int]:
        """The score of each day played, oldest first. The read has no limit, but costs only one index entry a day."""
        sql = f"SELECT day, score FROM results WHERE {_OWN} AND day IS NOT NULL ORDER BY day"
        return {date.fromisoformat(day): score for day, score in await self._database.read(sql, player, scope_id)}

    async def _streaks(self, scope_id: int, solved: list[date]) -> list[int]:
        """Split solved days, oldest first, into streaks, and give their lengths. An excused day breaks no streak."""
        rows = await self._database.read("SELECT day FROM excused WHERE board = ?", scope_id)
        excused = {date.fromisoformat(day) for (day,) in rows}
        excused |= await self._uptime.days_off(self._servers[scope_id], solved[-1])
        streaks = [1]
        for earlier, later in pairwise(solved):
            if days_from(earlier + timedelta(1), later - timedelta(1)) <= excused:
                streaks[-1] += 1
            else:
                streaks.append(1)
        return streaks

    async def excuse_change_of_zone(self, scope_id: int, before: Settings, now: float) -> None:
        """Let no streak break on a day that the change skipped or cut short, or that the old zone had excused."""
        days = days_from(before.day(now), self._servers[scope_id].day(now))
        days |= await self._uptime.days_off(before, before.day(now))
        async with self._database.transaction() as connection:
            sql = "INSERT OR IGNORE INTO excused (board, day) VALUES (?, ?)"
            await connection.executemany(sql, [(scope_id, str(day)) for day in days])

    async def find(self, scope_id: int, who: str, *, ranked: bool = True) -> list[Player]:
        """Find the players with this id or latest name, among those on a leaderboard or all who have played here."""
        rows = await self._database.read(
            """SELECT player, name FROM careers AS own
               WHERE board = ?1 AND (CAST(player AS TEXT) = ?2 OR name_key(name) = ?2)
               AND (NOT ?3 OR EXISTS (SELECT 1 FROM standings WHERE player = own.player AND board = own.board))
               ORDER BY player""",
            *(scope_id, name_key(who), ranked),
        )
        return [Player(*row) for row in rows]

    async def note_name(self, scope_id: int, player: Player, now: float) -> None:
        """Show a player by this name from now on. Nothing is stored about someone who has never played here."""
        sql = f"SELECT 1 FROM careers WHERE {_OWN} AND name != ?"
        if await self._database.read(sql, player.id, scope_id, player.name):
            async with self._database.transaction() as connection:
                values = {"board": scope_id, "player": player.id, "name": player.name, "named_at": now}
                await connection.execute(RENAME, values)

    async def unrank(self, scope_id: int, player: int) -> None:
        """Take a player off a server's boards. Their results stay, as unranked."""
        async with self._database.transaction() as connection:
            for sql in ("DELETE FROM standings", "UPDATE results SET ranked = 0", "UPDATE careers SET best = 0"):
                await connection.execute(f"{sql} WHERE {_OWN}", (player, scope_id))
