"""Leaderboards, careers and streaks, straight from the store."""

from dataclasses import replace
from datetime import timedelta
from functools import reduce

import pytest

from bot.place import Place, daily_id
from game.play.dealer import Deck
from game.play.records import Played, Result, learn
from game.play.rules import Mode, rules_for
from game.play.skill import Skill
from game.play.state import Player, Tally
from game.play.turns import start
from tests.support.playing import NOON

HOUR, DAY = 3600, 24 * 3600
ANN, BOB, CY = Player(7, "Ann"), Player(8, "Bob"), Player(9, "Cy")
PLACE = Place(1, 9, "Club #games", "en", True)


def finished(mode, *tallies, **deck):
    match = start(rules_for(mode, Deck(**deck)), tallies[0].player, 1, NOON)
    return replace(match, tallies=tallies, over=True)


async def points(store, mode, period="all"):
    return [(row.name, row.points) for row in await store.boards.top(1, mode, period, NOON, 0)]


async def play_daily(store, player, days_on, score=1, hints=0, seconds=9):
    now = NOON + days_on * DAY
    day = store.servers[1].day(now)
    key = daily_id(1, day)
    sql = "INSERT OR IGNORE INTO challenges (id, board, day, terms) VALUES (?, 1, ?, '{}')"
    await store.database.write(sql, key, str(day))
    match = finished(Mode.DAILY, Tally(player, score, hints=hints, spent=seconds))
    await store.matches.save(f"{key}/{player.id}", replace(PLACE, challenge=key), match, (), now)


async def streaks(store, days_on, **options):
    today = store.servers[1].day(NOON) + timedelta(days_on)
    return await store.boards.streak(1, ANN.id, today, **options), await store.boards.best_streak(1, ANN.id)


async def test_a_late_rival_makes_a_lone_race_ranked_once(store):
    tallies = [Tally(ANN, 2), Tally(BOB), Tally(CY)]
    for players, ranked in ((1, []), (1, []), (2, [("Ann", 2)]), (3, [("Ann", 2)]), (3, [("Ann", 2)])):
        await store.matches.save("race", PLACE, finished(Mode.RACE, *tallies[:players]), (), NOON)
        assert [await points(store, Mode.RACE, period) for period in ("all", "week", "month")] == [ranked] * 3
    results = await store.database.read("SELECT name, ranked FROM results ORDER BY id")
    assert results == [("Ann", 1), ("Bob", 0), ("Cy", 0)]
    assert [(await store.boards.stats(1, player.id)).games for player in (ANN, BOB, CY)] == [1, 1, 1]


async def test_a_late_rival_ranks_no_race_that_is_unranked_for_another_reason(store):
    tallies = [Tally(ANN, 2), Tally(BOB), Tally(CY)]
    for players in (1, 2):
        await store.matches.save("options", PLACE, finished(Mode.RACE, *tallies[:players], classic=True), (), NOON)
    assert await points(store, Mode.RACE) == []
    await store.matches.save("cheat", PLACE, finished(Mode.RACE, *tallies[:2]), (), NOON)
    await store.boards.unrank(1, ANN.id)
    await store.matches.save("cheat", PLACE, finished(Mode.RACE, *tallies), (), NOON)
    assert await points(store, Mode.RACE) == []


async def test_a_newcomer_has_finished_no_hand_anywhere(store):
    match = start(rules_for(Mode.SOLO, Deck()), BOB, 1, NOON)
    await store.matches.save("open", PLACE, match, (Played(BOB, 1, (1, 2, 3, 4), 24, Result.SKIPPED, 3),), NOON)
    assert [await store.hands.is_newcomer(player.id) for player in (BOB, CY)] == [False, True]


async def test_a_hand_that_was_answered_wrongly_is_to_be_reviewed_and_one_only_stopped_is_not(store):
    hands = [((1, 2, 3, 4), Result.WRONG), ((1, 1, 4, 6), Result.STOPPED)]
    played = tuple(Played(ANN, 1, ranks, 24, result, 3) for ranks, result in hands)
    await store.matches.save("practice", PLACE, finished(Mode.PRACTICE, Tally(ANN)), played, NOON)
    assert [[card.rank for card in puzzle.cards] for puzzle in await store.hands.to_review(ANN.id, 0)] == [[1, 2, 3, 4]]
    assert [(await store.hands.due(player.id, 0, with_private=False)).now for player in (ANN, BOB)] == [1, 0]


async def test_skill_is_learnt_from_the_oldest_hand_first_so_the_newest_count_most(store):
    quick, lost = (Result.SOLVED, 3), (Result.TIMEOUT, 60)
    for player, history in ((ANN, [lost] * 20 + [quick] * 20), (BOB, [quick] * 20 + [lost] * 20)):
        played = tuple(Played(player, 1, (2, 3, 5, 12), 24, *how) for how in history)
        await store.matches.save(player.name, PLACE, finished(Mode.SOLO, Tally(player)), played, NOON)
        assert await store.hands.skill(player.id) == reduce(learn, played, Skill())
    assert await store.hands.skill(ANN.id) != await store.hands.skill(BOB.id)


async def test_ones_own_rank_in_the_daily_is_behind_slower_players_with_fewer_hints(store):
    await play_daily(store, ANN, 0, hints=1, seconds=5)
    await play_daily(store, BOB, 0, seconds=200)
    await play_daily(store, CY, 0, seconds=100)
    own = [await store.boards.weekly_place(1, Mode.DAILY, NOON, player.id) for player in (CY, BOB, ANN)]
    assert [(place.own.rank, place.rival.name) for place in own] == [(1, "Bob"), (2, "Cy"), (3, "Bob")]
    assert await points(store, Mode.DAILY) == [("Cy", 1), ("Bob", 1), ("Ann", 1)]


async def test_a_streak_ends_with_a_day_missed_or_failed_and_the_best_is_kept(store):
    assert await streaks(store, 0) == (0, 0)
    for day in (0, 1, 2, 4, 5):
        await play_daily(store, ANN, day)
    assert [await streaks(store, day) for day in (2, 3, 5, 6, 7)] == [(3, 3), (3, 3), (2, 3), (2, 3), (0, 3)]
    await play_daily(store, ANN, 6, score=0)
    assert await streaks(store, 6) == (0, 3)
    assert [await streaks(store, day, public=True) for day in (6, 7)] == [(2, 3), (0, 3)]


@pytest.mark.parametrize(
    ("zone", "running", "streak"),
    [
        ("UTC", [0, 48], 2),
        ("UTC", [0], 2),  # it has just woken, and has yet to note that
        ("UTC", [0, 13, 48], 1),  # it ran at 01:00 on the day between
        ("UTC", [0, 11, 37, 48], 2),
        ("Asia/Shanghai", [0, 11, 37, 48], 1),  # there, those 26 hours cover no whole day
        ("UTC", [48], 1),  # nothing is known of the days before an upgrade
        ("UTC", [0, 10**5, 24, 48], 1),  # the clock was once years ahead
    ],
)
async def test_a_whole_day_when_the_bot_was_not_running_breaks_no_streak(store, zone, running, streak):
    await store.servers.change(1, "timezone", zone)
    for hours in running:
        await store.uptime.note(NOON + hours * HOUR)
    for day in (0, 2):
        await play_daily(store, ANN, day)
    assert await streaks(store, 2) == (streak, streak)


async def test_a_change_of_zone_takes_back_no_day_that_an_outage_excused(store):
    for hours in (0, 11, 37, 48):
        await store.uptime.note(NOON + hours * HOUR)
    for day in (0, 2):
        await play_daily(store, ANN, day)
    before = store.servers[1]
    await store.servers.change(1, "timezone", "Asia/Shanghai")
    await store.boards.excuse_change_of_zone(1, before, NOON + 2 * DAY)
    assert await streaks(store, 2) == (2, 2)
