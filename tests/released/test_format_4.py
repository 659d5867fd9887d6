"""What is particular to the database that 8eb4489 wrote: above all, the copies of its challenges."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.storage import open_store
from game.play.rules import Mode
from tests.support.challenges import attempt
from tests.support.club import private
from tests.support.playing import hand_in, right
from tests.support.releases import FORMAT_4, NEW_YEAR

WEEK_1, WEEK_2, QUIZ, PUBLIC = "defbb4100ec94c07", "2ee7811a0cb1b259", "9fdc187bfb0ac6f2", "f5fd16a95b754339"
WEEK_1_COPY, MANAGERS_QUIZ, PUBLIC_AS_HOMEWORK = f"{WEEK_1}+89f0249b", f"{QUIZ}+b06d9d0f", f"{PUBLIC}+3ce2fd95"


@pytest.fixture
def release():
    return FORMAT_4


async def report(club, member, key):
    return private(await club.press(member, f"report:{key}"))


async def test_a_copy_becomes_a_deadline_unless_it_has_another_starter_or_kind(store):
    keys = await store.database.read("SELECT id FROM challenges WHERE day IS NULL")
    challenges = [await store.challenges.get(key) for (key,) in keys]
    assert {each.id: [deadline.closed for deadline in each.deadlines] for each in challenges if not each.is_duel} == {
        WEEK_1: [True, False],
        WEEK_2: [False, False],
        QUIZ: [True],
        MANAGERS_QUIZ: [False],
        PUBLIC: [False],
        PUBLIC_AS_HOMEWORK: [False],
    }


async def test_a_pupil_who_was_cut_off_and_finished_in_a_copy_has_one_result(store):
    results = await store.database.read("SELECT name, score FROM results WHERE challenge = ? ORDER BY name", WEEK_1)
    assert results == [("Pia", 1), ("Quin", 3), ("Ravi", 1), ("小明", 2)]


async def test_every_mark_is_in_its_report(club):
    for key, marks in {
        WEEK_1: ["✅❌✅ 小明", "✅⬜⬜ Pia", "💡✅✅ Quin", "✅❌⬜ Ravi"],
        WEEK_2: ["✅❌ Ann", "✅⬜ Bob", "✅✅ 小明", "❌⬜ Pia"],
        QUIZ: ["✅✅ Bob", "✅⬜ Ravi"],
        MANAGERS_QUIZ: ["✅✅ Ravi", "💡⬜ Pia"],
        PUBLIC: ["✅❌ Cy"],
        PUBLIC_AS_HOMEWORK: ["❌✅ Quin", "✅⬜ Sam"],
    }.items():
        text = await report(club, club.boss, key)
        assert sorted(line for line in text.splitlines() if line[0] in "✅❌💡") == sorted(marks)


async def test_a_pupil_does_not_come_to_see_the_marks_in_a_managers_copy_of_his_challenge(club):
    assert "Pia" not in await report(club, club.cy, QUIZ)
    assert "Pia" not in await report(club, club.cy, MANAGERS_QUIZ)


async def test_the_buttons_of_a_copy_lead_back_to_an_open_attempt_which_ends_in_one_result(club):
    shown = await club.press(club.pupils["Ravi"], f"challenge:{WEEK_1_COPY}")
    await club.fill(club.pupils["Ravi"], shown.response.message, right(hand_in(private(shown))))
    assert "✅❌✅ Ravi" in await report(club, club.boss, WEEK_1_COPY)
    sql = "SELECT score FROM results WHERE challenge = ? AND name = 'Ravi'"
    assert await club.store.database.read(sql, WEEK_1) == [(2,)]


async def test_the_absent_pupil_can_still_play_and_the_one_left_out_of_the_copy_cannot_go_on(club):
    post = club.old_post(f"challenge:{WEEK_1_COPY}", "Play")
    await attempt(club, club.pupils["Sam"], post, "rrs")
    assert "✅✅❌ Sam" in await report(club, club.boss, WEEK_1)
    assert "✅⬜⬜" in private(await club.pupils["Pia"].click(post, label="Play"))


async def test_the_dailys_post_leads_back_to_an_open_attempt(club):
    (saved,) = [each for each in await club.store.matches.load(terminal=False) if each.match.rules.mode == "daily"]
    assert tuple(sorted(hand_in(private(await club.press(club.ann, "daily"))))) == saved.match.ranks


async def test_the_week_and_the_month_that_its_season_cut_are_whole(store):
    boards = [
        await store.boards.top(FORMAT_4.guild, Mode.SOLO, period, NEW_YEAR) for period in ("week", "month", "all")
    ]
    whole, season = [("小明", 5), ("Ann", 4), ("Bob", 2)], [("Ann", 4), ("Bob", 2)]
    assert [[(row.name, row.points) for row in board] for board in boards] == [whole, whole, season]


@pytest.mark.parametrize(
    ("day", "week"), [("2025-12-28", "2025-W52"), ("2025-12-29", "2026-W01"), ("2027-01-03", "2026-W53")]
)
async def test_a_daily_moves_to_the_week_and_the_month_of_its_own_day(config, day, week):
    shutil.copy(FORMAT_4.database, config.database)
    with closing(sqlite3.connect(config.database)) as connection, connection:
        connection.execute("UPDATE results SET day = ? WHERE day NOTNULL", (day,))
    async with open_store(config) as store:
        periods = await store.database.read("SELECT period FROM standings WHERE mode = 'daily' AND season = 0")
    assert sorted(periods) == sorted([(week,), (day[:7],)])


async def stats_after(config, *changes):
    """Ann's public figures once the released database, changed by some SQL, has been migrated."""
    shutil.copy(FORMAT_4.database, config.database)
    with closing(sqlite3.connect(config.database)) as connection, connection:
        for sql in changes:
            connection.execute(sql)
    async with open_store(config) as store:
        (ann,) = await store.boards.find(FORMAT_4.guild, "Ann")
        return await store.boards.stats(FORMAT_4.guild, ann.id)


async def test_a_review_of_a_private_miss_leaves_the_public_figures(config):
    first_game = "match = (SELECT match FROM results WHERE id = 1)"
    missed = "(SELECT cards FROM hands WHERE name = 'Ann' AND challenge NOTNULL AND result = 'skipped')"
    as_practice = "UPDATE results SET mode = 'practice' WHERE id = 1"
    public = await stats_after(config, as_practice)
    private = await stats_after(config, as_practice, f"UPDATE hands SET known = 1, cards = {missed} WHERE {first_game}")
    assert (public.games, public.right, private.games, private.right) == (2, 7, 1, 4)


async def test_a_hinted_hand_is_no_longer_the_hardest_solved(config):
    hardest = (await stats_after(config)).hardest
    hinted = await stats_after(config, f"UPDATE hands SET hints = 1 WHERE cards = '{' '.join(map(str, hardest))}'")
    assert len(hinted.hardest) == 4
    assert hinted.hardest != hardest
