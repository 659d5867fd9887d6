"""Every board, this period's and the last, against a plain reckoning from the games that were played."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest

from bot.challenges.terms import Daily
from bot.place import Place, daily_id
from bot.storage.boards import BOARD_MODES, PERIODS, read_board
from bot.words import keywords
from game.play.dealer import Deck
from game.play.rules import Mode, Puzzle, rules_for
from game.play.state import Player, Tally
from game.play.turns import start
from game.refusal import MistypedError
from tests.support.playing import record

ZONE = ZoneInfo("America/New_York")  # its summer time begins on Sunday 14 March 2027
FIRST_DAY, NEW_SEASON = date(2027, 2, 26), date(2027, 3, 17)
NAMES = {7: "Ann", 8: "Bob", 9: "Cy", 10: "Dev"}
STORED_PERIODS = [period for period in PERIODS if period != "today"]


class Game(NamedTuple):
    at: datetime
    season: int
    mode: Mode
    player: int
    score: int
    seconds: float  # which count only in the daily


async def play(store, game):
    name, now = NAMES[game.player], game.at.timestamp()
    if game.mode is not Mode.DAILY:
        await record(store, name, game.score, player=game.player, mode=game.mode, now=now)
        return
    player, key = Player(game.player, name), daily_id(1, game.at.date())
    match = start(rules_for(Mode.DAILY, Deck()), player, 1, now)
    await store.challenges.add_daily(1, Daily(key, Deck(), (Puzzle(match.hand.cards),), game.at.date()))
    match = replace(match, tallies=(Tally(player, game.score, spent=game.seconds),), over=True)
    await store.matches.save(f"{key}/{player.id}", Place(1, 9, "Club #games", "en", True, key), match, (), now)


def games_of(period, games, today, season):
    monday, first = today - timedelta(today.weekday()), today.replace(day=1)
    since, until = {
        "week": (monday, date.max),
        "month": (first, date.max),
        "last_week": (monday - timedelta(7), monday),
        "last_month": ((first - timedelta(1)).replace(day=1), first),
    }.get(period, (date.min, date.max))
    games = [game for game in games if since <= game.at.date() < until]
    if period == "last_season":
        season -= 1
    elif period.startswith("last_"):
        season = max((game.season for game in games), default=season)
    return [game for game in games if game.season == season]


def reckoned(games):
    """The best game in solo and else the total; then the lower time; then whoever got there first."""
    rows = []
    for player in {game.player for game in games}:
        own = [game for game in games if game.player == player]
        counted = [max(own, key=lambda game: game.score)] if own[0].mode is Mode.SOLO else own
        points, seconds = sum(game.score for game in counted), sum(game.seconds for game in counted)
        rows.append((-points, seconds, counted[-1].at, NAMES[player]))
    return [(name, -points) for points, _, _, name in sorted(rows)]


async def check_every_board(store, games, now):
    """Gives the periods that had anyone on a board."""
    filled = set()
    for mode in BOARD_MODES:
        of_mode = [game for game in games if game.mode is mode]
        for period in STORED_PERIODS:
            shown = [(row.name, row.points) for row in await store.boards.top(1, mode, period, now.timestamp())]
            expected = reckoned(games_of(period, of_mode, now.date(), store.servers[1].season))
            assert shown == expected, (now, mode, period)
            filled |= {period} if shown else set()
    return filled


async def test_five_weeks_and_a_new_season_across_the_start_of_summer_time(store):
    await store.servers.change(1, "timezone", ZONE.key)
    rng, games = Random(24), []
    for day in (FIRST_DAY + timedelta(days) for days in range(39)):
        if day == NEW_SEASON:
            await store.servers.change(1, "season", 2)
        # An hour's error would move the first games of a day, or its last, to another day.
        for clock, player in zip((time(0, 10), time(23, 50)), rng.sample(list(NAMES), 2), strict=True):
            now = datetime.combine(day, clock, ZONE)
            for mode in BOARD_MODES:
                score, seconds = (1, rng.randrange(5, 99)) if mode is Mode.DAILY else (rng.randrange(1, 9), 0)
                games.append(Game(now, store.servers[1].season, mode, player, score, seconds))
                await play(store, games[-1])
            if day.weekday() in (0, 6) or day in (NEW_SEASON, date(2027, 3, 31), date(2027, 4, 1)):
                await check_every_board(store, games, now)
    assert await check_every_board(store, games, now) == set(STORED_PERIODS)

    await store.boards.unrank(1, 7)
    await store.forget(8)
    games = [game for game in games if game.player not in (7, 8)]
    assert await check_every_board(store, games, now) >= {"last_week", "last_month", "last_season"}


async def test_last_week_and_last_month_reach_into_last_year(store):
    await record(store, "Ann", 3, now=datetime(2026, 12, 31, 12, tzinfo=ZONE).timestamp())
    for period in ("last_week", "last_month"):
        now = datetime(2027, 1, 5, tzinfo=ZONE).timestamp()
        assert [row.name for row in await store.boards.top(1, Mode.SOLO, period, now)] == ["Ann"]


@pytest.mark.parametrize(
    ("typed", "mode", "period"),
    [
        ("Last Week", "solo", "last_week"),
        ("race last month", "race", "last_month"),
        ("last season hunt", "hunt", "last_season"),
        ("this month", "solo", "month"),
        ("this week daily", "daily", "week"),
        ("weekly", "solo", "week"),
        ("monthly race", "race", "month"),
        ("all time", "solo", "all"),
        ("all race", "race", "all"),
        ("this season", "solo", "all"),
        ("season", "solo", "all"),
        ("today", "daily", "today"),
        ("抢答上周", "race", "last_week"),
        ("搶答 上週", "race", "last_week"),
        ("上個月尋解", "hunt", "last_month"),
        ("單人上賽季", "solo", "last_season"),
        ("本週", "solo", "week"),
        ("這個月", "solo", "month"),
        ("總榜", "solo", "all"),
    ],
)
def test_the_usual_words_name_a_board(typed, mode, period):
    assert read_board(keywords(typed)) == (mode, period)


@pytest.mark.parametrize("typed", ["last", "last year", "week last", "race today"])
def test_other_words_name_none(typed):
    with pytest.raises(MistypedError):
        read_board(keywords(typed))
