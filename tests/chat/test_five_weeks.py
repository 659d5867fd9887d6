"""Five weeks played through chat, with every board held against a plain reckoning from the games."""

import re
from datetime import date, datetime, time, timedelta
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tests.chat.test_daily import reveal
from tests.support.club import private
from tests.support.playing import hand_in, right

EAST, WEST = ZoneInfo("Pacific/Auckland"), ZoneInfo("America/Los_Angeles")
FIRST_DAY = date(2026, 1, 4)  # a Sunday
NEW_SEASONS, MOVES_WEST = (date(2026, 1, 11), date(2026, 1, 25)), date(2026, 1, 19)  # Sundays, and a Monday


class Game(NamedTuple):
    day: date
    season: int
    mode: str
    name: str
    score: int
    seconds: int  # which count only in the daily


def reckoned(games):
    """The best game in solo and else the total; then the lower time; then whoever got there first."""
    rows = []
    for name in {game.name for game in games}:
        own = [(at, game) for at, game in enumerate(games) if game.name == name]
        counted = [max(own, key=lambda each: each[1].score)] if games[0].mode == "solo" else own
        points, seconds = (sum(getattr(game, field) for _, game in counted) for field in ("score", "seconds"))
        rows.append((-points, seconds, counted[-1][0], name))
    return [(str(-points), name) for points, _, _, name in sorted(rows)]


class Term:
    def __init__(self, club):
        self.club, self.zone, self.season, self.games, self.rng = club, EAST, 1, [], Random(24)

    async def wait_until(self, day, clock):
        while (left := (datetime.combine(day, clock, self.zone) - self.club.env.now()).total_seconds()) > 0:
            await self.club.wait(min(left, 24 * 3600))

    async def play(self, day):
        club = self.club
        first, second = self.rng.sample([club.ann, club.bob, club.cy], 2)
        await club.game(first, score := self.rng.randrange(1, 4))
        await club.say(first, "!race 3")
        for member in (second, first, second):
            await club.win(member)
        for mode, member, points in (("solo", first, score), ("race", second, 2), ("race", first, 1)):
            self.games.append(Game(day, self.season, mode, member.name, points, 0))

    async def solve_daily_across_midnight(self, day):
        club, seconds = self.club, self.rng.randrange(70, 200)
        await self.wait_until(day, time(23, 59))
        shown = await reveal(club, member := self.rng.choice([club.ann, club.bob]))
        await club.wait(seconds)
        await club.fill(member, shown.response.message, right(hand_in(private(shown))))
        self.games.append(Game(day, self.season, "daily", member.name, 1, seconds))

    async def check(self, today):
        monday, first = today - timedelta(today.weekday()), today.replace(day=1)
        spans = {
            "week": (monday, date.max),
            "month": (first, date.max),
            "last week": (monday - timedelta(7), monday),
            "last month": ((first - timedelta(1)).replace(day=1), first),
        }
        periods = {name: [game for game in self.games if a <= game.day < b] for name, (a, b) in spans.items()}
        for season in range(1, self.season + 1):
            periods[f"season {season}"] = [game for game in self.games if game.season == season]
        for period, games in periods.items():
            for mode in ("solo", "race", "daily"):
                shown = re.findall(
                    r"\*\*(\d+)\*\* · (\w+)", await self.club.say(self.club.boss, f"!top {mode} {period}")
                )
                assert shown == reckoned([game for game in games if game.mode == mode]), (today, mode, period)


async def test_five_weeks_with_seasons_dailies_across_midnight_and_a_change_of_zone(fewer_checks, club, monkeypatch):
    monkeypatch.setattr("bot.core.cooldown.BURST", 1000)
    term = Term(club)
    await club.say(club.boss, f"!settings timezone {EAST.key}")
    for day in (FIRST_DAY + timedelta(days) for days in range(36)):
        if day.weekday() not in (0, 5, 6):
            continue
        club.channel = club.guild.create_text_channel(str(day))  # since a long history is slow to read
        await term.wait_until(day, time(9))
        await term.play(day)
        if day in NEW_SEASONS:
            await club.say(club.boss, "!season")
            await club.boss.click(club.last, label="Start a new season")
            term.season += 1
        if day == MOVES_WEST:  # where it is still Sunday
            await club.say(club.boss, f"!settings timezone {WEST.key}")
            term.zone = WEST
        if day in (*NEW_SEASONS, MOVES_WEST):
            await term.play(day)
        if day.weekday() == 0:
            await term.check(day)
        else:
            await term.solve_daily_across_midnight(day)
    await term.check(day + timedelta(1))
    await club.store.boards.unrank(club.guild.id, club.ann.id)
    term.games = [game for game in term.games if game.name != "Ann"]
    await term.check(day + timedelta(1))
