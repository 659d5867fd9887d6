"""What is particular to the database and the buttons that ac6dd87 wrote."""

import pytest

from game.play.rules import Mode
from tests.support.club import private
from tests.support.playing import hand_in
from tests.support.releases import FORMAT_1, NEW_YEAR

CLUB = FORMAT_1.guild


@pytest.fixture
def release():
    return FORMAT_1


async def test_settings_and_results_open_whole(store):
    settings = store.servers[CLUB]
    assert (settings.prefix, settings.lives, settings.seconds, settings.timezone) == ("?", 4, 90, "Asia/Shanghai")
    assert settings.highest == 10
    assert not settings.fractions
    assert not settings.pictures
    assert settings.language == "en"
    assert (len(settings.channels), settings.daily) == (3, settings.channels[0])
    top = await store.boards.top(CLUB, Mode.SOLO, "all", NEW_YEAR, 0)
    assert [(standing.name, standing.points) for standing in top] == [("小明", 5), ("Ann", 3)]  # Bob scored 0
    cy = await store.boards.stats(CLUB, 1456074443980800025)
    assert (cy.games, cy.right) == (4, 4)  # with his practice


async def test_an_open_game_of_every_mode_opens_whole(store):
    matches = {match.rules.mode: match for _, _, match, _ in await store.matches.load(terminal=False)}
    assert {mode: (m.owner.name, m.ranks, m.hand.number, m.score, m.lives) for mode, m in matches.items()} == {
        Mode.SOLO: ("Ann", (1, 2, 3, 6), 4, 2, 3),
        Mode.PRACTICE: ("Bob", (6, 8, 8, 9), 2, 1, None),
        Mode.RACE: ("Cy", (3, 8, 8, 9), 2, 1, None),
        Mode.HUNT: ("Cy", (3, 4, 8, 9), 1, 1, None),
        Mode.DAILY: ("Ann", (1, 2, 6, 10), 1, 0, None),
    }


async def test_a_hunts_find_is_read_once_by_the_migration(store):
    (hunt,) = (saved.match for saved in await store.matches.load(terminal=False) if saved.match.rules.collects)
    assert (hunt.score, [str(find.expression) for find in hunt.hand.finds]) == (1, ["9+8+4+3"])


async def test_its_open_games_and_their_buttons_play_on(club):
    assert "had today's attempt" in private(await club.press(club.ming, "daily"))
    assert hand_in(private(await club.press(club.ann, "daily"))) == (10, 2, 1, 6)
    assert "Correct" in await club.answer(club.ann, "answer:e5104b7856c419a2:1", (10, 2, 1, 6))
    assert "solved the daily" in club.last.content
    assert hand_in(private(await club.press(club.bob, "daily"))) == (10, 2, 1, 6)
    assert "🥈 **12.0 s** · 小明" in await club.say(club.ann, "?top daily today")
    assert "🥇 **1 · Ann** (you)\n🥈 **1** · 小明" in await club.say(club.ann, "?top daily")

    assert "1 hint left" in private(await club.press(club.ann, "hint:18cec47b4f8f2d88:4"))
    assert "3 lives · Score **3**" in await club.answer(club.ann, "answer:18cec47b4f8f2d88:4", (1, 2, 3, 6))
    assert "Practice · Score **1**" in (await club.press(club.bob, "skip:cc8fec8e98b20ad3:2")).response.content
    assert "hand 3 of 3" in await club.answer(club.bob, "answer:fdf24503d90353c6:2", (3, 8, 8, 9), club.races)
    assert "**小明**'s 9 + 8 + 4 + 3 again" in await club.say(club.bob, "3+4+8+9", club.hunts)
    await club.confirm(club.cy, await club.press(club.cy, "stop:4433962448bd7826:1", club.hunts))
    assert "hunt is over" in club.posts(club.hunts)[-1].content
    assert "Easy" in (await club.press(club.cy, "again:solo:1456074443980800025:easy")).response.content
    assert (await club.press(club.boss, "setting:lives")).modal
    await club.press(club.boss, "season:1456074443980800027:2")
    assert "Season 2 has begun" in club.last.content
