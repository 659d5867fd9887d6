"""What is particular to the database that 116ac85 wrote. It kept format 3, and added keys to the stored JSON."""

import pytest

from game.play.rules import Mode
from tests.support.club import labels, private
from tests.support.playing import hand_in, right
from tests.support.releases import FORMAT_3B

HOMEWORK, BOBS_COPY, DUEL = "d4e579be5ccf54a2", "d4e579be5ccf54a2+5765ce15", "240bf2ed1c6bedbc"


@pytest.fixture
def release():
    return FORMAT_3B


async def test_an_open_game_of_every_mode_opens_whole(store):
    matches = [saved.match for saved in await store.matches.load(terminal=False)]
    assert {(m.rules.mode, m.owner.name): (m.ranks, m.hand.number, m.score, m.lives) for m in matches} == {
        (Mode.SOLO, "Ann"): ((5, 7, 9, 12), 28, 26, 3),
        (Mode.SOLO, "Bob"): ((8, 8, 11, 13), 1, 0, 4),
        (Mode.PRACTICE, "Cy"): ((1, 3, 3, 11), 2, 1, None),
        (Mode.RACE, "Cy"): ((2, 6, 6, 12), 2, 1, None),
        (Mode.HUNT, "Cy"): ((3, 4, 4, 8), 1, 1, None),
        (Mode.DAILY, "Ann"): ((4, 4, 8, 8), 1, 0, None),
        (Mode.CHALLENGE, "Bob"): ((1, 8, 10, 12), 2, 1, None),
        (Mode.CHALLENGE, "小明"): ((1, 8, 10, 12), 2, 0, None),
    }


async def test_a_long_game_keeps_its_step_its_hints_and_its_shortened_clock(club):
    match = club.env.bot.engine.registry.get("412e584b4e5de266").match
    assert match.hints == 2
    assert match.rules.seconds_at(match.score) == 84
    await club.say(club.ann, "14/7*12")  # she had sent 9+5=14
    await club.say(club.ann, "?stop")
    assert await club.store.database.read("SELECT name, score FROM results ORDER BY id DESC LIMIT 1") == [("Ann", 27)]


async def test_its_homework_and_a_copy_for_one_pupil_play_on_into_one_private_report(club):
    for pupil, challenge in ((club.ming, HOMEWORK), (club.bob, BOBS_COPY)):
        keypad = (await club.press(pupil, f"challenge:{challenge}")).response.message
        assert "Ann" not in private(await club.fill(pupil, keypad, right((1, 8, 10, 12))))
    report = private(await club.press(club.boss, f"report:{HOMEWORK}"))
    for marks in ("✅❌ Ann", "✅✅ Bob", "❌✅ 小明"):
        assert marks in report


async def test_its_duel_and_its_daily_play_on(club):
    keypad = (await club.press(club.bob, f"challenge:{DUEL}")).response.message
    await club.fill(club.bob, keypad, right((1, 2, 11, 12)))
    assert "Rematch" in labels(club.last)
    assert sorted(hand_in(private(await club.press(club.ann, "daily")))) == [4, 4, 8, 8]
