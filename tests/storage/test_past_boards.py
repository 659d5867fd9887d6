"""Naming a board, and the periods before this one."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.storage.boards import read_board
from bot.words import keywords
from game.play.rules import Mode
from game.refusal import MistypedError
from tests.support.playing import record

ZONE = ZoneInfo("America/New_York")


async def test_last_week_and_last_month_reach_into_last_year(store):
    await record(store, "Ann", 3, now=datetime(2026, 12, 31, 12, tzinfo=ZONE).timestamp())
    for period in ("last_week", "last_month"):
        now = datetime(2027, 1, 5, tzinfo=ZONE).timestamp()
        assert [row.name for row in await store.boards.top(1, Mode.SOLO, period, now)] == ["Ann"]


@pytest.mark.parametrize(
    ("typed", "mode", "period"),
    [
        ("Last Week", None, "last_week"),
        ("race last month", "race", "last_month"),
        ("last season hunt", "hunt", "last_season"),
        ("this month", None, "month"),
        ("this week daily", "daily", "week"),
        ("weekly", None, "week"),
        ("monthly race", "race", "month"),
        ("all time", None, "all"),
        ("all race", "race", "all"),
        ("this season", None, "all"),
        ("season", None, "all"),
        ("today", "daily", "today"),
        ("race", "race", ""),
        ("season 12 hunt", "hunt", "season_12"),
        ("第1赛季", None, "season_1"),
        ("搶答第三賽季", "race", "season_3"),
        ("抢答上周", "race", "last_week"),
        ("搶答 上週", "race", "last_week"),
        ("上個月尋解", "hunt", "last_month"),
        ("單人上賽季", "solo", "last_season"),
        ("本週", None, "week"),
        ("這個月", None, "month"),
        ("總榜", None, "all"),
    ],
)
def test_the_usual_words_name_a_board(typed, mode, period):
    assert read_board(keywords(typed)) == (mode, period)


@pytest.mark.parametrize("typed", ["last", "last year", "week last", "race today"])
def test_other_words_name_none(typed):
    with pytest.raises(MistypedError):
        read_board(keywords(typed))
