"""What is particular to the database and the buttons that 785ea14 wrote."""

import pytest

from game.play.rules import Mode
from tests.support.challenges import attempt
from tests.support.club import labels, private
from tests.support.playing import hand_in, right
from tests.support.releases import FORMAT_3, NEW_YEAR

CLUB = FORMAT_3.guild
CLOSED, HOMEWORK, DUEL = "277ebc9ec8e08149", "eb5fcc843cc90011", "4ea9ae3846aa88d0"


@pytest.fixture
def release():
    return FORMAT_3


async def test_settings_and_boards_open_whole(store):
    settings = store.servers[CLUB]
    assert (settings.prefix, settings.lives, settings.seconds, settings.timezone) == ("?", 4, 90, "Asia/Kolkata")
    tops = [await store.boards.top(CLUB, mode, "all", NEW_YEAR, 0) for mode in (Mode.SOLO, Mode.RACE, Mode.DAILY)]
    assert [[(row.name, row.points) for row in top] for top in tops] == [
        [("小明", 5), ("Ann", 3)],
        [("小明", 1)],
        [("小明", 1)],
    ]


async def test_an_open_game_of_every_mode_opens_whole(store):
    matches = [saved.match for saved in await store.matches.load(terminal=False)]
    assert {(m.rules.mode, m.owner.name): (m.ranks, m.hand.number, m.score, m.lives) for m in matches} == {
        (Mode.SOLO, "Ann"): ((3, 4, 7, 8), 28, 26, 3),
        (Mode.SOLO, "Bob"): ((9, 9, 10, 13), 1, 0, 4),
        (Mode.PRACTICE, "Cy"): ((2, 9, 9, 12), 2, 1, None),
        (Mode.RACE, "Cy"): ((10, 11, 12, 13), 2, 1, None),
        (Mode.HUNT, "Cy"): ((3, 5, 8, 11), 1, 1, None),
        (Mode.DAILY, "Ann"): ((2, 3, 4, 11), 1, 0, None),
        (Mode.CHALLENGE, "Bob"): ((5, 5, 13, 13), 2, 1, None),
        (Mode.CHALLENGE, "小明"): ((1, 5, 5, 5), 2, 0, None),
    }


async def test_a_long_game_keeps_its_working_its_whole_clock_and_its_place_on_the_board(club):
    assert "3 lives · Score **27**" in await club.say(club.ann, "4*4+8")  # she had sent 7-3=4
    await club.wait(88)
    assert "3 lives · Score **28**" in await club.say(club.ann, right(hand_in(club.posts()[-1].content)))
    await club.say(club.ann, "?stop")
    assert "🥇 **28 · Ann**" in await club.say(club.ann, "?top")


async def test_its_race_its_hunt_and_its_daily_play_on(club):
    assert "hand 3 of 3" in await club.answer(club.bob, "answer:ee97adae4b243c4e:2", (10, 11, 12, 13), club.races)
    assert "**小明**'s" in await club.say(club.bob, right((3, 5, 8, 11)), club.hunts)
    assert sorted(hand_in(private(await club.press(club.ann, "daily")))) == [2, 3, 4, 11]


async def test_its_homework_its_repeated_challenge_and_its_duel_play_on(club):
    keypad = (await club.press(club.ming, f"challenge:{HOMEWORK}")).response.message
    assert "❌✅" in (await club.fill(club.ming, keypad, right((1, 5, 5, 5)))).response.content
    assert "❌✅ 小明" in private(await club.press(club.boss, f"report:{HOMEWORK}"))
    assert hand_in(private(await club.press(club.bob, f"challenge:{CLOSED}+32ab412d"))) == (4, 3, 6, 4)
    keypad = (await club.press(club.bob, f"challenge:{DUEL}")).response.message
    await club.fill(club.bob, keypad, right((11, 7, 1, 6)))
    assert "Rematch" in labels(club.last)


async def test_its_titled_challenges_are_homework_with_private_marks_and_one_report(club):
    await attempt(club, club.bob, club.old_post(f"challenge:{CLOSED}+32ab412d", "Play"), "rs")
    report = private(await club.press(club.boss, f"report:{CLOSED}"))
    assert "✅💡 Cy" in report
    assert "✅❌ Bob" in report
    assert "Bob" not in private(await club.press(club.cy, f"challenge:{CLOSED}"))
    await club.say(club.boss, "?challenge close")
    asked = await club.boss.click(club.last, label="1")
    await club.boss.click(asked.response.message, label="Close it now")
    told = club.last.content + await club.say(club.boss, "?challenge close")
    assert told.count("is over") == 2
    assert "Bob" not in told


async def test_its_duel_can_be_declined_from_its_old_post(club):
    panel = (await club.press(club.bob, f"report:{DUEL}")).response.message
    assert panel.content.splitlines()[1:] == ["Ann has finished.", "Bob has not begun."]
    await club.bob.click(panel, label="Decline")
    assert "**Bob** declined" in club.last.content
