"""What is particular to the database and the buttons that 38e7f27 wrote."""

import re
from datetime import date

import pytest

from game.play.rules import Mode
from tests.support.club import labels, private
from tests.support.playing import hand_in, right
from tests.support.releases import FORMAT_2, NEW_YEAR

CLUB = FORMAT_2.guild
ANN, BOB, CY, BOSS, MING = (CLUB + offset for offset in (4, 5, 6, 8, 9))
CLOSED, OPEN, HOMEWORK, DUEL = "d4e579be5ccf54a2", "cc69cf1f98de44b1", "741d022eeb3cf153", "9fdc187bfb0ac6f2"


@pytest.fixture
def release():
    return FORMAT_2


async def test_settings_boards_and_careers_open_whole(store):
    settings = store.servers[CLUB]
    assert (settings.prefix, settings.lives, settings.seconds, settings.timezone) == ("?", 4, 90, "Etc/GMT+5")
    tops = [await store.boards.top(CLUB, mode, "all", NEW_YEAR, 0) for mode in (Mode.SOLO, Mode.RACE, Mode.DAILY)]
    assert [[(row.name, row.points) for row in top] for top in tops] == [
        [("小明", 5), ("Ann", 3)],
        [("小明", 1)],
        [("小明", 2), ("Ann", 1)],
    ]
    assert [await store.boards.streak(CLUB, player, date(2026, 1, 1)) for player in (MING, ANN, BOB)] == [2, 1, 0]
    # Format 2 counted challenges in a career: Bob had 3 games and 3 misses, and Cy had 3 games and 4 right answers.
    figures = [await store.boards.stats(CLUB, player) for player in (MING, BOB, CY)]
    assert [(each.games, each.best, each.right, each.misses) for each in figures] == [
        (4, 5, 6, 0),
        (2, 0, 0, 1),
        (1, 0, 0, 1),
    ]
    assert [(await store.hands.due(player, 0, with_private=True)).now for player in (ANN, BOB, CY, MING)] == [
        1,
        1,
        3,
        1,
    ]
    assert await store.database.read("SELECT name, cards FROM hands WHERE known") == [("Bob", "1 3 4 12")]


async def test_an_open_game_of_every_mode_opens_whole(store):
    matches = [saved.match for saved in await store.matches.load(terminal=False)]
    assert {(m.rules.mode, m.owner.name): (m.ranks, m.hand.number, m.score, m.lives) for m in matches} == {
        (Mode.SOLO, "Ann"): ((1, 7, 7, 12), 4, 2, 3),
        (Mode.PRACTICE, "Bob"): ((1, 8, 10, 12), 2, 1, None),
        (Mode.PRACTICE, "Cy"): ((2, 6, 6, 10), 2, 1, None),
        (Mode.RACE, "Cy"): ((1, 2, 11, 11), 2, 1, None),
        (Mode.HUNT, "Cy"): ((2, 4, 6, 12), 1, 1, None),
        (Mode.DAILY, "Ann"): ((6, 8, 11, 13), 1, 0, None),
        (Mode.CHALLENGE, "Bob"): ((1, 1, 4, 4), 2, 1, None),
        (Mode.CHALLENGE, "小明"): ((1, 5, 5, 5), 2, 0, None),
    }


async def test_its_games_in_the_channel_play_on(club):
    assert "1 hint left" in private(await club.press(club.ann, "hint:dce2dc9927d6cf0b:4"))
    assert "3 lives · Score **3**" in await club.answer(club.ann, "answer:dce2dc9927d6cf0b:4", (1, 7, 12, 7))
    assert "review is over" in (await club.press(club.bob, "skip:2b353b042c6988c5:2")).response.content
    await club.wait(1)
    assert "Review, hand 1 of 1" in (await club.press(club.bob, "review:private")).response.content
    assert "Practice · Score **2**" in await club.say(club.cy, "16+6+2")  # he had sent 10+6=16
    assert "hand 3 of 3" in await club.answer(club.bob, "answer:46aa88d03bf40c00:2", (11, 1, 11, 2), club.races)
    assert "**小明**'s 12 + 6 + 4 + 2 again" in await club.say(club.bob, "2+4+6+12", club.hunts)
    await club.confirm(club.cy, await club.press(club.cy, "stop:9f3147adade3890c:1", club.hunts))
    assert "hunt is over" in club.posts(club.hunts)[-1].content
    assert "hand 1 of 1" in (await club.press(club.cy, "again:race::1", club.hunts)).response.content
    assert "out of date" in private(await club.press(club.ann, "techniques"))


async def test_its_daily_plays_on(club):
    assert hand_in(private(await club.press(club.ann, "daily"))) == (11, 6, 8, 13)
    assert "Correct" in await club.answer(club.ann, "answer:7485ba57c27c7f33:1", (11, 6, 8, 13))
    assert "2 days" in club.last.content
    assert hand_in(private(await club.press(club.ming, "daily"))) == ()
    assert hand_in(private(await club.press(club.bob, "daily"))) == (11, 6, 8, 13)


async def test_its_challenge_and_its_homework_play_on_and_close(club):
    assert hand_in(await club.answer(club.bob, "answer:a770fe5daf9c1d2c:2", (4, 4, 1, 1))) == (12, 1, 11, 2)
    keypad = (await club.press(club.bob, f"challenge:{OPEN}")).response.message
    assert "✅✅✅" in await club.tap_out(club.bob, keypad)
    assert "✅❌✅" in private(await club.press(club.cy, f"challenge:{OPEN}"))
    assert "✅💡" in private(await club.press(club.cy, f"challenge:{CLOSED}"))

    assert "💡" in (await club.press(club.ming, "hint:6926caaa60e2fd23:2")).response.content
    assert "❌💡" in await club.answer(club.ming, "answer:6926caaa60e2fd23:2", (1, 5, 5, 5))
    assert hand_in(private(await club.press(club.cy, f"challenge:{HOMEWORK}"))) == (3, 8, 12, 13)
    assert "❌💡 小明" in private(await club.press(club.boss, f"report:{HOMEWORK}"))
    for key, starter, standings in (
        (HOMEWORK, club.boss, ["🥇 **1** · 小明"]),
        (OPEN, club.ann, ["🥇 **3** · Bob", "🥈 **2** · Cy"]),
    ):
        question = (await club.press(starter, f"close:{key}")).response.message
        await starter.click(question, custom_id=f"close_now:{key}")
        assert re.findall(r"[🥇🥈🥉] \S+ · \w+", club.last.content) == standings


async def test_its_duel_plays_on(club):
    assert hand_in(private(await club.press(club.cy, f"challenge:{DUEL}"))) == ()
    keypad = (await club.press(club.bob, f"challenge:{DUEL}")).response.message
    await club.wait(3)
    await club.fill(club.bob, keypad, right((11, 13, 9, 9)))
    assert "Rematch" in labels(club.last)
    assert "wins" in club.last.content


async def test_its_managers_buttons_work(club):
    assert (await club.press(club.boss, "setting:lives")).modal
    assert "Fractions: off" in (await club.press(club.boss, "set:fractions:off")).response.content
    await club.press(club.boss, f"unrank:{BOSS}:{MING}")
    assert "· Ann** (you)" in await club.say(club.ann, "?top")
    assert "Start season 2?" in private(await club.press(club.boss, "ask_season"))
    await club.press(club.boss, f"season:{BOSS}:2")
    assert "Season 2 has begun" in club.last.content
    await club.press(club.boss, f"forget:{BOSS}")
    assert "removed" in club.last.content
